//! Moves the controllers one after another, so that each collides with the new positions of those
//! before it.

use avoidance_core::{CrowdId, Filtered};

use super::super::{AvianWorld, ToCore};
use super::active::ActiveControllers;
use super::avian3d::prelude::*;
use super::bevy::prelude::*;
use super::controller_step::ControllerStep;
use super::diagnostics::{Diagnostics, StepRecorder};
use super::events::EventQueue;
use super::timestep::PendingTime;
use super::{CharacterController, ControllerInput, ControllerOutput, ControllerState};

type Controller = (
    &'static CharacterController,
    &'static mut ControllerInput,
    &'static mut ControllerState,
    &'static mut ControllerOutput,
);

pub(super) fn move_controllers(
    world: AvianWorld,
    (pending, length_unit): (Res<PendingTime>, Res<PhysicsLengthUnit>),
    mut active: ResMut<ActiveControllers>,
    mut controllers: Query<Controller>,
    mut events: ResMut<EventQueue>,
    mut diagnostics: Diagnostics,
    mut next: Local<ControllerOutput>,
) {
    let ActiveControllers {
        entries,
        crowd: Some(crowd),
        members,
    } = &mut *active
    else {
        return;
    };
    for entry in entries {
        let entity = entry.entity;
        let Ok((controller, mut input, mut state, mut output)) = controllers.get_mut(entity) else {
            continue;
        };
        let view = (world.view().with_layers(entry.layers)).excluding_owner(entity);
        // Controllers' colliders in avian are a step behind, so the crowd's capsules replace them.
        let non_members = Filtered::new(view, |collider| !members.has_collider(collider));
        let obstacles = Filtered::new(
            crowd.over(&non_members, Some(entry.member)),
            |id| match id {
                CrowdId::World(_) => true,
                CrowdId::Member(member) => members.block_each_other(member, entry.member),
            },
        );
        let step = ControllerStep {
            controller,
            input: input.take(),
            capsule: entry.capsule,
            dt: pending.seconds,
            length_unit: length_unit.0,
            recorder: StepRecorder::new(entity, &obstacles, members, &mut diagnostics),
        };
        let stepped = step.run(&obstacles, &mut state, &mut next);
        drop(obstacles);
        let updated = stepped.and_then(|result| {
            let capsule = &result.capsule;
            crowd.set(entry.member, capsule.shape().at(capsule.position.to_core()))?;
            Ok(result)
        });
        match updated {
            Ok(result) => {
                entry.result = Some(result);
                events.queue_changes(entity, &output, &next);
                std::mem::swap(&mut *output, &mut *next);
            }
            Err(error) => diagnostics.warnings.error(entity, &error.into()),
        }
    }
}
