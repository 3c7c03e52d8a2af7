//! The volume that a query searches.

use avoidance_core::Capsule;
use avoidance_core::geometry::Axis;
use avoidance_core::glam::{DVec3, Vec3A};

use super::convert::to_parry;
use super::parry3d::bounding_volume::Aabb;
use crate::convex::Frame;
use crate::tolerances::{CULL_NORMAL_ROUNDING, QUERY_AABB_ROUNDING};

/// The volume that a capsule sweeps from `axis - half_travel` to `axis + half_travel`.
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
    pub fn in_frame(&self, frame: &Frame) -> Self {
        Self {
            axis: frame.axis_to_local(&self.axis),
            half_travel: frame.vector_to_local(self.half_travel),
            radius: self.radius,
        }
    }

    #[inline]
    pub fn aabb(&self) -> Aabb {
        let (center, half_extents) = (self.axis.center.as_vec3a(), self.half_extents());
        let half_extents =
            half_extents + ((center.abs() + half_extents) * QUERY_AABB_ROUNDING).element_sum();
        Aabb::new(
            to_parry(center - half_extents),
            to_parry(center + half_extents),
        )
    }

    /// An upper bound on the rounding error of a distance to a cull plane, anywhere in the region.
    #[inline]
    pub fn cull_margin(&self) -> f32 {
        (self.half_extents() * CULL_NORMAL_ROUNDING).element_sum()
    }

    #[inline]
    fn half_extents(&self) -> Vec3A {
        (self.axis.half.abs() + self.half_travel.abs() + self.radius).as_vec3a()
    }
}
