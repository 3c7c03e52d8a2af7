//! A world, a capsule, its inputs and what should come of them, as a value and as a TOML file.
//!
//! Lengths are metres unless [`Scene::length_unit`] says otherwise, times are seconds and angles
//! are degrees. Ticks count from 1.

mod collider;
mod entry;
mod error;
mod expect;
pub mod file;
mod frame;
mod letter_case;
mod motor;
mod outline;
mod read;
mod script;
mod shape;
mod sweep;
mod timeline;
mod toml_size;
mod validate;
mod validate_shape;
mod write;

use avoidance_core::glam::Vec3;
use avoidance_core::{CharacterConfig, Motor};
use serde::{Deserialize, Serialize};

pub use collider::{Body, Collider, Pose};
pub use error::SceneError;
pub use expect::{Expect, Footing, Probe, Standing, Want};
pub use frame::Frame;
pub use read::MAX_SCENE_BYTES;
pub use script::{Action, Edit, Input, Neighbour, ResizeFrom};
pub use shape::{Heightfield, Mesh, Part, Shape};
pub use sweep::{MAX_VARIANTS, Sweep};
pub use timeline::{Change, Timeline};
pub use validate::{MAX_COLLIDERS, MAX_MAGNITUDE, MAX_PIECES, MAX_TICKS, MAX_VERTICES};

use crate::Ability;

/// Which mover plays a scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mode {
    /// The free mover with its default settings.
    #[default]
    Free,
    /// The free mover with `Config::classic()`.
    Classic,
    /// The character, under gravity.
    Character,
}

impl std::fmt::Display for Mode {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Free => "free",
            Self::Classic => "classic",
            Self::Character => "character",
        })
    }
}

/// One scene. Start from [`Scene::default`] and set fields, or [`load`](Scene::load) a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scene {
    /// What the scene shows, in a sentence.
    pub about: String,
    /// Abilities that the scene needs beyond those that its colliders imply.
    pub needs: Vec<Ability>,
    /// Which mover plays it.
    pub mode: Mode,
    /// Where the capsule's lower tip starts.
    pub start: Vec3,
    /// The capsule's radius.
    pub radius: f32,
    /// The capsule's height, tip to tip.
    pub height: f32,
    /// Ticks a second.
    pub tick_rate: f32,
    /// How many of the scene's lengths make a metre. It scales the mover's and the judge's
    /// tolerances, and no other key.
    pub length_unit: f32,
    /// The mover's padding, if not its default.
    pub padding: Option<f32>,
    /// Classic mode's shortest slip, if not its default.
    pub min_slip: Option<f32>,
    /// Classic mode falls back halfway to this point.
    pub anchor: Option<Vec3>,
    /// Against gravity.
    pub up: Vec3,
    /// Makes up point away from here on every tick. The inputs turn along with it.
    pub up_from: Option<Vec3>,
    /// The free capsule's axis, from the tip at `start` to the other, if not `up`.
    pub axis: Option<Vec3>,
    /// The layers that block the capsule, as bits.
    pub mask: u32,
    /// Whether sensors block the capsule.
    pub hit_sensors: bool,
    /// The character's downward acceleration.
    pub gravity: f32,
    /// The steepest slope that the character walks on.
    pub max_slope: f32,
    /// The highest step that it climbs.
    pub max_step: f32,
    /// The farthest that it snaps down.
    pub snap: f32,
    /// It does not walk off drops higher than this.
    pub max_drop: Option<f32>,
    /// Its axis stands at most this far past a ledge.
    pub max_perch: Option<f32>,
    /// A flight gets onto a ledge that is this far above its feet.
    pub max_lip: f32,
    /// The coefficient of friction on slopes that are too steep.
    pub steep_friction: f32,
    /// It does not roll off edges.
    pub flat_foot: bool,
    /// It keeps its speed along a slope, and not along the level.
    pub constant_ground_speed: bool,
    /// It keeps its height, for top-down games.
    pub planar: bool,
    /// It keeps a platform's velocity on leaving it.
    pub inherit_platform_velocity: bool,
    /// In the air it brakes and turns with the platform that it has left.
    pub stay_with_platform: bool,
    /// The character and its neighbours push each other aside, by mass.
    pub yielding: bool,
    /// In kilograms: that of the character, which counts in a yielding crowd.
    pub mass: f32,
    /// The settings of the motor, which drives the inputs that have a `stick`.
    #[serde(
        deserialize_with = "motor::deserialize",
        skip_serializing_if = "motor::is_default"
    )]
    pub motor: Motor,
    /// Turns, moves and scales the whole scene.
    pub frame: Frame,
    /// The variants that the suite plays.
    pub sweep: Sweep,
    /// The world. A collider's place in this list is its index.
    #[serde(
        rename = "collider",
        serialize_with = "entry::serialize",
        deserialize_with = "entry::skip"
    )]
    pub colliders: Vec<Collider>,
    /// Other characters, which move after the scene's own, in order.
    #[serde(rename = "neighbour")]
    pub neighbours: Vec<Neighbour>,
    /// Timed changes to the world.
    #[serde(rename = "edit")]
    pub edits: Vec<Edit>,
    /// What is asked of the capsule, one stretch after another.
    #[serde(rename = "input")]
    pub inputs: Vec<Input>,
    /// Single queries with their right answers.
    #[serde(rename = "probe")]
    pub probes: Vec<Probe>,
    /// What must hold, beside the promise.
    #[serde(deserialize_with = "expect::one_or_many")]
    pub expect: Vec<Expect>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            about: String::new(),
            needs: Vec::new(),
            mode: Mode::Free,
            start: Vec3::ZERO,
            radius: 0.4,
            height: 1.8,
            tick_rate: 60.0,
            length_unit: 1.0,
            padding: None,
            min_slip: None,
            anchor: None,
            up: Vec3::Y,
            up_from: None,
            axis: None,
            mask: u32::MAX,
            hit_sensors: false,
            gravity: 20.0,
            max_slope: 45.0,
            max_step: 0.3,
            snap: 0.3,
            max_drop: None,
            max_perch: None,
            max_lip: 0.0,
            steep_friction: 0.0,
            flat_foot: false,
            constant_ground_speed: false,
            planar: false,
            inherit_platform_velocity: CharacterConfig::default().inherit_platform_velocity,
            stay_with_platform: false,
            yielding: false,
            mass: script::DEFAULT_MASS,
            motor: Motor::default(),
            frame: Frame::default(),
            sweep: Sweep::default(),
            colliders: Vec::new(),
            neighbours: Vec::new(),
            edits: Vec::new(),
            inputs: Vec::new(),
            probes: Vec::new(),
            expect: Vec::new(),
        }
    }
}

