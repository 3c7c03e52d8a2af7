//! The components that say what a collider is to controllers.

use std::fmt;
use std::sync::Arc;

use avoidance_core::{ContactRules, Response};

use super::super::Contact;
use super::avian3d::prelude::*;
use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::{CharacterController, bevy_ecs, bevy_reflect};

/// A collider that holds a controller from above, and lets it through from every other side. On a body, it
/// holds for all its colliders. [`drop_through`](super::ControllerInput::drop_through) falls through it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Debug, PartialEq)]
pub struct OneWayPlatform;

/// What a collider's surface is to controllers. On a body, it holds for all its colliders that have none.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{ControllerSurface, avian3d::prelude::*, bevy::prelude::*};
/// fn spawn_conveyor(mut commands: Commands) {
///     let belt = ControllerSurface::default().with_velocity(Vec3::X * 2.0);
///     commands.spawn((Collider::cuboid(8.0, 0.2, 2.0), belt));
/// }
/// ```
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

/// A resource that decides what each contact is to the controllers, for what [`ControllerSurface`] cannot
/// say, such as a rule by the contact's place or normal. The free mode ignores it.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{ControllerRules, bevy::prelude::*};
/// // Above the snow line, no slope over 20° can be climbed.
/// App::new().insert_resource(ControllerRules::new(|contact, response| match contact.point.y > 80.0 {
///     true => response.with_max_slope(20_f32.to_radians()),
///     false => response,
/// }));
/// ```
#[derive(Resource, Clone)]
#[doc(alias = "ContactRules", alias = "contact_modification")]
pub struct ControllerRules(Arc<Decide>);

type Decide = dyn Fn(&Contact, Response) -> Response + Send + Sync;

impl ControllerRules {
    /// `decide` gets a contact and what the collider's components make of it, and has the last word. It is
    /// asked many times in a step, on any thread, and must give one answer. It is not asked about controllers.
    pub fn new(decide: impl Fn(&Contact, Response) -> Response + Send + Sync + 'static) -> Self {
        Self(Arc::new(decide))
    }
}

impl fmt::Debug for ControllerRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ControllerRules").finish_non_exhaustive()
    }
}

/// The core's rules, from those components and that resource.
#[derive(SystemParam)]
pub(super) struct Surfaces<'w, 's> {
    surfaces: Query<'w, 's, (&'static ControllerSurface, Option<&'static Rotation>)>,
    one_way: Query<'w, 's, (), With<OneWayPlatform>>,
    owners: Query<'w, 's, &'static ColliderOf>,
    /// The walls of a locked axis have a controller's id.
    controllers: Query<'w, 's, (), With<CharacterController>>,
    hook: Option<Res<'w, ControllerRules>>,
}

impl Surfaces<'_, '_> {
    /// `None` in a world that has none of them, where steps need no rules.
    pub fn rules(&self) -> Option<&Self> {
        (self.hook.is_some() || !self.surfaces.is_empty() || !self.one_way.is_empty())
            .then_some(self)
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

    fn by_components(&self, collider: Entity) -> Response {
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

impl<Id: Copy + Into<Option<Entity>>> ContactRules<Id> for Surfaces<'_, '_> {
    fn response(&self, contact: &avoidance_core::Contact<Id>) -> Response {
        let Some(collider) = contact.collider.into() else {
            return Response::SOLID;
        };
        let response = self.by_components(collider);
        let Some(hook) = self
            .hook
            .as_ref()
            .filter(|_| !self.controllers.contains(collider))
        else {
            return response;
        };
        let contact = avoidance_core::Contact::new(collider, contact.point, contact.normal);
        hook.0(&contact.into(), response)
    }
}
