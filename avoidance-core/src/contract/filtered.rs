use glam::Vec3;

#[cfg(feature = "alloc")]
use super::Patch;
use super::{Hit, Overlap, PhysicsQuery, forward_to_world};
use crate::geometry::Capsule;

/// A world without some of its colliders, on any backend.
///
/// Layers and sensors belong to the backend's own filter. This is for what a game decides from one
/// move to the next, such as a door that only one team may pass.
///
/// ```
/// # use avoidance_parry::{glam::Vec3, parry3d::shape::SharedShape, *};
/// # let mut world = World::new();
/// # let door = Collider::new(SharedShape::cuboid(0.5, 2.0, 20.0));
/// # let door = world.insert(door.with_position(Vec3::X * 2.5))?;
/// # let mover = Mover::new(CapsuleShape::new(0.4, 1.8), Config::default())?;
/// let with_key = Filtered::new(&world, |collider| collider != door);
/// let moved = mover.move_by(&with_key, Vec3::ZERO, Vec3::X * 5.0)?;
/// assert_eq!(moved.position(), Vec3::X * 5.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Filtered<W, F> {
    world: W,
    keep: F,
}

impl<W: PhysicsQuery, F: Fn(W::ColliderId) -> bool> Filtered<W, F> {
    /// The colliders of `world` for which `keep` is true.
    pub fn new(world: W, keep: F) -> Self {
        Self { world, keep }
    }
}

impl<W: PhysicsQuery, F: Fn(W::ColliderId) -> bool> PhysicsQuery for Filtered<W, F> {
    type ColliderId = W::ColliderId;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Self::ColliderId) -> bool,
    ) -> Option<Hit<Self::ColliderId>> {
        let both = |collider| (self.keep)(collider) && accept(collider);
        self.world.capsule_cast(capsule, direction, distance, &both)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Self::ColliderId>)) {
        self.world.overlap_capsule(capsule, &mut |overlap| {
            if (self.keep)(overlap.collider) {
                visit(overlap);
            }
        });
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(Self::ColliderId) -> bool,
        visit: &mut dyn FnMut(Overlap<Self::ColliderId>) -> f32,
    ) {
        let both = |collider| (self.keep)(collider) && accept(collider);
        self.world.deepest_overlaps(capsule, &both, visit);
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
        let keep: &dyn Fn(Self::ColliderId) -> bool = &self.keep;
        self.world
            .focus(capsule, travel, &mut |near| run(&Filtered::new(near, keep)));
    }

    #[cfg(feature = "alloc")]
    fn focus_with(
        &self,
        patch: &mut Patch,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
        let keep: &dyn Fn(Self::ColliderId) -> bool = &self.keep;
        (self.world).focus_with(patch, capsule, travel, &mut |near| {
            run(&Filtered::new(near, keep))
        });
    }

    #[cfg(feature = "alloc")]
    fn is_unchanged(
        &self,
        patch: &mut Patch,
        bounds: (Vec3, Vec3),
        visit: &mut dyn FnMut(Self::ColliderId),
    ) -> bool {
        self.world.is_unchanged(patch, bounds, &mut |collider| {
            if (self.keep)(collider) {
                visit(collider);
            }
        })
    }

    #[inline]
    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(Self::ColliderId)) {
        self.world.moving_colliders(capsule, &mut |collider| {
            if (self.keep)(collider) {
                visit(collider);
            }
        });
    }

    forward_to_world!(motion, is_character);
}
