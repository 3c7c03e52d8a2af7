//! The triangles of one mesh or heightfield that lie in a box. They are in the shape's own frame, so they stay
//! right when it moves.

use std::ops::ControlFlow;

use avoidance_core::glam::{DVec3, Vec3, Vec3A};

use super::super::bvh::visit_in_box;
use super::super::convert::to_corners;
use super::super::heightfield::triangles_in_box;
use super::super::parry3d::shape::{Shape, Triangle, TypedShape};
use super::super::region::Region;
use super::HeldShape;
use crate::convex::{BoxX4, CullPlaneX4, Frame, bounds_of};
use crate::tolerances::QUERY_AABB_ROUNDING;

/// A mesh with more in the box is searched through its own tree, nearest part first.
const MAX_TRIANGLES: usize = 4096;

/// That tree is good at small triangles and poor at long, thin ones. So one that is shorter than this share of the
/// box's least side counts several times.
const SMALL: f32 = 0.1;
const SMALL_WEIGHT: usize = 4;

/// Buffers for more triangles than this are given back once they are mostly empty.
const AMPLE: usize = 512;

/// The box reaches this many ticks ahead, but at most this many of the region's radii.
const TICKS_AHEAD: f32 = 12.0;
const RADII_AHEAD: f32 = 2.0;

/// It is wider than the way ahead by this share of the region's radius, for turns and probes.
const SPARE_RADII: f32 = 0.35;

/// It is deeper by this share, for the casts that look for ground.
const DEPTH_RADII: f32 = 0.5;

/// Ground that is walked rises or falls by about this share of the way.
const SLOPE: f32 = 0.5;

/// The sizes that are tried, as shares of all that.
const SIZES: [f32; 2] = [1.0, 0.3];

/// A mesh that was too dense is not tried again within this many radii, for this many ticks.
const DENSE_RADII: f32 = 3.0;
const DENSE_TICKS: u8 = 30;

pub(in super::super) struct KeptMesh {
    pub(super) shape: HeldShape,
    /// Where it stood when it was gathered, which tells it from other colliders of the same shape.
    translation: DVec3,
    /// That of the region, which tells a character's box from a probe's.
    radius: f64,
    /// The box. All bounds and planes below are relative to its centre.
    pub(super) center: Vec3A,
    pub(super) extents: Vec3A,
    /// If it was too dense: the ticks until it is tried again.
    retry_in: Option<u8>,
    pub(super) triangles: Vec<Triangle>,
    /// The bounds of each triangle, in blocks of four, and those of each block.
    pub(super) bounds: Vec<BoxX4>,
    pub(super) block_bounds: Vec<BoxX4>,
    pub(super) guards: Vec<Guard>,
}

/// What earlier queries have learnt of a block.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    pub planes: CullPlaneX4,
    /// A bit for each triangle that fresh planes would not cull either, since the capsule is at it.
    pub reached: u32,
}

impl KeptMesh {
    pub(super) fn new(shape: HeldShape) -> Self {
        Self {
            shape,
            translation: DVec3::ZERO,
            center: Vec3A::ZERO,
            extents: Vec3A::ZERO,
            retry_in: None,
            radius: 0.0,
            triangles: Vec::new(),
            bounds: Vec::new(),
            block_bounds: Vec::new(),
            guards: Vec::new(),
        }
    }

    /// Whether the box holds the `local` region.
    #[inline]
    pub(super) fn covers(&self, local: &Region) -> bool {
        let offset = (local.axis.center - self.center.as_dvec3()).abs();
        let reach = offset + local.axis.half.abs() + local.radius;
        reach.cmple(self.extents.as_dvec3()).all() && self.retry_in != Some(0)
    }

    /// Whether it was gathered from a collider at `frame`, for a region of about this `radius`.
    pub(super) fn was_for(&self, frame: &Frame, radius: f64) -> bool {
        self.translation == frame.translation() && (0.25..4.0).contains(&(self.radius / radius))
    }

