//! Writes the results of the controllers' steps to avian's components.

use super::active::ActiveControllers;
use super::avian3d::{prelude::*, schedule::LastPhysicsTick};
use super::bevy::prelude::*;
use super::timestep::PendingTime;
use super::{CharacterController, ControllerOutput};

pub(super) fn write_results(
    active: Res<ActiveControllers>,
    pending: Res<PendingTime>,
    last_step: Res<LastPhysicsTick>,
    mut controllers: Query<(&mut Position, &mut LinearVelocity)>,
    mut colliders: Query<&mut Collider>,
) {
    debug_assert!(
        pending.seconds > 0.0,
        "the set runs only after avian has stepped"
    );
    for entry in &active.entries {
        let Ok((mut position, mut velocity)) = controllers.get_mut(entry.entity) else {
            continue;
        };
        if let Some(moved) = &entry.moved {
            velocity.0 = (moved.capsule.position - position.0) / pending.seconds;
            position.0 = moved.capsule.position;
            let capsule = &moved.capsule.local;
            if !entry.collider.capsule.has_size_of(capsule)
                && let Ok(mut collider) = colliders.get_mut(entry.collider.entity)
            {
                capsule.write_shape(&mut collider, entry.collider.place);
            }
        }
        // avian prefers a `Position` that changed after its step to the `Transform`, which would undo every
        // teleport made through the `Transform`.
        position.set_last_changed(last_step.0);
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
