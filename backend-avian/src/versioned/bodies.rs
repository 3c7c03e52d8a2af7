//! Pushing avian's dynamic bodies.

use avoidance_core::glam::{self, Mat3};
use avoidance_core::{DynamicBodies, DynamicBody, Error, Motion, Push};

use super::avian3d::prelude::{
    ColliderOf, ComputedAngularInertia, ComputedCenterOfMass, ComputedMass, Forces, LockedAxes,
    Position, ReadRigidBodyForces, RigidBody, RigidBodyDisabled, Rotation, WriteRigidBodyForces,
};
use super::bevy::ecs as bevy_ecs;
use super::bevy::ecs::prelude::*;
use super::bevy::ecs::query::QueryData;
use super::bevy::ecs::system::SystemParam;
use super::bevy::math::Vec3;
use super::{Contact, ToBevy, ToCore};

/// A system parameter over the dynamic bodies of your avian world, for a character to push.
///
/// It writes the velocities that [`AvianWorld`](super::AvianWorld) reads, so a system that takes
/// both needs a `ParamSet`.
#[derive(SystemParam)]
pub struct AvianBodies<'w, 's> {
    owners: Query<'w, 's, &'static ColliderOf>,
    bodies: Query<'w, 's, (Forces, BodyData), Without<RigidBodyDisabled>>,
    /// Kept between calls, so that converting contacts allocates only once.
    contacts: Local<'s, Vec<avoidance_core::Contact<Entity>>>,
}

#[derive(QueryData)]
pub(super) struct BodyData {
    kind: &'static RigidBody,
    position: &'static Position,
    rotation: &'static Rotation,
    mass: &'static ComputedMass,
    inertia: &'static ComputedAngularInertia,
    center_of_mass: &'static ComputedCenterOfMass,
    locks: Option<&'static LockedAxes>,
}

impl AvianBodies<'_, '_> {
    /// Pushes the dynamic bodies among `contacts`, for a capsule that was asked to move at
    /// `velocity` for `dt` seconds. They move in avian's next step.
    ///
    /// # Errors
    ///
    /// As [`Push::apply`].
    pub fn push<Id: Into<Option<Entity>>>(
        &mut self,
        push: &Push,
        contacts: impl IntoIterator<Item = impl Into<Contact<Id>>>,
        velocity: Vec3,
        dt: f32,
    ) -> Result<(), Error> {
        let mut converted = std::mem::take(&mut *self.contacts);
        converted.clear();
        converted.extend(contacts.into_iter().map(Into::into).filter_map(|contact| {
            let (point, normal) = (contact.point.to_core(), contact.normal.to_core());
            let collider = contact.collider.into()?;
            Some(avoidance_core::Contact::new(collider, point, normal))
        }));
        let pushed = push.apply(self, &converted, velocity.to_core(), dt);
        *self.contacts = converted;
        pushed
    }
}

impl DynamicBodies for AvianBodies<'_, '_> {
    type ColliderId = Entity;

    fn body(&self, collider: Entity) -> Option<DynamicBody> {
        let owner = self.owners.get(collider).ok()?.body;
        let (state, data) = self.bodies.get(owner).ok()?;
        data.dynamic_body(state.linear_velocity(), state.angular_velocity())
    }

    fn apply_impulse(&mut self, collider: Entity, impulse: glam::Vec3, point: glam::Vec3) {
        if let Ok(owner) = self.owners.get(collider)
            && let Ok((mut forces, data)) = self.bodies.get_mut(owner.body)
            && data.kind.is_dynamic()
        {
            forces.apply_linear_impulse_at_point(impulse.to_bevy(), point.to_bevy());
        }
    }
}

impl BodyDataItem<'_, '_> {
    /// The body with these velocities, if it is dynamic.
    pub(super) fn dynamic_body(&self, linear: Vec3, angular: Vec3) -> Option<DynamicBody> {
        if !self.kind.is_dynamic() {
            return None;
        }
        let rotation = self.rotation.0;
        let pivot = self.position.0 + rotation * self.center_of_mass.0;
        let motion = Motion::new(linear.to_core(), angular.to_core(), pivot.to_core());

        let (linear_mask, angular_mask) = unlocked_axes(self.locks.copied().unwrap_or_default());
        let tensor = self.inertia.rotated(rotation).inverse();
        let [x, y, z] =
            Vec3::AXES.map(|axis| (tensor * (axis * angular_mask) * angular_mask).to_core());
        let inverse_mass = (linear_mask * self.mass.inverse()).to_core();
        Some(DynamicBody::new(
            motion,
            inverse_mass,
            Mat3::from_cols(x, y, z),
        ))
    }
}

/// The masks for translation and rotation, with 1 on each free axis and 0 on each locked one.
pub(super) fn unlocked_axes(locks: LockedAxes) -> (Vec3, Vec3) {
    let mask = |locked: [bool; 3]| Vec3::from_array(locked.map(|is| f32::from(!is)));
    let linear_mask = mask([
        locks.is_translation_x_locked(),
        locks.is_translation_y_locked(),
        locks.is_translation_z_locked(),
    ]);
    let angular_mask = mask([
        locks.is_rotation_x_locked(),
        locks.is_rotation_y_locked(),
        locks.is_rotation_z_locked(),
    ]);
    (linear_mask, angular_mask)
}
