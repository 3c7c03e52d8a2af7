mod bodies;
mod crowds;
mod events;
mod game;
mod log;
mod schedule;
mod setup;
mod transforms;
mod walking;
mod yielding;

mod prelude {
    pub use super::super::version::avian3d::prelude::*;
    pub use super::super::version::bevy::{self, prelude::*};
    pub use super::super::version::{
        AvoidancePlugin, AvoidanceSystems, CharacterController, ControllerHit, ControllerInput,
        ControllerLanded, ControllerLeftGround, ControllerOutput, ControllerState, ControllerStuck,
        DebugLineKind, DebugLines, Ground, Slip, Yielding,
    };
    pub use super::game::*;
    pub use avoidance_avian::Status;
}
