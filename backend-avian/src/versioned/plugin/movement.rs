//! Moves the controllers one after another, each seeing where the ones before it went.

use avoidance_core::{CrowdId, Filtered};

use super::super::{AvianWorld, ToCore};
use super::avian3d::prelude::*;
use super::bevy::prelude::*;
use super::events::Outbox;
use super::roster::Roster;
use super::schedule::Step;
use super::trace::{Diagnostics, Trace};
use super::turn::Turn;
use super::{CharacterController, ControllerInput, ControllerOutput, ControllerState};

type Controller = (
    &'static CharacterController,
    &'static mut ControllerInput,
    &'static mut ControllerState,
    &'static mut ControllerOutput,
);

pub(super) fn move_controllers(
    world: AvianWorld,
    (step, length_unit): (Res<Step>, Res<PhysicsLengthUnit>),
    mut roster: ResMut<Roster>,
    mut controllers: Query<Controller>,
    mut outbox: ResMut<Outbox>,
    mut diagnostics: Diagnostics,
    mut next: Local<ControllerOutput>,
) {
    let Roster {
        entries,
        crowd: Some(crowd),
        members,
    } = &mut *roster
    else {
        return;
    };
    for entry in entries {
        let entity = entry.entity;
        let Ok((controller, mut input, mut state, mut output)) = controllers.get_mut(entity) else {
            continue;
        };
        let view = (world.view().with_layers(entry.layers)).excluding_owner(entity);
        let scenery = Filtered::new(view, |collider| !members.owns(collider));
        let seen = Filtered::new(crowd.over(&scenery, Some(entry.member)), |id| match id {
            CrowdId::World(_) => true,
            CrowdId::Member(member) => members.block_each_other(member, entry.member),
        });
        let turn = Turn {
            controller,
            input: input.take(),
            body: entry.body,
            dt: step.seconds,
            length_unit: length_unit.0,
            trace: Trace::new(entity, &seen, members, &mut diagnostics),
        };
        let taken = turn.take(&seen, &mut state, &mut next);
        drop(seen);
        let placed = taken.and_then(|outcome| {
            let body = &outcome.body;
            crowd.set(entry.member, body.shape().at(body.position.to_core()))?;
            Ok(outcome)
        });
        match placed {
            Ok(outcome) => {
                entry.outcome = Some(outcome);
                outbox.compare(entity, &output, &next);
                std::mem::swap(&mut *output, &mut *next);
            }
            Err(error) => diagnostics.warnings.fault(entity, &error.into()),
        }
    }
}
