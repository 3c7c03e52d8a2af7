//! The links of a multibody. rapier works their velocities out from those of the joints on every step,
//! so an impulse has to go to the joints.

use avoidance_core::glam::Vec3;
use rapier3d::na::Vector6;
use rapier3d::prelude::{Multibody, MultibodyJointSet, RigidBodyHandle};

/// The linear and angular velocity of a link, unless no impulse can move it.
pub(crate) fn velocity(joints: &MultibodyJointSet, body: RigidBodyHandle) -> Option<(Vec3, Vec3)> {
    let link = joints.rigid_body_link(body)?;
    let multibody =
        (joints.get_multibody(link.multibody)).filter(|it| takes_impulses(it, link.id))?;
    let v = multibody.body_jacobian(link.id) * multibody.generalized_velocity();
    Some((Vec3::new(v[0], v[1], v[2]), Vec3::new(v[3], v[4], v[5])))
}

/// Does nothing to a body that is no link. `torque` is about the link's centre of mass.
pub(crate) fn apply_impulse(
    joints: &mut MultibodyJointSet,
    body: RigidBodyHandle,
    impulse: Vec3,
    torque: Vec3,
) {
    if let Some(&link) = joints.rigid_body_link(body)
        && let Some(multibody) = joints.get_multibody_mut_internal(link.multibody)
        && takes_impulses(multibody, link.id)
    {
        let wrench = Vector6::new(
            impulse.x, impulse.y, impulse.z, torque.x, torque.y, torque.z,
        );
        let mut change = multibody.body_jacobian(link.id).tr_mul(&wrench);
        if multibody.inv_augmented_mass().solve_mut(&mut change) {
            multibody.generalized_velocity_mut().axpy(1.0, &change, 1.0);
        }
    }
}

/// False before rapier's first step, and if a joint is kinematic: rapier then keeps the order of its
/// mass matrix to itself.
fn takes_impulses(multibody: &Multibody, link: usize) -> bool {
    let count = multibody.ndofs();
    count > 0
        && multibody.body_jacobian(link).ncols() == count
        && multibody.inv_augmented_mass().lu_internal().nrows() == count
}
