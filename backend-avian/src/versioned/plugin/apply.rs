//! Writes the results of the controllers' steps to avian's world.

use avoidance_core::Push;

use super::super::AvianBodies;
use super::active::ActiveControllers;
use super::avian3d::{prelude::*, schedule::LastPhysicsTick};
use super::bevy::prelude::*;
use super::timestep::PendingTime;
use super::warnings::Warnings;
use super::{CharacterController, ControllerOutput};

type Controlled = (With<CharacterController>, Without<RigidBodyDisabled>);

/// Zeroes the controllers' velocities before avian's solver runs. Otherwise the solver would move
/// them through walls, and would let them push a body of any mass.
pub(super) fn zero_velocities(mut bodies: Query<(&RigidBody, &mut LinearVelocity), Controlled>) {
    for (body, mut velocity) in &mut bodies {
        if body.is_kinematic() {
            *velocity = LinearVelocity::ZERO;
        }
    }
}

pub(super) fn push_bodies(
    active: Res<ActiveControllers>,
    pending: Res<PendingTime>,
    length_unit: Res<PhysicsLengthUnit>,
    controllers: Query<(&CharacterController, &ControllerOutput)>,
    mut bodies: AvianBodies,
    mut warnings: Warnings,
) {
    for entry in &active.entries {
        if let Some(result) = &entry.result
            && let Ok((controller, output)) = controllers.get(entry.entity)
        {
            let (contacts, velocity) = (output.contacts().iter().copied(), result.pushing_velocity);
            let pushed = Push::new(controller.push_force * length_unit.0)
                .and_then(|push| bodies.push(&push, contacts, velocity, pending.seconds));
            if let Err(error) = pushed {
                warnings.error(entry.entity, &error.into());
            }
        }
    }
}

pub(super) fn write_results(
    active: Res<ActiveControllers>,
    pending: Res<PendingTime>,
    mut bodies: Query<(&mut Position, &mut LinearVelocity, &mut Collider)>,
) {
    debug_assert!(
        pending.seconds > 0.0,
        "the set runs only after avian has stepped"
    );
    for entry in &active.entries {
        if let Some(result) = &entry.result
            && let Ok((mut position, mut velocity, mut collider)) = bodies.get_mut(entry.entity)
        {
            velocity.0 = (result.capsule.position - position.0) / pending.seconds;
            position.0 = result.capsule.position;
            if result.resized {
                result.capsule.write_shape(&mut collider);
            }
        }
    }
}

/// Marks each `Position` as changed during avian's step. avian prefers a `Position` that changed
/// after its step to the `Transform`, which would undo every teleport made through the `Transform`.
pub(super) fn backdate_position_changes(
    active: Res<ActiveControllers>,
    last_step: Res<LastPhysicsTick>,
    mut positions: Query<&mut Position>,
) {
    for entry in &active.entries {
        if let Ok(mut position) = positions.get_mut(entry.entity) {
            position.set_last_changed(last_step.0);
        }
    }
}
