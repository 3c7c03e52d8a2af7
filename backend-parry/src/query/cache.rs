//! The pieces near one move, each with a cull plane, kept on the stack for all the move's queries.

use std::cell::Cell;
use std::fmt::Debug;
use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use avoidance_core::geometry::{Axis, Obstacle, Separation};
use avoidance_core::glam::{DVec3, Vec3A, Vec4};

use super::box_test::Wanted;
use super::collector::PieceCollector;
use super::convert::{to_corners, to_world_corners};
use super::label::Label;
use super::parry3d::shape::Triangle;
use super::piece::{Piece, Primitive};
use super::region::Region;
use crate::convex::{CullPlane, CullPlaneX4, Frame, bounds_of};
use crate::tolerances::QUERY_AABB_ROUNDING;

const MAX_MESHES: usize = 8;

/// So many pieces, such as a floor and a wall, are kept as they come. Among more, most are not touched.
const FEW_PIECES: usize = 2;

/// Room for this many `TRIANGLES`, and for a quarter as many `OTHERS`. A move near more runs without a cache.
pub(super) struct CacheStorage<
    'a,
    Id: Copy + Eq + Debug,
    L: Label,
    const TRIANGLES: usize,
    const OTHERS: usize,
> {
    meshes: ArrayVec<CachedMesh<Id>, MAX_MESHES>,
    triangles: ArrayVec<CachedTriangle<L>, TRIANGLES>,
    planes: ArrayVec<CullPlaneX4, OTHERS>,
    pieces: ArrayVec<CachedPiece<'a, L::Id<Id>>, OTHERS>,
}

/// All cull planes are relative to the centre of the cached region.
pub(super) struct PieceCache<'g, 'a, Id: Copy + Eq + Debug, L: Label> {
    meshes: &'g [CachedMesh<Id>],
    triangles: &'g [CachedTriangle<L>],
    /// The triangles' cull planes, in blocks of four.
    planes: &'g [CullPlaneX4],
    pub pieces: &'g [CachedPiece<'a, L::Id<Id>>],
}

/// A mesh or heightfield that has triangles in the cache.
struct CachedMesh<Id> {
    collider: Id,
    frame: Frame,
    /// The region's centre in that frame, rounded down and up. It is infinite if the frame is rotated.
    center: [Vec3A; 2],
}

impl<Id> CachedMesh<Id> {
    fn new(collider: Id, frame: &Frame, center: DVec3) -> Self {
        let center = (center - frame.translation()).as_vec3a();
        let doubt = match frame.is_rotated() {
            true => Vec3A::INFINITY,
            false => center.abs() * QUERY_AABB_ROUNDING,
        };
        Self {
            collider,
            frame: *frame,
            center: [center - doubt, center + doubt],
        }
    }

    /// Whether `triangle` is sure to be outside a box, which is relative to the region's centre.
    #[inline(always)]
    fn is_outside(&self, triangle: &Triangle, [low, high]: [Vec3A; 2]) -> bool {
        let [least, most] = bounds_of(to_corners(triangle));
        let (below, above) = (self.center[0] + low, self.center[1] + high);
        (most.cmplt(below) | least.cmpgt(above)).any()
    }
}

/// A triangle in the frame of its mesh, where it takes half the room that it would in the world.
struct CachedTriangle<L> {
    local: Triangle,
    mesh: u8,
    label: L,
}

impl<'a, Id: Copy + Eq + Debug, L: Label, const TRIANGLES: usize, const OTHERS: usize>
    CacheStorage<'a, Id, L, TRIANGLES, OTHERS>
{
    #[inline(always)]
    pub fn new() -> Self {
        const { assert!(TRIANGLES == 4 * OTHERS && TRIANGLES <= u128::BITS as usize) };
        Self {
            meshes: ArrayVec::new(),
            triangles: ArrayVec::new(),
            planes: ArrayVec::new(),
            pieces: ArrayVec::new(),
        }
    }

    #[inline(always)]
    pub fn cache(&self) -> PieceCache<'_, 'a, Id, L> {
        PieceCache {
            meshes: &self.meshes,
            triangles: &self.triangles,
            planes: &self.planes,
            pieces: &self.pieces,
        }
    }
}

impl<Id: Copy + Eq + Debug, L: Label> PieceCache<'_, '_, Id, L> {
    #[inline]
    pub fn has_triangles(&self) -> bool {
        !self.triangles.is_empty()
    }

