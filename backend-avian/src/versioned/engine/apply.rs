//! Writes the results of the controllers' steps to avian's components.

use super::avian3d::{prelude::*, schedule::LastPhysicsTick};
use super::bevy::ecs::system::SystemParam;
use super::bevy::ecs::world::DeferredWorld;
use super::bevy::prelude::*;
use super::plugin::member::Member;
use super::trees::Trees;
use super::{CharacterController, ControllerOutput, bevy_ecs};

type Moved<'a> = (
    Entity,
    &'a mut Member,
    &'a mut Position,
    &'a Rotation,
    &'a mut LinearVelocity,
    &'a RigidBodyColliders,
);

type Enabled = (
    With<CharacterController>,
    With<RigidBody>,
    Without<RigidBodyDisabled>,
);
type Stopped<'a> = (
    &'a Position,
    &'a mut LinearVelocity,
    &'a mut ControllerOutput,
);
type Disabled = (
    With<CharacterController>,
    With<RigidBody>,
    With<RigidBodyDisabled>,
);

#[derive(SystemParam)]
pub(super) struct Results<'w, 's> {
    moved: Query<'w, 's, Moved<'static>, Enabled>,
    frozen: Query<'w, 's, Stopped<'static>, Disabled>,
    trees: Trees<'w, 's>,
    last_step: Res<'w, LastPhysicsTick>,
}

impl Results<'_, '_> {
    /// Writes a step of `dt` seconds.
    pub fn write(&mut self, dt: f32) {
        for (entity, mut member, mut position, rotation, mut velocity, colliders) in &mut self.moved
        {
            let Some((start, end)) = member.way() else {
                continue;
            };
            velocity.set_if_neq(LinearVelocity((end - start) / dt));
            let resize = member.take_resize();
            if let Some((collider, capsule)) = resize
                && let Some(mut shape) = self.trees.collider_mut(collider.entity)
            {
                let (radius, [a, b]) = capsule.unscaled(&**shape.shape(), collider.place);
                shape.set_shape(Collider::capsule_endpoints(radius, a, b).shape().clone());
            }
            if position.set_if_neq(Position(end)) {
                // avian prefers a `Position` that changed after its step to the `Transform`, which would undo every
                // teleport made through the `Transform`.
                position.set_last_changed(self.last_step.0);
            } else if resize.is_none() {
                continue;
            }
            // It lets avian's own queries find the controller where it now is.
            self.trees
                .update_body((entity, &position, rotation, colliders), end - start);
        }
        for (position, mut velocity, mut output) in &mut self.frozen {
            velocity.set_if_neq(LinearVelocity::ZERO);
            ControllerOutput::stop(&mut output);
            ControllerOutput::rest_at(&mut output, position.0);
        }
    }
}

/// Stops the body of one that is no longer a controller, or avian would keep moving it through walls.
pub fn release(world: &mut DeferredWorld, entity: Entity) {
    if world.get(entity) == Some(&RigidBody::Kinematic)
        && let Some(mut velocity) = world.get_mut::<LinearVelocity>(entity)
    {
        *velocity = LinearVelocity::ZERO;
    }
}

/// The controllers' positions, for a rollback.
#[derive(SystemParam)]
pub struct Places<'w, 's> {
    positions: Query<'w, 's, &'static mut Position>,
}

impl Places<'_, '_> {
    /// Puts `entity` at `position` and says so, unless it is no longer at `left`.
    pub fn put(&mut self, entity: Entity, position: Vec3, left: Option<Vec3>) -> bool {
        let found = self.positions.get_mut(entity).ok();
        let found = found.filter(|it| left.is_none_or(|left| it.0 == left));
        found.map(|mut it| it.0 = position).is_some()
    }
}
