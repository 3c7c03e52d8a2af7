use glam::Vec3;

use crate::error::{self, Error};
use crate::support::builders;
use crate::support::math::floor_to_power_of_two;

/// The mover's settings. The defaults need no tuning in a world in metres; for another unit, see
/// [`with_length_unit`](Self::with_length_unit).
///
/// ```
/// # use avoidance_core::{CapsuleShape, Config, Mover};
/// let in_centimetres = Config::default().with_length_unit(100.0);
/// assert_eq!(in_centimetres.padding, 1.0);
/// let mover = Mover::new(CapsuleShape::new(40.0, 180.0), in_centimetres)?;
/// # Ok::<(), avoidance_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
#[non_exhaustive]
pub struct Config {
    /// How much thinner than the real capsule the cast one is. A length; default 0.01.
    ///
    /// One long step can pass a thin frame that is up to twice this too narrow. A smaller padding
    /// needs a more exact engine, and shrinks the range of coordinates, which is ±65,536 by default.
    #[doc(alias = "skin_width", alias = "margin")]
    pub padding: f32,
    /// How deep the capsule may end inside anything. A length; default 0.001, at most half the
    /// padding.
    ///
    /// Moves aim at a depth of 0 and repair from half of this. Below five times the engine's own
    /// error, repairs chase noise; a large one shows as sinking.
    #[doc(alias = "slop")]
    pub tolerance: f32,
    /// The shortest slip in classic mode, which no other mode reads. A length; default 0.01.
    ///
    /// A slow capsule slides faster than it walks when this exceeds its step.
    pub min_slip: f32,
    classic: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            padding: 0.01,
            tolerance: 0.001,
            min_slip: 0.01,
            classic: false,
        }
    }
}

impl Config {
    /// The budget and feel of the original algorithm: at most two casts before verifying, and one
    /// slip of half the distance, taken whole or not at all.
    ///
    /// It is never inside and never silently stuck, but its slip ignores the angle to the wall and
    /// it stops where two surfaces meet.
    pub fn classic() -> Self {
        Self {
            classic: true,
            ..Self::default()
        }
    }

    /// Whether these settings came from [`classic`](Self::classic).
    pub fn is_classic(&self) -> bool {
        self.classic
    }

    builders! {
        with_padding => padding: f32,
        with_tolerance => tolerance: f32,
        with_min_slip => min_slip: f32,
    }

    /// Scales every length for a world with `units_per_metre`, such as 100 for centimetres.
    #[must_use]
    pub fn with_length_unit(mut self, units_per_metre: f32) -> Self {
        self.padding *= units_per_metre;
        self.tolerance *= units_per_metre;
        self.min_slip *= units_per_metre;
        self
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        error::positive("padding", self.padding)?;
        let leaves_room = self.tolerance > 0.0 && self.tolerance <= self.padding / 2.0;
        let expected = "above 0 and at most half the padding";
        error::require("tolerance", self.tolerance, leaves_room, expected)?;
        error::not_negative("min_slip", self.min_slip)
    }

    /// The first magnitude of a coordinate at which `f32` steps exceed half the padding.
    #[inline]
    fn range(&self) -> f32 {
        floor_to_power_of_two(self.padding) / f32::EPSILON
    }

    /// The highest speed that a character keeps or is carried at: 4,096 m/s by default. A tick at
    /// that speed stays well within the range.
    #[inline]
    pub(crate) fn max_speed(&self) -> f64 {
        /// The seconds in which it would cross the range.
        const SECONDS: f64 = 16.0;
        f64::from(self.range()) / SECONDS
    }

    /// Refuses a `point` at which `f32` steps exceed half the padding.
    #[inline]
    pub(crate) fn check_range(&self, name: &'static str, point: Vec3) -> Result<(), Error> {
        let limit = self.range();
        if point.abs().cmplt(Vec3::splat(limit)).all() {
            return Ok(());
        }
        error::finite_vector(name, point)?;
        let value = point.abs().max_element();
        Err(Error::TooFar { name, value, limit })
    }
}