    /// Calls `visit` with the id and the world corners of each triangle whose `min_distance` may be within
    /// `radius`, and that may reach into `bounds`.
    #[inline(always)]
    pub fn visit_triangles(
        &self,
        radius: f32,
        bounds: Option<[Vec3A; 2]>,
        min_distance: impl Fn(&CullPlaneX4) -> Vec4,
        mut visit: impl FnMut(L::Id<Id>, [DVec3; 3]),
    ) {
        // All planes are tested first, in a loop that keeps the query in registers.
        let mut unculled = self.planes.iter().rev().fold(0, |bits: u128, planes| {
            bits << 4 | u128::from(CullPlaneX4::unculled_bits(min_distance(planes), radius))
        });
        while let Some(triangle) = self.triangles.get(unculled.trailing_zeros() as usize) {
            unculled &= unculled - 1;
            let mesh = &self.meshes[usize::from(triangle.mesh)];
            if bounds.is_none_or(|bounds| !mesh.is_outside(&triangle.local, bounds)) {
                let corners = to_world_corners(&mesh.frame, &triangle.local);
                visit(triangle.label.id(mesh.collider), corners);
            }
        }
    }
}

/// Any piece but a triangle of a mesh or heightfield. Its cull plane starts rough or unknown, and is replaced
/// by the separating plane that each exact test finds.
pub(super) struct CachedPiece<'a, Id> {
    pub collider: Id,
    pub piece: Piece<'a>,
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
        self.separation_within(axis, f64::INFINITY)
    }

    #[inline(always)]
    fn separation_within(&self, axis: &Axis, reach: f64) -> Separation {
        let Self(cached, center) = *self;
        let found = cached.piece.separation_within(axis, reach);
        // A custom shape's normals come from an `f32` support map, and are too imprecise to cull by.
        if !matches!(cached.piece.primitive, Primitive::Custom(..)) {
            cached.plane.set(CullPlane {
                normal: found.normal.as_vec3(),
                offset: found.normal.dot(found.point - *center) as f32,
            });
        }
        found
    }
}

/// Adds the pieces of one collider to the cache, and returns `Break` if one cannot be kept.
pub(super) struct CacheCollector<
    'g,
    'a,
    Id: Copy + Eq + Debug,
    L: Label,
    const TRIANGLES: usize,
    const OTHERS: usize,
> {
    pub collider: Id,
    pub label: L,
    pub region: &'g Region,
    /// Whether the present mesh is the last one in the cache.
    pub has_mesh: bool,
    pub cache: &'g mut CacheStorage<'a, Id, L, TRIANGLES, OTHERS>,
}

impl<'a, Id: Copy + Eq + Debug, L: Label, const TRIANGLES: usize, const OTHERS: usize>
    PieceCollector<'a> for CacheCollector<'_, 'a, Id, L, TRIANGLES, OTHERS>
{
    type Label = L;

    const WANTS_ALL: bool = true;

    #[inline]
    fn wanted(&self) -> Wanted {
        Wanted::ALL
    }

    #[inline]
    fn label(&mut self) -> &mut L {
        &mut self.label
    }

    #[inline]
    fn piece(&mut self, piece: Piece<'a>) -> ControlFlow<()> {
        let (region, mut plane) = (self.region, CullPlane::UNKNOWN);
        if self.cache.pieces.len() >= FEW_PIECES {
            plane = piece.rough_plane(&region.axis);
            let reach = region.radius as f32 + region.cull_margin();
            if plane.min_distance(Vec3A::ZERO, region.axis.half.as_vec3a()) > reach {
                return ControlFlow::Continue(());
            }
        }
        if self.cache.pieces.is_full() {
            return ControlFlow::Break(());
        }
        self.cache.pieces.push(CachedPiece {
            collider: self.label.id(self.collider),
            piece,
            plane: Cell::new(plane),
        });
        ControlFlow::Continue(())
    }

    #[inline]
    fn start_mesh(&mut self) {
        self.has_mesh = false;
    }

    #[inline]
    fn triangle(&mut self, frame: &Frame, local: &Triangle, plane: CullPlane) -> ControlFlow<()> {
        let CacheStorage {
            meshes,
            triangles,
            planes,
            ..
        } = self.cache;
        let index = triangles.len();
        if index >= TRIANGLES || !self.has_mesh && meshes.is_full() {
            return ControlFlow::Break(());
        }
        if !std::mem::replace(&mut self.has_mesh, true) {
            meshes.push(CachedMesh::new(
                self.collider,
                frame,
                self.region.axis.center,
            ));
        }
        if index.is_multiple_of(4) {
            planes.push(CullPlaneX4::EMPTY);
        }
        planes[index / 4].set(index % 4, plane);
        triangles.push(CachedTriangle {
            local: *local,
            mesh: (meshes.len() - 1) as u8,
            label: self.label,
        });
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
