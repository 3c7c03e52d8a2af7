//! The ground that a character stands on, as its state stores it.

use glam::{DVec3, Vec3};

use crate::error::{self, Error};
use crate::stages::Contact;
use crate::support::math::sqrt;
use crate::tolerances::{MIN_SUPPORT_UP_DOT, SAME_CURVE, SAME_FACE, same_normal};

/// What kind of place the foot rests on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum GroundFeature {
    /// Walkable all round the foot, crests included.
    #[default]
    Face,
    /// The edge or the riser of a step, or something steep with a floor close below.
    Edge,
    /// Steep faces that hold it between them.
    Crease,
}

/// The ground under the foot, without its collider.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Surface {
    pub feature: GroundFeature,
    /// Where the foot touches.
    pub point: Vec3,
    /// From there to the centre of the foot.
    pub contact_normal: Vec3,
    /// The walkable surface's own normal.
    pub normal: Vec3,
    /// How far `point` is above the last real footing, from which steps are measured. A riser is none.
    pub above_footing: f32,
}

impl Surface {
    #[inline]
    pub fn new<Id>(feature: GroundFeature, contact: &Contact<Id>, normal: Vec3) -> Self {
        Self {
            feature,
            point: contact.point,
            contact_normal: contact.normal,
            normal,
            above_footing: 0.0,
        }
    }

    /// The height from which a step is measured.
    #[inline]
    pub fn footing(&self, up: DVec3) -> f64 {
        self.point.as_dvec3().dot(up) - f64::from(self.above_footing)
    }

    /// The same surface, with a footing that is at most at this `height`.
    #[inline]
    pub fn with_footing_under(mut self, height: f64, up: DVec3) -> Self {
        let above = (self.point.as_dvec3().dot(up) - height) as f32;
        self.above_footing = self.above_footing.max(above);
        self
    }

    /// How far `point` is above the surface's plane.
    #[inline]
    pub fn rise_to(&self, point: DVec3, up: DVec3) -> f64 {
        self.rise_over(point - self.point.as_dvec3(), up)
    }

    /// How much more `motion` rises than the surface does under it.
    #[inline]
    pub fn rise_over(&self, motion: DVec3, up: DVec3) -> f64 {
        let normal = self.normal.as_dvec3();
        motion.dot(normal) / normal.dot(up).max(MIN_SUPPORT_UP_DOT)
    }

    /// The horizontal `motion`, with the rise that keeps it on the surface.
    #[inline]
    pub fn along(&self, motion: DVec3, up: DVec3) -> DVec3 {
        motion - up * self.rise_over(motion, up)
    }

    /// Whether `velocity` runs along an edge that the foot is on, whatever the slope of the face behind it.
    pub fn is_tangent(&self, velocity: DVec3) -> bool {
        self.feature != GroundFeature::Crease
            && !self.is_parallel_to(self.contact_normal)
            && velocity.dot(self.contact_normal.as_dvec3()).abs() <= SAME_CURVE * velocity.length()
    }

    /// How much of a length along the surface is horizontal, in the direction of `motion`.
    pub fn level_share(&self, motion: DVec3, up: DVec3) -> f64 {
        // On an edge or a crest, the foot follows the contact and not the face beside it.
        let (heading, normal) = (motion.normalize_or_zero(), self.contact_normal.as_dvec3());
        let mut slope = self.rise_over(heading, up).abs();
        if self.feature != GroundFeature::Crease {
            slope = slope.min((heading.dot(normal) / normal.dot(up)).abs());
        }
        sqrt(1.0 + slope * slope).recip()
    }

    #[inline]
    pub fn is_parallel_to(&self, normal: Vec3) -> bool {
        same_normal(self.normal, normal, SAME_FACE)
    }

    #[inline]
    pub fn validate(&self) -> Result<(), Error> {
        error::finite_vector("the ground's point", self.point)?;
        error::finite_vector("the ground's touch", self.contact_normal)?;
        error::finite_vector("the ground's normal", self.normal)?;
        error::finite("the ground's footing", self.above_footing)
    }
}
