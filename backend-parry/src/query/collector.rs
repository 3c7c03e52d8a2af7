//! What receives the convex pieces of a shape.

use std::ops::ControlFlow;

use avoidance_core::Piece as PieceName;

use super::box_test::Wanted;
use super::convert::to_world_corners;
use super::label::Label;
use super::parry3d::shape::Triangle;
use super::piece::{Piece, Primitive};
use crate::convex::{CullPlane, Frame};

/// Receives the pieces of shapes that live for `'a`. Any method may return `Break` to end the search.
pub(super) trait PieceCollector<'a> {
    type Label: Label;

    /// Whether it takes the whole of a region that does not move, so that no order is better than another.
    const WANTS_ALL: bool;

    /// The part of the region whose pieces it still needs.
    fn wanted(&self) -> Wanted;

    /// The label of the pieces that follow.
    fn label(&mut self) -> &mut Self::Label;

    /// Names the pieces that follow.
    #[inline(always)]
    fn name(&mut self, name: PieceName) {
        *self.label() = self.label().next(name);
    }

    /// A piece that may be kept for as long as its shape lives.
    fn piece(&mut self, piece: Piece<'a>) -> ControlFlow<()>;

    /// The triangles that follow belong to another mesh or heightfield.
    #[inline(always)]
    fn start_mesh(&mut self) {}

    /// A triangle of a mesh or heightfield in its `frame`, and its cull plane relative to the region's centre.
    fn triangle(&mut self, frame: &Frame, triangle: &Triangle, plane: CullPlane)
    -> ControlFlow<()>;

    /// A part of a custom composite shape. It exists only during this call, so it cannot be kept.
    fn temporary_piece(&mut self, piece: &Piece) -> ControlFlow<()>;

    /// A triangle or a grid cell was visited and rejected. Casts count these against their budget.
    fn culled(&mut self) -> ControlFlow<()>;
}

/// A callback for a piece and its label. It gets `None` for [`culled`](PieceCollector::culled).
type Callback<'f, L> = dyn FnMut(Option<(&Piece, L)>) -> ControlFlow<(), Wanted> + 'f;

/// Passes each piece to a callback and keeps nothing.
pub(super) struct CallbackCollector<'f, L> {
    callback: &'f mut Callback<'f, L>,
    label: L,
    wanted: Wanted,
}

impl<'f, L: Label> CallbackCollector<'f, L> {
    #[inline]
    pub fn new(callback: &'f mut Callback<'f, L>, wanted: Wanted) -> Self {
        Self {
            callback,
            label: L::WHOLE,
            wanted,
        }
    }
}

impl<'a, L: Label> PieceCollector<'a> for CallbackCollector<'_, L> {
    type Label = L;

    const WANTS_ALL: bool = false;

    #[inline]
    fn wanted(&self) -> Wanted {
        self.wanted
    }

    #[inline]
    fn label(&mut self) -> &mut L {
        &mut self.label
    }

    #[inline]
    fn piece(&mut self, piece: Piece<'a>) -> ControlFlow<()> {
        self.temporary_piece(&piece)
    }

    #[inline]
    fn triangle(&mut self, frame: &Frame, triangle: &Triangle, _: CullPlane) -> ControlFlow<()> {
        self.temporary_piece(&Primitive::Triangle(to_world_corners(frame, triangle)).unrounded())
    }

    #[inline]
    fn temporary_piece(&mut self, piece: &Piece) -> ControlFlow<()> {
        self.wanted = (self.callback)(Some((piece, self.label)))?;
        ControlFlow::Continue(())
    }

    #[inline]
    fn culled(&mut self) -> ControlFlow<()> {
        (self.callback)(None).map_continue(|_| ())
    }
}
