use avoidance_core::Capsule;
use avoidance_core::geometry::Axis;
use avoidance_core::glam::{DVec3, Vec3A};

use super::convert::vector;
use super::parry3d::bounding_volume::Aabb;
use crate::convex::Frame;

/// Boxes grow by this share of their coordinates: a few `f32` steps, for our rounding and the engine's.
const ROUNDING: f32 = 6.0 * f32::EPSILON;

/// How far a fence's normal may be off, in radians or in length, with room to spare.
const FENCE_ROUNDING: f32 = 1e-5;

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
        let (center, reach) = (self.axis.center.as_vec3a(), self.reach());
        let reach = reach + ((center.abs() + reach) * ROUNDING).element_sum();
        Aabb::new(vector(center - reach), vector(center + reach))
    }

    /// More than rounding can change a clearance by, anywhere in the region.
    #[inline]
    pub fn slack(&self) -> f32 {
        (self.reach() * FENCE_ROUNDING).element_sum()
    }

    #[inline]
    fn reach(&self) -> Vec3A {
        (self.axis.half.abs() + self.half_travel.abs() + self.radius).as_vec3a()
    }
}
