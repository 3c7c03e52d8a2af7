//! The one component to spawn, with its settings.

use avoidance_core::CharacterConfig;

use super::bevy::ecs::{lifecycle::HookContext, world::DeferredWorld};
use super::bevy::prelude::*;
use super::engine::{OwnBody, add_default_capsule, release};
use super::error::ControllerError;
use super::member::Member;
use super::placement::{Placement, follow_spawn};
use super::rollback::LastWrite;
use super::warnings::Reported;
use super::{ControllerInput, ControllerOutput, ControllerState, bevy_ecs, bevy_reflect};

/// A kinematic character controller, which the [`AvoidancePlugin`](super::AvoidancePlugin) moves.
///
/// Write the wished velocity to its [`ControllerInput`], and read what happened from its
/// [`ControllerOutput`]. The capsule is the entity's `Collider`, which must be a capsule or a
/// sphere; without one it gets a capsule 0.4 in radius and 1.8 tall. Up is the entity's local +Y.
/// To teleport it, write its `Transform`.
///
/// The settings are in metres, and are scaled by the engine's length unit. They may change at any
/// time. [`CharacterConfig`] says what goes wrong at the extremes of those that it shares.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{CharacterController, avian3d::prelude::*, bevy::prelude::*};
/// fn spawn(mut commands: Commands) {
///     commands.spawn((
///         CharacterController::default().with_max_step(0.4),
///         Collider::capsule(0.4, 1.0),
///         Transform::from_xyz(0.0, 2.0, 0.0),
///     ));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default)
)]
#[require(
    ControllerInput,
    ControllerOutput,
    ControllerState,
    Member,
    LastWrite,
    Placement,
    Transform,
    OwnBody
)]
#[doc(alias = "KinematicCharacterController")]
#[component(on_add = on_controller_added, on_remove = on_controller_removed)]
#[non_exhaustive]
pub struct CharacterController {
    /// Whether it walks, flies or swims. Walks by default.
    pub mode: ControllerMode,
    /// How it slides along what blocks it in [`ControllerMode::Free`].
    pub slip: Slip,
    /// The pull against up, in metres a second squared; 20 by default. At 0 the input's velocity is
    /// taken whole, for games that apply their own gravity.
    pub gravity: f32,
    /// The steepest ground that it walks on, in radians; 45° by default.
    #[doc(alias = "slope_limit")]
    pub max_slope: f32,
    /// The highest step that it climbs; 0.3 by default, and 0 climbs none.
    #[doc(alias = "step_offset")]
    pub max_step: f32,
    /// How far it follows ground that falls away; 0.3 by default.
    #[doc(alias = "snap_to_ground")]
    pub snap: f32,
    /// The deepest drop that it walks off. `None`, the default, walks off any.
    pub max_drop: Option<f32>,
    /// How far its axis may be past a ledge while it stands there. `None`, the default, leaves that to
    /// the foot.
    pub max_perch: Option<f32>,
    /// A flight gets onto a ledge that is up to this far above its feet; 0 by default.
    pub max_lip: f32,
    /// The coefficient of friction on slopes that are too steep to stand on; 0 by default.
    pub steep_friction: f32,
    /// Stands on an edge at the ledge's height, where a round foot would roll off. Off by default.
    pub flat_foot: bool,
    /// Keeps the wished speed along a slope, and not horizontally. Off by default.
    pub constant_ground_speed: bool,
    /// Never changes height, for top-down games. Off by default.
    pub planar: bool,
    /// Keeps a platform's velocity on leaving it. On by default.
    pub inherit_platform_velocity: bool,
    /// In the air over the platform that it has left, it brakes and turns with that. Off by default.
    pub stay_with_platform: bool,
    /// The most force with which it pushes a dynamic body, in newtons; 500 by default. At 0 it
    /// moves none.
    pub push_force: f32,
    /// How much thinner than the collider the cast capsule is; 0.01 by default. See [`Config`](avoidance_core::Config).
    #[doc(alias = "skin_width")]
    pub padding: f32,
    /// The deepest overlap that counts as touching; 0.001 by default. See [`Config`](avoidance_core::Config).
    pub tolerance: f32,
    /// No controller and no dynamic body pushes it. Off by default.
    pub is_immovable: bool,
    /// Other controllers can stand on its head, and ride along. Off by default.
    pub can_be_stood_on: bool,
    /// Each step ends by rounding the state to what [`ControllerState::pack`] keeps, so that a replay from
    /// those bytes is exact. Off by default.
    pub rounds_state: bool,
}

/// How a [`CharacterController`] moves. It may change on any step.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum ControllerMode {
    /// Walks, with gravity, ground, slopes, steps and platforms.
    #[default]
    Character,
    /// Moves as asked in all three dimensions and slides along what it meets. It knows no ground.
    Free,
    /// Has no gravity, but lands, rides platforms and gets over steps.
    Fly,
    /// As a flight, but it floats up to the [`water_surface`](ControllerInput::water_surface), where a jump
    /// leaps out.
    Swim,
}

