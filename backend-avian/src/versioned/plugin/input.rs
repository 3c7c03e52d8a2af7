//! What the game asks of a controller.

use super::bevy::prelude::*;
use super::{bevy_ecs, bevy_reflect};

/// What a [`CharacterController`](super::CharacterController) is asked to do, in world space and
/// world units.
///
/// It may be written in any schedule: nothing is lost on a frame without a physics step, and nothing
/// happens twice on a frame with two.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Debug, PartialEq)]
#[non_exhaustive]
pub struct ControllerInput {
    /// The wished velocity, which holds until it is changed. Under gravity, only its horizontal part counts.
    pub velocity: Vec3,
    /// A take-off speed along up. The next step clears it, and jumps if it starts on the ground
    /// and under gravity.
    pub jump: Option<f32>,
    /// An extra displacement, for root motion and dashes. The next step adds it to what the velocity
    /// asks for, and clears it. Under gravity, only its horizontal part counts.
    pub displacement: Vec3,
    /// The wished height from tip to tip, for crouching, which holds until it is changed. As soon as
    /// there is room, the `Collider` is resized with its feet planted. Not for the free mode.
    pub height: Option<f32>,
}

impl ControllerInput {
    /// An input that wishes for `velocity` and nothing else.
    pub fn new(velocity: Vec3) -> Self {
        Self {
            velocity,
            ..default()
        }
    }

    /// The wished velocity, plus the velocity that covers the displacement in `dt` seconds.
    pub(super) fn wished_velocity(&self, dt: f32) -> Vec3 {
        self.velocity + self.displacement / dt
    }

    /// Returns this step's input, and clears the jump and the displacement, which apply only once.
    pub(super) fn take(&mut self) -> Self {
        let taken = *self;
        self.jump = None;
        self.displacement = Vec3::ZERO;
        taken
    }
}
