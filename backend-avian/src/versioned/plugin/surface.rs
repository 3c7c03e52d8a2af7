//! The components that say what a collider is to controllers.

use avoidance_core::{Contact, ContactRules, Response};

use super::avian3d::prelude::*;
use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::{bevy_ecs, bevy_reflect};

/// A collider that holds a controller from above, and lets it through from every other side. On a body, it
/// holds for all its colliders. [`drop_through`](super::ControllerInput::drop_through) falls through it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Debug, PartialEq)]
pub struct OneWayPlatform;

/// What a collider's surface is to controllers. On a body, it holds for all its colliders that have none.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Debug, PartialEq)]
#[non_exhaustive]
pub struct ControllerSurface {
    /// Whether they can stand on it at all. On by default.
    pub walkable: bool,
    /// Its own slope limit in place of theirs, in radians. `None` by default.
    pub max_slope: Option<f32>,
    /// Whether they step up onto it. On by default.
    pub steppable: bool,
    /// The velocity at which it carries them, in world units and along the entity's own axes.
    #[doc(alias = "conveyor")]
    pub velocity: Vec3,
    /// Scales a [`ControllerMotor`](super::ControllerMotor)'s acceleration and friction; 1 by default, and
    /// about 0.1 for ice.
    pub grip: f32,
    /// Whether it is a character, such as a network replica, which is never ground or a step. Off by default.
    pub is_character: bool,
}

impl Default for ControllerSurface {
    fn default() -> Self {
        Self {
            walkable: true,
            max_slope: None,
            steppable: true,
            velocity: Vec3::ZERO,
            grip: 1.0,
            is_character: false,
        }
    }
}

impl ControllerSurface {
    setters! {
        with_walkable sets walkable: bool,
        with_max_slope sets max_slope: Option<f32>,
        with_steppable sets steppable: bool,
        with_velocity sets velocity: Vec3,
        with_grip sets grip: f32,
        with_is_character sets is_character: bool,
    }
}

/// The core's rules, from those components.
#[derive(SystemParam)]
pub(super) struct Surfaces<'w, 's> {
    surfaces: Query<'w, 's, (&'static ControllerSurface, Option<&'static Rotation>)>,
    one_way: Query<'w, 's, (), With<OneWayPlatform>>,
    owners: Query<'w, 's, &'static ColliderOf>,
}

impl Surfaces<'_, '_> {
    /// `None` in a world that has no such component, where steps need no rules.
    pub fn rules(&self) -> Option<&Self> {
        (!self.surfaces.is_empty() || !self.one_way.is_empty()).then_some(self)
    }

    pub fn is_one_way(&self, collider: Entity) -> bool {
        self.one_way.contains(collider)
            || self
                .owners
                .get(collider)
                .is_ok_and(|of| self.one_way.contains(of.body))
    }

    pub fn grip(&self, collider: Entity) -> Option<f32> {
        self.of(collider).map(|(surface, _)| surface.grip)
    }

    fn of(&self, collider: Entity) -> Option<(&ControllerSurface, Option<&Rotation>)> {
        let of_body = || self.surfaces.get(self.owners.get(collider).ok()?.body).ok();
        self.surfaces.get(collider).ok().or_else(of_body)
    }
}

impl<Id: Copy + Into<Option<Entity>>> ContactRules<Id> for Surfaces<'_, '_> {
    fn response(&self, contact: &Contact<Id>) -> Response {
        let Some(collider) = contact.collider.into() else {
            return Response::SOLID;
        };
        let mut response = match self.is_one_way(collider) {
            true => Response::ONE_WAY,
            false => Response::SOLID,
        };
        let Some((surface, rotation)) = self.of(collider) else {
            return response;
        };
        if surface.is_character {
            return Response::CHARACTER;
        }
        if !surface.walkable {
            response = response.unwalkable();
        } else if let Some(radians) = surface.max_slope {
            response = response.with_max_slope(radians);
        }
        if !surface.steppable {
            response = response.unsteppable();
        }
        response
            .with_surface_velocity(rotation.map_or(Quat::IDENTITY, |it| it.0) * surface.velocity)
    }
}
