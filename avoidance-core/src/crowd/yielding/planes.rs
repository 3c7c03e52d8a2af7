//! Clips a horizontal stride against vertical planes.

use glam::Vec3;

/// Planes whose normals have a sine under this between them never meet, as far as `f32` can tell.
const PARALLEL: f32 = 1e-5;

/// A stride may go `gap` against `normal`, and no farther.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plane {
    /// Horizontal, and of unit length.
    pub normal: Vec3,
    /// Never negative, so standing still is always allowed.
    pub gap: f32,
}

impl Plane {
    /// What a surface `gap` away along its unit `normal` is to a horizontal stride. A level one is
    /// nothing to it.
    pub fn facing(normal: Vec3, gap: f32, up: Vec3) -> Option<Self> {
        let (normal, length) = normal.reject_from_normalized(up).normalize_and_length();
        let gap = gap.max(0.0) / length;
        (length > PARALLEL).then_some(Self { normal, gap })
    }

    /// How far past the plane `stride` ends.
    #[inline]
    pub fn excess(&self, stride: Vec3) -> f32 {
        -self.normal.dot(stride) - self.gap
    }
}

/// The nearest stride to `wish` that passes none of `planes`. It is never longer than `wish`.
#[inline]
pub(super) fn clip(wish: Vec3, up: Vec3, planes: &[Plane]) -> Vec3 {
    let mut stride = wish;
    for (index, plane) in planes.iter().enumerate() {
        if plane.excess(stride) > 0.0 {
            stride = along(plane, wish, up, &planes[..index]);
        }
    }
    stride
}

/// The nearest point to `wish` on `plane` that passes none of the `others`.
fn along(plane: &Plane, wish: Vec3, up: Vec3, others: &[Plane]) -> Vec3 {
    let (foot, tangent) = (plane.normal * -plane.gap, up.cross(plane.normal));
    let mut slide = wish.dot(tangent);
    for other in others {
        let (rate, excess) = (other.normal.dot(tangent), other.excess(foot));
        if rate.abs() > PARALLEL && slide * rate < excess {
            slide = excess / rate;
        }
    }
    (foot + tangent * slide).clamp_length_max(wish.length())
}
