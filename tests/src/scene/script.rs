use avoidance_core::glam::Vec3;
use serde::{Deserialize, Serialize};

/// Kilograms.
pub(super) const DEFAULT_MASS: f32 = 70.0;

/// What is asked of the capsule for some ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Input {
    /// How long it lasts.
    pub ticks: u32,
    /// The velocity. A character takes its level part, and adds gravity.
    #[serde(default)]
    pub velocity: Vec3,
    /// A displacement for each tick, in place of `velocity` and with no gravity added.
    pub displacement: Option<Vec3>,
    /// A character's take-off speed, on each of these ticks that starts grounded.
    pub jump: Option<f32>,
    /// A character's up from here on.
    pub up: Option<Vec3>,
    /// A height that a character tries to take before each of these ticks.
    pub height: Option<f32>,
    /// Where the capsule is put before the first of these ticks.
    pub teleport: Option<Vec3>,
    /// The seconds that each of these ticks lasts, if not `1 / tick_rate`.
    pub dt: Option<f32>,
    /// The velocity that a character is given before the first of these ticks.
    pub launch: Option<Vec3>,
    /// In place of `velocity`: a character keeps its own momentum, under gravity and with no friction.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub slide: bool,
    /// The part of a character that stays put when it takes `height`, if not the feet.
    pub resize_from: Option<ResizeFrom>,
    /// If false, a character does not snap to the ground on these ticks.
    pub snap: Option<bool>,
    /// In place of `velocity`: the scene's motor drives a character, with its own gravity.
    pub stick: Option<Vec3>,
    /// With `stick`: whether the jump button is down on these ticks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub jump_button: bool,
    /// With `stick`: the grip of the ground on these ticks, if not 1.
    pub grip: Option<f32>,
}

/// The part of a character that stays put when its height changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ResizeFrom {
    /// Its lowest point.
    Feet,
    /// Its middle.
    #[serde(alias = "centre")]
    Center,
    /// Its highest point.
    Head,
}

impl Input {
    /// `ticks` at one velocity.
    pub fn new(ticks: u32, velocity: impl Into<Vec3>) -> Self {
        Self {
            ticks,
            velocity: velocity.into(),
            ..Self::default()
        }
    }

    /// What it asks for after its first tick.
    pub(crate) const fn continued(self) -> Self {
        Self {
            teleport: None,
            launch: None,
            ..self
        }
    }
}

/// Another character, with the scene's size and settings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Neighbour {
    /// Where its lower tip starts.
    pub start: Vec3,
    /// The velocity that it wishes on every tick.
    #[serde(default)]
    pub velocity: Vec3,
    /// In place of `velocity`: on every tick it wishes straight toward this point.
    pub seek: Option<Vec3>,
    /// How fast it seeks.
    pub speed: Option<f32>,
    /// A character's take-off speed, on every tick that starts grounded.
    pub jump: Option<f32>,
    /// The first tick on which it may jump.
    pub jump_from: Option<u32>,
    /// The scene's motor drives it toward its wish, and makes its jumps.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_motor: bool,
    /// In kilograms. It counts in a yielding crowd.
    #[serde(default = "default_mass", skip_serializing_if = "is_default_mass")]
    pub mass: f32,
}

impl Neighbour {
    /// A neighbour of the default mass that wishes one velocity.
    pub const fn new(start: Vec3, velocity: Vec3) -> Self {
        Self {
            start,
            velocity,
            seek: None,
            speed: None,
            jump: None,
            jump_from: None,
            has_motor: false,
            mass: DEFAULT_MASS,
        }
    }
}

fn default_mass() -> f32 {
    DEFAULT_MASS
}

fn is_default_mass(mass: &f32) -> bool {
    *mass == DEFAULT_MASS
}

/// What an [`Edit`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Puts an absent collider into the world.
    Insert,
    /// Takes it out.
    Remove,
    /// Only sets the edit's position, rotation or velocity.
    Move,
    /// Switches a disabled collider on.
    Enable,
    /// Switches it off.
    Disable,
}

/// A change to the world at the start of a tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Edit {
    /// The first tick that sees it.
    pub tick: u32,
    /// The name of the colliders that it changes.
    pub collider: String,
    /// What it does.
    pub action: Action,
    /// Teleports the collider here, which carries no rider.
    pub position: Option<Vec3>,
    /// Its new rotation, likewise.
    pub rotation: Option<Vec3>,
    /// Its new steady velocity.
    pub velocity: Option<Vec3>,
}

impl Edit {
    /// An edit that sets no position, rotation or velocity yet.
    pub fn new(tick: u32, collider: impl Into<String>, action: Action) -> Self {
        Self {
            tick,
            collider: collider.into(),
            action,
            position: None,
            rotation: None,
            velocity: None,
        }
    }
}
