//! The Bevy plugin, which moves each controller once for each physics step.
//!
//! `schedule` orders the systems. After avian has stepped:
//!
//! 1. `trees` brings the child colliders of the bodies that moved up to date.
//! 2. `active` validates the controllers and puts their capsules in a crowd.
//! 3. `movement` runs a `controller_step` for each, which calls the core on the `scenery`.
//!    With many, `early_steps` makes most of them on the threads of `tasks`.
//!    `yielding_movement` then moves those that yield, in one call for each of the `groups`.
//! 4. `mass` lets them meet dynamic bodies, and `sensors` finds what they crossed.
//! 5. `apply` writes the results to avian's components, and `trees` lets avian's queries see them.
//! 6. `events` sends what changed, once avian has updated the transforms.
//!
//! Before avian steps, `transforms` keeps the game's edits, `poses` notes where platforms are, and
//! `solver` hides the controllers from avian's solver.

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
mod apply;
mod capsule;
mod controller;
mod controller_step;
mod debug_lines;
mod default_capsule;
mod diagnostics;
mod early_steps;
mod error;
mod events;
mod footprint;
#[cfg(feature = "gizmos")]
mod gizmos;
mod groups;
mod input;
mod locks;
mod mass;
mod members;
mod memory;
mod motor;
mod movement;
mod output;
mod poses;
mod queries;
mod scenery;
mod schedule;
mod sensors;
mod solver;
mod surface;
mod tasks;
mod timestep;
mod transforms;
mod trees;
mod voxels;
mod warnings;
mod yielding;
mod yielding_movement;

// Bevy's derives look for these names.
use super::bevy::{ecs as bevy_ecs, reflect as bevy_reflect};
use super::{avian3d, bevy, compat, easing};

pub use active::ControllerOrder;
pub use controller::{CharacterController, ControllerMode, Slip};
pub use debug_lines::{DebugLine, DebugLineKind, DebugLines};
pub use events::{
    ControllerCrossedSensor, ControllerHit, ControllerLanded, ControllerLeftGround,
    ControllerShoved, ControllerStuck,
};
#[cfg(feature = "gizmos")]
pub use gizmos::{AvoidanceGizmos, AvoidanceGizmosPlugin};
pub use input::ControllerInput;
pub use mass::ControllerMass;
pub use memory::ControllerMemory;
pub use motor::ControllerMotor;
pub use output::{ControllerOutput, ControllerState};
pub use queries::ControllerQueries;
pub use scenery::ControllerFilter;
pub use schedule::{AvoidancePlugin, AvoidanceSystems};
pub use sensors::ControllerSensors;
pub use surface::{ControllerRules, ControllerSurface, OneWayPlatform};
pub use tasks::ControllerTasks;
pub use yielding::Yielding;
