use glam::Vec3;

/// Watches a move, for debug drawing and warnings. It cannot change the move.
///
/// Points are positions in the caller's sense. `()` is the absent observer, and compiles to nothing.
///
/// ```
/// # use avoidance_parry::{glam::Vec3, parry3d::shape::SharedShape, *};
/// # let mut world = World::new();
/// # let wall = Collider::new(SharedShape::cuboid(0.5, 2.0, 20.0));
/// # let wall = world.insert(wall.with_position(Vec3::X * 2.5))?;
/// # let mover = Mover::new(CapsuleShape::new(0.4, 1.8), Config::default())?;
/// struct Stops(Vec<Vec3>);
///
/// impl<Id> Observer<Id> for Stops {
///     fn blocked(&mut self, _start: Vec3, stop: Vec3) {
///         self.0.push(stop);
///     }
/// }
///
/// // The world has a wall at x = 2, and the capsule's radius is 0.4.
/// let mut stops = Stops(Vec::new());
/// mover.move_with(&world, Request::by(Vec3::ZERO, Vec3::X * 5.0), &mut stops)?;
/// assert!((stops.0[0].x - 1.6).abs() < 0.002);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[allow(unused_variables)]
pub trait Observer<Id> {
    /// The yellow line: from the start to where the capsule was first blocked.
    #[inline]
    fn blocked(&mut self, start: Vec3, stop: Vec3) {}

    /// The red line: from where the capsule was blocked to where the slip took it.
    #[doc(alias = "slid")]
    #[inline]
    fn slipped(&mut self, start: Vec3, end: Vec3) {}

    /// The fail-safe's warning: the capsule started `depth` inside `collider`, or would have ended
    /// there and had to fall back.
    #[inline]
    fn fail_safe(&mut self, collider: Id, depth: f32) {}

    /// Each corner of the path that the capsule took, in order. It went straight from one to the
    /// next, between the move's start and end.
    #[inline]
    fn passed(&mut self, corner: Vec3) {}
}

impl<Id> Observer<Id> for () {}

/// Lends any observer, also an unsized one, as a trait object.
#[cfg(target_family = "wasm")]
pub(crate) struct BorrowedObserver<'a, O: ?Sized>(pub &'a mut O);

#[cfg(target_family = "wasm")]
impl<Id, O: Observer<Id> + ?Sized> Observer<Id> for BorrowedObserver<'_, O> {
    fn blocked(&mut self, start: Vec3, stop: Vec3) {
        self.0.blocked(start, stop);
    }

    fn slipped(&mut self, start: Vec3, end: Vec3) {
        self.0.slipped(start, end);
    }

    fn fail_safe(&mut self, collider: Id, depth: f32) {
        self.0.fail_safe(collider, depth);
    }

    fn passed(&mut self, corner: Vec3) {
        self.0.passed(corner);
    }
}
