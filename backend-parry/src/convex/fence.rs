//! Planes that rule pieces out before they are measured, four at a time.
//!
//! A fence is worked out roughly, in `f32`, and then set back until its piece is surely behind it. A
//! rough one rules out less, but never what an exact measure would find. So fences change no answer.

use std::ops::{Add, Mul, Sub};

use avoidance_core::glam::{Mat4, Vec3A, Vec4};

/// How far rounding may misplace a fence, as a share of the coordinates that it was made from.
const ROUNDING: f32 = 16.0 * f32::EPSILON;

/// A plane that a piece lies behind: no point of it is farther along `normal` than `offset`.
#[derive(Clone, Copy)]
pub(crate) struct Fence {
    pub normal: Vec3A,
    pub offset: f32,
}

impl Fence {
    /// Rules out nothing.
    pub const UNKNOWN: Self = Self {
        normal: Vec3A::ZERO,
        offset: f32::INFINITY,
    };

    /// The least that the piece can be from the axis `center ± half`.
    #[inline]
    pub fn clearance(&self, center: Vec3A, half: Vec3A) -> f32 {
        self.normal.dot(center) - self.normal.dot(half).abs() - self.offset
    }
}

/// Four fences side by side.
#[derive(Clone, Copy)]
pub(crate) struct Fences {
    normal: Vec3x4,
    offset: Vec4,
}

impl Fences {
    /// Rules out everything, for lanes that hold no piece.
    pub const VACANT: Self = Self {
        normal: Vec3x4 {
            x: Vec4::ZERO,
            y: Vec4::ZERO,
            z: Vec4::ZERO,
        },
        offset: Vec4::NEG_INFINITY,
    };

    /// Fences between four triangles and the axis from `-half` to `half`, each as tight as it can be:
    /// the triangle's own plane, or the one that faces from its nearest edge.
    #[inline]
    pub fn of_triangles([a, b, c]: &[[Vec3A; 4]; 3], half: Vec3A) -> Self {
        let (a, b, c) = (Vec3x4::gather(*a), Vec3x4::gather(*b), Vec3x4::gather(*c));
        let axis = Vec3x4::splat(half);
        let inverse_squared = 1.0 / half.length_squared().max(f32::MIN_POSITIVE);
        let from_edge = |start: Vec3x4, edge: Vec3x4| {
            let (length, lean) = (edge.dot(edge), edge.dot(axis));
            let (along_axis, along_edge) = (start.dot(axis), start.dot(edge));
            let skew = length * half.length_squared() - lean * lean;
            let on_axis = within((along_axis * length - along_edge * lean) / skew, -1.0);
            let on_edge = within((on_axis * lean - along_edge) / length, 0.0);
            let on_axis = within((along_axis + on_edge * lean) * inverse_squared, -1.0);
            axis * on_axis - (start + edge * on_edge)
        };
        let nearer = |p: Vec3x4, q: Vec3x4| Vec3x4::cheaper((p, p.dot(p)), (q, q.dot(q)));
        let gap = nearer(
            nearer(from_edge(a, b - a), from_edge(b, c - b)),
            from_edge(c, a - c),
        );
        let winding = (b - a).cross(c - a);
        let facing = Vec4::select(winding.dot(a).cmpgt(Vec4::ZERO), Vec4::NEG_ONE, Vec4::ONE);

        let behind = |toward: Vec3x4, sign: Vec4| {
            // Never longer than a unit, even where the square has lost its digits.
            let normal = toward * (sign / (toward.dot(toward) + f32::MIN_POSITIVE).sqrt());
            let offset = normal.dot(a).max(normal.dot(b)).max(normal.dot(c));
            (normal, offset, offset + normal.dot(axis).abs())
        };
        let (edge, face) = (behind(gap, Vec4::ONE), behind(winding, facing));
        let is_edge = edge.2.cmplt(face.2);
        let size = a.size().max(b.size()).max(c.size());
        Self {
            normal: Vec3x4::cheaper((edge.0, edge.2), (face.0, face.2)),
            offset: Vec4::select(is_edge, edge.1, face.1) + size * ROUNDING,
        }
    }

