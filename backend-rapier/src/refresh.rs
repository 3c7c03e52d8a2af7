//! Updates rapier's broad phase between its steps.

use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};

use crate::RapierSets;
use crate::mirrored::unmirrored;

/// Makes queries see the colliders that were inserted, teleported or reshaped since the last
/// step, without simulating anything. It visits every collider once; [`RapierSets::refresh_bodies`] visits
/// only those that you name.
///
/// rapier's tree cannot find a box or a heightfield with a negative scale, so this gives each the same
/// geometry with a positive one.
///
/// Prefer it to `PhysicsWorld::detect_collisions` in a world that you also step. That call clears
/// rapier's list of new bodies, so a dynamic body inserted before it stays frozen.
pub fn refresh(world: &mut PhysicsWorld) {
    RapierSets::from(world).refresh();
}

impl RapierSets<'_> {
    /// As [`refresh`], on separate sets.
    pub fn refresh(&mut self) {
        let all: Vec<_> = self.colliders.iter().map(|(handle, _)| handle).collect();
        self.refresh_colliders(all);
    }

    /// Refreshes only the colliders of these bodies. It skips one that is gone.
    pub fn refresh_bodies(&mut self, bodies: impl IntoIterator<Item = RigidBodyHandle>) {
        for body in bodies {
            let count = self.bodies.get(body).map_or(0, |it| it.colliders().len());
            for index in 0..count {
                self.refresh_collider(self.bodies[body].colliders()[index]);
            }
        }
    }

    /// Refreshes only these colliders. It skips one that is gone.
    pub fn refresh_colliders(&mut self, colliders: impl IntoIterator<Item = ColliderHandle>) {
        for collider in colliders {
            self.refresh_collider(collider);
        }
    }

    fn refresh_collider(&mut self, handle: ColliderHandle) {
        let Some(collider) = self.colliders.get(handle) else {
            return;
        };
        let body = collider.parent().and_then(|it| self.bodies.get(it));
        let pose =
            (body.zip(collider.position_wrt_parent())).map(|(body, own)| body.position() * own);
        if let Some(pose) = pose.filter(|pose| pose != collider.position()) {
            self.colliders[handle].set_position(pose);
        }
        if let Some(shape) = unmirrored(self.colliders[handle].shape()) {
            self.colliders[handle].set_shape(shape);
        }
        let collider = &self.colliders[handle];
        let aabb = collider.compute_broad_phase_aabb(self.parameters, self.bodies);
        // A NaN would spread up the tree and hide other colliders.
        if collider.is_enabled() && !aabb.mins.is_nan() && !aabb.maxs.is_nan() {
            self.broad_phase.set_aabb(self.parameters, handle, aabb);
        }
    }
}
