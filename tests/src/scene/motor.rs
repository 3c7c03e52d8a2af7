//! The `[motor]` table. It is the motor's own type, so a scene takes every setting that there is.

use avoidance_core::Motor;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::Scene;

impl Scene {
    /// Its motor, once the frame has scaled the scene.
    pub(crate) fn world_motor(&self) -> Motor {
        self.motor.with_length_unit(self.frame.scale)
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
