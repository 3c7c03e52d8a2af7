//! The controllers that move on this step, and the crowd in which they see each other.

use std::collections::HashMap;

use avoidance_core::{Crowd, CrowdId, MemberId};

use super::super::ToCore;
use super::avian3d::prelude::*;
use super::bevy::ecs::{entity::EntityHashSet, query::QueryData};
use super::bevy::prelude::*;
use super::body::{Body, Fault};
use super::warnings::Warnings;
use super::{
    CharacterController, ControllerInput, ControllerMode, ControllerOutput, ControllerState,
    bevy_ecs,
};

/// The crowd's cell size in metres: about one person's height, so that a capsule spans few cells.
const CELL_SIZE: f32 = 2.0;

/// Made anew on each step, so that spawns, despawns, teleports and rollbacks need no bookkeeping.
#[derive(Resource, Default)]
pub(super) struct Roster {
    /// In the order in which they move.
    pub entries: Vec<Entry>,
    pub crowd: Option<Crowd>,
    pub members: Members,
}

pub(super) struct Entry {
    pub entity: Entity,
    pub member: MemberId,
    pub layers: CollisionLayers,
    pub body: Body,
    /// What its step came to, once it has taken one.
    pub outcome: Option<Outcome>,
}

pub(super) struct Outcome {
    pub body: Body,
    /// What it leans on dynamic bodies with. A walker's is level, which spares the body underfoot.
    pub pushing_velocity: Vec3,
    pub resized: bool,
}

/// Who is who in the crowd.
#[derive(Default)]
pub(super) struct Members {
    /// Each member's entity, and the layers on which it meets the others.
    by_id: HashMap<MemberId, (Entity, CollisionLayers)>,
    /// Their colliders in avian, whose places are a step behind the crowd's.
    colliders: EntityHashSet,
}

impl Members {
    pub fn entity(&self, id: CrowdId<Entity>) -> Entity {
        match id {
            CrowdId::World(entity) => entity,
            CrowdId::Member(member) => self.by_id[&member].0,
        }
    }

    pub fn owns(&self, collider: Entity) -> bool {
        self.colliders.contains(&collider)
    }

    pub fn block_each_other(&self, a: MemberId, b: MemberId) -> bool {
        self.by_id[&a].1.interacts_with(self.by_id[&b].1)
    }
}

#[derive(QueryData)]
pub(super) struct Candidate {
    entity: Entity,
    controller: &'static CharacterController,
    rigid_body: Option<&'static RigidBody>,
    collider: Option<&'static Collider>,
    pose: Option<(&'static Position, &'static Rotation)>,
    layers: Option<&'static CollisionLayers>,
    parts: Option<&'static RigidBodyColliders>,
    has_input: Has<ControllerInput>,
    has_output: Has<ControllerOutput>,
    has_state: Has<ControllerState>,
    is_sensor: Has<Sensor>,
    is_disabled: Has<ColliderDisabled>,
}

impl CandidateItem<'_, '_> {
    fn body(&self) -> Result<Body, Fault> {
        let companions = [
            (self.has_input, "ControllerInput"),
            (self.has_output, "ControllerOutput"),
            (self.has_state, "ControllerState"),
        ];
        if let Some((_, name)) = companions.into_iter().find(|(has, _)| !has) {
            return Err(Fault::Missing(name));
        }
        self.controller.check()?;
        let rigid_body = *self.rigid_body.ok_or(Fault::Missing("RigidBody"))?;
        if !rigid_body.is_kinematic() {
            return Err(Fault::NotKinematic(rigid_body));
        }
        let collider = self.collider.ok_or(Fault::Missing("Collider"))?;
        let (position, rotation) = self.pose.ok_or(Fault::Missing("Position"))?;
        let body = Body::new(collider, position.0, rotation.0)?;
        if self.controller.mode == ControllerMode::Character && !body.is_upright() {
            return Err(Fault::NotUpright);
        }
        Ok(body)
    }
}

impl Roster {
    fn add(&mut self, candidate: &CandidateItem, length_unit: f32) -> Result<(), Fault> {
        let body = candidate.body()?;
        let crowd = match &mut self.crowd {
            Some(crowd) => crowd,
            none => none.insert(Crowd::new(CELL_SIZE * length_unit)?),
        };
        let member = crowd.insert(body.shape().at(body.position.to_core()))?;
        let entity = candidate.entity;
        let layers = candidate.layers.copied().unwrap_or_default();
        let blocking = if candidate.is_sensor || candidate.is_disabled {
            CollisionLayers::NONE
        } else {
            layers
        };
        self.members.by_id.insert(member, (entity, blocking));
        let parts = candidate.parts.into_iter().flat_map(|parts| parts.iter());
        self.members.colliders.extend(parts.chain([entity]));
        self.entries.push(Entry {
            entity,
            member,
            layers,
            body,
            outcome: None,
        });
        Ok(())
    }
}

pub(super) fn enrol(
    candidates: Query<Candidate, Without<RigidBodyDisabled>>,
    length_unit: Res<PhysicsLengthUnit>,
    mut roster: ResMut<Roster>,
    mut warnings: Warnings,
) {
    roster.entries.clear();
    roster.crowd = None;
    roster.members.by_id.clear();
    roster.members.colliders.clear();
    // A query's own order changes whenever a component is added to one of its entities.
    for candidate in candidates.iter().sort::<Entity>() {
        if let Err(fault) = roster.add(&candidate, length_unit.0) {
            warnings.fault(candidate.entity, &fault);
        }
    }
}
