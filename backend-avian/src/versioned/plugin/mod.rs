//! The Bevy plugin: components in, one move for each physics step, components and events out.

mod apply;
mod body;
mod controller;
mod events;
#[cfg(feature = "gizmos")]
mod gizmos;
mod input;
mod lines;
mod movement;
mod output;
mod roster;
mod schedule;
mod trace;
mod turn;
mod warnings;

// Bevy's derives look for these names.
use super::bevy::{ecs as bevy_ecs, reflect as bevy_reflect};
use super::{avian3d, bevy};

pub use controller::{CharacterController, ControllerMode, Slip};
pub use events::{ControllerHit, ControllerLanded, ControllerLeftGround, ControllerStuck};
#[cfg(feature = "gizmos")]
pub use gizmos::{AvoidanceGizmos, AvoidanceGizmosPlugin};
pub use input::ControllerInput;
pub use lines::{DebugLine, DebugLineKind, DebugLines};
pub use output::{ControllerOutput, ControllerState};
pub use schedule::{AvoidancePlugin, AvoidanceSystems};
