//! Triangle meshes and heightfields, whose triangles are culled four at a time.

use std::ops::{ControlFlow, Range};

use avoidance_core::Piece as PieceName;
use avoidance_core::glam::Vec3A;

use super::bvh::visit_region;
use super::collector::PieceCollector;
use super::convert::{to_vec3a, to_world_triangle};
use super::label::Label;
use super::parry3d::shape::{HeightField, TriMesh, Triangle};
use super::region::Region;
use crate::convex::{CullPlaneX4, Frame};
use crate::tolerances::HEIGHTFIELD_ROUNDING;

pub(super) fn trimesh<'a>(
    mesh: &TriMesh,
    frame: &Frame,
    region: &Region,
    collector: &mut impl PieceCollector<'a>,
) -> ControlFlow<()> {
    let local = region.in_frame(frame);
    let mut culler = TriangleCuller::new(frame, &local);
    visit_region(mesh.bvh(), &local, |index| {
        culler.add(mesh.triangle(index), PieceName::Triangle(index), collector)
    })?;
    culler.flush(collector)
}

/// Visits the cells itself, because parry's traversal leaves hairline cracks between cells and finds
/// nothing in a mirrored field.
pub(super) fn heightfield<'a>(
    field: &HeightField,
    frame: &Frame,
    region: &Region,
    collector: &mut impl PieceCollector<'a>,
) -> ControlFlow<()> {
    let local = region.in_frame(frame);
    let (aabb, scale, heights) = (local.aabb(), field.scale(), field.heights());
    let is_above_or_below =
        |ys: &[f32]| ys.iter().all(|&y| y < aabb.mins.y) || ys.iter().all(|&y| y > aabb.maxs.y);
    // With a negative height scale, parry's bounding box is misplaced or inverted, so it is not used.
    if scale.y > 0.0 && is_above_or_below(&[field.root_aabb().mins.y, field.root_aabb().maxs.y]) {
        return ControlFlow::Continue(());
    }
    let mut culler = TriangleCuller::new(frame, &local);
    let rows = cell_range(aabb.mins.z, aabb.maxs.z, scale.z, field.nrows());
    for column in cell_range(aabb.mins.x, aabb.maxs.x, scale.x, field.ncols()) {
        for row in rows.clone() {
            let height = |down, across| heights[(row + down, column + across)] * scale.y;
            if is_above_or_below(&[height(0, 0), height(1, 0), height(0, 1), height(1, 1)]) {
                collector.culled()?;
                continue;
            }
            let name = PieceName::Cell {
                row: row as u32,
                column: column as u32,
            };
            for half in <[_; 2]>::from(field.triangles_at(row, column)) {
                match half {
                    Some(half) => culler.add(half, name, collector)?,
                    None => collector.culled()?,
                }
            }
        }
    }
    culler.flush(collector)
}

/// Which of `count` cells, spread over `width` round zero, lie between `low` and `high`.
#[inline]
fn cell_range(low: f32, high: f32, width: f32, count: usize) -> Range<usize> {
    let [a, b] = [low, high].map(|end| f64::from(end) / f64::from(width) + 0.5);
    let first = (a.min(b) - HEIGHTFIELD_ROUNDING) * count as f64;
    let past_last = (a.max(b) + HEIGHTFIELD_ROUNDING) * count as f64 + 1.0;
    first as usize..(past_last as usize).min(count)
}

/// Buffers four triangles in their shape's frame, culls them together, and passes on those that may
/// intersect the region.
struct TriangleCuller<'r, L> {
    frame: &'r Frame,
    /// The region's centre in that frame, as an `f32` and its remainder. Subtracting one and then the
    /// other keeps the precision far from the origin.
    center: [Vec3A; 2],
    half: Vec3A,
    half_travel: Vec3A,
    radius: f32,
    pending: [Triangle; 4],
    labels: [L; 4],
    /// The first, second and third vertices of the pending triangles, relative to the region's centre.
    vertices: [[Vec3A; 4]; 3],
    len: usize,
}

impl<'r, L: Label> TriangleCuller<'r, L> {
    #[inline]
    fn new(frame: &'r Frame, local: &Region) -> Self {
        let coarse = local.axis.center.as_vec3a();
        Self {
            frame,
            center: [coarse, (local.axis.center - coarse.as_dvec3()).as_vec3a()],
            half: local.axis.half.as_vec3a(),
            half_travel: local.half_travel.as_vec3a(),
            radius: local.radius as f32 + local.cull_margin(),
            pending: Default::default(),
            labels: [L::WHOLE; 4],
            vertices: Default::default(),
            len: 0,
        }
    }

    #[inline]
    fn add<'a>(
        &mut self,
        triangle: Triangle,
        name: PieceName,
        collector: &mut impl PieceCollector<'a, Label = L>,
    ) -> ControlFlow<()> {
        debug_assert!(self.len < 4, "a full buffer is flushed at once");
        let (lane, [coarse, fine]) = (self.len % 4, self.center);
        self.pending[lane] = triangle;
        self.labels[lane] = collector.label().next(name);
        self.vertices[0][lane] = to_vec3a(triangle.a) - coarse - fine;
        self.vertices[1][lane] = to_vec3a(triangle.b) - coarse - fine;
        self.vertices[2][lane] = to_vec3a(triangle.c) - coarse - fine;
        self.len += 1;
        if self.len == 4 {
            self.flush(collector)
        } else {
            ControlFlow::Continue(())
        }
    }

    fn flush<'a>(&mut self, collector: &mut impl PieceCollector<'a, Label = L>) -> ControlFlow<()> {
        let len = std::mem::take(&mut self.len);
        if len == 0 {
            return ControlFlow::Continue(());
        }
        let planes = CullPlaneX4::of_triangles(&self.vertices, self.half);
        let min_distance = planes.min_distance(Vec3A::ZERO, self.half)
            - planes.distance_change(self.half_travel).abs();
        let mut passed = 0;
        for lane in
            CullPlaneX4::unculled_lanes(min_distance, self.radius).take_while(|&lane| lane < len)
        {
            let mut plane = planes.get(lane);
            if self.frame.is_rotated() {
                plane.normal = self
                    .frame
                    .vector_to_world(plane.normal.as_dvec3())
                    .as_vec3a();
            }
            *collector.label() = self.labels[lane];
            collector.triangle(to_world_triangle(self.frame, &self.pending[lane]), plane)?;
            passed += 1;
        }
        (passed..len).try_for_each(|_| collector.culled())
    }
}
