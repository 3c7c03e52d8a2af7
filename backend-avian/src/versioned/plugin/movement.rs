//! Moves the controllers that do not yield one after another, so that each collides with the new
//! positions of those before it.

use avoidance_core::{Crowd, Error};

use super::super::bodies::unlocked_axes;
use super::active::{ActiveController, ActiveControllers};
use super::avian3d::prelude::*;
use super::bevy::ecs::query::QueryData;
use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::controller_step::{Asked, ControllerStep, Report, StepResult, Surroundings};
use super::diagnostics::Diagnostics;
use super::early_steps::EarlySteps;
use super::events::{Before, EventQueue};
use super::memory::LastStep;
use super::scenery::Scenery;
use super::timestep::PendingTime;
use super::{
    CharacterController, ControllerInput, ControllerMass, ControllerMemory, ControllerMotor,
    ControllerOutput, ControllerSensors, ControllerState, ControllerTasks, bevy_ecs,
};

/// What a step writes of its controller, but for avian's components, which the other steps still read.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Written {
    pub output: &'static mut ControllerOutput,
    pub state: &'static mut ControllerState,
    pub memory: &'static mut ControllerMemory,
    pub last: &'static mut LastStep,
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Controller {
    controller: &'static CharacterController,
    input: &'static mut ControllerInput,
    motor: Option<&'static mut ControllerMotor>,
    written: Written,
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
    diagnostics: Diagnostics<'w, 's>,
}

impl Controllers<'_, '_> {
    /// Takes a controller's input for this step.
    #[inline]
    pub fn ask(&mut self, entry: &ActiveController) -> Option<Asked> {
        let mut it = self.query.get_mut(entry.entity).ok()?;
        Some(Asked {
            controller: *it.controller,
            input: it.input.take(),
            motor: it.motor.map(|mut motor| motor.take()),
            mass: it.mass.copied().unwrap_or_default(),
            state: *it.written.state,
            memory: *it.written.memory,
            free_axes: unlocked_axes(it.locks.copied().unwrap_or_default()).0,
            has_parent: it.has_parent,
            has_sensors: it.has_sensors,
            draws_lines: self.diagnostics.wants_lines(),
            dt: self.pending.seconds,
            length_unit: self.length_unit.0,
        })
    }

    /// Stores a step and queues its events, or logs why it failed.
    #[inline]
    pub fn store(
        &mut self,
        entry: &mut ActiveController,
        crowd: &mut Crowd,
        stepped: Result<StepResult, Error>,
        Report { output, trace, .. }: &mut Report,
    ) {
        self.diagnostics.report(entry.entity, trace);
        entry.path = std::mem::take(&mut trace.path);
        trace.clear();
        let placed = stepped.and_then(|result| {
            crowd.set(entry.member, result.moved.capsule.in_world())?;
            Ok(result)
        });
        let mut result = match placed {
            Ok(result) => result,
            Err(error) => return self.fail(entry.entity, error),
        };
        if let Ok(mut it) = self.query.get_mut(entry.entity).map(|it| it.written) {
            let before = match entry.is_restored {
                true => Before::Restored(&it.state, &it.memory),
                false => Before::Output(&it.output),
            };
            self.events.queue_changes(entry.entity, &before, output);
            result.memory.note(output);
            std::mem::swap(&mut *it.output, output);
            (*it.state, *it.memory) = (result.state, result.memory);
            (it.last.state, it.last.memory, it.last.base) =
                (result.state, result.memory, Some(entry.base));
            entry.moved = Some(result.moved);
        }
    }

    pub fn fail(&mut self, entity: Entity, error: Error) {
        self.diagnostics.warnings.error(entity, &error.into());
        if let Ok(mut it) = self.query.get_mut(entity) {
            it.written.output.stop();
        }
    }
}

pub(super) fn move_controllers(
    scenery: Scenery,
    mut active: ResMut<ActiveControllers>,
    mut controllers: Controllers,
    tasks: Res<ControllerTasks>,
    mut early: Local<EarlySteps>,
    mut report: Local<Report>,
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
    let scenery = &scenery;
    let count = entries.iter().filter(|it| it.yielding.is_none()).count();
    if let Some(pool) = tasks.pool(count) {
        early.make(
            &pool,
            entries,
            Surroundings {
                scenery,
                crowd,
                members,
            },
            &mut controllers,
        );
        for step in early.iter_mut() {
            if let Some(stepped) = step.confirm(
                entries,
                Surroundings {
                    scenery,
                    crowd,
                    members,
                },
            ) {
                controllers.store(&mut entries[step.index], crowd, stepped, &mut step.report);
            }
        }
        return;
    }
    for entry in entries.iter_mut().filter(|it| it.yielding.is_none()) {
        if let Some(asked) = controllers.ask(entry) {
            let around = Surroundings {
                scenery,
                crowd,
                members,
            };
            let stepped = ControllerStep::run_alone(&asked, entry, around, None, &mut report);
            controllers.store(entry, crowd, stepped, &mut report);
        }
    }
}
