//! The components and systems that the plugins for avian and bevy_rapier share.
//!
//! The module that includes this one gives it `bevy` and an `engine`. Once the engine has stepped:
//!
//! 1. The engine reads each controller's body, and `prepare` translates its components for the core.
//! 2. The engine runs the core's tick on each `member`, and `publish` translates the reports back.
//! 3. The engine moves and resizes the bodies.
//! 4. `events` sends what changed, once the engine has updated the transforms.
//!
//! Before the game's systems, `rollback` brings back all that goes with a restored state.
//!
//! Bevy scenes store a reflected component by its module path and its field names, private ones included.
//! Moving or renaming one, or a module that holds one, breaks saved scenes.

/// Declares a builder method for each field.
macro_rules! setters {
    ($($method:ident sets $field:ident: $type:ty,)*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub const fn $method(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
    )*};
}

mod active;
pub(super) mod capsule;
mod contact;
mod controller;
mod convert;
mod debug_lines;
mod diagnostics;
pub(super) mod error;
mod events;
pub(super) mod frames;
#[cfg(feature = "gizmos")]
mod gizmos;
mod input;
pub(super) mod level;
mod mass;
pub(super) mod member;
mod memory;
mod motor;
mod output;
pub(super) mod paces;
pub(super) mod placement;
pub(super) mod prefetch;
pub(super) mod prepare;
pub(super) mod publish;
mod queries;
mod recap;
mod reflected;
pub(super) mod rollback;
mod sensors;
pub(super) mod setup;
mod state;
#[cfg(feature = "serde")]
mod stored;
pub(super) mod surface;
mod tasks;
pub(super) mod timestep;
pub(super) mod warnings;
mod yielding;

// Bevy's derives look for these names.
use super::bevy::{ecs as bevy_ecs, reflect as bevy_reflect};
use super::{CharacterState, bevy, engine};

pub use active::ControllerOrder;
pub use avoidance_core::controller::{Floating, PackedState};
pub use avoidance_core::{Anchor, Crossing, Error, Motor, Piece, Response, Status};
pub use contact::{Contact, Ground, Ledge, PushedBy};
pub use controller::{CharacterController, ControllerMode, Slip};
pub use convert::{ToBevy, ToCore};
pub use debug_lines::{DebugLine, DebugLineKind, DebugLines};
pub use events::{
    ControllerCrossedSensor, ControllerHit, ControllerLanded, ControllerLeftGround,
    ControllerShoved, ControllerStuck,
};
#[cfg(feature = "gizmos")]
pub use gizmos::{AvoidanceGizmos, AvoidanceGizmosPlugin};
pub use input::ControllerInput;
pub use mass::ControllerMass;
pub use motor::ControllerMotor;
pub use output::{ControllerOutput, ControllerState};
pub use queries::ControllerQueries;
pub use sensors::ControllerSensors;
pub use setup::{AvoidancePlugin, AvoidanceSystems};
#[cfg(feature = "serde")]
pub use stored::StoredMemory;
pub use surface::{ControllerRules, ControllerSurface, OneWayPlatform};
pub use tasks::ControllerTasks;
pub use yielding::Yielding;
