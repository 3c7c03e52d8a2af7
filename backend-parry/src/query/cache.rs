//! The pieces near one move, each with a cull plane, kept on the stack for all the move's queries.

use std::cell::Cell;
use std::fmt::Debug;
use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use avoidance_core::geometry::{Axis, Obstacle, Separation, Triangle};
use avoidance_core::glam::{DVec3, Vec3A};

use super::collector::PieceCollector;
use super::label::Label;
use super::piece::{Piece, Primitive};
use crate::convex::{CullPlane, CullPlaneX4};

/// These limits fill 32 kB of stack. A move near more pieces runs without a cache.
const MAX_TRIANGLES: usize = 256;
const MAX_PIECES: usize = 64;

/// All cull planes are relative to the centre of the cached region.
pub(super) struct PieceCache<'a, Id> {
    pub triangles: ArrayVec<(Id, Triangle), MAX_TRIANGLES>,
    /// The triangles' cull planes, in blocks of four.
    pub planes: ArrayVec<CullPlaneX4, { MAX_TRIANGLES / 4 }>,
    pub pieces: ArrayVec<CachedPiece<'a, Id>, MAX_PIECES>,
}

/// Any piece but a triangle of a mesh or heightfield. Its cull plane starts unknown, and is replaced
/// by the separating plane that each exact test finds.
pub(super) struct CachedPiece<'a, Id> {
    pub collider: Id,
    piece: Piece<'a>,
    plane: Cell<CullPlane>,
}

impl<'a, Id> CachedPiece<'a, Id> {
    #[inline]
    pub fn plane(&self) -> CullPlane {
        self.plane.get()
    }

    /// The piece as an obstacle that stores each separating plane it finds, relative to `center`.
    #[inline]
    pub fn updating_plane<'s>(&'s self, center: &'s DVec3) -> impl Obstacle {
        PlaneUpdater(self, center)
    }
}

struct PlaneUpdater<'s, 'a, Id>(&'s CachedPiece<'a, Id>, &'s DVec3);

impl<Id> Obstacle for PlaneUpdater<'_, '_, Id> {
    #[inline(always)]
    fn separation(&self, axis: &Axis) -> Separation {
        let Self(cached, center) = *self;
        let found = cached.piece.separation(axis);
        // A custom shape's normals come from an `f32` support map, and are too imprecise to cull by.
        if !matches!(cached.piece.primitive, Primitive::Custom(..)) {
            cached.plane.set(CullPlane {
                normal: Vec3A::from(found.normal.as_vec3()),
                offset: found.normal.dot(found.point - *center) as f32,
            });
        }
        found
    }
}

/// Adds the pieces of one collider to the cache, and returns `Break` if one cannot be kept.
pub(super) struct CacheCollector<'g, 'a, Id: Copy + Eq + Debug, L: Label> {
    pub collider: Id,
    pub label: L,
    pub cache: &'g mut PieceCache<'a, L::Id<Id>>,
}

impl<'a, Id: Copy + Eq + Debug, L: Label> PieceCollector<'a> for CacheCollector<'_, 'a, Id, L> {
    type Label = L;

    #[inline]
    fn label(&mut self) -> &mut L {
        &mut self.label
    }

    #[inline]
    fn piece(&mut self, piece: Piece<'a>) -> ControlFlow<()> {
        if self.cache.pieces.is_full() {
            return ControlFlow::Break(());
        }
        self.cache.pieces.push(CachedPiece {
            collider: self.label.id(self.collider),
            piece,
            plane: Cell::new(CullPlane::UNKNOWN),
        });
        ControlFlow::Continue(())
    }

    #[inline]
    fn triangle(&mut self, triangle: Triangle, plane: CullPlane) -> ControlFlow<()> {
        let PieceCache {
            triangles, planes, ..
        } = self.cache;
        let index = triangles.len();
        if index >= MAX_TRIANGLES {
            return ControlFlow::Break(());
        }
        if index.is_multiple_of(4) {
            planes.push(CullPlaneX4::EMPTY);
        }
        planes[index / 4].set(index % 4, plane);
        triangles.push((self.label.id(self.collider), triangle));
        debug_assert_eq!(planes.len(), triangles.len().div_ceil(4));
        ControlFlow::Continue(())
    }

    #[inline]
    fn temporary_piece(&mut self, _: &Piece) -> ControlFlow<()> {
        ControlFlow::Break(())
    }

    #[inline]
    fn culled(&mut self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}
