//! Casts and overlaps against the kept triangles of one collider.
//!
//! Boxes rule out small triangles and planes rule out large ones. A block's planes are laid anew when the capsule
//! comes near one of them, so they close in on what it approaches and cost nothing for what it passes.

use std::cell::Cell;

use avoidance_core::geometry::{Obstacle, Triangle};
use avoidance_core::glam::{DVec3, Vec3A, Vec4};
use avoidance_core::{Capsule, Overlap};

use super::super::box_test::reach_at_depth;
use super::super::cast::Cast;
use super::super::convert::{to_corners, to_world_corners};
use super::super::parry3d::shape;
use super::mesh::{Guard, KeptMesh};
use crate::convex::{BoxX4, CullPlaneX4, Frame, lanes};
use crate::tolerances::CULL_NORMAL_ROUNDING;

/// The margin of the planes covers the rounding of a cast that is at most this many times as long as the box.
const MAX_CAST: f32 = 4.0;

/// A kept mesh, where its collider stands on this tick.
pub(in super::super) struct NearMesh<'k, Id> {
    pub collider: Id,
    frame: &'k Frame,
    /// The centre of the box, in the world and in the frame.
    origin: DVec3,
    center: Vec3A,
    extents: Vec3A,
    margin: f32,
    triangles: &'k [shape::Triangle],
    bounds: &'k [BoxX4],
    block_bounds: &'k [BoxX4],
    guards: &'k [Cell<Guard>],
}

/// A capsule in the mesh's frame, relative to the centre of the box.
#[derive(Clone, Copy)]
struct Local {
    center: Vec3A,
    half: Vec3A,
    radius: f32,
}

impl Local {
    /// The box round the axis, and round its way by `travel`.
    #[inline(always)]
    fn axis_bounds(&self, travel: Vec3A) -> BoxX4 {
        BoxX4::splat([
            self.center + travel.min(Vec3A::ZERO) - self.half.abs(),
            self.center + travel.max(Vec3A::ZERO) + self.half.abs(),
        ])
    }
}

impl<'k, Id: Copy> NearMesh<'k, Id> {
    #[inline]
    pub fn new(collider: Id, frame: &'k Frame, mesh: &'k mut KeptMesh) -> Self {
        Self {
            collider,
            frame,
            origin: frame.point_to_world(mesh.center.as_dvec3()),
            center: mesh.center,
            extents: mesh.filled_extents(),
            margin: (mesh.extents * CULL_NORMAL_ROUNDING).element_sum(),
            triangles: &mesh.triangles,
            bounds: &mesh.bounds,
            block_bounds: &mesh.block_bounds,
            guards: Cell::from_mut(&mut mesh.guards[..]).as_slice_of_cells(),
        }
    }

    #[inline(always)]
    fn local(&self, capsule: &Capsule) -> Local {
        let turned = |vector: DVec3| self.frame.vector_to_local(vector).as_vec3a();
        Local {
            center: turned(capsule.exact_center() - self.origin),
            half: turned(capsule.half_axis().as_dvec3()),
            radius: capsule.radius() + self.margin,
        }
    }

    #[inline(always)]
    fn holds(&self, local: &Local, travel: Vec3A) -> bool {
        let reach = (local.center + travel).abs() + local.half.abs() + local.radius;
        reach.cmple(self.extents).all()
    }

    /// Visits the overlaps of `capsule` under the name `id`, unless it reaches out of the box. `wanted` is the depth
    /// that `visit` last returned. A probe that is thinner than `least_radius` leaves the planes as they are.
    #[inline(never)]
    pub fn overlap<Name: Copy>(
        &self,
        (capsule, least_radius): (&Capsule, f32),
        id: Name,
        wanted: &mut f32,
        visit: &mut dyn FnMut(Overlap<Name>) -> f32,
    ) -> bool {
        let local = self.local(capsule);
        if !self.holds(&local, Vec3A::ZERO) {
            return false;
        }
        let (axis, is_probe) = (
            local.axis_bounds(Vec3A::ZERO),
            capsule.radius() < least_radius,
        );
        let mut reach = reach_at_depth(local.radius, *wanted);
        for (group, bounds) in self.block_bounds.iter().enumerate() {
            for block in lanes(bounds.near_bits(&axis, reach)).map(|lane| 4 * group + lane) {
                let mut near = self.bounds[block].near_bits(&axis, reach);
                if near == 0 {
                    continue;
                }
                let guard = self.guards[block].get();
                let distance = guard.planes.min_distance(local.center, local.half);
                near &= CullPlaneX4::unculled_bits(distance, reach);
                if near & !guard.reached != 0 && !is_probe {
                    near &= self.lay_planes(block, &local, reach);
                }
                for lane in lanes(near) {
                    let [a, b, c] = to_world_corners(self.frame, &self.triangles[4 * block + lane]);
                    match Triangle::new(a, b, c).overlap(capsule, id) {
                        Some(overlap) => *wanted = visit(overlap).max(0.0),
                        None if is_probe => {}
                        None => self.guards[block].update(|it| Guard {
                            reached: it.reached & !(1 << lane),
                            ..it
                        }),
                    }
                    if *wanted == f32::INFINITY {
                        return true;
                    }
                    reach = reach_at_depth(local.radius, *wanted);
                }
            }
        }
        true
    }

    /// Turns the planes of `block` toward the capsule, and gives the bits of the triangles that are still in `reach`.
    #[inline(never)]
    fn lay_planes(&self, block: usize, local: &Local, reach: f32) -> u32 {
        let mut vertices = [[Vec3A::ZERO; 4]; 3];
        for (lane, triangle) in self.triangles[4 * block..].iter().take(4).enumerate() {
            let [a, b, c] = to_corners(triangle).map(|it| it - self.center - local.center);
            (vertices[0][lane], vertices[1][lane], vertices[2][lane]) = (a, b, c);
        }
        let planes = CullPlaneX4::of_triangles(&vertices, local.half);
        let reached =
            CullPlaneX4::unculled_bits(planes.min_distance_from_origin(local.half), reach);
        let planes = planes.translated(local.center);
        self.guards[block].set(Guard { planes, reached });
        reached
    }

    /// Sweeps the triangles under the name `id`, and says whether the box holds all of the way up to the best hit.
    #[inline(never)]
    pub fn cast<Name: Copy>(&self, cast: &mut Cast<Name>, id: Name) -> bool {
        let local = self.local(cast.capsule);
        let is_short = (0.0..=MAX_CAST * self.extents.max_element()).contains(&cast.distance);
        if !is_short || !self.holds(&local, Vec3A::ZERO) {
            return false;
        }
        let heading = self
            .frame
            .vector_to_local(cast.direction.as_dvec3())
            .as_vec3a();
        for (group, bounds) in self.block_bounds.iter().enumerate() {
            let travel = heading * cast.distance;
            let way = local.axis_bounds(travel);
            for block in lanes(bounds.near_bits(&way, local.radius)).map(|lane| 4 * group + lane) {
                let planes = self.guards[block].get().planes;
                let distance = planes.min_distance(local.center, local.half)
                    + planes.distance_change(travel).min(Vec4::ZERO);
                let near = self.bounds[block].near_bits(&way, local.radius)
                    & CullPlaneX4::unculled_bits(distance, local.radius);
                for lane in lanes(near) {
                    let triangle = &self.triangles[4 * block + lane];
                    cast.test_triangle(&to_world_corners(self.frame, triangle), id);
                }
            }
        }
        self.holds(&local, heading * cast.distance)
    }
}
