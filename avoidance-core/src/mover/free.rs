use core::fmt::Debug;

use glam::Vec3;

use super::{CapsuleShape, Moved, Request};
use crate::contract::PhysicsQuery;
use crate::error::Error;
use crate::stages::{
    Config, ContactSet, Contacts, DEPENETRATION_QUERIES, MoveContext, Observer,
    SINGLE_PLANE_QUERIES, SLIDE_QUERIES, Slide, Status, TruePlanes, classic, depenetrate, focused,
};

/// Moves a capsule so that it never enters a wall and slides along it instead.
///
/// It knows no up, ground or gravity; [`Character`](crate::Character) adds those. It keeps no state,
/// so one mover serves every capsule of its size, on any thread.
///
/// ```
/// # use avoidance_parry::{glam::Vec3, parry3d::shape::SharedShape, *};
/// # let mut world = World::new();
/// # let wall = Collider::new(SharedShape::cuboid(0.5, 2.0, 20.0));
/// # let wall = world.insert(wall.with_position(Vec3::X * 2.5))?;
/// // The world has a wall at x = 2.
/// let mover = Mover::new(CapsuleShape::new(0.4, 1.8), Config::default())?;
/// let moved = mover.move_by(&world, Vec3::ZERO, Vec3::new(3.0, 0.0, 3.0))?;
///
/// assert!(moved.position().distance(Vec3::new(1.6, 0.0, 3.0)) < 0.002);
/// assert_eq!(moved.contacts()[0].collider, wall);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "move_and_slide", alias = "collide_and_slide")]
pub struct Mover {
    shape: CapsuleShape,
    config: Config,
}

impl Mover {
    /// The most casts and overlaps that a move makes from a clear start. Most make two or three.
    pub const MAX_CLEAR_QUERIES: usize = 1 + SINGLE_PLANE_QUERIES + SLIDE_QUERIES;

    /// The most casts and overlaps that any move makes, with the search for a way out.
    pub const MAX_QUERIES: usize = Self::MAX_CLEAR_QUERIES + DEPENETRATION_QUERIES;

    /// A mover for capsules of `shape`.
    ///
    /// # Errors
    ///
    /// A value that is not finite or is out of its range, a radius that is not above the padding,
    /// or a height under twice the radius.
    pub fn new(shape: CapsuleShape, config: Config) -> Result<Self, Error> {
        config.validate()?;
        shape.validate(&config)?;
        Ok(Self { shape, config })
    }

    /// The capsule that it moves.
    pub fn shape(&self) -> &CapsuleShape {
        &self.shape
    }

    /// Its settings.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Moves from `position` by as much of `displacement` as `world` allows.
    ///
    /// # Errors
    ///
    /// As [`move_with`](Self::move_with).
    #[inline]
    pub fn move_by<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        position: Vec3,
        displacement: Vec3,
    ) -> Result<Moved<W::ColliderId>, Error> {
        self.move_with(world, Request::by(position, displacement), &mut ())
    }

    /// Moves from `position` as near to `target` as sliding allows.
    ///
    /// # Errors
    ///
    /// As [`move_with`](Self::move_with).
    #[inline]
    pub fn move_to<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        position: Vec3,
        target: Vec3,
    ) -> Result<Moved<W::ColliderId>, Error> {
        self.move_with(world, Request::to(position, target), &mut ())
    }

    /// Makes the move of `request`, and shows it to `observer`.
    ///
    /// # Errors
    ///
    /// A vector that is not finite, or a start or target so far out that `f32` steps exceed half the
    /// padding: from ±65,536 on, by default.
    pub fn move_with<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        request: Request,
        observer: &mut (impl Observer<W::ColliderId> + ?Sized),
    ) -> Result<Moved<W::ColliderId>, Error> {
        request.validate(&self.config)?;
        let capsule = self.shape.at(request.position);
        let travel = request.motion_from(request.position.as_dvec3()).as_vec3();
        let mut moved = Moved {
            position: request.position,
            status: Status::Clear,
            contacts: Contacts::new(),
        };
        focused(world, &capsule, &self.config, travel, &mut |world| {
            let context = MoveContext::new(world, capsule, &self.config);
            self.run(&context, &request, &mut moved, observer);
        });
        Ok(moved)
    }

    fn run<Id: Copy + Eq + Debug>(
        &self,
        context: &MoveContext<Id>,
        request: &Request,
        moved: &mut Moved<Id>,
        observer: &mut (impl Observer<Id> + ?Sized),
    ) {
        let is_classic = self.config.is_classic();
        let anchor = (request.anchor.filter(|_| is_classic)).map(|anchor| anchor.as_dvec3());
        let mut start = ContactSet::unmeasured(context.start());
        start.measure(context, context.start(), context.padding);
        moved.status = depenetrate(context, &TruePlanes, &mut start, anchor, observer);
        if moved.status.is_stuck() {
            return;
        }
        let motion = request.motion_from(start.at);
        let mut slide = Slide::at(start.at);
        if is_classic {
            let min_slip = f64::from(self.config.min_slip);
            classic(&mut slide, context, &start, motion, min_slip, anchor);
        } else {
            // Nothing follows, so the end is only searched for what is too deep.
            let margin = -context.allowed_depth(0.0) / 2.0;
            if slide
                .slide_on_single_plane(context, &start, motion, margin)
                .is_none()
            {
                slide.run(context, &TruePlanes, &start, motion, margin);
            }
        }
        slide.report(observer);
        debug_assert!(slide.end.depth() <= context.allowed_depth(start.depth()));
        moved.position = slide.end.at.as_vec3();
        moved.contacts = slide.contacts;
    }
}
