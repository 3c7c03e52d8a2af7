mod action;
mod animated;
mod bodies;
mod camera;
mod crowds;
mod events;
mod features;
mod frames;
mod game;
mod kept;
mod log;
mod moves;
mod network;
mod radius;
mod rollback;
mod scenes;
mod schedule;
mod setup;
mod threads;
mod transforms;
mod walking;
mod yielding;

mod prelude {
    pub use super::super::version::avian3d::prelude::*;
    pub use super::super::version::bevy::{self, prelude::*};
    pub use super::super::version::{
        Anchor, AvoidancePlugin, AvoidanceSystems, CharacterController, ControllerCrossedSensor,
        ControllerFilter, ControllerHit, ControllerInput, ControllerLanded, ControllerLeftGround,
        ControllerMass, ControllerMode, ControllerMotor, ControllerOrder, ControllerOutput,
        ControllerQueries, ControllerRules, ControllerSensors, ControllerShoved, ControllerState,
        ControllerStuck, ControllerSurface, ControllerTasks, Crossing, DebugLineKind, DebugLines,
        Ground, Motor, OneWayPlatform, Slip, Yielding,
    };
    pub use super::game::*;
    pub use avoidance_avian::Status;
}
