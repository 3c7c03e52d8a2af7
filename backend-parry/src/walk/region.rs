use avoidance_core::Capsule;
use avoidance_core::geometry::Axis;
use avoidance_core::glam::DVec3;

use super::convert::vector;
use super::parry3d::bounding_volume::Aabb;
use crate::convex::Frame;

/// Boxes grow by this share of their coordinates: a few `f32` steps, for our rounding and the engine's.
const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// All that a capsule passes on its way from `axis - half_travel` to `axis + half_travel`.
pub(super) struct Region {
    pub axis: Axis,
    pub half_travel: DVec3,
    pub radius: f64,
}

impl Region {
    #[inline]
    pub fn around(capsule: &Capsule) -> Self {
        Self {
            axis: capsule.into(),
            half_travel: DVec3::ZERO,
            radius: capsule.radius().into(),
        }
    }

    /// The region's bounding box in the world.
    #[inline]
    pub fn aabb(&self) -> Aabb {
        self.aabb_from(self.axis.center, self.axis.half, self.half_travel)
    }

    /// The region's bounding box in a shape's own frame.
    #[inline]
    pub fn local_aabb(&self, frame: &Frame) -> Aabb {
        self.aabb_from(
            frame.local_point(self.axis.center),
            frame.local_vector(self.axis.half),
            frame.local_vector(self.half_travel),
        )
    }

    #[inline]
    fn aabb_from(&self, center: DVec3, half_axis: DVec3, half_travel: DVec3) -> Aabb {
        let reach = half_axis.abs() + half_travel.abs() + self.radius;
        let reach = reach + (center.abs() + reach).element_sum() * ROUNDING;
        Aabb::new(vector(center - reach), vector(center + reach))
    }
}
