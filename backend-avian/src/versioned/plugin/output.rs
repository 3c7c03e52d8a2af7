//! The components that a controller's step writes.

use avoidance_core::{CharacterState, Status, glam};

use super::super::{Contact, Ground, PushedBy, ToCore};
use super::bevy::prelude::*;
use super::{ControllerShoved, bevy_ecs, bevy_reflect};

/// What happened on a [`CharacterController`](super::CharacterController)'s last step.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{ControllerOutput, Ground, bevy::prelude::*};
/// fn look_down(output: Single<&ControllerOutput>) {
///     if let Ground::Walkable(ground) = output.ground() {
///         info!("on {} at {} m/s", ground.collider, output.velocity().length());
///     }
/// }
/// ```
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
    pub(super) velocity_along_ground: Vec3,
    pub(super) inherited_velocity: Vec3,
    pub(super) impact_speed: f32,
    pub(super) shove: Option<ControllerShoved>,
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
            velocity_along_ground: Vec3::ZERO,
            inherited_velocity: Vec3::ZERO,
            impact_speed: 0.0,
            shove: None,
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

    /// Its own velocity with the rise or fall of the slope that it walks on.
    pub fn velocity_along_ground(&self) -> Vec3 {
        self.velocity_along_ground
    }

    /// The velocity of its platform or conveyor, or in the air the one that it has inherited.
    #[doc(alias = "platform_velocity")]
    pub fn inherited_velocity(&self) -> Vec3 {
        self.inherited_velocity
    }

    /// If it landed on this step, the speed at which it met the ground. Else 0.
    #[doc(alias = "fall_damage")]
    pub fn impact_speed(&self) -> f32 {
        self.impact_speed
    }

    /// The dynamic body that runs into it hardest, or rests on it.
    pub fn shove(&self) -> Option<ControllerShoved> {
        self.shove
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

    /// What leaves no room for the wished [`height`](super::ControllerInput::height) or
    /// [`radius`](super::ControllerInput::radius).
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

    /// Reports no motion, and keeps the ground.
    pub(super) fn stop(&mut self) {
        let (ground, status, pushed_by) = (self.ground, self.status, self.pushed_by);
        let contacts = std::mem::take(&mut self.contacts);
        *self = Self {
            ground,
            status,
            pushed_by,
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

/// The character that a controller moves. To roll back, restore this, the
/// [`ControllerMemory`](super::ControllerMemory), the `Position` and the `Rotation`.
/// To start afresh, as after a respawn, insert the default. Reflection does not see inside it, so a
/// saved scene starts afresh too.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{ControllerMemory, ControllerState, avian3d::prelude::*, bevy::prelude::*};
/// type Saved = (ControllerState, ControllerMemory, Position, Rotation);
///
/// fn roll_back(commands: &mut Commands, player: Entity, saved: Saved) {
///     commands.entity(player).insert(saved);
/// }
/// ```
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

impl ControllerState {
    /// The character's state after the last step. `None` before the first, and in the free mode.
    pub fn character(&self) -> Option<super::super::CharacterState> {
        self.character.map(Into::into)
    }

    /// Makes the point `origin` the new (0, 0, 0). Subtract it from the entity's position too, and the
    /// controller goes on as it was.
    #[doc(alias = "floating_origin")]
    pub fn shift_origin(&mut self, origin: Vec3) {
        self.position -= origin.to_core();
        if let Some(character) = &mut self.character {
            character.shift_origin(origin);
        }
    }
}
