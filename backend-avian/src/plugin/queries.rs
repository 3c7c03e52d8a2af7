//! Questions that a game asks about a controller between steps.

use avoidance_core::controller::{Controller, Queries, Stepper};
use avoidance_core::{CrowdId, Error, Piece, Ray, Settings, glam};

use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::capsule::Body;
use super::engine::{Capsules, Id, Level};
use super::level::{Looker, Surroundings};
use super::{CharacterController, Contact, Ground, ToBevy, ToCore, bevy_ecs};

/// A read-only system parameter for questions about a controller's capsule, in the world that it collides with.
/// Positions are the entity's, and lengths are in world units.
///
/// A method that takes a controller fails for an entity that is not a controller with an upright capsule, and for a value that is
/// not finite, is negative or is out of range. It reads the engine's colliders and bodies, and the
/// `CharacterController`.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{CharacterController, ControllerQueries, bevy::prelude::*};
/// fn footstep(queries: ControllerQueries, player: Single<Entity, With<CharacterController>>) -> Result {
///     if let Some((collider, triangle)) = queries.piece_below(*player, 0.1)? {
///         info!("on {triangle:?} of {collider}");
///     }
///     Ok(())
/// }
/// ```
#[derive(SystemParam)]
pub struct ControllerQueries<'w, 's> {
    around: Surroundings<'w, 's>,
    capsules: Capsules<'w, 's>,
    controllers: Query<'w, 's, &'static CharacterController>,
}

impl ControllerQueries<'_, '_> {
    /// What it would come down on within `max_distance`, and how far below that is.
    pub fn ground_below(
        &self,
        controller: Entity,
        max_distance: f32,
    ) -> Result<Option<(Ground, f32)>, Error> {
        let below = self.ask(controller, |it, _| it.ground_below(max_distance))?;
        Ok(below.map(|it| {
            let contact = self.contact(it.contact.collider, it.contact.point, it.contact.normal);
            let ground = if it.is_walkable {
                Ground::Walkable
            } else {
                Ground::TooSteep
            };
            (ground(contact), it.distance)
        }))
    }

    /// The collider and the triangle, cell or part within `max_distance` below it, for footsteps.
    pub fn piece_below(
        &self,
        controller: Entity,
        max_distance: f32,
    ) -> Result<Option<(Entity, Piece)>, Error> {
        let below = self
            .ground_below(controller, max_distance)?
            .and_then(|it| it.0.contact());
        Ok(below.and_then(|it| Some((it.collider, self.piece_at(&it)?))))
    }

    /// The triangle, cell or part at a `contact` from a query, or from the last step's output or events. `None`
    /// if the collider is no longer there.
    pub fn piece_at(&self, contact: &Contact) -> Option<Piece> {
        Some(self.around.find(contact, |it| it == contact.collider)?.1)
    }

    /// The surfaces within `margin` of it, nearest first, whether or not it presses on them.
    pub fn touching(&self, controller: Entity, margin: f32) -> Result<Vec<Contact>, Error> {
        let hits = self.ask(controller, |it, _| it.touching(margin))?;
        Ok(hits
            .iter()
            .map(|it| self.contact(it.collider, it.point, it.normal))
            .collect())
    }

    /// The nearest position to `position` at which it fits, if one is found within `max_distance`.
    pub fn nearest_fit(
        &self,
        controller: Entity,
        position: Vec3,
        max_distance: f32,
    ) -> Result<Option<Vec3>, Error> {
        self.ask(controller, |it, to_feet| {
            let found = it.nearest_fit((position + to_feet).to_core(), max_distance)?;
            Ok(found.map(|feet| feet.to_bevy() - to_feet))
        })
    }

    /// Where it would stop if it went straight from `position` by `displacement`, and on what.
    pub fn sweep(
        &self,
        controller: Entity,
        position: Vec3,
        displacement: Vec3,
    ) -> Result<(Vec3, Option<Contact>), Error> {
        self.ask(controller, |it, to_feet| {
            let swept = it.sweep((position + to_feet).to_core(), displacement.to_core())?;
            Ok((
                swept.position.to_bevy() - to_feet,
                swept
                    .hit
                    .map(|it| self.contact(it.collider, it.point, it.normal)),
            ))
        })
    }

    /// The first thing on a straight line that the controller would collide with, other controllers included,
    /// and how far that is. It passes a one-way platform from below.
    #[doc(alias = "raycast", alias = "cast_ray")]
    pub fn ray(
        &self,
        controller: Entity,
        origin: Vec3,
        direction: Vec3,
        max_distance: f32,
    ) -> Result<Option<(Contact, f32)>, Error> {
        let lookers = [self.find(controller)?.1];
        let ray = Ray::new(origin.to_core(), direction.to_core(), max_distance);
        let hit = ray.cast(&Level::new(&self.around, &lookers))?;
        Ok(hit.map(|it| {
            (
                self.contact(CrowdId::World(it.collider), it.point, it.normal),
                it.distance,
            )
        }))
    }

    fn find(&self, entity: Entity) -> Result<(Body, Looker, &CharacterController), Error> {
        let body = self
            .capsules
            .body(entity)
            .filter(|it| it.collider.capsule.is_upright());
        let (body, controller) = body
            .zip(self.controllers.get(entity).ok())
            .ok_or(Error::BadCharacterBody)?;
        let (layers, is_solid) = (body.collider.layers, body.collider.is_solid);
        let looker = Looker {
            entity,
            layers,
            is_solid,
            is_picky: true,
            has_children: true,
        };
        Ok((body, looker, controller))
    }

    /// Puts `question` to a copy of the controller where its entity is now. It also gets the way from that to
    /// the feet.
    fn ask<R>(
        &self,
        entity: Entity,
        question: impl FnOnce(&Queries<Level>, Vec3) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let (body, looker, controller) = self.find(entity)?;
        let (capsule, unit) = (body.collider.capsule, body.length_unit);
        let config = controller.config(unit * capsule.shrinkage(unit));
        let settings = Settings::new(capsule.radius, capsule.height()).with_config(config);
        let to_feet = body.rotation * capsule.feet();
        let mut core = Controller::new(settings, (body.position + to_feet).to_core())?;
        let state = &mut core.state_mut().character;
        *state = state.with_up((body.rotation * Vec3::Y).to_core());
        let lookers = [looker];
        let level = Level::new(&self.around, &lookers);
        question(&Stepper::default().queries(&level, 0, &core), to_feet)
    }

    /// Between steps, other controllers are colliders of the world.
    fn contact(&self, collider: CrowdId<Id>, point: glam::Vec3, normal: glam::Vec3) -> Contact {
        avoidance_core::Contact::new(self.around.entity(&[], collider), point, normal).into()
    }
}
