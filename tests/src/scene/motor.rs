//! The `[motor]` table. It is the motor's own type, so a scene takes every setting that there is.

use avoidance_core::Motor;
use avoidance_core::glam::Vec3;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::{Input, Scene};

impl Scene {
    /// Its motor, once the frame has scaled the scene.
    pub(crate) fn world_motor(&self) -> Motor {
        self.motor.with_length_unit(self.frame.scale)
    }

    /// The controls that lead to the velocity and the jump of `input`. A slide stays as it is.
    pub(crate) fn as_controls(&self, input: Input) -> Input {
        if input.slide {
            return input;
        }
        let stick = input.velocity / self.motor.speed;
        Input {
            stick: Some(if stick.is_finite() { stick } else { Vec3::ZERO }),
            jump_button: input.jump.is_some(),
            velocity: Vec3::ZERO,
            jump: None,
            ..input
        }
    }
}

pub(super) fn is_default(motor: &Motor) -> bool {
    *motor == Motor::default()
}

/// The motor's own reader passes over a key that it does not know, which here is most likely a slip.
pub(super) fn deserialize<'de, D: Deserializer<'de>>(reader: D) -> Result<Motor, D::Error> {
    let given = toml::Table::deserialize(reader)?;
    let motor: Motor = given.clone().try_into().map_err(D::Error::custom)?;
    let known = toml::Table::try_from(motor).map_err(D::Error::custom)?;
    let Some(unknown) = given.keys().find(|&key| !known.contains_key(key)) else {
        return Ok(motor);
    };
    let names: Vec<_> = known.keys().map(|key| format!("`{key}`")).collect();
    let cause = format!(
        "unknown field `{unknown}`, expected one of {}",
        names.join(", ")
    );
    Err(D::Error::custom(cause))
}
