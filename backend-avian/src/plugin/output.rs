//! The components that a controller's step writes.

use avoidance_core::Status;

use super::bevy::prelude::*;
use super::frames::{Frame, Moments};
use super::rollback::on_state_inserted;
use super::state::Remembered;
use super::{Contact, ControllerShoved, Ground, Ledge, PushedBy, bevy_ecs, bevy_reflect};

/// What happened on a [`CharacterController`](super::CharacterController)'s last step.
///
/// What is marked "in a step" is of the last step in the schedule that physics runs in. In `Update` it covers
/// the steps of this frame, so that each counts once at any frame rate.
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
    pub(super) true_velocity: Vec3,
    pub(super) yaw: f32,
    pub(super) jumped: bool,
    pub(super) wall: Option<Contact>,
    pub(super) ledge: Option<Ledge>,
    /// The smoothed position before the step and after it.
    pub(super) smoothed: [Vec3; 2],
    #[reflect(ignore)]
    pub(super) frame: Frame,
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
            true_velocity: Vec3::ZERO,
            yaw: 0.0,
            jumped: false,
            wall: None,
            ledge: None,
            smoothed: [Vec3::ZERO; 2],
            frame: Frame::default(),
        }
    }
}

impl ControllerOutput {
    /// Whether it was clear, was freed from an overlap, or is stuck.
    pub fn status(&self) -> Status<Entity> {
        self.status
    }

    /// What it was pushed out of or is crushed by, and how deep that was. `None` when the
    /// [`status`](Self::status) is clear.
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

    /// Its own velocity, corrected by what it hit.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// How fast it really moved, relative to its ground, for animation. In a jam this is zero.
    pub fn true_velocity(&self) -> Vec3 {
        self.true_velocity
    }

    /// The wall that it touches, whether or not it presses on it.
    pub fn wall(&self) -> Option<Contact> {
        self.wall
    }

    /// The drop that its axis is over, while it still stands on the edge.
    pub fn ledge(&self) -> Option<Ledge> {
        self.ledge
    }

    /// Where to put a camera: the entity's position with stairs smoothed into a ramp, a share `alpha` of the
    /// way through the last step. Pass `Time<Fixed>`'s `overstep_fraction()`. It follows a spawn at once, and
    /// a teleport by the next frame, even in a pause.
    pub fn smoothed_position(&self, alpha: f32) -> Vec3 {
        self.smoothed[0].lerp(self.smoothed[1], alpha)
    }

    /// In a step: whether its [`ControllerMotor`](super::ControllerMotor) began a jump.
    pub fn jumped(&self) -> bool {
        self.moments().jumped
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

    /// In a step: if it landed, the speed at which it met the ground. Else 0.
    #[doc(alias = "fall_damage")]
    pub fn impact_speed(&self) -> f32 {
        self.moments().impact_speed
    }

    /// The dynamic body that runs into it hardest, or rests on it.
    pub fn shove(&self) -> Option<ControllerShoved> {
        self.shove
    }

    /// In a step: the height that it stepped.
    pub fn step_height(&self) -> f32 {
        self.moments().step_height
    }

    /// In a step: whether a ceiling ended its rise.
    pub fn hit_ceiling(&self) -> bool {
        self.moments().hit_ceiling
    }

    /// In a step: how far a platform carried it.
    #[doc(alias = "platform_displacement")]
    pub fn carried(&self) -> Vec3 {
        self.moments().carried
    }

    /// In a step: how its platform turned about the controller's up, without any roll. The plugin never
    /// rotates the entity: apply this to its facing, or to the camera.
    #[doc(alias = "platform_rotation")]
    pub fn turn(&self) -> Quat {
        self.moments().turn
    }

    /// In a step: the angle of that [`turn`](Self::turn), in radians.
    pub fn yaw(&self) -> f32 {
        self.moments().yaw
    }

    /// What leaves no room for the wished [`height`](super::ControllerInput::height) or
    /// [`radius`](super::ControllerInput::radius).
    pub fn resize_blocker(&self) -> Option<Entity> {
        self.resize_blocker
    }

    fn moments(&self) -> Moments {
        self.frame.shown().unwrap_or_else(|| Moments::of(self))
    }

    /// Reports no motion, and keeps what it touches.
    pub(crate) fn stop(output: &mut Mut<Self>) {
        output.set_if_neq(Self {
            ground: output.ground,
            status: output.status,
            pushed_by: output.pushed_by,
            contacts: output.contacts.clone(),
            wall: output.wall,
            ledge: output.ledge,
            smoothed: [output.smoothed[1]; 2],
            frame: output.frame,
            ..default()
        });
    }

    /// Keeps the smoothed position at `position` for any `alpha`.
    pub(crate) fn rest_at(output: &mut Mut<Self>, position: Vec3) {
        if output.smoothed != [position; 2] {
            output.smoothed = [position; 2];
        }
    }

    pub(crate) fn walkable_ground(&self) -> Option<Contact> {
        match self.ground {
            Ground::Walkable(contact) => Some(contact),
            _ => None,
        }
    }
}

/// All that a controller remembers, and the one component to roll back. Restoring it also brings back the
/// entity's position, its capsule's size, and its [`ControllerOutput`]. To start afresh, as after a respawn,
/// insert the default. A saved scene starts afresh too.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{ControllerState, bevy::prelude::*};
/// fn roll_back(commands: &mut Commands, player: Entity, saved: ControllerState) {
///     commands.entity(player).insert(saved);
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Clone, Default, Debug, PartialEq)]
#[component(on_insert = on_state_inserted)]
pub struct ControllerState {
    /// Absent before the first step.
    #[reflect(skip_serializing)]
    pub(super) remembered: Option<Remembered>,
}
