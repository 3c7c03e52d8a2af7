//! The controllers' time step, taken from avian's clock.

use super::bevy::prelude::*;
use super::bevy_ecs;

/// The time that avian has simulated since the controllers last moved.
#[derive(Resource, Default)]
pub(super) struct PendingTime {
    pub seconds: f32,
}

/// Runs inside avian's step, so it follows pauses, slow motion and steps taken by hand.
pub(super) fn accumulate(time: Res<Time>, mut pending: ResMut<PendingTime>) {
    pending.seconds += time.delta_secs();
}

pub(super) fn clear(mut pending: ResMut<PendingTime>) {
    pending.seconds = 0.0;
}
