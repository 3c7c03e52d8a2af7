//! What receives the convex pieces of a shape.

use std::ops::ControlFlow;

use avoidance_core::Piece as PieceName;
use avoidance_core::geometry::Triangle;

use super::label::Label;
use super::piece::{Piece, Primitive};
use crate::convex::CullPlane;

/// Receives the pieces of shapes that live for `'a`. Any method may return `Break` to end the search.
pub(super) trait PieceCollector<'a> {
    type Label: Label;

    /// The label of the pieces that follow.
    fn label(&mut self) -> &mut Self::Label;

    /// Names the pieces that follow.
    #[inline(always)]
    fn name(&mut self, name: PieceName) {
        *self.label() = self.label().next(name);
    }

    /// A piece that may be kept for as long as its shape lives.
    fn piece(&mut self, piece: Piece<'a>) -> ControlFlow<()>;

    /// A triangle of a mesh or heightfield, and its cull plane relative to the region's centre.
    fn triangle(&mut self, triangle: Triangle, plane: CullPlane) -> ControlFlow<()>;

    /// A part of a custom composite shape. It exists only during this call, so it cannot be kept.
    fn temporary_piece(&mut self, piece: &Piece) -> ControlFlow<()>;

    /// A triangle or a grid cell was visited and rejected. Casts count these against their budget.
    fn culled(&mut self) -> ControlFlow<()>;
}

/// A callback for a piece and its label. It gets `None` for [`culled`](PieceCollector::culled).
type Callback<'f, L> = dyn FnMut(Option<(&Piece, L)>) -> ControlFlow<()> + 'f;

/// Passes each piece to a callback and keeps nothing.
pub(super) struct CallbackCollector<'f, L> {
    callback: &'f mut Callback<'f, L>,
    label: L,
}

impl<'f, L: Label> CallbackCollector<'f, L> {
    #[inline]
    pub fn new(callback: &'f mut Callback<'f, L>) -> Self {
        Self {
            callback,
            label: L::WHOLE,
        }
    }
}

impl<'a, L: Label> PieceCollector<'a> for CallbackCollector<'_, L> {
    type Label = L;

    #[inline]
    fn label(&mut self) -> &mut L {
        &mut self.label
    }

    #[inline]
    fn piece(&mut self, piece: Piece<'a>) -> ControlFlow<()> {
        self.temporary_piece(&piece)
    }

    #[inline]
    fn triangle(&mut self, triangle: Triangle, _: CullPlane) -> ControlFlow<()> {
        self.temporary_piece(&Primitive::Triangle(triangle).unrounded())
    }

    #[inline]
    fn temporary_piece(&mut self, piece: &Piece) -> ControlFlow<()> {
        (self.callback)(Some((piece, self.label)))
    }

    #[inline]
    fn culled(&mut self) -> ControlFlow<()> {
        (self.callback)(None)
    }
}