    #[inline]
    pub(super) fn count_tick(&mut self) {
        self.retry_in = self.retry_in.map(|it| it.saturating_sub(1));
    }

    /// The half size of the box whose triangles it has. It is negative if they were too dense.
    #[inline]
    pub(super) fn filled_extents(&self) -> Vec3A {
        self.retry_in.map_or(self.extents, |_| Vec3A::NEG_ONE)
    }

    /// Lays the box round the `local` region and the way ahead of it, and fills it from `shape`.
    #[inline(never)]
    pub(super) fn gather(
        &mut self,
        shape: &dyn Shape,
        frame: &Frame,
        local: &Region,
        travel: Vec3,
    ) {
        let (radius, half) = (local.radius as f32, local.axis.half.as_vec3a());
        let ahead = (frame.vector_to_local(travel.as_dvec3()).as_vec3a() * TICKS_AHEAD)
            .clamp_length_max(RADII_AHEAD * radius);
        let rise = half.normalize_or_zero().abs() * (SLOPE * ahead.length());
        let down = half.normalize_or_zero() * (-DEPTH_RADII * radius / 2.0);
        let least = half.abs() + down.abs() + radius + local.rounding();
        (self.translation, self.radius) = (frame.translation(), local.radius);
        let is_too_dense = !SIZES.into_iter().any(|size| {
            self.center = local.axis.center.as_vec3a() + down + ahead * (size / 2.0);
            self.extents = least + (ahead.abs() / 2.0 + rise + SPARE_RADII * radius) * size;
            self.fill(shape).is_continue()
        });
        self.retry_in = is_too_dense.then_some(DENSE_TICKS);
        if is_too_dense {
            self.extents += DENSE_RADII * radius;
            self.triangles.clear();
        }
        if self.triangles.capacity() > AMPLE.max(8 * self.triangles.len()) {
            self.triangles.shrink_to_fit();
            (self.bounds, self.block_bounds, self.guards) = Default::default();
        }
        self.index();
    }

    fn fill(&mut self, shape: &dyn Shape) -> ControlFlow<()> {
        let rounding = ((self.center.abs() + self.extents) * QUERY_AABB_ROUNDING).element_sum();
        let reach = self.extents + rounding;
        let (bounds, triangles) = (
            (self.center - reach, self.center + reach),
            &mut self.triangles,
        );
        triangles.clear();
        let (small, mut weight) = (Vec3A::splat(SMALL * 2.0 * self.extents.min_element()), 0);
        let mut add = |triangle: Triangle| {
            let [low, high] = bounds_of(to_corners(&triangle));
            weight += if (high - low).cmplt(small).all() {
                SMALL_WEIGHT
            } else {
                1
            };
            if weight > MAX_TRIANGLES {
                return ControlFlow::Break(());
            }
            triangles.push(triangle);
            ControlFlow::Continue(())
        };
        match shape.as_typed_shape() {
            TypedShape::TriMesh(mesh) => {
                visit_in_box(mesh.bvh(), bounds, &mut |index| add(mesh.triangle(index)))
            }
            TypedShape::HeightField(field) => {
                triangles_in_box(field, bounds, MAX_TRIANGLES / SMALL_WEIGHT, add)
            }
            _ => ControlFlow::Break(()),
        }
    }

    /// Neighbours in a tree or a grid are neighbours in space, so the blocks need no sorting.
    fn index(&mut self) {
        let bounds = |it: &Triangle| bounds_of(to_corners(it)).map(|end| end - self.center);
        self.bounds.clear();
        (self.bounds)
            .extend((self.triangles.chunks(4)).map(|it| BoxX4::new(it.iter().map(bounds))));
        self.block_bounds.clear();
        (self.block_bounds)
            .extend((self.bounds.chunks(4)).map(|it| BoxX4::new(it.iter().map(BoxX4::union))));
        let unknown = Guard {
            planes: CullPlaneX4::UNKNOWN,
            reached: 0,
        };
        self.guards.clear();
        self.guards.resize(self.bounds.len(), unknown);
    }
}
