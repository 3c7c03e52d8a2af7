//! Joints that switch off the contacts between their bodies.

use std::fmt;

use rapier3d::prelude::{ImpulseJointSet, MultibodyJointSet, RigidBodyHandle};

#[derive(Clone, Copy)]
pub(crate) struct Joints<'w> {
    pub impulse: Option<&'w ImpulseJointSet>,
    pub multibody: Option<&'w MultibodyJointSet>,
}

impl Joints<'_> {
    /// Whether `body` has any.
    pub fn hold(&self, body: RigidBodyHandle) -> bool {
        (self.impulse).is_some_and(|it| it.attached_joints(body).next().is_some())
            || (self.multibody).is_some_and(|it| it.rigid_body_link(body).is_some())
    }

    /// Whether rapier would look for contacts between two bodies.
    pub fn lets_touch(&self, a: RigidBodyHandle, b: RigidBodyHandle) -> bool {
        let by_impulse = |set: &ImpulseJointSet| {
            (set.joints_between(a, b)).all(|(_, joint)| joint.data.contacts_enabled())
        };
        self.impulse.is_none_or(by_impulse) && self.multibody.is_none_or(|it| links_touch(it, a, b))
    }
}

fn links_touch(set: &MultibodyJointSet, a: RigidBodyHandle, b: RigidBodyHandle) -> bool {
    let [of_a, of_b] = [a, b].map(|it| set.rigid_body_link(it).map(|link| link.multibody));
    let shared = (of_a.filter(|_| of_a == of_b)).and_then(|it| set.get_multibody(it));
    shared.is_none_or(|it| it.self_contacts_enabled())
        && (set.joint_between(a, b)).is_none_or(|(_, _, link)| link.joint.data.contacts_enabled())
}

impl fmt::Debug for Joints<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Joints").finish_non_exhaustive()
    }
}
