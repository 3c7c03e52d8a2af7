//! The hook through which a game says what each surface is.

use core::f32::consts::FRAC_PI_2;

use glam::Vec3;

use crate::error::{self, Error};
use crate::stages::Contact;
use crate::support::math::sin_cos;

/// Decides what each surface is to a character. Any `Fn(&Contact<Id>) -> Response` is one.
///
/// Pass it to [`Character::step_with_rules`](crate::Character::step_with_rules).
///
/// ```
/// use avoidance_core::{Contact, Response};
///
/// let (belt, roof, shelf) = (1, 2, 3);
/// let rules = |contact: &Contact<u32>| match contact.collider {
///     id if id == belt => Response::SOLID.with_surface_velocity([2.0, 0.0, 0.0]),
///     id if id == roof => Response::SOLID.unwalkable(),
///     id if id == shelf => Response::ONE_WAY,
///     _ => Response::SOLID,
/// };
/// ```
#[doc(alias = "CharacterContactListener", alias = "CollisionHooks")]
pub trait ContactRules<Id> {
    /// What the surface at `contact` is.
    ///
    /// It must be pure, since it is asked many times and in any order, also about surfaces that are
    /// only near. It may run inside one of the world's queries, so it must make none itself.
    fn response(&self, contact: &Contact<Id>) -> Response;
}

impl<Id, F: Fn(&Contact<Id>) -> Response> ContactRules<Id> for F {
    fn response(&self, contact: &Contact<Id>) -> Response {
        self(contact)
    }
}

/// What a surface is to a character: the answer of [`ContactRules`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Response {
    pub(crate) solidity: Solidity,
    pub(crate) slope: SlopeLimit,
    pub(crate) is_steppable: bool,
    pub(crate) surface_velocity: Vec3,
    pub(crate) grip: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Solidity {
    Solid,
    Ignored,
    OneWay,
    Character,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SlopeLimit {
    OfTheCharacter,
    Unwalkable,
    Own { radians: f32, cos: f64 },
}

impl Response {
    /// An ordinary surface, as all are without rules.
    pub const SOLID: Self = Self::new(Solidity::Solid);

    /// The character passes through. To leave out a whole collider, [`Filtered`](crate::Filtered) is
    /// faster.
    pub const IGNORED: Self = Self::new(Solidity::Ignored);

    /// It holds a foot that comes from above, and lets the character through from every other side.
    /// Give this for every contact of a collider, or for none.
    pub const ONE_WAY: Self = Self::new(Solidity::OneWay);

    /// Another character: it blocks, but is never ground or a step. Give this for every contact of a
    /// collider, or for none.
    pub const CHARACTER: Self = Self::new(Solidity::Character);

    const fn new(solidity: Solidity) -> Self {
        Self {
            solidity,
            slope: SlopeLimit::OfTheCharacter,
            is_steppable: true,
            surface_velocity: Vec3::ZERO,
            grip: 1.0,
        }
    }

    /// With its own slope limit in place of the character's. Radians, from 0 to under a right angle.
    pub fn with_max_slope(mut self, radians: f32) -> Self {
        let cos = sin_cos(radians.into()).1;
        self.slope = SlopeLimit::Own { radians, cos };
        self
    }

    /// Too steep, whatever its slope. The character slides down it, and cannot jump from it.
    pub const fn unwalkable(mut self) -> Self {
        self.slope = SlopeLimit::Unwalkable;
        self
    }

    /// It is a wall however low it is. The character can still jump onto it.
    pub const fn unsteppable(mut self) -> Self {
        self.is_steppable = false;
        self
    }

    /// It carries what stands on it at this velocity, in world space, and stays where it is. The
    /// character takes the level part, and follows the surface up or down.
    #[doc(alias = "conveyor")]
    pub fn with_surface_velocity(mut self, velocity: impl Into<[f32; 3]>) -> Self {
        self.surface_velocity = Vec3::from(velocity.into());
        self
    }

    /// It scales the acceleration and friction of [`Characters`](crate::Characters) that stand on it. The
    /// default is 1, and ice is about 0.1.
    #[doc(alias = "ice", alias = "traction")]
    pub const fn with_grip(mut self, grip: f32) -> Self {
        self.grip = grip;
        self
    }

    pub(crate) fn validate(&self, max_speed: f64) -> Result<(), Error> {
        error::not_negative("a response's grip", self.grip)?;
        if let SlopeLimit::Own { radians, .. } = self.slope {
            let is_slope = (0.0..FRAC_PI_2).contains(&radians);
            let expected = "in radians, from 0 to under a right angle";
            error::require("a response's max_slope", radians, is_slope, expected)?;
        }
        let (name, velocity) = ("a response's surface_velocity", self.surface_velocity);
        error::finite_vector(name, velocity)?;
        let speed = velocity.abs().max_element();
        let expected = "slow enough to stay in the world's range";
        error::require(name, speed, f64::from(speed) <= max_speed, expected)
    }
}

impl Default for Response {
    fn default() -> Self {
        Self::SOLID
    }
}
