//! The engine's world as the plugin reads it.

use avoidance_core::{Capsule, CrowdId, PhysicsQuery, Piece, glam};

use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::capsule::Layers;
use super::engine::{Id, Scenery};
use super::surface::Surfaces;
use super::{Contact, ToCore, bevy_ecs};

/// How far from a contact's point its collider is looked for, in metres. It covers the rounding at 8 km.
const CONTACT_REACH: f32 = 0.01;

/// A controller, as far as that decides what it sees.
#[derive(Clone, Copy)]
pub struct Looker {
    pub entity: Entity,
    pub layers: Layers,
    pub is_solid: bool,
    /// Whether it has a filter, or a joint that disables collisions.
    pub is_picky: bool,
    pub has_children: bool,
}

#[derive(SystemParam)]
pub struct Surroundings<'w, 's> {
    pub scenery: Scenery<'w, 's>,
    pub surfaces: Surfaces<'w, 's>,
}

impl Surroundings<'_, '_> {
    /// The nearest collider at `contact` that `accept` takes, with its triangle, cell or part.
    pub fn find(
        &self,
        contact: &Contact,
        accept: impl Fn(Entity) -> bool,
    ) -> Option<(Entity, Piece)> {
        let reach = CONTACT_REACH * self.scenery.length_unit();
        let center = (contact.point + contact.normal * reach).to_core();
        let (probe, mut nearest) = (Capsule::new(center, glam::Vec3::ZERO, 2.0 * reach), None);
        self.scenery.pieces().overlap_capsule(&probe, &mut |it| {
            let entity = self.scenery.entity(it.collider.collider);
            if accept(entity) && nearest.is_none_or(|(_, depth)| it.depth > depth) {
                nearest = Some(((entity, it.collider.piece), it.depth));
            }
        });
        nearest.map(|it| it.0)
    }

    /// The entity of a collider, or of a member in a step of `lookers`.
    #[inline]
    pub fn entity(&self, lookers: &[Looker], id: CrowdId<Id>) -> Entity {
        match id {
            CrowdId::World(collider) => self.scenery.entity(collider),
            CrowdId::Member(member) => lookers[member.index()].entity,
        }
    }
}