    /// The least that each piece can be from the axis `center ± half`.
    #[inline]
    pub fn clearance(&self, center: Vec3A, half: Vec3A) -> Vec4 {
        self.gain(center) - self.gain(half).abs() - self.offset
    }

    /// How much each clearance grows with a move by `travel`.
    #[inline]
    pub fn gain(&self, travel: Vec3A) -> Vec4 {
        self.normal.dot(Vec3x4::splat(travel))
    }

    #[inline]
    pub fn get(&self, lane: usize) -> Fence {
        let Vec3x4 { x, y, z } = &self.normal;
        Fence {
            normal: Vec3A::new(x[lane], y[lane], z[lane]),
            offset: self.offset[lane],
        }
    }

    #[inline]
    pub fn set(&mut self, lane: usize, fence: Fence) {
        let Vec3x4 { x, y, z } = &mut self.normal;
        [x[lane], y[lane], z[lane]] = fence.normal.to_array();
        self.offset[lane] = fence.offset;
    }

    /// The lanes whose clearance does not rule out a capsule of `radius`. NaN rules out nothing.
    #[inline]
    pub fn lanes_within(clearance: Vec4, radius: f32) -> impl Iterator<Item = usize> {
        let mut lanes = (!clearance.cmpgt(Vec4::splat(radius))).bitmask();
        std::iter::from_fn(move || {
            let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize % 4)?;
            lanes &= lanes - 1;
            Some(lane)
        })
    }
}

/// `share`, kept between `least` and 1. NaN, from a length of zero, gives `least`.
#[inline]
fn within(share: Vec4, least: f32) -> Vec4 {
    share.max(Vec4::splat(least)).min(Vec4::ONE)
}

/// Four vectors side by side.
#[derive(Clone, Copy)]
struct Vec3x4 {
    x: Vec4,
    y: Vec4,
    z: Vec4,
}

impl Vec3x4 {
    #[inline]
    fn splat(vector: Vec3A) -> Self {
        let [x, y, z] = vector.to_array().map(Vec4::splat);
        Self { x, y, z }
    }

    #[inline]
    fn gather([a, b, c, d]: [Vec3A; 4]) -> Self {
        let rows =
            Mat4::from_cols(a.extend(0.0), b.extend(0.0), c.extend(0.0), d.extend(0.0)).transpose();
        Self {
            x: rows.x_axis,
            y: rows.y_axis,
            z: rows.z_axis,
        }
    }

    /// In each lane, the vector with the lower cost. It takes no mask, whose type changes when an
    /// engine's `enhanced-determinism` turns glam to scalar maths.
    #[inline]
    fn cheaper((a, a_cost): (Self, Vec4), (b, b_cost): (Self, Vec4)) -> Self {
        a.zip(b, |a, b| Vec4::select(a_cost.cmplt(b_cost), a, b))
    }

    #[inline]
    fn zip(self, other: Self, join: impl Fn(Vec4, Vec4) -> Vec4) -> Self {
        Self {
            x: join(self.x, other.x),
            y: join(self.y, other.y),
            z: join(self.z, other.z),
        }
    }

    #[inline]
    fn dot(self, other: Self) -> Vec4 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline]
    fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline]
    fn size(self) -> Vec4 {
        self.x.abs().max(self.y.abs()).max(self.z.abs())
    }
}

impl Add for Vec3x4 {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, Vec4::add)
    }
}

impl Sub for Vec3x4 {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, Vec4::sub)
    }
}

impl Mul<Vec4> for Vec3x4 {
    type Output = Self;

    #[inline]
    fn mul(self, scale: Vec4) -> Self {
        self.zip(self, |lanes, _| lanes * scale)
    }
}
