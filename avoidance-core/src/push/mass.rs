//! A character's settings toward dynamic bodies, what it remembers of them, and what it reports.

use glam::Vec3;

use super::Push;
use crate::error::{self, Error};

/// How a character meets dynamic bodies: its mass, its push and its weight.
///
/// A body that is much lighter bounces off it. One that is heavier shoves it.
///
/// ```
/// # use avoidance_core::{CharacterMass, Push};
/// // A 300 kg ogre that pushes with 2,000 N, and weighs down what it stands on.
/// let ogre = CharacterMass::new(300.0)?.with_push(Push::new(2000.0)?).with_weight(true);
/// assert_eq!(ogre.push().max_force(), 2000.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CharacterMass {
    mass: f32,
    push: Push,
    has_weight: bool,
    pub(crate) length_unit: f32,
}

impl CharacterMass {
    /// A person's, in kilograms.
    pub(crate) const DEFAULT_MASS: f32 = 70.0;

    /// A character of `mass` kilograms that pushes with 500 N and has no weight. The default has 70.
    ///
    /// # Errors
    ///
    /// A mass that is not finite and above 0.
    pub fn new(mass: f32) -> Result<Self, Error> {
        error::positive("mass", mass)?;
        Ok(Self {
            mass,
            ..Self::default()
        })
    }

    /// With another limit to its push.
    #[must_use]
    pub const fn with_push(mut self, push: Push) -> Self {
        self.push = push;
        self
    }

    /// Whether it presses the body that it stands on, with its mass under the engine's gravity. It then
    /// tips a see-saw, and lowers a raft.
    #[must_use]
    pub const fn with_weight(mut self, has_weight: bool) -> Self {
        self.has_weight = has_weight;
        self
    }

    /// For a world with `units_per_metre`, such as 100 for centimetres. The push stays in newtons.
    #[must_use]
    pub const fn with_length_unit(mut self, units_per_metre: f32) -> Self {
        self.length_unit = units_per_metre;
        self
    }

    /// Its mass.
    pub const fn mass(&self) -> f32 {
        self.mass
    }

    /// The limit to its push.
    pub const fn push(&self) -> Push {
        self.push
    }

    /// Whether it presses the body that it stands on.
    pub const fn has_weight(&self) -> bool {
        self.has_weight
    }
}

impl Default for CharacterMass {
    fn default() -> Self {
        Self {
            mass: Self::DEFAULT_MASS,
            push: Push::DEFAULT,
            has_weight: false,
            length_unit: 1.0,
        }
    }
}

/// What a character remembers of dynamic bodies from one tick to the next. It holds no ids. Start with
/// the default, and roll it back with the [`CharacterState`](crate::CharacterState).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MassState {
    /// The velocity at which it gives way, relative to its ground.
    pub(crate) shove_velocity: Vec3,
    /// The normal of a body that is about to arrive, scaled by the speed at which that will bounce.
    pub(crate) bounce: Vec3,
    /// The normal of the body that it pushed, or is still in after a push.
    pub(crate) pushed: Vec3,
    /// The speed of its mass along up, which its ground has to carry.
    pub(crate) rise_speed: f32,
}

impl MassState {
    /// The velocity at which bodies are shoving it, relative to its ground. It is not part of the
    /// character's own velocity, and ends with the contact.
    pub const fn shove_velocity(&self) -> Vec3 {
        self.shove_velocity
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let sum = self.shove_velocity + self.bounce + self.pushed + self.rise_speed;
        error::finite_vector("the mass state", sum)
    }
}

/// A dynamic body runs into a character, or rests on it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "impact")]
pub struct Shove<Id> {
    /// The body's collider.
    pub collider: Id,
    /// Where the body meets the character, in world space.
    pub point: Vec3,
    /// Unit length, from the body to the character.
    pub normal: Vec3,
    /// The momentum that the character takes along the normal on this tick, in newton seconds. An impact
    /// can be spread over two ticks, whose impulses add up.
    pub impulse: f32,
    /// How fast the body was closing in.
    pub speed: f32,
}
