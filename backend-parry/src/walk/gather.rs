//! The pieces that one look-up found, each behind a fence.

use std::cell::Cell;
use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use avoidance_core::geometry::{Axis, Obstacle, Separation, Triangle};
use avoidance_core::glam::{DVec3, Vec3A};

use super::piece::{Form, Piece};
use super::shapes::Sink;
use crate::convex::{Fence, Fences};

/// With more triangles or other pieces than these, which fill 32 kB of stack, the world is asked.
const MAX_TRIANGLES: usize = 256;
const MAX_SOLIDS: usize = 64;

/// All fences are measured from the centre of the region that was looked up.
pub(super) struct Gathered<'a, Id> {
    pub triangles: ArrayVec<(Id, Triangle), MAX_TRIANGLES>,
    /// One for every four triangles.
    pub fences: ArrayVec<Fences, { MAX_TRIANGLES / 4 }>,
    pub solids: ArrayVec<Solid<'a, Id>, MAX_SOLIDS>,
}

/// Any piece but the triangle of a surface. It starts without a fence, and gets one from each measure.
pub(super) struct Solid<'a, Id> {
    pub collider: Id,
    piece: Piece<'a>,
    fence: Cell<Fence>,
}

impl<'a, Id> Solid<'a, Id> {
    #[inline]
    pub fn fence(&self) -> Fence {
        self.fence.get()
    }

    /// The piece, set to move its fence to each separation that it measures, as seen from `center`.
    #[inline]
    pub fn learning<'s>(&'s self, center: &'s DVec3) -> impl Obstacle {
        Learning(self, center)
    }
}

struct Learning<'s, 'a, Id>(&'s Solid<'a, Id>, &'s DVec3);

impl<Id> Obstacle for Learning<'_, '_, Id> {
    #[inline(always)]
    fn separation(&self, axis: &Axis) -> Separation {
        let Self(solid, center) = *self;
        let found = solid.piece.separation(axis);
        // A custom shape's normals are too rough to make a fence.
        if !matches!(solid.piece.form, Form::Custom(..)) {
            solid.fence.set(Fence {
                normal: Vec3A::from(found.normal.as_vec3()),
                offset: found.normal.dot(found.point - *center) as f32,
            });
        }
        found
    }
}

/// Adds the pieces of one collider, and breaks when they cannot all be kept.
pub(super) struct Gather<'g, 'a, Id> {
    pub collider: Id,
    pub into: &'g mut Gathered<'a, Id>,
}

impl<'a, Id: Copy> Sink<'a> for Gather<'_, 'a, Id> {
    #[inline]
    fn piece(&mut self, piece: Piece<'a>) -> ControlFlow<()> {
        if self.into.solids.is_full() {
            return ControlFlow::Break(());
        }
        self.into.solids.push(Solid {
            collider: self.collider,
            piece,
            fence: Cell::new(Fence::UNKNOWN),
        });
        ControlFlow::Continue(())
    }

    #[inline]
    fn triangle(&mut self, triangle: Triangle, fence: Fence) -> ControlFlow<()> {
        let Gathered {
            triangles, fences, ..
        } = self.into;
        let index = triangles.len();
        if index >= MAX_TRIANGLES {
            return ControlFlow::Break(());
        }
        if index.is_multiple_of(4) {
            fences.push(Fences::VACANT);
        }
        fences[index / 4].set(index % 4, fence);
        triangles.push((self.collider, triangle));
        ControlFlow::Continue(())
    }

    /// A passing piece cannot be kept, so near one the world is asked.
    #[inline]
    fn passing(&mut self, piece: Option<&Piece>) -> ControlFlow<()> {
        piece.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    }
}
