//! The controllers that move on this step, and the crowd in which they see each other.

use avoidance_core::{Crowd, MemberId, glam};

use super::avian3d::collider_tree::ColliderTrees;
use super::avian3d::collision::collider::EnlargedAabb;
use super::avian3d::prelude::*;
use super::bevy::ecs::query::QueryData;
use super::bevy::prelude::*;
use super::capsule::{CapsuleCollider, Capsules, ColliderData, EntityCapsule, LocalCapsule};
use super::controller_step::Moved;
use super::default_capsule::DefaultCapsule;
use super::error::ControllerError;
use super::members::CrowdMembers;
use super::memory::LastStep;
use super::warnings::Warnings;
use super::{
    CharacterController, ControllerInput, ControllerMemory, ControllerMode, ControllerOutput,
    ControllerState, Yielding, bevy_ecs, bevy_reflect,
};

/// The crowd's cell size in metres: about one person's height, so that a capsule spans few cells.
const CELL_SIZE: f32 = 2.0;

/// When a controller moves among the others: the lowest first, and those without one last.
///
/// Equals move in the order of their entities, which differs between apps. So in a networked game, give
/// each controller a number that all peers share.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[reflect(Component, Default, Debug, PartialEq)]
pub struct ControllerOrder(pub u64);

/// Rebuilt on each step, so that spawns, despawns, teleports and rollbacks need no bookkeeping.
#[derive(Resource, Default)]
pub(super) struct ActiveControllers {
    /// In the order in which they move. Each is at the index of its `member`.
    pub entries: Vec<ActiveController>,
    pub crowd: Option<Crowd>,
    pub members: CrowdMembers,
}

pub(super) struct ActiveController {
    pub entity: Entity,
    pub member: MemberId,
    pub collider: CapsuleCollider,
    /// At the start of the step.
    pub capsule: EntityCapsule,
    pub base: LocalCapsule,
    /// Whether the game has put back an earlier state since the last step.
    pub is_restored: bool,
    /// `None` in the free mode too.
    pub yielding: Option<Yielding>,
    /// The corners of its step, if it looks for sensors.
    pub path: Vec<glam::Vec3>,
    /// `None` until it has moved, and if its step failed.
    pub moved: Option<Moved>,
}

#[derive(QueryData)]
pub(super) struct ControllerData {
    entity: Entity,
    controller: &'static CharacterController,
    order: Option<&'static ControllerOrder>,
    yielding: Option<&'static Yielding>,
    rigid_body: Option<&'static RigidBody>,
    pose: Option<(&'static Position, &'static Rotation)>,
    state: Option<&'static ControllerState>,
    memory: Option<&'static ControllerMemory>,
    last: Option<&'static LastStep>,
    collider: Option<ColliderData>,
    attached: Option<&'static RigidBodyColliders>,
    has_input: Has<ControllerInput>,
    has_output: Has<ControllerOutput>,
}

impl ControllerDataItem<'_, '_> {
    /// Validates the entity's components, and adds its capsule to `crowd`.
    fn activate(
        &self,
        capsules: &Capsules,
        crowd: &mut Crowd,
    ) -> Result<ActiveController, ControllerError> {
        let missing = ControllerError::Missing;
        self.has_input
            .then_some(())
            .ok_or(missing("ControllerInput"))?;
        self.has_output
            .then_some(())
            .ok_or(missing("ControllerOutput"))?;
        let state = self.state.ok_or(missing("ControllerState"))?;
        let (memory, last) = self
            .memory
            .zip(self.last)
            .ok_or(missing("ControllerMemory"))?;
        self.controller.validate()?;
        let rigid_body = *self.rigid_body.ok_or(missing("RigidBody"))?;
        if !rigid_body.is_kinematic() {
            return Err(ControllerError::NotKinematic(rigid_body));
        }
        let collider = capsules.choose(self.entity, self.collider.as_ref(), self.attached)?;
        let (position, rotation) = self.pose.ok_or(missing("Position"))?;
        let walks = self.controller.mode == ControllerMode::Character;
        if walks && !collider.capsule.is_upright() {
            return Err(ControllerError::NotUpright);
        }
        let (base, local) = match walks {
            true => last.capsules(collider.capsule, state, memory),
            false => (collider.capsule, collider.capsule),
        };
        let capsule = EntityCapsule {
            position: position.0,
            rotation: rotation.0,
            local,
        };
        Ok(ActiveController {
            entity: self.entity,
            member: crowd.insert(capsule.in_world())?,
            collider,
            capsule,
            base,
            is_restored: *state != ControllerState::default()
                && (*state != last.state || *memory != last.memory),
            yielding: self.yielding.copied().filter(|_| walks),
            path: Vec::new(),
            moved: None,
        })
    }
}

pub(super) fn collect_controllers(
    controllers: Query<ControllerData, Without<RigidBodyDisabled>>,
    capsules: Capsules,
    length_unit: Res<PhysicsLengthUnit>,
    active: ResMut<ActiveControllers>,
    mut warnings: Warnings,
    mut commands: Commands,
) {
    let active = active.into_inner();
    active.entries.clear();
    active.members.clear();
    let mut crowd = Crowd::new(CELL_SIZE * length_unit.0);
    // Sort, because a query's own order changes whenever a component is added to one of its entities.
    let all: Vec<_> = controllers.iter().collect();
    let mut sorted: Vec<_> = all.iter().collect();
    sorted.sort_unstable_by_key(|it| (it.order.is_none(), it.order, it.entity));
    for data in &sorted {
        let crowd = crowd.as_mut().map_err(|&mut error| error.into());
        let entry = match crowd.and_then(|crowd| data.activate(&capsules, crowd)) {
            Ok(entry) => entry,
            Err(error) => {
                warnings.error(data.entity, &error);
                continue;
            }
        };
        if entry.collider.replaces_default {
            commands
                .entity(entry.entity)
                .try_remove::<(Collider, DefaultCapsule)>();
        }
        let blocking = match entry.collider.is_solid {
            true => entry.collider.layers,
            false => CollisionLayers::NONE,
        };
        (active.members).insert(
            entry.member,
            entry.entity,
            blocking,
            data.attached.into_iter().flat_map(|it| it.iter()),
        );
        active.entries.push(entry);
    }
    active.crowd = crowd.ok();
}

/// Spares each step the search of a tree that holds little but controllers.
pub(super) fn list_platforms(
    trees: Res<ColliderTrees>,
    boxes: Query<&EnlargedAabb>,
    mut active: ResMut<ActiveControllers>,
) {
    let bounds = |collider| boxes.get(collider).ok().map(EnlargedAabb::get);
    (active.members.colliders).list_the_rest(&trees.kinematic_tree, bounds);
}
