//! The plugin for bevy_rapier3d 0.37 and Bevy 0.20, with the feature `bevy-rapier`. It needs no avian.
//!
//! It has the components of the plugin for avian, but for `ControllerFilter`. The examples on them are written
//! for that one.

pub use bevy_0_20 as bevy;
pub use bevy_rapier3d;

use avoidance_core::CharacterState;

/// Opens an example in a doc comment. The examples import from `v0_7`, and are tested there.
macro_rules! example {
    () => {
        "```ignore"
    };
}

mod engine;
#[allow(
    dead_code,
    reason = "only avian has its filtering and resizing done here"
)]
#[path = "../plugin/mod.rs"]
mod plugin;

pub use avoidance_core::CharacterConfig;
pub use plugin::*;
