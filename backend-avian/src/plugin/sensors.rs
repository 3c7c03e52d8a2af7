//! The sensors that controllers cross.

use super::bevy::prelude::*;
use super::{bevy_ecs, bevy_reflect};

/// Add it beside a [`CharacterController`](super::CharacterController), and that sends a
/// [`ControllerCrossedSensor`](super::ControllerCrossedSensor) for each `Sensor` on its layers that it enters or leaves, at any speed.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{CharacterController, ControllerCrossedSensor, ControllerSensors, bevy::prelude::*};
/// fn spawn(mut commands: Commands) {
///     commands
///         .spawn((CharacterController::default(), ControllerSensors::default()))
///         .observe(|it: On<ControllerCrossedSensor>| info!("{:?} {}", it.crossing, it.sensor));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Clone, Default, Debug)]
#[doc(alias = "trigger")]
pub struct ControllerSensors {
    #[reflect(ignore)]
    pub(super) inside: Vec<Entity>,
}

impl ControllerSensors {
    /// The sensors that it is in, in the order entered. A despawned controller sends no event for them, so
    /// read this in an observer of its removal.
    pub fn inside(&self) -> &[Entity] {
        &self.inside
    }
}
