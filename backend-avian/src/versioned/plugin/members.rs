//! Which entity each member of the controllers' crowd is.

use std::collections::HashMap;

use avoidance_core::{CrowdId, MemberId};

use super::super::{Contact, ToBevy};
use super::avian3d::prelude::CollisionLayers;
use super::bevy::ecs::entity::{Entity, EntityHashSet};

#[derive(Default)]
pub(super) struct CrowdMembers {
    by_id: HashMap<MemberId, Member>,
    /// Their colliders in avian, whose poses are a step behind the crowd's.
    colliders: EntityHashSet,
}

struct Member {
    entity: Entity,
    /// The layers on which it blocks the others.
    layers: CollisionLayers,
    /// Those in the same group yield to each other.
    group: Option<usize>,
}

impl CrowdMembers {
    pub fn insert(
        &mut self,
        member: MemberId,
        entity: Entity,
        layers: CollisionLayers,
        colliders: impl Iterator<Item = Entity>,
    ) {
        let group = None;
        self.by_id.insert(
            member,
            Member {
                entity,
                layers,
                group,
            },
        );
        self.colliders.extend(colliders.chain([entity]));
    }

    pub fn clear(&mut self) {
        self.by_id.clear();
        self.colliders.clear();
    }

    pub fn entity(&self, id: CrowdId<Entity>) -> Entity {
        match id {
            CrowdId::World(entity) => entity,
            CrowdId::Member(member) => self.by_id[&member].entity,
        }
    }

    pub fn contact(&self, contact: &avoidance_core::Contact<CrowdId<Entity>>) -> Contact {
        Contact {
            collider: self.entity(contact.collider),
            point: contact.point.to_bevy(),
            normal: contact.normal.to_bevy(),
        }
    }

    pub fn has_collider(&self, collider: Entity) -> bool {
        self.colliders.contains(&collider)
    }

    pub fn blocking_layers(&self, member: MemberId) -> CollisionLayers {
        self.by_id[&member].layers
    }

    pub fn set_group(&mut self, member: MemberId, group: Option<usize>) {
        self.by_id.entry(member).and_modify(|it| it.group = group);
    }

    pub fn block_each_other(&self, a: MemberId, b: MemberId) -> bool {
        let (a, b) = (&self.by_id[&a], &self.by_id[&b]);
        a.layers.interacts_with(b.layers) && (a.group.is_none() || a.group != b.group)
    }
}
