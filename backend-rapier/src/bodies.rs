//! Pushing rapier's dynamic bodies.

use avoidance_core::glam::{Mat3, Vec3};
use avoidance_core::{Contact, DynamicBodies, DynamicBody, Error, Motion, Push};
use rapier3d::prelude::{
    ColliderHandle, ColliderSet, PhysicsWorld, RigidBody, RigidBodyHandle, RigidBodySet,
};

/// The dynamic bodies of your rapier world, for a character to push.
#[derive(Debug)]
pub struct RapierBodies<'w> {
    bodies: &'w mut RigidBodySet,
    colliders: &'w ColliderSet,
}

impl<'w> RapierBodies<'w> {
    /// The bodies of `world`.
    pub fn new(world: &'w mut PhysicsWorld) -> Self {
        Self::from_sets(&mut world.bodies, &world.colliders)
    }

    /// The bodies of a world that is held as separate sets.
    pub fn from_sets(bodies: &'w mut RigidBodySet, colliders: &'w ColliderSet) -> Self {
        Self { bodies, colliders }
    }

    /// Pushes the dynamic bodies among `contacts`, for a capsule that was asked to move at
    /// `velocity` for `dt` seconds. They move in rapier's next step.
    ///
    /// # Errors
    ///
    /// As [`Push::apply`].
    pub fn push(
        &mut self,
        push: &Push,
        contacts: &[Contact<impl Copy + Into<Option<ColliderHandle>>>],
        velocity: Vec3,
        dt: f32,
    ) -> Result<(), Error> {
        push.apply(self, contacts, velocity, dt)
    }

    fn owner(&self, collider: ColliderHandle) -> Option<RigidBodyHandle> {
        self.colliders.get(collider)?.parent()
    }
}

impl DynamicBodies for RapierBodies<'_> {
    type ColliderId = ColliderHandle;

    fn body(&self, collider: ColliderHandle) -> Option<DynamicBody> {
        let body = self.bodies.get(self.owner(collider)?)?;
        (body.is_dynamic() && body.is_enabled()).then(|| {
            let mass = body.mass_properties();
            let [x, y, z] = Vec3::AXES.map(|axis| mass.effective_world_inv_inertia * axis);
            let inverse_inertia = Mat3::from_cols(x, y, z);
            DynamicBody::new(motion_of(body), mass.effective_inv_mass, inverse_inertia)
        })
    }

    fn apply_impulse(&mut self, collider: ColliderHandle, impulse: Vec3, point: Vec3) {
        if let Some(body) = (self.owner(collider)).and_then(|body| self.bodies.get_mut(body)) {
            body.apply_impulse_at_point(impulse, point, true);
        }
    }
}

/// The body's velocity over rapier's last step. rapier also computes one for a body that is moved by
/// `set_next_kinematic_position`.
#[inline]
pub(crate) fn motion_of(body: &RigidBody) -> Motion {
    // rapier's own world-space centre of mass does not follow a teleport until its next step.
    let pivot = body.position() * body.local_center_of_mass();
    Motion::new(body.linvel(), body.angvel(), pivot)
}
