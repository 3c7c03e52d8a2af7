//! Moves the controllers that do not yield one after another, so that each collides with the new
//! positions of those before it.

use avoidance_core::{Crowd, CrowdId, Error, Filtered, PhysicsQuery};

use super::super::{AvianWorld, ToCore};
use super::active::{ActiveController, ActiveControllers};
use super::avian3d::prelude::*;
use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::controller_step::{ControllerStep, StepResult};
use super::diagnostics::{Diagnostics, StepRecorder};
use super::events::EventQueue;
use super::members::CrowdMembers;
use super::timestep::PendingTime;
use super::{CharacterController, ControllerInput, ControllerOutput, ControllerState, bevy_ecs};

type Controller = (
    &'static CharacterController,
    &'static mut ControllerInput,
    &'static mut ControllerState,
    &'static mut ControllerOutput,
);

/// Reads the controllers' components before their steps, and writes them after.
#[derive(SystemParam)]
pub(super) struct Controllers<'w, 's> {
    query: Query<'w, 's, Controller>,
    pending: Res<'w, PendingTime>,
    length_unit: Res<'w, PhysicsLengthUnit>,
    events: ResMut<'w, EventQueue>,
    pub diagnostics: Diagnostics<'w, 's>,
    /// The output of the step that is about to be stored.
    pub next: Local<'s, ControllerOutput>,
}

impl Controllers<'_, '_> {
    /// Takes a controller's input for this step.
    pub fn start_step(&mut self, entry: &ActiveController) -> Option<ControllerStep> {
        let (controller, mut input, state, _) = self.query.get_mut(entry.entity).ok()?;
        Some(ControllerStep {
            controller: *controller,
            input: input.take(),
            before: *state,
            capsule: entry.capsule,
            dt: self.pending.seconds,
            length_unit: self.length_unit.0,
            resized: false,
            resize_blocker: None,
        })
    }

    /// Stores a step and queues its events, or logs why it failed.
    pub fn store(
        &mut self,
        entry: &mut ActiveController,
        crowd: &mut Crowd,
        stepped: Result<StepResult, Error>,
    ) {
        let entity = entry.entity;
        let placed = stepped.and_then(|result| {
            let capsule = &result.capsule;
            crowd.set(entry.member, capsule.shape().at(capsule.position.to_core()))?;
            Ok(result)
        });
        let result = match placed {
            Ok(result) => result,
            Err(error) => return self.diagnostics.warnings.error(entity, &error.into()),
        };
        if let Ok((_, _, mut state, mut output)) = self.query.get_mut(entity) {
            *state = result.state;
            self.events.queue_changes(entity, &output, &self.next);
            std::mem::swap(&mut *output, &mut *self.next);
            entry.result = Some(result);
        }
    }
}

/// All that blocks `entry`: avian's colliders, and the controllers that it does not yield to.
pub(super) fn obstacles(
    world: &AvianWorld,
    crowd: &Crowd,
    members: &CrowdMembers,
    entry: &ActiveController,
) -> impl PhysicsQuery<ColliderId = CrowdId<Entity>> {
    let view = (world.view().with_layers(entry.layers)).excluding_owner(entry.entity);
    // Controllers' colliders in avian are a step behind, so the crowd's capsules replace them.
    let non_members = Filtered::new(view, |collider| !members.has_collider(collider));
    Filtered::new(crowd.over(non_members, Some(entry.member)), |id| match id {
        CrowdId::World(_) => true,
        CrowdId::Member(member) => members.block_each_other(member, entry.member),
    })
}

pub(super) fn move_controllers(
    world: AvianWorld,
    mut active: ResMut<ActiveControllers>,
    mut controllers: Controllers,
) {
    let ActiveControllers {
        entries,
        crowd: Some(crowd),
        members,
    } = &mut *active
    else {
        return;
    };
    crowd.start_tick();
    for entry in entries.iter_mut().filter(|it| it.yielding.is_none()) {
        let Some(step) = controllers.start_step(entry) else {
            continue;
        };
        let stepped = {
            let obstacles = obstacles(&world, crowd, members, entry);
            let diagnostics = &mut controllers.diagnostics;
            let mut recorder = StepRecorder::new(entry.entity, &obstacles, members, diagnostics);
            step.run(&obstacles, &mut recorder, &mut controllers.next)
        };
        controllers.store(entry, crowd, stepped);
    }
}
