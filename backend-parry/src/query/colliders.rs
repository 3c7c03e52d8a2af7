//! The trait through which a backend supplies its colliders.

use std::fmt::Debug;
use std::ops::ControlFlow;

use avoidance_core::Motion;

use super::parry3d::bounding_volume::Aabb;
use super::parry3d::math::Pose;
use super::parry3d::shape::{Shape, SharedShape};

/// A callback for a collider's id, world pose and shape. It returns `Break` to end the search.
pub type Visitor<'f, 'a, Id> = dyn FnMut(Id, &Pose, &'a dyn Shape) -> ControlFlow<()> + 'f;

/// An engine's broad phase: all that a backend on parry has to supply. [`Walk`](super::Walk) is
/// the narrow phase.
#[doc(alias = "BroadPhase")]
pub trait Colliders {
    /// The engine's own handle to a collider.
    type Id: Copy + Eq + Debug;

    /// Calls `visit` once with each collider whose bounding box intersects `aabb`, in any order, leaving
    /// out those that the backend's filter rejects. Colliders farther off do no harm.
    ///
    /// Stop as soon as `visit` returns `Break`, which keeps long casts cheap.
    #[doc(alias = "query_aabb")]
    fn near<'a>(&'a self, aabb: &Aabb, visit: &mut Visitor<'_, 'a, Self::Id>);

    /// The pointer to the very shape that [`near`](Self::near) gives for `collider`. With it, the controller keeps the
    /// triangles round each character from tick to tick, and lets idle characters rest.
    #[allow(unused_variables)]
    fn shared_shape(&self, collider: Self::Id) -> Option<&SharedShape> {
        None
    }

    /// The answer to [`PhysicsQuery::motion`](avoidance_core::PhysicsQuery::motion).
    #[allow(unused_variables)]
    fn motion(&self, collider: Self::Id) -> Option<Motion> {
        None
    }

    /// The answer to [`PhysicsQuery::is_character`](avoidance_core::PhysicsQuery::is_character).
    #[allow(unused_variables)]
    fn is_character(&self, collider: Self::Id) -> bool {
        false
    }

    /// Whether no collider at all has a motion. True spares each step of a character one look-up.
    fn is_still(&self) -> bool {
        false
    }
}
