//! Maths on four values at once.

use std::ops::{Add, Mul, Sub};

use avoidance_core::glam::{Mat4, Vec3A, Vec4};

/// The lanes whose `bits` are set.
#[inline(always)]
pub(crate) fn lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % 4)?;
        bits &= bits - 1;
        Some(lane)
    })
}

/// Four vectors, one in each SIMD lane.
#[derive(Clone, Copy)]
pub(super) struct Vec3x4 {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
}

impl Vec3x4 {
    #[inline]
    pub fn splat(vector: Vec3A) -> Self {
        let [x, y, z] = vector.to_array().map(Vec4::splat);
        Self { x, y, z }
    }

    #[inline]
    pub fn transpose([a, b, c, d]: [Vec3A; 4]) -> Self {
        let rows =
            Mat4::from_cols(a.extend(0.0), b.extend(0.0), c.extend(0.0), d.extend(0.0)).transpose();
        Self {
            x: rows.x_axis,
            y: rows.y_axis,
            z: rows.z_axis,
        }
    }

    /// In each lane, the vector with the lower cost. It takes costs and not a mask, because the
    /// mask's type changes when an engine's `enhanced-determinism` switches glam to scalar maths.
    #[inline]
    pub fn select_min((a, a_cost): (Self, Vec4), (b, b_cost): (Self, Vec4)) -> Self {
        a.zip(b, |a, b| Vec4::select(a_cost.cmplt(b_cost), a, b))
    }

    #[inline]
    pub fn zip(self, other: Self, join: impl Fn(Vec4, Vec4) -> Vec4) -> Self {
        Self {
            x: join(self.x, other.x),
            y: join(self.y, other.y),
            z: join(self.z, other.z),
        }
    }

    #[inline]
    pub fn dot(self, other: Self) -> Vec4 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline]
    pub fn max_abs(self) -> Vec4 {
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
