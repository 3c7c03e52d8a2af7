//! Which entity each member of the controllers' crowd is.

use std::collections::HashMap;

use avoidance_core::{CrowdId, MemberId};

use super::avian3d::prelude::CollisionLayers;
use super::bevy::ecs::entity::{Entity, EntityHashSet};

#[derive(Default)]
pub(super) struct CrowdMembers {
    /// Each member's entity, and the layers on which it blocks the others.
    by_id: HashMap<MemberId, (Entity, CollisionLayers)>,
    /// Their colliders in avian, whose poses are a step behind the crowd's.
    colliders: EntityHashSet,
}

impl CrowdMembers {
    pub fn insert(
        &mut self,
        member: MemberId,
        entity: Entity,
        layers: CollisionLayers,
        colliders: impl Iterator<Item = Entity>,
    ) {
        self.by_id.insert(member, (entity, layers));
        self.colliders.extend(colliders.chain([entity]));
    }

    pub fn clear(&mut self) {
        self.by_id.clear();
        self.colliders.clear();
    }

    pub fn entity(&self, id: CrowdId<Entity>) -> Entity {
        match id {
            CrowdId::World(entity) => entity,
            CrowdId::Member(member) => self.by_id[&member].0,
        }
    }

    pub fn has_collider(&self, collider: Entity) -> bool {
        self.colliders.contains(&collider)
    }

    pub fn block_each_other(&self, a: MemberId, b: MemberId) -> bool {
        self.by_id[&a].1.interacts_with(self.by_id[&b].1)
    }
}
