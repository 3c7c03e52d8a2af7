//! A view that names triangles, cells and parts.

use avoidance_core::{PhysicsQuery, PieceId};

use super::super::parry_query::PieceWalk;
use super::{BroadPhase, Entity, View};

/// A [`View`] whose ids are [`PieceId`]s. A character moves on it exactly as on the view.
#[derive(Clone, Copy, Debug)]
pub struct Pieces<'w>(View<'w>);

impl<'w> View<'w> {
    /// The same view with ids that also name the triangle, cell or part that was met.
    #[inline]
    pub fn pieces(self) -> Pieces<'w> {
        Pieces(self)
    }
}

impl PhysicsQuery for Pieces<'_> {
    type ColliderId = PieceId<Entity>;

    avoidance_parry::query_by_walk!(|pieces| PieceWalk(&BroadPhase(&pieces.0)));
}
