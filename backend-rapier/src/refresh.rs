//! Updates rapier's broad phase between its steps.

use rapier3d::prelude::{Collider, ColliderHandle, PhysicsWorld, Pose};

/// Makes queries see the colliders that were inserted, teleported or reshaped since the last step,
/// without simulating anything. It visits every collider once.
///
/// Prefer it to `PhysicsWorld::detect_collisions` in a world that you also step. That call clears
/// rapier's list of new bodies, so a dynamic body inserted before it stays frozen.
pub fn refresh(world: &mut PhysicsWorld) {
    let stale_pose = |(handle, collider): (ColliderHandle, &Collider)| {
        let body = world.bodies.get(collider.parent()?)?;
        let pose = body.position() * collider.position_wrt_parent()?;
        (pose != *collider.position()).then_some((handle, pose))
    };
    let moves: Vec<(ColliderHandle, Pose)> =
        world.colliders.iter().filter_map(stale_pose).collect();
    for (handle, pose) in moves {
        world.colliders[handle].set_position(pose);
    }
    let parameters = &world.integration_parameters;
    for (handle, collider) in world.colliders.iter_enabled() {
        let aabb = collider.compute_broad_phase_aabb(parameters, &world.bodies);
        // A NaN would spread up the tree and hide other colliders.
        if !aabb.mins.is_nan() && !aabb.maxs.is_nan() {
            world.broad_phase.set_aabb(parameters, handle, aabb);
        }
    }
}
