//! What an engine tells of its dynamic bodies.

use glam::{Mat3, Vec3};

use crate::contract::Motion;

/// How a dynamic body moves now, and how it answers an impulse. All is in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DynamicBody {
    pub(super) motion: Motion,
    inverse_mass: Vec3,
    inverse_inertia: Mat3,
    pub(super) restitution: f32,
    pub(super) is_stopped_by_engine: bool,
}

impl DynamicBody {
    /// A body whose centre of mass is the pivot of `motion`. The inverse mass is given for each
    /// axis. An axis along which it cannot move, or about which it cannot turn, has zeros.
    pub const fn new(motion: Motion, inverse_mass: Vec3, inverse_inertia: Mat3) -> Self {
        Self {
            motion,
            inverse_mass,
            inverse_inertia,
            restitution: 0.0,
            is_stopped_by_engine: false,
        }
    }

    /// With the share of its speed at which it bounces off a character, from 0, the default, to 1.
    #[must_use]
    pub const fn with_restitution(mut self, restitution: f32) -> Self {
        self.restitution = restitution.clamp(0.0, 1.0);
        self
    }

    /// For a projectile that the engine's own solver stops at characters. Its impact is still reported
    /// as a [`Shove`](super::Shove), but moves nobody.
    #[must_use]
    pub const fn with_stopped_by_engine(mut self, is_stopped_by_engine: bool) -> Self {
        self.is_stopped_by_engine = is_stopped_by_engine;
        self
    }

    /// The speed that a unit impulse along `direction` gives `point` along it.
    pub(super) fn inverse_mass_at(&self, point: Vec3, direction: Vec3) -> f32 {
        let arm = (point - self.motion.pivot).cross(direction);
        direction.dot(self.inverse_mass * direction) + arm.dot(self.inverse_inertia * arm)
    }

    pub(super) fn is_lighter_than(&self, mass: f32) -> bool {
        self.inverse_mass.max_element() * mass > 1.0
    }

    /// Whether it turns freely, and its radius of gyration about each axis is under `length`.
    pub(super) fn is_smaller_than(&self, length: f32) -> bool {
        let turns = |axis: Vec3| axis.dot(self.inverse_inertia * axis) * length * length;
        (Vec3::AXES.into_iter()).all(|axis| turns(axis) > self.inverse_mass.max_element())
    }

    /// The impulse along `direction` that brings `point` up to `speed` along it.
    pub(super) fn impulse_to_reach(&self, speed: f32, point: Vec3, direction: Vec3) -> f32 {
        let lacking = speed - self.motion.velocity_at(point).dot(direction);
        let inverse_mass = self.inverse_mass_at(point, direction);
        if lacking > 0.0 && inverse_mass > 0.0 {
            lacking / inverse_mass
        } else {
            0.0
        }
    }
}

/// An engine's dynamic bodies, as [`Push`](super::Push) needs them.
pub trait DynamicBodies {
    /// The engine's own handle to a collider.
    type ColliderId: Copy;

    /// The body of `collider`, if it is dynamic and enabled, with every impulse so far applied.
    fn body(&self, collider: Self::ColliderId) -> Option<DynamicBody>;

    /// Wakes the body of `collider` and applies `impulse` to it at the world `point`.
    fn apply_impulse(&mut self, collider: Self::ColliderId, impulse: Vec3, point: Vec3);
}

/// Finds an engine's dynamic bodies for a [`BodyStep`](super::BodyStep). It only reads, so it can be
/// held beside a view of the world.
pub trait NearbyBodies {
    /// The engine's own handle to a collider.
    type ColliderId: Copy;

    /// Calls `visit` with each collider of a dynamic body that may meet the box of `bounds`, which are
    /// its lowest and highest corner.
    fn visit_near(&self, bounds: (Vec3, Vec3), visit: &mut dyn FnMut(Self::ColliderId));

    /// As [`DynamicBodies::body`].
    fn dynamic_body(&self, collider: Self::ColliderId) -> Option<DynamicBody>;

    /// Whether two colliders are parts of one body.
    fn is_same_body(&self, a: Self::ColliderId, b: Self::ColliderId) -> bool;

    /// The acceleration with which the engine's bodies fall.
    fn gravity(&self) -> Vec3;
}

#[cfg(feature = "alloc")]
impl<Id: Copy> NearbyBodies for crate::contract::Empty<Id> {
    type ColliderId = Id;

    fn visit_near(&self, _: (Vec3, Vec3), _: &mut dyn FnMut(Id)) {}

    fn dynamic_body(&self, _: Id) -> Option<DynamicBody> {
        None
    }

    fn is_same_body(&self, _: Id, _: Id) -> bool {
        false
    }

    fn gravity(&self) -> Vec3 {
        Vec3::ZERO
    }
}

/// Dynamic bodies as they are seen from something that moves at `velocity`.
pub(super) struct InFrame<'a, B: ?Sized> {
    pub bodies: &'a mut B,
    pub velocity: Vec3,
}

impl<B: DynamicBodies + ?Sized> DynamicBodies for InFrame<'_, B> {
    type ColliderId = B::ColliderId;

    fn body(&self, collider: B::ColliderId) -> Option<DynamicBody> {
        let mut body = self.bodies.body(collider)?;
        body.motion.linear -= self.velocity;
        Some(body)
    }

    fn apply_impulse(&mut self, collider: B::ColliderId, impulse: Vec3, point: Vec3) {
        // An empty impulse would keep the body awake.
        if impulse != Vec3::ZERO && impulse.is_finite() {
            self.bodies.apply_impulse(collider, impulse, point);
        }
    }
}