/// How a free mover slides.
#[doc(alias = "Slide")]
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Default, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Slip {
    /// Keeps the share of the motion that lies along the surfaces, as [`Config::default`](avoidance_core::Config::default).
    #[default]
    Default,
    /// One slip of half the distance, all or nothing, as [`Config::classic`](avoidance_core::Config::classic).
    Classic,
}

impl Default for CharacterController {
    fn default() -> Self {
        let config = CharacterConfig::default();
        Self {
            mode: ControllerMode::Character,
            slip: Slip::Default,
            gravity: 20.0,
            max_slope: config.max_slope,
            max_step: config.max_step,
            snap: config.snap,
            max_drop: config.max_drop,
            max_perch: config.max_perch,
            max_lip: config.max_lip,
            steep_friction: config.steep_friction,
            flat_foot: config.flat_foot,
            constant_ground_speed: config.constant_ground_speed,
            planar: config.planar,
            inherit_platform_velocity: config.inherit_platform_velocity,
            stay_with_platform: config.stay_with_platform,
            push_force: 500.0,
            padding: config.mover.padding,
            tolerance: config.mover.tolerance,
            is_immovable: false,
            can_be_stood_on: false,
            rounds_state: false,
        }
    }
}

fn on_controller_added(mut world: DeferredWorld, context: HookContext) {
    follow_spawn(&mut world, context.entity);
    add_default_capsule(world, context);
}

/// A controller that is added again starts afresh.
fn on_controller_removed(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    release(&mut world, entity);
    if let Some(mut state) = world.get_mut::<ControllerState>(entity) {
        *state = ControllerState::default();
    }
    if let Some(mut member) = world.get_mut::<Member>(entity) {
        member.reset();
    }
    if let Some(mut reported) = world.get_resource_mut::<Reported>() {
        reported.forget(entity);
    }
}

impl CharacterController {
    /// A controller in [`ControllerMode::Free`].
    pub fn free() -> Self {
        Self {
            mode: ControllerMode::Free,
            ..default()
        }
    }

    setters! {
        with_mode sets mode: ControllerMode,
        with_slip sets slip: Slip,
        with_gravity sets gravity: f32,
        with_max_slope sets max_slope: f32,
        with_max_step sets max_step: f32,
        with_snap sets snap: f32,
        with_max_drop sets max_drop: Option<f32>,
        with_max_perch sets max_perch: Option<f32>,
        with_max_lip sets max_lip: f32,
        with_steep_friction sets steep_friction: f32,
        with_flat_foot sets flat_foot: bool,
        with_constant_ground_speed sets constant_ground_speed: bool,
        with_planar sets planar: bool,
        with_inherit_platform_velocity sets inherit_platform_velocity: bool,
        with_stay_with_platform sets stay_with_platform: bool,
        with_push_force sets push_force: f32,
        with_padding sets padding: f32,
        with_tolerance sets tolerance: f32,
        with_immovable sets is_immovable: bool,
        with_can_be_stood_on sets can_be_stood_on: bool,
        with_rounds_state sets rounds_state: bool,
    }

    /// Checks the settings that the core knows by other names.
    pub(super) fn validate(&self) -> Result<(), ControllerError> {
        let settings = [("gravity", self.gravity), ("push_force", self.push_force)];
        let is_bad = |(_, value): &(&str, f32)| !(0.0..f32::INFINITY).contains(value);
        match settings.into_iter().find(is_bad) {
            Some((name, value)) => Err(ControllerError::BadSetting(name, value)),
            None => Ok(()),
        }
    }

    /// The core's settings, in a world with `length_unit` units to the metre.
    pub(super) fn config(&self, length_unit: f32) -> CharacterConfig {
        let mut config = CharacterConfig::default();
        (config.mover.padding, config.mover.tolerance) = (self.padding, self.tolerance);
        if self.mode == ControllerMode::Free {
            // It reads none of the settings of a walk, so none of them may be refused.
            return config.with_max_step(0.0).with_length_unit(length_unit);
        }
        config.max_slope = self.max_slope;
        config.max_step = self.max_step;
        config.snap = self.snap;
        config.max_drop = self.max_drop;
        config.max_perch = self.max_perch;
        config.max_lip = self.max_lip;
        config.steep_friction = self.steep_friction;
        config.flat_foot = self.flat_foot;
        config.constant_ground_speed = self.constant_ground_speed;
        config.planar = self.planar;
        config.inherit_platform_velocity = self.inherit_platform_velocity;
        config.stay_with_platform = self.stay_with_platform;
        config.with_length_unit(length_unit)
    }
}
