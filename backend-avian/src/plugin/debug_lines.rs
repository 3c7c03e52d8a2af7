//! The recent debug lines. They are stored apart from `gizmos`, so that games can draw them otherwise.

use std::collections::VecDeque;
use std::time::Duration;

use super::bevy::prelude::*;
use super::bevy_ecs;

/// While this resource exists, it holds the controllers' blocked moves and slips of the last three
/// seconds. `AvoidanceGizmosPlugin` inserts and draws it; insert it yourself to draw it another way.
#[derive(Resource, Debug, Default)]
pub struct DebugLines {
    /// Oldest first, each with the time at which it was added.
    lines: VecDeque<(Duration, DebugLine)>,
}

/// One stage of one move, between two positions of the capsule's centre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// The controller that moved.
    pub entity: Entity,
    /// Which stage it shows.
    pub kind: DebugLineKind,
    /// Where it starts.
    pub start: Vec3,
    /// Where it ends.
    pub end: Vec3,
}

/// The stage that a [`DebugLine`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugLineKind {
    /// From the start to where the capsule was blocked, drawn yellow.
    Blocked,
    /// The slip along what blocked it, drawn red.
    Slipped,
}

impl DebugLines {
    /// How long a line is kept, by the clock of the schedule that physics runs in.
    pub const LIFETIME: Duration = Duration::from_secs(3);

    /// The lines, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &DebugLine> {
        self.lines.iter().map(|(_, line)| line)
    }

    pub(super) fn push(&mut self, now: Duration, line: DebugLine) {
        self.lines.push_back((now, line));
    }
}

pub(super) fn expire(world: &mut World) {
    let now = world.resource::<Time>().elapsed();
    if let Some(mut it) = world.get_resource_mut::<DebugLines>() {
        let expired = (it.lines).partition_point(|(added, _)| *added + DebugLines::LIFETIME <= now);
        it.lines.drain(..expired);
    }
}
