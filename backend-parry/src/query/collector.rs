//! What receives the convex pieces of a shape.

use std::ops::ControlFlow;

use avoidance_core::geometry::Triangle;

use super::piece::{Piece, Primitive};
use crate::convex::CullPlane;

/// Receives the pieces of shapes that live for `'a`. Any method may return `Break` to end the search.
pub(super) trait PieceCollector<'a> {
    /// A piece that may be kept for as long as its shape lives.
    fn piece(&mut self, piece: Piece<'a>) -> ControlFlow<()>;

    /// A triangle of a mesh or heightfield, and its cull plane relative to the region's centre.
    fn triangle(&mut self, triangle: Triangle, plane: CullPlane) -> ControlFlow<()>;

    /// A part of a custom composite shape. It exists only during this call, so it cannot be kept.
    fn temporary_piece(&mut self, piece: &Piece) -> ControlFlow<()>;

    /// A triangle or a grid cell was visited and rejected. Casts count these against their budget.
    fn culled(&mut self) -> ControlFlow<()>;
}

/// Passes each piece to a callback and keeps nothing. The callback gets `None` for
/// [`culled`](PieceCollector::culled).
pub(super) struct CallbackCollector<'f>(pub &'f mut dyn FnMut(Option<&Piece>) -> ControlFlow<()>);

impl<'a> PieceCollector<'a> for CallbackCollector<'_> {
    #[inline]
    fn piece(&mut self, piece: Piece<'a>) -> ControlFlow<()> {
        self.0(Some(&piece))
    }

    #[inline]
    fn triangle(&mut self, triangle: Triangle, _: CullPlane) -> ControlFlow<()> {
        self.0(Some(&Primitive::Triangle(triangle).unrounded()))
    }

    #[inline]
    fn temporary_piece(&mut self, piece: &Piece) -> ControlFlow<()> {
        self.0(Some(piece))
    }

    #[inline]
    fn culled(&mut self) -> ControlFlow<()> {
        self.0(None)
    }
}
