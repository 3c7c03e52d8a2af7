//! A view that names triangles, cells and parts.

use std::fmt;

use avoidance_core::{PhysicsQuery, PieceId};
use avoidance_parry::v0_31::PieceWalk;
use rapier3d::prelude::{Collider, ColliderHandle};

use super::{BroadPhase, View};

/// A [`View`] whose ids are [`PieceId`]s. A character moves on it exactly as on the view.
pub struct Pieces<'w, P: ?Sized = fn(ColliderHandle, &Collider) -> bool>(View<'w, P>);

impl<'w, P: ?Sized> View<'w, P> {
    /// The same view with ids that also name the triangle, cell or part that was met.
    #[inline]
    pub fn pieces(self) -> Pieces<'w, P> {
        Pieces(self)
    }
}

impl<P: Fn(ColliderHandle, &Collider) -> bool + ?Sized> PhysicsQuery for Pieces<'_, P> {
    type ColliderId = PieceId<ColliderHandle>;

    avoidance_parry::query_by_walk!(|pieces| PieceWalk(&BroadPhase(&pieces.0)));
}

impl<P: ?Sized> Clone for Pieces<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: ?Sized> Copy for Pieces<'_, P> {}

impl<P: ?Sized> fmt::Debug for Pieces<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pieces").field(&self.0).finish()
    }
}
