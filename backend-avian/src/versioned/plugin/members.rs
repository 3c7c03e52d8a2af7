//! Which entity each member of the controllers' crowd is.

use avoidance_core::{CrowdId, MemberId};

use super::super::view::excluded::Excluded;
use super::super::{Contact, ToBevy};
use super::avian3d::prelude::CollisionLayers;
use super::bevy::ecs::entity::Entity;

#[derive(Default)]
pub(super) struct CrowdMembers {
    /// By their ids' indices, which a new crowd gives out in order.
    members: Vec<Member>,
    /// Their colliders in avian, whose poses are a step behind the crowd's.
    pub colliders: Excluded,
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
        debug_assert_eq!(member.index(), self.members.len());
        self.members.push(Member {
            entity,
            layers,
            group: None,
        });
        self.colliders.entities.insert(entity);
        for collider in colliders.filter(|&it| it != entity) {
            self.colliders.entities.insert(collider);
        }
    }

    pub fn clear(&mut self) {
        self.members.clear();
        self.colliders.clear();
    }

    pub fn entity(&self, id: CrowdId<Entity>) -> Entity {
        match id {
            CrowdId::World(entity) => entity,
            CrowdId::Member(member) => self.members[member.index()].entity,
        }
    }

    pub fn contact(&self, contact: &avoidance_core::Contact<CrowdId<Entity>>) -> Contact {
        Contact {
            collider: self.entity(contact.collider),
            point: contact.point.to_bevy(),
            normal: contact.normal.to_bevy(),
        }
    }

    pub fn blocking_layers(&self, member: MemberId) -> CollisionLayers {
        self.members[member.index()].layers
    }

    pub fn set_group(&mut self, member: MemberId, group: Option<usize>) {
        self.members[member.index()].group = group;
    }

    pub fn block_each_other(&self, a: MemberId, b: MemberId) -> bool {
        let (a, b) = (&self.members[a.index()], &self.members[b.index()]);
        a.layers.interacts_with(b.layers) && (a.group.is_none() || a.group != b.group)
    }
}
