use avoidance_core::Capsule;
use avoidance_core::geometry::Axis;
use avoidance_core::glam::DVec3;

use super::convert::vector;
use super::parry3d::bounding_volume::Aabb;
use crate::convex::Frame;

/// Boxes grow by this share of their coordinates: a few `f32` steps, for our rounding and the engine's.
const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// How far a fence's normal may be off, in radians or in length, with room to spare.
const FENCE_ROUNDING: f64 = 1e-5;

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

    /// The same region in a shape's own frame.
    #[inline]
    pub fn within(&self, frame: &Frame) -> Self {
        Self {
            axis: frame.local_axis(&self.axis),
            half_travel: frame.local_vector(self.half_travel),
            radius: self.radius,
        }
    }

    #[inline]
    pub fn aabb(&self) -> Aabb {
        let (center, reach) = (self.axis.center, self.reach());
        let reach = reach + (center.abs() + reach).element_sum() * ROUNDING;
        Aabb::new(vector(center - reach), vector(center + reach))
    }

    /// More than rounding can change a clearance by, anywhere in the region.
    #[inline]
    pub fn slack(&self) -> f32 {
        (self.reach().element_sum() * FENCE_ROUNDING) as f32
    }

    #[inline]
    fn reach(&self) -> DVec3 {
        self.axis.half.abs() + self.half_travel.abs() + self.radius
    }
}
