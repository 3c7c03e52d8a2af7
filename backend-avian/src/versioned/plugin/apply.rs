//! Writes the results of the controllers' steps to their components.

use super::active::ActiveControllers;
use super::avian3d::{prelude::*, schedule::LastPhysicsTick};
use super::bevy::prelude::*;
use super::memory::LastStep;
use super::timestep::PendingTime;
use super::{CharacterController, ControllerMemory, ControllerOutput, ControllerState};

type Written<'a> = (
    &'a mut Position,
    &'a mut LinearVelocity,
    &'a mut ControllerState,
    &'a mut ControllerMemory,
    &'a mut LastStep,
);

pub(super) fn write_results(
    active: Res<ActiveControllers>,
    pending: Res<PendingTime>,
    mut controllers: Query<Written>,
    mut colliders: Query<&mut Collider>,
) {
    debug_assert!(
        pending.seconds > 0.0,
        "the set runs only after avian has stepped"
    );
    for entry in &active.entries {
        if let Some(result) = &entry.result
            && let Ok((mut position, mut velocity, mut state, mut memory, mut last)) =
                controllers.get_mut(entry.entity)
        {
            velocity.0 = (result.capsule.position - position.0) / pending.seconds;
            position.0 = result.capsule.position;
            (*state, *memory) = (result.state, result.memory);
            (last.state, last.memory, last.base) = (result.state, result.memory, Some(entry.base));
            if !entry
                .collider
                .capsule
                .has_height(result.capsule.local.height())
                && let Ok(mut collider) = colliders.get_mut(entry.collider.entity)
            {
                result
                    .capsule
                    .local
                    .write_shape(&mut collider, entry.collider.place);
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

type Disabled = (With<CharacterController>, With<RigidBodyDisabled>);

/// A controller that is frozen reports no motion.
pub(super) fn stop_disabled(
    mut controllers: Query<(&mut LinearVelocity, &mut ControllerOutput), Disabled>,
) {
    for (mut velocity, mut output) in &mut controllers {
        if velocity.set_if_neq(LinearVelocity::ZERO) || output.velocity != Vec3::ZERO {
            output.stop();
        }
    }
}
