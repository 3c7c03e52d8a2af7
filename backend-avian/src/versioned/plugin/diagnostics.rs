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

/// The core's [`Observer`] for one controller's step.
pub(super) struct StepRecorder<'a, 'w, 's> {
    entity: Entity,
    /// The vector from the points that the core reports to the capsule's centre.
    pub to_center: Vec3,
    /// Takes the corners of the path, for the sensors.
    pub path: Option<&'a mut Vec<glam::Vec3>>,
    world: &'a dyn PhysicsQuery<ColliderId = CrowdId<Entity>>,
    pub members: &'a CrowdMembers,
    diagnostics: &'a mut Diagnostics<'w, 's>,
}

impl<'a, 'w, 's> StepRecorder<'a, 'w, 's> {
    pub fn new(
        entity: Entity,
        world: &'a dyn PhysicsQuery<ColliderId = CrowdId<Entity>>,
        members: &'a CrowdMembers,
        diagnostics: &'a mut Diagnostics<'w, 's>,
    ) -> Self {
        Self {
            entity,
            to_center: Vec3::ZERO,
            path: None,
            world,
            members,
            diagnostics,
        }
    }

    fn line(&mut self, kind: DebugLineKind, start: glam::Vec3, end: glam::Vec3) {
        if let Some(lines) = &mut self.diagnostics.lines
            && start != end
        {
            let line = DebugLine {
                entity: self.entity,
                kind,
                start: start.to_bevy() + self.to_center,
                end: end.to_bevy() + self.to_center,
            };
            lines.push(self.diagnostics.time.elapsed(), line);
        }
    }
}

impl Observer<CrowdId<Entity>> for StepRecorder<'_, '_, '_> {
    fn blocked(&mut self, start: glam::Vec3, stop: glam::Vec3) {
        self.line(DebugLineKind::Blocked, start, stop);
    }

    fn slipped(&mut self, start: glam::Vec3, end: glam::Vec3) {
        self.line(DebugLineKind::Slipped, start, end);
    }

    fn passed(&mut self, corner: glam::Vec3) {
        if let Some(path) = &mut self.path {
            path.push(corner);
        }
    }

    fn fail_safe(&mut self, collider: CrowdId<Entity>, depth: f32) {
        // A moving obstacle pushes a controller by overlapping it, so that needs no warning.
        // A controller that has yet to step has a motion too, but pushes no one.
        if matches!(collider, CrowdId::World(_)) && self.world.motion(collider).is_some() {
            return;
        }
        let obstacle = self.members.entity(collider);
        let warnings = &mut self.diagnostics.warnings;
        warnings.fail_safe(self.entity, obstacle, depth);
    }
}
