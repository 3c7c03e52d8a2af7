//! The dynamic bodies that controllers push.

use avoidance_core::{DynamicBodies, DynamicBody, glam};

use super::super::AvianBodies;
use super::avian3d::prelude::*;
use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::bevy_ecs;

/// avian's dynamic bodies, with their restitution.
#[derive(SystemParam)]
pub struct Bodies<'w, 's> {
    bodies: AvianBodies<'w, 's>,
    restitutions: Query<'w, 's, &'static Restitution>,
    owners: Query<'w, 's, &'static ColliderOf>,
    default: Option<Res<'w, DefaultRestitution>>,
}

impl DynamicBodies for Bodies<'_, '_> {
    type ColliderId = Entity;

    fn body(&self, collider: Entity) -> Option<DynamicBody> {
        let of_body = || {
            self.restitutions
                .get(self.owners.get(collider).ok()?.body)
                .ok()
        };
        let restitution = (self.restitutions.get(collider).ok().or_else(of_body))
            .or(self.default.as_ref().map(|it| &it.0));
        Some(
            self.bodies
                .body(collider)?
                .with_restitution(restitution.map_or(0.0, |it| it.coefficient)),
        )
    }

    fn apply_impulse(&mut self, collider: Entity, impulse: glam::Vec3, point: glam::Vec3) {
        self.bodies.apply_impulse(collider, impulse, point);
    }
}
