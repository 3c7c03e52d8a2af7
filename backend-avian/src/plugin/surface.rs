//! The components that say what a collider is to controllers.

use std::fmt;
use std::sync::Arc;

use avoidance_core::Response;

use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::engine::Owners;
use super::{CharacterController, Contact, bevy_ecs, bevy_reflect};

/// A collider that holds a controller from above, and lets it through from every other side. On a body, it
/// holds for all its colliders. [`drop_through`](super::ControllerInput::drop_through) falls through it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default)
)]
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
pub struct Surfaces<'w, 's> {
    surfaces: Query<'w, 's, (Entity, &'static ControllerSurface)>,
    one_way: Query<'w, 's, (), With<OneWayPlatform>>,
    controllers: Query<'w, 's, (), With<CharacterController>>,
    pub owners: Owners<'w, 's>,
    hook: Option<Res<'w, ControllerRules>>,
}

impl Surfaces<'_, '_> {
    /// Whether the world has none of them, so that steps need no rules.
    pub fn are_plain(&self) -> bool {
        self.hook.is_none() && self.surfaces.is_empty() && self.one_way.is_empty()
    }

    pub fn response(&self, contact: &Contact) -> Response {
        let response = self.by_components(contact.collider);
        let hook = (self.hook.as_ref()).filter(|_| !self.controllers.contains(contact.collider));
        hook.map_or(response, |it| it.0(contact, response))
    }

    fn by_components(&self, collider: Entity) -> Response {
        let body = self.owners.body_of(collider).filter(|&it| it != collider);
        let mut owners = [collider].into_iter().chain(body);
        let mut response = match owners.clone().any(|it| self.one_way.contains(it)) {
            true => Response::ONE_WAY,
            false => Response::SOLID,
        };
        let Some((owner, surface)) = owners.find_map(|it| self.surfaces.get(it).ok()) else {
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
        let velocity = self.owners.rotation_of(owner) * surface.velocity;
        response
            .with_surface_velocity(velocity)
            .with_grip(surface.grip)
    }
}
