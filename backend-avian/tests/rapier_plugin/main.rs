//! The plugin for bevy_rapier in headless apps. What it shares with avian's is tested there.

mod game;
#[allow(dead_code)]
#[path = "../plugin/cases/log.rs"]
mod log;
mod moves;
mod timesteps;

mod prelude {
    pub use avoidance_avian::rapier::bevy::{self, prelude::*};
    pub use avoidance_avian::rapier::bevy_rapier3d::prelude::*;
    pub use avoidance_avian::rapier::{
        AvoidancePlugin, CharacterController, ControllerInput, ControllerOutput, ControllerQueries,
        ControllerState,
    };

    pub use super::game::*;
}
