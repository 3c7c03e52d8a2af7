use glam::Vec3;

use super::Settings;
use crate::character::CharacterState;
use crate::error::{self, Error};
use crate::geometry::Capsule;
use crate::motor::MotorState;
use crate::mover::CapsuleShape;
use crate::push::MassState;
use crate::stages::Config;

/// All that one character remembers between ticks. It holds no ids, so a copy is a whole snapshot.
///
/// [`pack`](Self::pack) gives its compact form for a network.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// Its position, velocity, height and ground.
    pub character: CharacterState,
    /// Its jump timers and knock-back.
    pub motor: MotorState,
    /// What it remembers of dynamic bodies.
    pub bodies: MassState,
    /// The radius that it has now.
    pub radius: f32,
    /// The scale that it has reached.
    pub scale: f32,
    /// The grip of its ground.
    pub grip: f32,
}

impl State {
    /// A character of `settings` at rest, with its lowest point at `feet`.
    pub fn new(settings: &Settings, feet: Vec3) -> Self {
        Self {
            character: CharacterState::new(feet, settings.height * settings.scale),
            motor: MotorState::default(),
            bodies: MassState::default(),
            radius: settings.radius * settings.scale,
            scale: settings.scale,
            grip: 1.0,
        }
    }

    /// The space that it takes up in the world.
    #[inline]
    pub fn capsule(&self) -> Capsule {
        self.character.capsule(self.radius)
    }

    /// Its capsule, if others can meet that.
    #[inline]
    pub(crate) fn sound_capsule(&self) -> Option<Capsule> {
        let capsule = self.capsule();
        let sum = (capsule.center() + capsule.half_axis()).element_sum() + self.radius;
        (sum.is_finite() && self.radius > 0.0).then_some(capsule)
    }

    /// Checks what a step would, for a state that comes from outside.
    pub(crate) fn validate(&self, config: &Config) -> Result<(), Error> {
        error::positive("scale", self.scale)?;
        error::not_negative("grip", self.grip)?;
        let config = config.with_length_unit(self.scale);
        CapsuleShape::new(self.radius, self.character.height).validate(&config)?;
        self.character.validate(&config)?;
        self.motor.validate()?;
        self.bodies.validate()
    }
}
