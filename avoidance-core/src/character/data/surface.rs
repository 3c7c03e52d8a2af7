//! The ground that a character stands on, as its state stores it.

use glam::{DVec3, Vec3};

use crate::error::{self, Error};
use crate::stages::Contact;
use crate::support::math::sqrt;
use crate::tolerances::{MIN_SUPPORT_UP_DOT, SAME_CURVE, SAME_FACE, same_normal};

/// The walkable top of what a contact belongs to.
#[derive(Clone, Copy)]
pub(crate) struct Tread {
    /// How far above the contact it is.
    pub height: f64,
    pub normal: DVec3,
}

/// What kind of place the foot rests on. The `serde` names are part of the stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename = "Hold"))]
pub(crate) enum GroundFeature {
    /// Walkable all round the foot, crests included.
    Face,
    /// The edge of a step or a ledge.
    Edge,
    /// Two steep faces that hold it between them.
    #[cfg_attr(feature = "serde", serde(rename = "Cradle"))]
    Crease,
    /// No ground: the character has walked off this, and the ledge guard still measures from it.
    WalkedOff,
    /// A face, on which it is stuck under a moving collider. `normal` holds that collider's direction.
    Crushed,
    /// No ground, and stuck in the same way.
    CrushedInAir,
}

/// The ground under the foot, without its collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Surface {
    #[cfg_attr(feature = "serde", serde(rename = "hold"))]
    pub feature: GroundFeature,
    /// Where the foot touches.
    pub point: Vec3,
    /// From there to the centre of the foot.
    #[cfg_attr(feature = "serde", serde(rename = "touch_normal"))]
    pub contact_normal: Vec3,
    /// The walkable surface's own normal.
    pub normal: Vec3,
    /// How far that surface is above `point`, which may be on a bevel.
    pub tread_height: f32,
}

impl Tread {
    /// The tread of a surface that the foot touches itself.
    pub fn at_contact(normal: DVec3) -> Self {
        Self {
            height: 0.0,
            normal,
        }
    }
}

impl Surface {
    /// What is remembered of a character on `ground` that something moving in `direction` crushes.
    pub fn crushed(ground: Option<&Surface>, direction: Vec3) -> Self {
        let (feature, ground) = match ground {
            Some(&ground) => (GroundFeature::Crushed, ground),
            None => (
                GroundFeature::CrushedInAir,
                Self::level(Vec3::ZERO, direction),
            ),
        };
        Self {
            feature,
            normal: direction,
            ..ground
        }
    }

    /// A level floor that the foot touches at `point`.
    #[inline]
    pub fn level(point: Vec3, up: Vec3) -> Self {
        Self {
            feature: GroundFeature::Face,
            point,
            contact_normal: up,
            normal: up,
            tread_height: 0.0,
        }
    }

    pub fn new<Id>(feature: GroundFeature, contact: &Contact<Id>, tread: Tread) -> Self {
        Self {
            feature,
            point: contact.point,
            contact_normal: contact.normal,
            normal: tread.normal.as_vec3(),
            tread_height: tread.height as f32,
        }
    }

    /// How far `point` is above the surface's plane.
    #[inline]
    pub fn rise_to(&self, point: DVec3, up: DVec3) -> f64 {
        self.rise_over(point - self.point.as_dvec3(), up) - f64::from(self.tread_height)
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

    /// The point of the walkable surface at or above the foot's contact.
    #[inline]
    pub fn top(&self, up: DVec3) -> DVec3 {
        self.point.as_dvec3() + up * f64::from(self.tread_height)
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
        error::finite("the ground's tread", self.tread_height)
    }
}
