//! Meshes and heightfields, whose triangles are sifted four at a time.

use std::ops::{ControlFlow, Range};

use avoidance_core::glam::Vec3A;

use super::convert::lanes;
use super::parry3d::shape::{HeightField, TriMesh, Triangle};
use super::region::Region;
use super::shapes::{Sink, triangle};
use super::tree::visit_region;
use crate::convex::{Fences, Frame};

/// How far a heightfield's `f32` corners may lie from their grid lines, as a share of its width.
const GRID_ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

pub(super) fn trimesh<'a>(
    mesh: &TriMesh,
    frame: &Frame,
    region: &Region,
    sink: &mut impl Sink<'a>,
) -> ControlFlow<()> {
    let local = region.within(frame);
    let mut sieve = Sieve::new(frame, &local);
    visit_region(mesh.bvh(), &local, |index| {
        sieve.add(mesh.triangle(index), sink)
    })?;
    sieve.empty(sink)
}

/// parry's own walk over a heightfield leaves hairline cracks between cells, and misses a mirrored one.
pub(super) fn heightfield<'a>(
    field: &HeightField,
    frame: &Frame,
    region: &Region,
    sink: &mut impl Sink<'a>,
) -> ControlFlow<()> {
    let local = region.within(frame);
    let (aabb, scale, heights) = (local.aabb(), field.scale(), field.heights());
    let misses = |levels: &[f32]| {
        levels.iter().all(|&y| y < aabb.mins.y) || levels.iter().all(|&y| y > aabb.maxs.y)
    };
    // Mirrored in height, a field's box is off to one side or inside out, by how it was made.
    if scale.y > 0.0 && misses(&[field.root_aabb().mins.y, field.root_aabb().maxs.y]) {
        return ControlFlow::Continue(());
    }
    let mut sieve = Sieve::new(frame, &local);
    let rows = cells(aabb.mins.z, aabb.maxs.z, scale.z, field.nrows());
    for column in cells(aabb.mins.x, aabb.maxs.x, scale.x, field.ncols()) {
        for row in rows.clone() {
            let level = |down, across| heights[(row + down, column + across)] * scale.y;
            if misses(&[level(0, 0), level(1, 0), level(0, 1), level(1, 1)]) {
                sink.passing(None)?;
                continue;
            }
            for half in <[_; 2]>::from(field.triangles_at(row, column)) {
                match half {
                    Some(half) => sieve.add(half, sink)?,
                    None => sink.passing(None)?,
                }
            }
        }
    }
    sieve.empty(sink)
}

/// Which of `count` cells, spread over `width` round zero, lie between `low` and `high`.
#[inline]
fn cells(low: f32, high: f32, width: f32, count: usize) -> Range<usize> {
    let [a, b] = [low, high].map(|end| f64::from(end) / f64::from(width) + 0.5);
    let first = (a.min(b) - GRID_ROUNDING) * count as f64;
    let past_last = (a.max(b) + GRID_ROUNDING) * count as f64 + 1.0;
    first as usize..(past_last as usize).min(count)
}

/// Collects triangles in their shape's own frame, and passes on those that may reach into the region.
struct Sieve<'r> {
    frame: &'r Frame,
    /// The region's centre in that frame. Taking it away in two parts loses nothing far from the origin.
    center: [Vec3A; 2],
    half: Vec3A,
    half_travel: Vec3A,
    radius: f32,
    waiting: [Triangle; 4],
    /// The first, second and third corners of the waiting triangles, from the region's centre.
    corners: [[Vec3A; 4]; 3],
    len: usize,
}

impl<'r> Sieve<'r> {
    #[inline]
    fn new(frame: &'r Frame, local: &Region) -> Self {
        let coarse = local.axis.center.as_vec3a();
        Self {
            frame,
            center: [coarse, (local.axis.center - coarse.as_dvec3()).as_vec3a()],
            half: local.axis.half.as_vec3a(),
            half_travel: local.half_travel.as_vec3a(),
            radius: local.radius as f32 + local.slack(),
            waiting: Default::default(),
            corners: Default::default(),
            len: 0,
        }
    }

    #[inline]
    fn add<'a>(&mut self, triangle: Triangle, sink: &mut impl Sink<'a>) -> ControlFlow<()> {
        let (lane, [coarse, fine]) = (self.len % 4, self.center);
        self.waiting[lane] = triangle;
        self.corners[0][lane] = lanes(triangle.a) - coarse - fine;
        self.corners[1][lane] = lanes(triangle.b) - coarse - fine;
        self.corners[2][lane] = lanes(triangle.c) - coarse - fine;
        self.len += 1;
        if self.len == 4 {
            self.empty(sink)
        } else {
            ControlFlow::Continue(())
        }
    }

    fn empty<'a>(&mut self, sink: &mut impl Sink<'a>) -> ControlFlow<()> {
        let len = std::mem::take(&mut self.len);
        if len == 0 {
            return ControlFlow::Continue(());
        }
        let fences = Fences::of_triangles(&self.corners, self.half);
        let clearance =
            fences.clearance(Vec3A::ZERO, self.half) - fences.gain(self.half_travel).abs();
        let mut passed = 0;
        for lane in Fences::lanes_within(clearance, self.radius).take_while(|&lane| lane < len) {
            let mut fence = fences.get(lane);
            if self.frame.is_turned() {
                fence.normal = self.frame.vector(fence.normal.as_dvec3()).as_vec3a();
            }
            sink.triangle(triangle(self.frame, &self.waiting[lane]), fence)?;
            passed += 1;
        }
        (passed..len).try_for_each(|_| sink.passing(None))
    }
}
