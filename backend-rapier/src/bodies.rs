//! Pushing rapier's dynamic bodies.

use avoidance_core::glam::{Mat3, Vec3};
use avoidance_core::{Contact, DynamicBodies, DynamicBody, Error, Motion, Push};
use rapier3d::prelude::{
    ColliderHandle, ColliderSet, MultibodyJointSet, PhysicsWorld, RigidBody, RigidBodyHandle,
    RigidBodySet, SoftBodySet,
};

use crate::{multibody, soft_body, solver};

/// The dynamic bodies of your rapier world, for a character to push.
///
/// [`RapierCharacters`](crate::RapierCharacters) push by themselves. Use this after a move through a [`View`](crate::View):
///
/// ```
/// # use avoidance_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
/// # use avoidance_rapier::{glam::Vec3, *};
/// # let mover = Mover::new(CapsuleShape::new(0.4, 1.8), Config::default())?;
/// # let mut world = PhysicsWorld::new();
/// # world.gravity = Vec3::ZERO;
/// # let (barrel, _) = world.insert(RigidBodyBuilder::dynamic().translation(Vec3::X * 0.92), ColliderBuilder::ball(0.5));
/// # world.step();
/// let (velocity, dt) = (Vec3::X * 3.0, 1.0 / 60.0);
/// let moved = mover.move_by(&View::new(&world), Vec3::ZERO, velocity * dt)?;
/// RapierBodies::new(&mut world).push(&Push::new(500.0)?, moved.contacts(), velocity, dt)?;
/// assert!(world.bodies[barrel].linvel().x > 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RapierBodies<'w> {
    bodies: &'w mut RigidBodySet,
    colliders: &'w ColliderSet,
    multibodies: Option<&'w mut MultibodyJointSet>,
    soft_bodies: Option<&'w mut SoftBodySet>,
}

/// The sets that tell how a body moves.
#[derive(Clone, Copy)]
pub(crate) struct BodySets<'w> {
    pub bodies: &'w RigidBodySet,
    pub colliders: &'w ColliderSet,
    pub multibodies: Option<&'w MultibodyJointSet>,
    pub soft_bodies: Option<&'w SoftBodySet>,
}

impl<'w> RapierBodies<'w> {
    /// The bodies of `world`.
    pub fn new(world: &'w mut PhysicsWorld) -> Self {
        Self::from_sets(&mut world.bodies, &world.colliders)
            .with_multibodies(&mut world.multibody_joints)
            .with_soft_bodies(&mut world.soft_bodies)
    }

    /// The bodies of a world that is held as separate sets.
    pub fn from_sets(bodies: &'w mut RigidBodySet, colliders: &'w ColliderSet) -> Self {
        Self {
            bodies,
            colliders,
            multibodies: None,
            soft_bodies: None,
        }
    }

    /// Also pushes the links of these multibodies, which take no impulse as bodies.
    #[must_use]
    pub fn with_multibodies(mut self, joints: &'w mut MultibodyJointSet) -> Self {
        self.multibodies = Some(joints);
        self
    }

    /// Also pushes these soft bodies, each as a whole.
    #[must_use]
    pub fn with_soft_bodies(mut self, soft_bodies: &'w mut SoftBodySet) -> Self {
        self.soft_bodies = Some(soft_bodies);
        self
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
        let sets = BodySets {
            bodies: self.bodies,
            colliders: self.colliders,
            multibodies: self.multibodies.as_deref(),
            soft_bodies: self.soft_bodies.as_deref(),
        };
        sets.dynamic_body(collider)
    }

    fn apply_impulse(&mut self, collider: ColliderHandle, impulse: Vec3, point: Vec3) {
        let Some((handle, body)) =
            (self.owner(collider)).and_then(|it| Some((it, self.bodies.get_mut(it)?)))
        else {
            return;
        };
        if let Some(soft) = body.soft_body() {
            if let Some(soft) = self.soft_bodies.as_mut().and_then(|set| set.get_mut(soft)) {
                soft_body::apply_impulse(soft, impulse);
            }
            return;
        }
        if let Some(joints) = &mut self.multibodies {
            let torque = (point - motion_of(body).pivot).cross(impulse);
            multibody::apply_impulse(joints, handle, impulse, torque);
        }
        body.apply_impulse_at_point(impulse, point, true);
    }
}

impl std::fmt::Debug for RapierBodies<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (f.debug_struct("RapierBodies")
            .field("bodies", &self.bodies.len()))
        .finish_non_exhaustive()
    }
}

impl BodySets<'_> {
    pub fn dynamic_body(&self, collider: ColliderHandle) -> Option<DynamicBody> {
        let collider = self.colliders.get(collider)?;
        let handle = collider.parent()?;
        let body = (self.bodies.get(handle)).filter(|it| it.is_dynamic() && it.is_enabled())?;
        if let Some(soft) = body.soft_body() {
            return Some(soft_body::as_one_body(self.soft_bodies?.get(soft)?));
        }
        let mut motion = motion_of(body);
        if let Some(joints) = self
            .multibodies
            .filter(|it| it.rigid_body_link(handle).is_some())
        {
            (motion.linear, motion.angular) = multibody::velocity(joints, handle)?;
        }
        let mass = body.mass_properties();
        let [x, y, z] = Vec3::AXES.map(|axis| mass.effective_world_inv_inertia * axis);
        let is_projectile = body.is_ccd_enabled() && solver::meets_characters(collider);
        let body = DynamicBody::new(motion, mass.effective_inv_mass, Mat3::from_cols(x, y, z));
        Some((body.with_restitution(collider.restitution())).with_stopped_by_engine(is_projectile))
    }
}

/// Whether the body moved in rapier's last step, going by its velocity.
#[inline]
pub(crate) fn has_motion(body: &RigidBody) -> bool {
    !body.is_fixed() && !body.is_sleeping() && body.is_moving()
}

/// The body's velocity over rapier's last step. rapier also computes one for a body that is moved by
/// `set_next_kinematic_position`.
#[inline]
pub(crate) fn motion_of(body: &RigidBody) -> Motion {
    // rapier's own world-space centre of mass does not follow a teleport until its next step.
    let pivot = body.position() * body.local_center_of_mass();
    Motion::new(body.linvel(), body.angvel(), pivot)
}
