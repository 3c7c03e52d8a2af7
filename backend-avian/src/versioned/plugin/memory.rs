//! What a controller keeps between steps besides its character: some that is rolled back, and some that is not.

use avoidance_core::{MassState, MotorState, glam};

use super::super::ToCore;
use super::bevy::prelude::*;
use super::capsule::LocalCapsule;
use super::{ControllerOutput, ControllerState, bevy_ecs, bevy_reflect};

/// The surfaces that are remembered: the ground, and every face of a corner.
const MAX_TOUCHES: usize = 6;

/// A normal within 25° of a remembered one is of the same surface.
const SAME_SURFACE_COS: f32 = 0.9;

/// The rest of what a controller remembers: its radius, its motor, dynamic bodies, and the events sent.
/// It holds no entities. Save and restore it with the [`ControllerState`].
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Clone, Default, Debug, PartialEq)]
pub struct ControllerMemory {
    #[reflect(ignore)]
    pub(super) mass: MassState,
    #[reflect(ignore)]
    pub(super) motor: MotorState,
    /// The grip of its ground, unless that is plain.
    #[reflect(ignore)]
    pub(super) grip: Option<f32>,
    /// How much farther it must fall before one-way platforms hold it again.
    #[reflect(ignore)]
    pub(super) drop_left: f32,
    /// The radius that it had, unless it flew.
    #[reflect(ignore)]
    pub(super) radius: Option<f32>,
    #[reflect(ignore)]
    touches: [glam::Vec3; MAX_TOUCHES],
    #[reflect(ignore)]
    pub(super) is_stuck: bool,
    #[reflect(ignore)]
    pub(super) is_shoved: bool,
}

impl ControllerMemory {
    /// The state of its [`ControllerMotor`](super::ControllerMotor), which tells of jumps and knock-backs.
    pub fn motor(&self) -> &MotorState {
        &self.motor
    }

    /// Notes what the next step's events depend on.
    pub(super) fn note(&mut self, output: &ControllerOutput) {
        let mut touched = output
            .walkable_ground()
            .into_iter()
            .chain(output.contacts.iter().copied());
        self.touches.fill_with(|| {
            touched
                .next()
                .map_or(glam::Vec3::ZERO, |it| it.normal.to_core())
        });
        self.is_stuck = output.status.is_stuck();
    }

    pub(super) fn touched(&self, normal: Vec3) -> bool {
        self.touches
            .iter()
            .any(|it| it.dot(normal.to_core()) > SAME_SURFACE_COS)
    }
}

/// What this app last wrote, by which it tells a game's edits from its own. It is never rolled back.
#[derive(Component, Default)]
pub(super) struct LastStep {
    pub state: ControllerState,
    pub memory: ControllerMemory,
    /// The capsule as the game made it. Every size is worked out from this, so that its bits do not depend
    /// on the crouches before.
    pub base: Option<LocalCapsule>,
    /// The `Transform` that interpolation left.
    pub shown: Option<Transform>,
}

impl LastStep {
    /// The base capsule of a controller that walks, and the capsule that its step starts with. That is the
    /// collider's, `read`, unless the game has restored a state or a memory with another size.
    pub fn capsules(
        &self,
        read: LocalCapsule,
        state: &ControllerState,
        memory: &ControllerMemory,
    ) -> (LocalCapsule, LocalCapsule) {
        let base = (self
            .base
            .filter(|it| it.resizes_to(&read, self.memory.radius)))
        .unwrap_or(read);
        let Some(height) = state.character.map(|it| it.height()) else {
            return (base, read);
        };
        let radius = (memory.radius)
            .filter(|&it| read.has_radius(it) || memory.radius != self.memory.radius)
            .unwrap_or(read.radius);
        if read.has_height(height) || *state != self.state && height >= 2.0 * radius {
            (base, base.resized(radius, height))
        } else {
            (base, read)
        }
    }
}