impl Scene {
    /// A scene with these colliders and every default.
    pub fn of(colliders: impl IntoIterator<Item = Collider>) -> Self {
        Self {
            colliders: colliders.into_iter().collect(),
            ..Self::default()
        }
    }

    /// How many ticks the inputs last.
    pub fn ticks(&self) -> u32 {
        let lengths = self.inputs.iter().map(|input| input.ticks);
        lengths.fold(0, u32::saturating_add)
    }

    /// The length of a tick in seconds.
    pub fn dt(&self) -> f32 {
        self.tick_rate.recip()
    }

    /// Whether no collider ever has a velocity.
    pub(crate) fn is_still(&self) -> bool {
        !self.colliders.iter().any(Collider::moves)
            && self.edits.iter().all(|edit| edit.velocity.is_none())
    }

    /// How many of the world's lengths make a metre, once the frame has scaled the scene.
    pub fn world_unit(&self) -> f32 {
        self.length_unit * self.frame.scale
    }

    /// Each collider as it stands in the world before the first tick, absent ones included.
    pub fn bodies(&self) -> Vec<Body> {
        let bodies = self.colliders.iter();
        bodies.map(|collider| collider.body(&self.frame)).collect()
    }

    /// Whether the scene's filters let `body` block the capsule.
    pub fn is_blocked_by(&self, body: &Body) -> bool {
        let sensed = self.hit_sensors || !body.sensor;
        sensed && !body.disabled && !body.own && body.layers & self.mask != 0
    }

    /// A collider's name, or its index and shape if it has none.
    pub fn label(&self, index: usize) -> String {
        match self.colliders.get(index) {
            Some(collider) if !collider.name.is_empty() => format!("{:?}", collider.name),
            Some(collider) => format!("collider {index} ({})", collider.shape.name()),
            None => format!("character {}", index - self.colliders.len()),
        }
    }
}
