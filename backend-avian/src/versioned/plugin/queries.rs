//! Questions that a game asks about a controller between steps.

use avoidance_core::{
    Capsule, Character, CharacterState, Error, Filtered, Hit, Overlap, PhysicsQuery, Piece,
    PieceId, glam,
};

use super::super::{Contact, Ground, ToBevy, ToCore};
use super::avian3d::prelude::*;
use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::capsule::{Capsules, EntityCapsule};
use super::scenery::Scenery;
use super::{CharacterController, bevy_ecs};

/// How far from a contact's point its piece is looked for, in metres. It covers the rounding at 8 km.
const PIECE_REACH: f32 = 0.01;

type World<'a> = &'a dyn PhysicsQuery<ColliderId = PieceId<Entity>>;

/// A read-only system parameter for questions about a controller's capsule, in the world that it collides with.
/// Positions are the entity's, and lengths are in world units.
///
/// A method that takes a controller fails for an entity that is not a controller with an upright capsule, and for a value that is
/// not finite, is negative or is out of range. It reads what [`AvianWorld`](super::super::AvianWorld) reads,
/// and the `CharacterController`.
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
    scenery: Scenery<'w, 's>,
    capsules: Capsules<'w, 's>,
    controllers: Query<
        'w,
        's,
        (
            &'static CharacterController,
            &'static Position,
            &'static Rotation,
        ),
    >,
}

/// A controller where it is now.
struct Asker {
    character: Character,
    state: CharacterState,
    /// From the entity's position.
    to_feet: Vec3,
}

impl ControllerQueries<'_, '_> {
    /// What it would come down on within `max_distance`, and how far below that is.
    pub fn ground_below(
        &self,
        controller: Entity,
        max_distance: f32,
    ) -> Result<Option<(Ground, f32)>, Error> {
        let below = self.ask(controller, |it, world| {
            it.character.ground_below(world, &it.state, max_distance)
        })?;
        Ok(below.map(|it| {
            let (point, normal) = (it.contact.point.to_bevy(), it.contact.normal.to_bevy());
            let contact = Contact {
                collider: it.contact.collider.collider,
                point,
                normal,
            };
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
        let below = self.ask(controller, |it, world| {
            it.character.ground_below(world, &it.state, max_distance)
        })?;
        Ok(below.map(|it| (it.contact.collider.collider, it.contact.collider.piece)))
    }

    /// The triangle, cell or part at a `contact` from the last step's output or events. `None` if the collider
    /// is no longer there.
    pub fn piece_at(&self, contact: &Contact) -> Option<Piece> {
        let reach = PIECE_REACH * self.scenery.length_unit.0;
        let center = (contact.point + contact.normal * reach).to_core();
        let probe = Capsule::new(center, glam::Vec3::ZERO, 2.0 * reach);
        let mut nearest = None::<Overlap<PieceId<Entity>>>;
        (self.scenery.world.view().pieces()).overlap_capsule(&probe, &mut |overlap| {
            if overlap.collider.collider == contact.collider
                && nearest.is_none_or(|it| overlap.depth > it.depth)
            {
                nearest = Some(overlap);
            }
        });
        nearest.map(|it| it.collider.piece)
    }

    /// The surfaces within `margin` of it, nearest first, whether or not it presses on them.
    pub fn touching(&self, controller: Entity, margin: f32) -> Result<Vec<Contact>, Error> {
        let hits = self.ask(controller, |it, world| {
            it.character.touching(world, &it.state, margin)
        })?;
        Ok(hits.iter().map(contact).collect())
    }

    /// The nearest position to `position` at which it fits, if one is found within `max_distance`.
    pub fn nearest_fit(
        &self,
        controller: Entity,
        position: Vec3,
        max_distance: f32,
    ) -> Result<Option<Vec3>, Error> {
        self.ask(controller, |it, world| {
            let feet = (position + it.to_feet).to_core();
            let found = it
                .character
                .nearest_fit(world, &it.state, feet, max_distance)?;
            Ok(found.map(|feet| feet.to_bevy() - it.to_feet))
        })
    }

    /// Where it would stop if it went straight from `position` by `displacement`, and on what.
    pub fn sweep(
        &self,
        controller: Entity,
        position: Vec3,
        displacement: Vec3,
    ) -> Result<(Vec3, Option<Contact>), Error> {
        self.ask(controller, |it, world| {
            let feet = (position + it.to_feet).to_core();
            let swept = it
                .character
                .sweep(world, &it.state, feet, displacement.to_core())?;
            Ok((
                swept.position.to_bevy() - it.to_feet,
                swept.hit.as_ref().map(contact),
            ))
        })
    }

    fn ask<R>(
        &self,
        entity: Entity,
        question: impl FnOnce(&Asker, World) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let collider = self
            .capsules
            .find(entity)
            .ok()
            .filter(|it| it.capsule.is_upright());
        let ((controller, position, rotation), collider) =
            (self.controllers.get(entity).ok().zip(collider)).ok_or(Error::BadCharacterBody)?;
        let (position, rotation, local) = (position.0, rotation.0, collider.capsule);
        let capsule = EntityCapsule {
            position,
            rotation,
            local,
        };
        let config = controller.character_config(self.scenery.length_unit.0);
        let character = Character::new(local.radius, local.height(), config)?;
        let state = character
            .spawn(capsule.feet().to_core())
            .with_up(capsule.up().to_core());

        let collides = self.scenery.collides(entity);
        let pieces = self.scenery.view(entity, collider.layers).pieces();
        let world = Filtered::new(pieces, |it: PieceId<Entity>| collides(it.collider));
        let rules = |it: &avoidance_core::Contact<PieceId<Entity>>| {
            let whole = avoidance_core::Contact::new(it.collider.collider, it.point, it.normal);
            avoidance_core::ContactRules::response(&self.scenery.surfaces, &whole)
        };
        let to_feet = capsule.feet() - position;
        question(
            &Asker {
                character,
                state,
                to_feet,
            },
            &character.solid_parts(world, &state, &rules),
        )
    }
}

fn contact(hit: &Hit<PieceId<Entity>>) -> Contact {
    avoidance_core::Contact::new(hit.collider.collider, hit.point, hit.normal).into()
}
