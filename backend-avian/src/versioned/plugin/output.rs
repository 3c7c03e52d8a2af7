//! The components that a controller's step writes.

use avoidance_core::{CharacterState, Status, glam};

use super::super::{Contact, Ground, PushedBy};
use super::bevy::prelude::*;
use super::{bevy_ecs, bevy_reflect};

/// What happened on a [`CharacterController`](super::CharacterController)'s last step.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Debug, PartialEq)]
pub struct ControllerOutput {
    #[reflect(ignore, default = "default_status")]
    pub(super) status: Status<Entity>,
    #[reflect(ignore)]
    pub(super) pushed_by: Option<PushedBy>,
    pub(super) ground: Ground,
    pub(super) contacts: Vec<Contact>,
    pub(super) velocity: Vec3,
    pub(super) step_height: f32,
    pub(super) hit_ceiling: bool,
    pub(super) carried: Vec3,
    pub(super) turn: Quat,
    pub(super) resize_blocker: Option<Entity>,
}

fn default_status() -> Status<Entity> {
    Status::Clear
}

impl Default for ControllerOutput {
    fn default() -> Self {
        Self {
            status: default_status(),
            pushed_by: None,
            ground: Ground::Airborne,
            contacts: Vec::new(),
            velocity: Vec3::ZERO,
            step_height: 0.0,
            hit_ceiling: false,
            carried: Vec3::ZERO,
            turn: Quat::IDENTITY,
            resize_blocker: None,
        }
    }
}

impl ControllerOutput {
    /// Whether it was clear, was freed from an overlap, or is stuck.
    pub fn status(&self) -> Status<Entity> {
        self.status
    }

    /// What it was pushed out of or is crushed by, and how deep that was. `None` when the
    /// [`status`](Self::status) is clear, and in the free mode.
    #[doc(alias = "crushed", alias = "penetration")]
    pub fn pushed_by(&self) -> Option<PushedBy> {
        self.pushed_by
    }

    /// What is under it. Always airborne in the free mode.
    pub fn ground(&self) -> Ground {
        self.ground
    }

    /// Whether it stands on walkable ground.
    pub fn is_grounded(&self) -> bool {
        self.walkable_ground().is_some()
    }

    /// What blocked it, other controllers included, and the [`Yielding`](super::Yielding) ones that it
    /// pushed or was pushed by.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// Its own velocity, corrected by what it hit. The entity's `LinearVelocity` is how fast it
    /// really moved, which includes being carried or pushed.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// The height that it stepped, for smoothing a camera.
    pub fn step_height(&self) -> f32 {
        self.step_height
    }

    /// Whether a ceiling ended its rise.
    pub fn hit_ceiling(&self) -> bool {
        self.hit_ceiling
    }

    /// How far a platform carried it.
    #[doc(alias = "platform_displacement")]
    pub fn carried(&self) -> Vec3 {
        self.carried
    }

    /// How its platform rotated. The plugin never rotates the entity: apply this to its facing, or to
    /// the camera.
    #[doc(alias = "platform_rotation")]
    pub fn turn(&self) -> Quat {
        self.turn
    }

    /// What leaves no room for the [wished height](super::ControllerInput::height).
    pub fn resize_blocker(&self) -> Option<Entity> {
        self.resize_blocker
    }

    /// Resets to the default, and keeps the contacts' allocation.
    pub(super) fn reset(&mut self) {
        let mut contacts = std::mem::take(&mut self.contacts);
        contacts.clear();
        *self = Self {
            contacts,
            ..default()
        };
    }

    pub(super) fn walkable_ground(&self) -> Option<Contact> {
        match self.ground {
            Ground::Walkable(contact) => Some(contact),
            _ => None,
        }
    }
}

/// All that a controller remembers between steps. To roll back, restore this and the `Position`.
/// To start afresh, as after a respawn, insert the default. Reflection does not see inside it, so a
/// saved scene starts afresh too.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Clone, Default, Debug, PartialEq)]
pub struct ControllerState {
    /// Absent before the first step, and in the free mode.
    #[reflect(ignore)]
    pub(super) character: Option<CharacterState>,
    /// The `Position` that the last step wrote. Any other is a teleport.
    #[reflect(ignore)]
    pub(super) position: glam::Vec3,
}
