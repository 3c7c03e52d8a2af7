//! The Bevy plugin, which moves each controller once for each physics step.
//!
//! `schedule` orders the systems. After avian has stepped:
//!
//! 1. `active` validates the controllers and puts their capsules in a crowd.
//! 2. `movement` runs a `controller_step` for each, which calls the core. `yielding_movement` then
//!    moves those that yield, in one call for each of the `groups`.
//! 3. `apply` pushes dynamic bodies and writes the results to avian's components.
//! 4. `events` sends what changed, once avian has updated the transforms.

mod active;
mod apply;
mod capsule;
mod controller;
mod controller_step;
mod debug_lines;
mod diagnostics;
mod error;
mod events;
#[cfg(feature = "gizmos")]
mod gizmos;
mod groups;
mod input;
mod members;
mod movement;
mod output;
mod schedule;
mod timestep;
mod warnings;
mod yielding;
mod yielding_movement;

// Bevy's derives look for these names.
use super::bevy::{ecs as bevy_ecs, reflect as bevy_reflect};
use super::{avian3d, bevy};

pub use controller::{CharacterController, ControllerMode, Slip};
pub use debug_lines::{DebugLine, DebugLineKind, DebugLines};
pub use events::{ControllerHit, ControllerLanded, ControllerLeftGround, ControllerStuck};
#[cfg(feature = "gizmos")]
pub use gizmos::{AvoidanceGizmos, AvoidanceGizmosPlugin};
pub use input::ControllerInput;
pub use output::{ControllerOutput, ControllerState};
pub use schedule::{AvoidancePlugin, AvoidanceSystems};
pub use yielding::Yielding;
