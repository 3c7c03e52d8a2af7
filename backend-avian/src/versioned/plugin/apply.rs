//! What the controllers' steps do to avian's world.

use avoidance_core::Push;

use super::super::AvianBodies;
use super::avian3d::{prelude::*, schedule::LastPhysicsTick};
use super::bevy::prelude::*;
use super::roster::Roster;
use super::schedule::Step;
use super::warnings::Warnings;
use super::{CharacterController, ControllerOutput};

type Controlled = (With<CharacterController>, Without<RigidBodyDisabled>);

/// Hides the controllers' velocities from the solver, which would move them unchecked, and would
/// have them shove a body of any mass.
pub(super) fn hold_still(mut bodies: Query<(&RigidBody, &mut LinearVelocity), Controlled>) {
    for (body, mut velocity) in &mut bodies {
        if body.is_kinematic() {
            *velocity = LinearVelocity::ZERO;
        }
    }
}

pub(super) fn push_bodies(
    roster: Res<Roster>,
    step: Res<Step>,
    length_unit: Res<PhysicsLengthUnit>,
    controllers: Query<(&CharacterController, &ControllerOutput)>,
    mut bodies: AvianBodies,
    mut warnings: Warnings,
) {
    for entry in &roster.entries {
        if let Some(outcome) = &entry.outcome
            && let Ok((controller, output)) = controllers.get(entry.entity)
        {
            let (contacts, velocity) =
                (output.contacts().iter().copied(), outcome.pushing_velocity);
            let pushed = Push::new(controller.push_force * length_unit.0)
                .and_then(|push| bodies.push(&push, contacts, velocity, step.seconds));
            if let Err(error) = pushed {
                warnings.fault(entry.entity, &error.into());
            }
        }
    }
}

pub(super) fn place_controllers(
    roster: Res<Roster>,
    step: Res<Step>,
    mut bodies: Query<(&mut Position, &mut LinearVelocity, &mut Collider)>,
) {
    for entry in &roster.entries {
        if let Some(outcome) = &entry.outcome
            && let Ok((mut position, mut velocity, mut collider)) = bodies.get_mut(entry.entity)
        {
            velocity.0 = (outcome.body.position - position.0) / step.seconds;
            position.0 = outcome.body.position;
            if outcome.resized {
                outcome.body.write_shape(&mut collider);
            }
        }
    }
}

/// Dates the move into avian's step. avian lets a `Position` that changed after its step win over
/// the `Transform`, which would undo every teleport by `Transform`.
pub(super) fn leave_room_for_teleports(
    roster: Res<Roster>,
    last_step: Res<LastPhysicsTick>,
    mut positions: Query<&mut Position>,
) {
    for entry in &roster.entries {
        if let Ok(mut position) = positions.get_mut(entry.entity) {
            position.set_last_changed(last_step.0);
        }
    }
}
