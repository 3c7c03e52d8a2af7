//! Turns the core's `Observer` callbacks into debug lines and warnings.

use avoidance_core::{CrowdId, Observer, PhysicsQuery, glam};

use super::super::ToBevy;
use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::members::CrowdMembers;
use super::warnings::Warnings;
use super::{DebugLine, DebugLineKind, DebugLines, bevy_ecs};

#[derive(SystemParam)]
pub(super) struct Diagnostics<'w, 's> {
    pub warnings: Warnings<'w, 's>,
    lines: Option<ResMut<'w, DebugLines>>,
    time: Res<'w, Time>,
}

/// What a step has to tell. It waits here, since a step on another thread may yet be thrown away.
#[derive(Default)]
pub(super) struct Trace {
    /// The corners of the path, for the sensors.
    pub path: Vec<glam::Vec3>,
    lines: Vec<DebugLine>,
    /// Each obstacle that it was found inside, and how deep.
    fail_safes: Vec<(Entity, f32)>,
}

impl Trace {
    pub fn clear(&mut self) {
        self.path.clear();
        self.lines.clear();
        self.fail_safes.clear();
    }
}

impl Diagnostics<'_, '_> {
    pub fn wants_lines(&self) -> bool {
        self.lines.is_some()
    }

    pub fn report(&mut self, entity: Entity, trace: &Trace) {
        for &(obstacle, depth) in &trace.fail_safes {
            self.warnings.fail_safe(entity, obstacle, depth);
        }
        if let Some(lines) = &mut self.lines {
            for &line in &trace.lines {
                lines.push(self.time.elapsed(), line);
            }
        }
    }
}

/// The core's [`Observer`] for one controller's step.
pub(super) struct StepRecorder<'a> {
    entity: Entity,
    /// The vector from the points that the core reports to the capsule's centre.
    pub to_center: Vec3,
    pub keeps_path: bool,
    pub keeps_lines: bool,
    world: &'a dyn PhysicsQuery<ColliderId = CrowdId<Entity>>,
    members: &'a CrowdMembers,
    trace: &'a mut Trace,
}

impl<'a> StepRecorder<'a> {
    pub fn new(
        entity: Entity,
        world: &'a dyn PhysicsQuery<ColliderId = CrowdId<Entity>>,
        members: &'a CrowdMembers,
        trace: &'a mut Trace,
    ) -> Self {
        Self {
            entity,
            to_center: Vec3::ZERO,
            keeps_path: false,
            keeps_lines: false,
            world,
            members,
            trace,
        }
    }

    fn line(&mut self, kind: DebugLineKind, start: glam::Vec3, end: glam::Vec3) {
        if self.keeps_lines && start != end {
            self.trace.lines.push(DebugLine {
                entity: self.entity,
                kind,
                start: start.to_bevy() + self.to_center,
                end: end.to_bevy() + self.to_center,
            });
        }
    }
}

impl Observer<CrowdId<Entity>> for StepRecorder<'_> {
    fn blocked(&mut self, start: glam::Vec3, stop: glam::Vec3) {
        self.line(DebugLineKind::Blocked, start, stop);
    }

    fn slipped(&mut self, start: glam::Vec3, end: glam::Vec3) {
        self.line(DebugLineKind::Slipped, start, end);
    }

    fn passed(&mut self, corner: glam::Vec3) {
        if self.keeps_path {
            self.trace.path.push(corner);
        }
    }

    fn fail_safe(&mut self, collider: CrowdId<Entity>, depth: f32) {
        // A moving obstacle pushes a controller by overlapping it, so that needs no warning.
        // A controller that has yet to step has a motion too, but pushes no one.
        if matches!(collider, CrowdId::World(_)) && self.world.motion(collider).is_some() {
            return;
        }
        let obstacle = self.members.entity(collider);
        self.trace.fail_safes.push((obstacle, depth));
    }
}
