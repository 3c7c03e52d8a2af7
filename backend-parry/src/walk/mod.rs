//! The one walk over parry's shapes. It is compiled once for each version of parry.

mod cast;
mod convert;
mod focus;
mod gather;
mod piece;
mod region;
mod shapes;
mod surfaces;
mod tree;

use std::fmt::Debug;
use std::ops::ControlFlow;

use avoidance_core::geometry::Obstacle;
use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, Hit, Motion, Overlap, PhysicsQuery};

use super::parry3d;
use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::shape::Shape;
use piece::Piece;
use region::Region;
use shapes::EachPiece;
pub use tree::visit_leaves;

/// Takes a collider's id, its pose in the world and its shape, and breaks when it has seen enough.
pub type Visitor<'f, 'a, Id> = dyn FnMut(Id, &Pose, &'a dyn Shape) -> ControlFlow<()> + 'f;

/// An engine's broad phase: all that a backend on parry has to supply. [`Walk`] does the rest.
pub trait Colliders {
    /// The engine's own handle to a collider.
    type Id: Copy + Eq + Debug;

    /// Calls `visit` once with each collider whose bounding box meets `aabb`, in any order, leaving
    /// out those that the backend's filter rejects. Colliders farther off do no harm.
    ///
    /// Once `visit` breaks, the rest are not needed. Stopping there keeps long casts cheap.
    fn near<'a>(&'a self, aabb: &Aabb, visit: &mut Visitor<'_, 'a, Self::Id>);

    /// The answer to [`PhysicsQuery::motion`].
    #[allow(unused_variables)]
    fn motion(&self, collider: Self::Id) -> Option<Motion> {
        None
    }
}

/// The exact [`PhysicsQuery`] over any [`Colliders`].
///
/// It takes every shape apart into convex pieces and measures each on its own, without allocating.
/// A custom shape is read through its support map or its parts. One that offers neither is solid
/// throughout its bounding box.
#[derive(Debug)]
pub struct Walk<'a, C>(pub &'a C);

impl<C: Colliders> PhysicsQuery for Walk<'_, C> {
    type ColliderId = C::Id;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(C::Id) -> bool,
    ) -> Option<Hit<C::Id>> {
        cast::Cast::new(capsule, direction, distance).through(self.0, accept)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<C::Id>)) {
        let region = Region::around(capsule);
        self.0.near(&region.aabb(), &mut |collider, pose, shape| {
            let mut sink = EachPiece(&mut |piece: Option<&Piece>| {
                if let Some(overlap) = piece.and_then(|piece| piece.overlap(capsule, collider)) {
                    visit(overlap);
                }
                ControlFlow::Continue(())
            });
            shapes::take_apart(shape, &convert::frame(pose), &region, &mut sink)
        });
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = C::Id>),
    ) {
        focus::focus(self.0, capsule, travel, run);
    }

    #[inline]
    fn motion(&self, collider: C::Id) -> Option<Motion> {
        self.0.motion(collider)
    }
}
