//! What is inside a [`ControllerState`].

use avoidance_core::controller::{PackedState, State};
use avoidance_core::{Error, MotorState};

use super::bevy::prelude::*;
use super::recap::Recap;
use super::{CharacterState, ControllerState, ToCore, bevy_reflect};

#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(opaque, Clone, Debug, PartialEq)]
pub struct Remembered {
    /// A radius of 0 stands for the collider's.
    pub core: State,
    /// Where the last step left the entity; anywhere else is a teleport. `None` if only the feet are known.
    pub position: Option<Vec3>,
    pub was_free: bool,
    /// Whether root motion gave it its velocity, which the motor must not coast on.
    pub had_root_motion: bool,
    pub recap: Recap,
}

impl Remembered {
    pub fn new(core: State, position: Option<Vec3>) -> Self {
        Self {
            core,
            position,
            was_free: false,
            had_root_motion: false,
            recap: Recap::guess(&core.character),
        }
    }
}

impl ControllerState {
    /// The character's state after the last step. `None` before the first, and in the free mode.
    #[allow(clippy::useless_conversion, reason = "only Bevy 0.19 has a twin of it")]
    pub fn character(&self) -> Option<CharacterState> {
        let remembered = self.remembered.as_ref().filter(|it| !it.was_free)?;
        Some(remembered.core.character.into())
    }

    /// Where the last step left the entity. `None` before the first, and for an unpacked state.
    pub fn position(&self) -> Option<Vec3> {
        self.remembered.as_ref()?.position
    }

    /// The state of its [`ControllerMotor`](super::ControllerMotor), which tells of air jumps and knock-backs.
    pub fn motor(&self) -> MotorState {
        self.remembered
            .as_ref()
            .map_or_else(default, |it| it.core.motor)
    }

    /// The compact form for a network, of at most 48 bytes on the ground. `None` before the first step.
    ///
    /// Of the output it keeps only the velocities, and whether the controller stands.
    pub fn pack(&self) -> Option<PackedState> {
        self.remembered.as_ref().map(|it| it.core.pack())
    }

    /// Reads what [`pack`](Self::pack) made. Inserting it puts the entity where the state has it.
    ///
    /// # Errors
    ///
    /// Bytes of another length or version.
    pub fn unpack(bytes: &[u8]) -> Result<Self, Error> {
        let remembered = Some(Remembered::new(State::unpack(bytes)?, None));
        Ok(Self { remembered })
    }

    /// Makes the point `origin` the new (0, 0, 0). Subtract it from the entity's position too, and the
    /// controller goes on as it was.
    #[doc(alias = "floating_origin")]
    pub fn shift_origin(&mut self, origin: Vec3) {
        if let Some(it) = &mut self.remembered {
            it.position = it.position.map(|position| position - origin);
            it.core.character.shift_origin(origin.to_core());
            it.recap.shift_origin(origin);
        }
    }
}
