//! The controllers that move on this step, and the crowd in which they see each other.

use avoidance_core::{Crowd, MemberId};

use super::super::ToCore;
use super::avian3d::prelude::*;
use super::bevy::ecs::query::QueryData;
use super::bevy::prelude::*;
use super::capsule::EntityCapsule;
use super::controller_step::StepResult;
use super::error::ControllerError;
use super::members::CrowdMembers;
use super::warnings::Warnings;
use super::{
    CharacterController, ControllerInput, ControllerMode, ControllerOutput, ControllerState,
    Yielding, bevy_ecs,
};

/// The crowd's cell size in metres: about one person's height, so that a capsule spans few cells.
const CELL_SIZE: f32 = 2.0;

/// Rebuilt on each step, so that spawns, despawns, teleports and rollbacks need no bookkeeping.
#[derive(Resource, Default)]
pub(super) struct ActiveControllers {
    /// In the order of their entities.
    pub entries: Vec<ActiveController>,
    pub crowd: Option<Crowd>,
    pub members: CrowdMembers,
}

pub(super) struct ActiveController {
    pub entity: Entity,
    pub member: MemberId,
    pub layers: CollisionLayers,
    pub capsule: EntityCapsule,
    /// `None` in the free mode too.
    pub yielding: Option<Yielding>,
    /// `None` until it has moved, and if its step failed.
    pub result: Option<StepResult>,
}

#[derive(QueryData)]
pub(super) struct ControllerData {
    entity: Entity,
    controller: &'static CharacterController,
    yielding: Option<&'static Yielding>,
    rigid_body: Option<&'static RigidBody>,
    collider: Option<&'static Collider>,
    pose: Option<(&'static Position, &'static Rotation)>,
    layers: Option<&'static CollisionLayers>,
    attached: Option<&'static RigidBodyColliders>,
    has_input: Has<ControllerInput>,
    has_output: Has<ControllerOutput>,
    has_state: Has<ControllerState>,
    is_sensor: Has<Sensor>,
    is_disabled: Has<ColliderDisabled>,
}

impl ControllerDataItem<'_, '_> {
    /// Validates the entity's components, and returns its capsule.
    fn capsule(&self) -> Result<EntityCapsule, ControllerError> {
        let required = [
            (self.has_input, "ControllerInput"),
            (self.has_output, "ControllerOutput"),
            (self.has_state, "ControllerState"),
        ];
        if let Some((_, name)) = required.into_iter().find(|(has, _)| !has) {
            return Err(ControllerError::Missing(name));
        }
        self.controller.validate()?;
        let rigid_body = *self
            .rigid_body
            .ok_or(ControllerError::Missing("RigidBody"))?;
        if !rigid_body.is_kinematic() {
            return Err(ControllerError::NotKinematic(rigid_body));
        }
        let collider = self.collider.ok_or(ControllerError::Missing("Collider"))?;
        let (position, rotation) = self.pose.ok_or(ControllerError::Missing("Position"))?;
        let capsule = EntityCapsule::new(collider, position.0, rotation.0)?;
        if self.controller.mode == ControllerMode::Character && !capsule.is_upright() {
            return Err(ControllerError::NotUpright);
        }
        Ok(capsule)
    }
}

impl ActiveControllers {
    fn add(&mut self, data: &ControllerDataItem, length_unit: f32) -> Result<(), ControllerError> {
        let capsule = data.capsule()?;
        let crowd = match &mut self.crowd {
            Some(crowd) => crowd,
            none => none.insert(Crowd::new(CELL_SIZE * length_unit)?),
        };
        let member = crowd.insert(capsule.shape().at(capsule.position.to_core()))?;
        let entity = data.entity;
        let layers = data.layers.copied().unwrap_or_default();
        let blocking = if data.is_sensor || data.is_disabled {
            CollisionLayers::NONE
        } else {
            layers
        };
        let attached = data.attached.into_iter().flat_map(|it| it.iter());
        self.members.insert(member, entity, blocking, attached);
        let walks = data.controller.mode == ControllerMode::Character;
        self.entries.push(ActiveController {
            entity,
            member,
            layers,
            capsule,
            yielding: data.yielding.copied().filter(|_| walks),
            result: None,
        });
        Ok(())
    }
}

pub(super) fn collect_controllers(
    controllers: Query<ControllerData, Without<RigidBodyDisabled>>,
    length_unit: Res<PhysicsLengthUnit>,
    mut active: ResMut<ActiveControllers>,
    mut warnings: Warnings,
) {
    active.entries.clear();
    active.crowd = None;
    active.members.clear();
    // Sort, because a query's own order changes whenever a component is added to one of its entities.
    for data in controllers.iter().sort::<Entity>() {
        if let Err(error) = active.add(&data, length_unit.0) {
            warnings.error(data.entity, &error);
        }
    }
}
