//! The controllers' time step, which the engine gives.

use super::bevy::prelude::*;
use super::bevy_ecs;

/// The time that the engine has simulated since the controllers last moved.
#[derive(Resource, Default)]
pub struct PendingTime {
    pub seconds: f32,
}

pub fn has_stepped(pending: Res<PendingTime>) -> bool {
    pending.seconds > 0.0
}
