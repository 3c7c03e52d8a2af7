//! Moves the origin of a whole rapier world.

use avoidance_core::Error;
use avoidance_core::controller::FloatingOrigin;
use avoidance_core::glam::Vec3;
use rapier3d::prelude::{Pose, RigidBody, SoftBody};

use crate::{RapierSets, solver};

/// It moves all bodies, their kinematic targets, the colliders with no body, and the particles of soft bodies.
impl FloatingOrigin for RapierSets<'_> {
    fn shift_origin(&mut self, origin: Vec3) -> Result<(), Error> {
        let fits = |at: Vec3| !at.is_finite() || (at - origin).is_finite();
        if !origin.is_finite() || !self.colliders.iter().all(|(_, it)| fits(it.translation())) {
            return Err(Error::BadOrigin);
        }
        (self.bodies.iter_mut()).for_each(|(_, body)| shift_body(body, origin));
        for (_, collider) in self.colliders.iter_mut() {
            // The contacts that rapier keeps from step to step hold points in world space.
            solver::renew_pairs(collider);
            if collider.parent().is_none() {
                collider.set_translation(collider.translation() - origin);
            }
        }
        for (_, soft) in self.soft_bodies.iter_mut().flat_map(|it| it.iter_mut()) {
            shift_soft_body(soft, origin);
        }
        self.refresh();
        Ok(())
    }
}

fn shift_body(body: &mut RigidBody, origin: Vec3) {
    let shifted = |pose: &Pose| Pose::from_parts(pose.translation - origin, pose.rotation);
    let next = shifted(body.next_position());
    body.set_position(shifted(body.position()), false);
    body.set_next_kinematic_position(next);
}

fn shift_soft_body(soft: &mut SoftBody, origin: Vec3) {
    for index in 0..soft.particles().len() {
        let target = soft.particles()[index].kinematic_target();
        soft.set_particle_position(index, soft.particle_position(index) - origin);
        if let Some(target) = target {
            soft.set_particle_kinematic_target(index, target - origin);
        }
    }
}
