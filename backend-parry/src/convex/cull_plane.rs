//! Separating planes that cull pieces cheaply before the exact test, four at a time.
//!
//! A cull plane is computed in `f32`, and then pushed out until its piece is certainly behind it. An
//! imprecise plane culls less, but never a piece that the exact test would hit, so culling changes
//! no result.

use avoidance_core::glam::{Vec3, Vec3A, Vec4};

use super::lanes::Vec3x4;
use crate::tolerances::CULL_OFFSET_ROUNDING;

/// A plane that a piece lies behind: no point of it is farther along `normal` than `offset`.
#[derive(Clone, Copy)]
pub(crate) struct CullPlane {
    pub normal: Vec3,
    pub offset: f32,
}

impl CullPlane {
    /// Culls nothing.
    pub const UNKNOWN: Self = Self {
        normal: Vec3::ZERO,
        offset: f32::INFINITY,
    };

    /// A lower bound on the piece's distance from the axis `center ± half`.
    #[inline]
    pub fn min_distance(&self, center: Vec3A, half: Vec3A) -> f32 {
        self.normal.dot(center.into()) - self.normal.dot(half.into()).abs() - self.offset
    }
}

/// Four cull planes, one in each SIMD lane.
#[derive(Clone, Copy)]
pub(crate) struct CullPlaneX4 {
    normal: Vec3x4,
    offset: Vec4,
}

impl CullPlaneX4 {
    /// Culls everything, for lanes that hold no piece.
    pub const EMPTY: Self = Self {
        normal: Vec3x4 {
            x: Vec4::ZERO,
            y: Vec4::ZERO,
            z: Vec4::ZERO,
        },
        offset: Vec4::NEG_INFINITY,
    };

    /// Culls nothing.
    pub const UNKNOWN: Self = Self {
        offset: Vec4::INFINITY,
        ..Self::EMPTY
    };

    /// Planes between four triangles and the axis from `-half` to `half`.
    ///
    /// Each has two candidates: the triangle's own plane, and the plane that faces the axis from the
    /// closest edge. The one that leaves the axis farther away is kept.
    #[inline]
    pub fn of_triangles([a, b, c]: &[[Vec3A; 4]; 3], half: Vec3A) -> Self {
        let (a, b, c) = (
            Vec3x4::transpose(*a),
            Vec3x4::transpose(*b),
            Vec3x4::transpose(*c),
        );
        let axis = Vec3x4::splat(half);
        let inverse_squared = 1.0 / half.length_squared().max(f32::MIN_POSITIVE);
        // The vector from the edge to the axis, between the closest points of the two segments.
        let from_edge = |start: Vec3x4, edge: Vec3x4| {
            let (edge_squared, edge_dot_axis) = (edge.dot(edge), edge.dot(axis));
            let (along_axis, along_edge) = (start.dot(axis), start.dot(edge));
            let denominator = edge_squared * half.length_squared() - edge_dot_axis * edge_dot_axis;
            let on_axis = clamp_fraction(
                (along_axis * edge_squared - along_edge * edge_dot_axis) / denominator,
                -1.0,
            );
            let on_edge =
                clamp_fraction((on_axis * edge_dot_axis - along_edge) / edge_squared, 0.0);
            let on_axis = clamp_fraction(
                (along_axis + on_edge * edge_dot_axis) * inverse_squared,
                -1.0,
            );
            axis * on_axis - (start + edge * on_edge)
        };
        let closer = |p: Vec3x4, q: Vec3x4| Vec3x4::select_min((p, p.dot(p)), (q, q.dot(q)));
        let gap = closer(
            closer(from_edge(a, b - a), from_edge(b, c - b)),
            from_edge(c, a - c),
        );
        let face_normal = (b - a).cross(c - a);
        let facing = Vec4::select(
            face_normal.dot(a).cmpgt(Vec4::ZERO),
            Vec4::NEG_ONE,
            Vec4::ONE,
        );

        // Gives the normal, the offset, and how far the axis reaches behind the plane.
        let bounding_plane = |toward: Vec3x4, sign: Vec4| {
            // `MIN_POSITIVE` keeps the normal from exceeding unit length when the square underflows.
            let normal = toward * (sign / (toward.dot(toward) + f32::MIN_POSITIVE).sqrt());
            let offset = normal.dot(a).max(normal.dot(b)).max(normal.dot(c));
            (normal, offset, offset + normal.dot(axis).abs())
        };
        let (edge, face) = (
            bounding_plane(gap, Vec4::ONE),
            bounding_plane(face_normal, facing),
        );
        let is_edge = edge.2.cmplt(face.2);
        let max_abs = a.max_abs().max(b.max_abs()).max(c.max_abs());
        Self {
            normal: Vec3x4::select_min((edge.0, edge.2), (face.0, face.2)),
            offset: Vec4::select(is_edge, edge.1, face.1) + max_abs * CULL_OFFSET_ROUNDING,
        }
    }

