//! The capsule that a controller gets if it has none. It makes way for one that a scene adds later.

use super::avian3d::prelude::*;
use super::bevy::ecs::{lifecycle::HookContext, world::DeferredWorld};
use super::bevy::prelude::*;
use super::bevy_ecs;
use super::compat::OnInsert;
use super::plugin::capsule::{DEFAULT_LENGTH, DEFAULT_RADIUS};

/// Marks a controller that was given the default capsule.
#[derive(Component)]
pub(super) struct DefaultCapsule {
    radius: f32,
}

impl DefaultCapsule {
    /// Whether `collider` is still that capsule, at any height.
    pub fn is(&self, collider: &Collider) -> bool {
        (collider.shape().as_capsule()).is_some_and(|it| it.radius == self.radius)
    }
}

pub fn add_default_capsule(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let unit = world
        .get_resource::<PhysicsLengthUnit>()
        .map_or(1.0, |it| it.0);
    world.commands().queue(move |world: &mut World| {
        if let Ok(mut entity) = world.get_entity_mut(entity)
            && !entity.contains::<Collider>()
            && !entity.contains::<ColliderConstructor>()
        {
            let radius = DEFAULT_RADIUS * unit;
            entity.insert((
                Collider::capsule(radius, DEFAULT_LENGTH * unit),
                DefaultCapsule { radius },
            ));
        }
    });
}

/// A scene adds its components one by one, and avian builds no collider for an entity that has one.
pub(super) fn make_way_for_constructor(
    insert: OnInsert<ColliderConstructor>,
    controllers: Query<(&DefaultCapsule, &Collider)>,
    mut commands: Commands,
) {
    if controllers
        .get(insert.entity)
        .is_ok_and(|(default, collider)| default.is(collider))
    {
        commands
            .entity(insert.entity)
            .try_remove::<(Collider, DefaultCapsule)>();
    }
}
