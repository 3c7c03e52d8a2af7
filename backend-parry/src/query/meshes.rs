//! Triangle meshes, whose triangles are culled four at a time.

use std::ops::ControlFlow;

use avoidance_core::Piece as PieceName;
use avoidance_core::glam::Vec3A;

use super::box_test::reach_at_depth;
use super::bvh::visit_region;
use super::collector::PieceCollector;
use super::convert::to_vec3a;
use super::label::Label;
use super::parry3d::shape::{TriMesh, Triangle};
use super::region::Region;
use crate::convex::{CullPlane, CullPlaneX4, Frame, lanes};

#[inline(never)]
pub(super) fn trimesh<'a>(
    mesh: &TriMesh,
    frame: &Frame,
    region: &Region,
    collector: &mut impl PieceCollector<'a>,
) -> ControlFlow<()> {
    let local = region.in_frame(frame);
    let mut culler = TriangleCuller::new(frame, &local);
    collector.start_mesh();
    visit_region(mesh.bvh(), &local, collector, |index, collector| {
        culler.add(mesh.triangle(index), PieceName::Triangle(index), collector)
    })?;
    culler.flush(collector)
}

/// Buffers four triangles in their shape's frame, culls them together, and passes on those that may
/// intersect the region.
pub(super) struct TriangleCuller<'r, L> {
    frame: &'r Frame,
    /// The region's centre in that frame, as an `f32` and its remainder. Subtracting one and then the
    /// other keeps the precision far from the origin.
    center: [Vec3A; 2],
    half: Vec3A,
    /// A cast gets each triangle at once, since a hit rules out others and it has a test of its own.
    is_cast: bool,
    radius: f32,
    pending: [Triangle; 4],
    labels: [L; 4],
    /// The first, second and third vertices of the pending triangles, relative to the region's centre.
    vertices: [[Vec3A; 4]; 3],
    len: usize,
}

impl<'r, L: Label> TriangleCuller<'r, L> {
    #[inline]
    pub fn new(frame: &'r Frame, local: &Region) -> Self {
        let coarse = local.axis.center.as_vec3a();
        Self {
            frame,
            center: [coarse, (local.axis.center - coarse.as_dvec3()).as_vec3a()],
            half: local.axis.half.as_vec3a(),
            is_cast: local.moves(),
            radius: local.radius as f32 + local.cull_margin(),
            pending: Default::default(),
            labels: [L::WHOLE; 4],
            vertices: Default::default(),
            len: 0,
        }
    }

    #[inline(always)]
    pub fn add<'a, K: PieceCollector<'a, Label = L>>(
        &mut self,
        triangle: Triangle,
        name: PieceName,
        collector: &mut K,
    ) -> ControlFlow<()> {
        if !K::WANTS_ALL && self.is_cast {
            collector.name(name);
            return collector.triangle(self.frame, &triangle, CullPlane::UNKNOWN);
        }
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

    pub fn flush<'a>(
        &mut self,
        collector: &mut impl PieceCollector<'a, Label = L>,
    ) -> ControlFlow<()> {
        let len = std::mem::take(&mut self.len);
        if len == 0 {
            return ControlFlow::Continue(());
        }
        let planes = CullPlaneX4::of_triangles(&self.vertices, self.half);
        let min_distance = planes.min_distance_from_origin(self.half);
        let reach = reach_at_depth(self.radius, collector.wanted().depth);
        let mut passed = 0;
        for lane in
            lanes(CullPlaneX4::unculled_bits(min_distance, reach)).take_while(|&lane| lane < len)
        {
            let mut plane = planes.get(lane);
            if self.frame.is_rotated() {
                plane.normal = self
                    .frame
                    .vector_to_world(plane.normal.as_dvec3())
                    .as_vec3();
            }
            *collector.label() = self.labels[lane];
            collector.triangle(self.frame, &self.pending[lane], plane)?;
            passed += 1;
        }
        (passed..len).try_for_each(|_| collector.culled())
    }
}