    /// A lower bound on each piece's distance from the axis `center ± half`.
    #[inline]
    pub fn min_distance(&self, center: Vec3A, half: Vec3A) -> Vec4 {
        self.distance_change(center) - self.distance_change(half).abs() - self.offset
    }

    /// [`min_distance`](Self::min_distance) for an axis whose centre is the origin.
    #[inline]
    pub fn min_distance_from_origin(&self, half: Vec3A) -> Vec4 {
        -self.distance_change(half).abs() - self.offset
    }

    /// How much each distance grows when the axis moves by `travel`.
    #[inline]
    pub fn distance_change(&self, travel: Vec3A) -> Vec4 {
        self.normal.dot(Vec3x4::splat(travel))
    }

    /// The same planes, moved by `offset`.
    #[inline]
    pub fn translated(mut self, offset: Vec3A) -> Self {
        self.offset += self.distance_change(offset);
        self
    }

    #[inline]
    pub fn get(&self, lane: usize) -> CullPlane {
        let Vec3x4 { x, y, z } = &self.normal;
        CullPlane {
            normal: Vec3::new(x[lane], y[lane], z[lane]),
            offset: self.offset[lane],
        }
    }

    #[inline]
    pub fn set(&mut self, lane: usize, plane: CullPlane) {
        let Vec3x4 { x, y, z } = &mut self.normal;
        [x[lane], y[lane], z[lane]] = plane.normal.to_array();
        self.offset[lane] = plane.offset;
    }

    /// A bit for each lane whose piece may be within `radius` of the axis. A NaN distance is not culled.
    #[inline]
    pub fn unculled_bits(min_distance: Vec4, radius: f32) -> u32 {
        min_distance.cmpgt(Vec4::splat(radius)).bitmask() ^ 0b1111
    }
}

/// Whether a capsule at the origin is sure to miss a triangle when it moves by `travel`.
///
/// Four planes are tried at once: the triangle's own, and one along the travel through each edge.
#[inline]
pub(crate) fn misses_triangle(
    [a, b, c]: [Vec3A; 3],
    half: Vec3A,
    radius: f32,
    travel: Vec3A,
) -> bool {
    let (first, second) = (b - a, c - b);
    let normal = Vec3x4::transpose([first, second, a - c, first])
        .cross(Vec3x4::transpose([travel, travel, travel, second]));
    let along = |vector: Vec3A| normal.dot(Vec3x4::splat(vector));
    let (on_a, on_b, on_c, moved) = (along(a), along(b), along(c), along(travel));
    let ahead = on_a.min(on_b).min(on_c) - moved.max(Vec4::ZERO);
    let behind = moved.min(Vec4::ZERO) - on_a.max(on_b).max(on_c);
    let size = a.abs().max(b.abs()).max(c.abs()) + travel.abs() + half.abs() + radius;
    let reach = radius + size.element_sum() * CULL_OFFSET_ROUNDING;
    // `MIN_POSITIVE` keeps the length from being too short when the square underflows.
    let length = (normal.dot(normal) + f32::MIN_POSITIVE).sqrt();
    (ahead.max(behind) - along(half).abs())
        .cmpgt(length * reach)
        .any()
}

/// Clamps `fraction` between `min` and 1. The NaN that a zero-length segment yields becomes `min`.
#[inline]
fn clamp_fraction(fraction: Vec4, min: f32) -> Vec4 {
    fraction.max(Vec4::splat(min)).min(Vec4::ONE)
}
