//! Moves the controllers that do not yield one after another, so that each collides with the new
//! positions of those before it.

use avoidance_core::{Crowd, Error};

use super::super::bodies::unlocked_axes;
use super::active::{ActiveController, ActiveControllers};
use super::avian3d::prelude::*;
use super::bevy::ecs::query::QueryData;
use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::controller_step::{Asked, ControllerStep, StepResult, Surroundings};
use super::diagnostics::Diagnostics;
use super::events::{Before, EventQueue};
use super::scenery::Scenery;
use super::timestep::PendingTime;
use super::{
    CharacterController, ControllerInput, ControllerMass, ControllerMemory, ControllerMotor,
    ControllerOutput, ControllerSensors, ControllerState, bevy_ecs,
};

#[derive(QueryData)]
#[query_data(mutable)]
struct Controller {
    controller: &'static CharacterController,
    input: &'static mut ControllerInput,
    motor: Option<&'static mut ControllerMotor>,
    output: &'static mut ControllerOutput,
    state: &'static ControllerState,
    memory: &'static ControllerMemory,
    mass: Option<&'static ControllerMass>,
    locks: Option<&'static LockedAxes>,
    has_parent: Has<ChildOf>,
    has_sensors: Has<ControllerSensors>,
}

/// Reads the controllers' components before their steps, and writes their outputs after.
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
    /// Takes a controller's input for this step, or logs why it cannot step.
    pub fn start_step(&mut self, entry: &ActiveController) -> Option<ControllerStep> {
        let mut it = self.query.get_mut(entry.entity).ok()?;
        let asked = Asked {
            controller: *it.controller,
            input: it.input.take(),
            motor: it.motor.map(|mut motor| motor.take()),
            mass: it.mass.copied().unwrap_or_default(),
            state: *it.state,
            memory: *it.memory,
            free_axes: unlocked_axes(it.locks.copied().unwrap_or_default()).0,
            has_parent: it.has_parent,
            has_sensors: it.has_sensors,
            dt: self.pending.seconds,
            length_unit: self.length_unit.0,
        };
        let step = ControllerStep::new(asked, entry);
        step.map_err(|error| self.fail(entry.entity, error)).ok()
    }

    /// Stores a step and queues its events, or logs why it failed.
    pub fn store(
        &mut self,
        entry: &mut ActiveController,
        crowd: &mut Crowd,
        stepped: Result<StepResult, Error>,
    ) {
        let placed = stepped.and_then(|result| {
            crowd.set(entry.member, result.capsule.in_world())?;
            Ok(result)
        });
        let mut result = match placed {
            Ok(result) => result,
            Err(error) => return self.fail(entry.entity, error),
        };
        if let Ok(mut it) = self.query.get_mut(entry.entity) {
            let before = match entry.is_restored {
                true => Before::Restored(it.state, it.memory),
                false => Before::Output(&it.output),
            };
            self.events.queue_changes(entry.entity, &before, &self.next);
            result.memory.note(&self.next);
            std::mem::swap(&mut *it.output, &mut *self.next);
            entry.result = Some(result);
        }
    }

    fn fail(&mut self, entity: Entity, error: Error) {
        self.diagnostics.warnings.error(entity, &error.into());
        if let Ok(mut it) = self.query.get_mut(entity) {
            it.output.stop();
        }
    }
}

pub(super) fn move_controllers(
    scenery: Scenery,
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
        let (scenery, mut path) = (&scenery, Vec::new());
        let around = Surroundings {
            scenery,
            crowd,
            members,
        };
        let stepped = step.run(
            entry,
            around,
            &mut controllers.diagnostics,
            &mut path,
            &mut controllers.next,
        );
        entry.path = path;
        controllers.store(entry, crowd, stepped);
    }
}
