//! Turns a step's trace into debug lines and warnings.

use avoidance_core::controller::Controller;
use avoidance_core::{CrowdId, Observer, Status, glam};

use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::engine::{Id, Scenery};
use super::member::Turn;
use super::warnings::Warnings;
use super::{ControllerOutput, DebugLine, DebugLineKind, DebugLines, ToBevy, bevy_ecs};

#[derive(SystemParam)]
pub struct Diagnostics<'w, 's> {
    pub warnings: Warnings<'w, 's>,
    lines: Option<ResMut<'w, DebugLines>>,
    time: Res<'w, Time>,
}

impl Diagnostics<'_, '_> {
    /// Tells of the step that gave `output`.
    #[inline]
    pub fn report(
        &mut self,
        core: &Controller<Id>,
        turn: &Turn,
        output: &ControllerOutput,
        name: impl Fn(CrowdId<Id>) -> Entity,
        scenery: &Scenery,
    ) {
        let own = turn.looker.entity;
        if turn.is_restored
            && let Some(warning) = (output
                .contacts
                .iter()
                .copied()
                .chain(output.walkable_ground()))
            .find_map(|it| scenery.replay_warning(it.collider))
        {
            self.warnings.rolled_back(own, warning);
        }
        if output.status == Status::Clear && self.lines.is_none() {
            return;
        }
        let mut trace = Trace::default();
        core.report().replay(&mut trace);
        for (obstacle, depth) in trace.fail_safes {
            // A moving obstacle pushes a controller by overlapping it, so that needs no warning.
            if !matches!(obstacle, CrowdId::World(it) if scenery.is_moving(it)) {
                self.warnings.fail_safe(own, name(obstacle), depth);
            }
        }
        if let Some(lines) = &mut self.lines {
            let state = &core.state().character;
            let to_center = state.up().to_bevy() * (state.height() / 2.0);
            for (kind, ends) in trace.lines.into_iter().filter(|(_, [a, b])| a != b) {
                let [start, end] = ends.map(|it| it.to_bevy() + to_center);
                lines.push(
                    self.time.elapsed(),
                    DebugLine {
                        entity: own,
                        kind,
                        start,
                        end,
                    },
                );
            }
        }
    }
}

#[derive(Default)]
struct Trace {
    /// Between places of the feet.
    lines: Vec<(DebugLineKind, [glam::Vec3; 2])>,
    /// Each obstacle that it was found inside, and how deep.
    fail_safes: Vec<(CrowdId<Id>, f32)>,
}

impl Observer<CrowdId<Id>> for Trace {
    fn blocked(&mut self, start: glam::Vec3, stop: glam::Vec3) {
        self.lines.push((DebugLineKind::Blocked, [start, stop]));
    }

    fn slipped(&mut self, start: glam::Vec3, end: glam::Vec3) {
        self.lines.push((DebugLineKind::Slipped, [start, end]));
    }

    fn fail_safe(&mut self, collider: CrowdId<Id>, depth: f32) {
        self.fail_safes.push((collider, depth));
    }
}
