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
    pub fn moves(&self) -> bool {
        self.half_travel != DVec3::ZERO
    }

    /// Whether it is a thin line along X, Y or Z, as a probe for ground is. Its box then fits it well.
    #[inline]
    pub fn is_needle(&self) -> bool {
        /// How many times longer than wide its box must be.
        const SLENDERNESS: f32 = 16.0;
        let extents = self.half_extents();
        let length = extents.max_element();
        (extents.element_sum() - length) * SLENDERNESS < length
    }

    #[inline]
    pub fn aabb(&self) -> Aabb {
        let (low, high) = self.bounds();
        Aabb::new(to_parry(low), to_parry(high))
    }

    /// The lowest and the highest corner of its box.
    #[inline]
    pub fn bounds(&self) -> (Vec3A, Vec3A) {
        let center = self.axis.center.as_vec3a();
        let half_extents = self.half_extents() + self.rounding();
        (center - half_extents, center + half_extents)
    }

    /// An upper bound on the rounding of its coordinates, and of the boxes near it.
    #[inline]
    pub fn rounding(&self) -> f32 {
        let farthest = self.axis.center.as_vec3a().abs() + self.half_extents();
        (farthest * QUERY_AABB_ROUNDING).element_sum()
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
