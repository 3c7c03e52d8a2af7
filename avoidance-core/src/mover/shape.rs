use glam::{Quat, Vec3};

use crate::error::{self, Error};
use crate::geometry::Capsule;
use crate::stages::Config;

/// A capsule's size, and how it sits relative to the position that you move.
///
/// [`Mover::new`](crate::Mover::new) checks it.
///
/// ```
/// # use avoidance_core::{CapsuleShape, glam::Vec3};
/// // Both have radius 0.5, and height 2 from tip to tip.
/// let (centered, standing) = (CapsuleShape::new(0.5, 2.0), CapsuleShape::standing(0.5, 2.0));
/// assert_eq!(centered.at(Vec3::ZERO).center(), Vec3::ZERO);
/// assert_eq!(standing.at(Vec3::ZERO).center(), Vec3::Y);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CapsuleShape {
    radius: f32,
    height: f32,
    axis: Vec3,
    offset: Vec3,
}

impl CapsuleShape {
    /// A capsule along +Y whose position is its centre. The height is from tip to tip, so twice the
    /// radius makes a sphere.
    pub const fn new(radius: f32, height: f32) -> Self {
        Self {
            radius,
            height,
            axis: Vec3::Y,
            offset: Vec3::ZERO,
        }
    }

    /// A sphere whose position is its centre.
    pub const fn sphere(radius: f32) -> Self {
        Self::new(radius, 2.0 * radius)
    }

    /// A capsule along +Y whose position is its lowest point.
    pub const fn standing(radius: f32, height: f32) -> Self {
        Self::new(radius, height).with_offset(Vec3::new(0.0, height / 2.0, 0.0))
    }

    /// Lays the axis along `axis`, of any length but zero. The centre stays where it is.
    #[must_use]
    pub fn with_axis(mut self, axis: Vec3) -> Self {
        self.axis = error::direction("axis", axis).unwrap_or(axis);
        self
    }

    /// Puts the centre at `offset` from the position.
    #[must_use]
    pub const fn with_offset(mut self, offset: Vec3) -> Self {
        self.offset = offset;
        self
    }

    /// Turns the axis and the offset about the position.
    #[must_use]
    pub fn with_rotation(self, rotation: Quat) -> Self {
        // In f64, which has no SIMD path whose bits could differ between platforms.
        let rotation = rotation.as_dquat();
        let rotation = rotation / rotation.length();
        let turn = |vector: Vec3| (rotation * vector.as_dvec3()).as_vec3();
        self.with_axis(turn(self.axis))
            .with_offset(turn(self.offset))
    }

    /// The distance from the axis to the surface.
    pub const fn radius(&self) -> f32 {
        self.radius
    }

    /// The length from tip to tip.
    pub const fn height(&self) -> f32 {
        self.height
    }

    /// The unit direction of its axis.
    pub const fn axis(&self) -> Vec3 {
        self.axis
    }

    /// The way from the position to its centre.
    pub const fn offset(&self) -> Vec3 {
        self.offset
    }

    /// The capsule in the world when its position is `position`.
    #[inline]
    pub fn at(&self, position: Vec3) -> Capsule {
        let half_axis = self.axis * (self.height / 2.0 - self.radius);
        Capsule::new(position, half_axis, self.radius).translated(self.offset)
    }

    pub(crate) fn validate(&self, config: &Config) -> Result<(), Error> {
        let (radius, height, padding) = (self.radius, self.height, config.padding);
        error::finite("radius", radius)?;
        error::finite("height", height)?;
        if radius <= padding {
            return Err(Error::RadiusNotAbovePadding { radius, padding });
        }
        if height < 2.0 * radius {
            return Err(Error::HeightUnderDiameter { height, radius });
        }
        config.check_range("height", Vec3::splat(height))?;
        error::unit("axis", self.axis)?;
        config.check_range("offset", self.offset)
    }
}
