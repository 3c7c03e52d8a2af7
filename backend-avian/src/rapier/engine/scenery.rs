//! The default rapier context as a controller sees it between steps.

use avoidance_core::controller::{Viewer, piece_at};
use avoidance_core::{Contact, ContactRules, Host, PhysicsQuery, Piece, PieceId, Response};
use avoidance_rapier::View;
use bevy_rapier3d::parry::query::DefaultQueryDispatcher;
use bevy_rapier3d::plugin::context::{
    RapierContextColliders, RapierContextSimulation, RapierRigidBodySet,
};
use bevy_rapier3d::prelude::{RapierColliderHandle, RigidBody};
use bevy_rapier3d::rapier::prelude::{Collider, QueryFilter, QueryPipeline};

use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::plugin::level::{Looker, Surroundings};
use super::step::InContext;
use super::{Id, bevy_ecs};

type Sets<'a> = (
    &'a RapierContextSimulation,
    &'a RapierRigidBodySet,
    &'a RapierContextColliders,
);

#[derive(SystemParam)]
pub struct Scenery<'w, 's> {
    context: InContext<'w, 's, Sets<'static>>,
    handles: Query<'w, 's, &'static RapierColliderHandle>,
}

/// bevy_rapier keeps it in the collider's user data.
pub(super) fn entity_of(collider: &Collider) -> Entity {
    Entity::try_from_bits(collider.user_data as u64).unwrap_or(Entity::PLACEHOLDER)
}

impl Scenery<'_, '_> {
    fn pipeline(&self) -> QueryPipeline<'_> {
        let ((simulation, bodies, colliders), all) = (*self.context, QueryFilter::new());
        (simulation.broad_phase).as_query_pipeline(
            &DefaultQueryDispatcher,
            &bodies.bodies,
            &colliders.colliders,
            all,
        )
    }

    fn collider(&self, handle: Id) -> Option<&Collider> {
        self.context.2.colliders.get(handle)
    }

    /// All solids, by their pieces.
    pub fn pieces(&self) -> impl PhysicsQuery<ColliderId = PieceId<Id>> {
        View::from_pipeline(self.pipeline()).pieces()
    }

    pub fn entity(&self, collider: Id) -> Entity {
        self.collider(collider)
            .map_or(Entity::PLACEHOLDER, entity_of)
    }

    pub fn is_moving(&self, collider: Id) -> bool {
        let body = self
            .collider(collider)
            .and_then(|it| self.context.1.bodies.get(it.parent()?));
        body.is_some_and(|it| !it.is_fixed())
    }

    pub fn length_unit(&self) -> f32 {
        self.context.0.integration_parameters.length_unit
    }

    /// rapier's contacts are in its context, so they are rolled back with its bodies.
    pub fn replay_warning(&self, _: Entity) -> Option<&'static str> {
        None
    }
}

/// Whose each collider is. It does not read the context, which a step writes.
#[derive(SystemParam)]
pub struct Owners<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    kinds: Query<'w, 's, &'static RigidBody>,
    transforms: Query<'w, 's, &'static GlobalTransform>,
}

impl Owners<'_, '_> {
    pub fn body_of(&self, collider: Entity) -> Option<Entity> {
        let mut family = [collider]
            .into_iter()
            .chain(self.parents.iter_ancestors(collider));
        family.find(|&it| self.kinds.contains(it))
    }

    pub fn is_animated(&self, body: Entity) -> bool {
        self.kinds.get(body) == Ok(&RigidBody::KinematicPositionBased)
    }

    pub fn rotation_of(&self, entity: Entity) -> Quat {
        self.transforms
            .get(entity)
            .map_or(Quat::IDENTITY, GlobalTransform::rotation)
    }
}

/// The world of a query, which has one looker.
pub struct Level<'a, 'w, 's> {
    around: &'a Surroundings<'w, 's>,
    own: Option<&'a Collider>,
}

impl<'a, 'w, 's> Level<'a, 'w, 's> {
    pub fn new(around: &'a Surroundings<'w, 's>, [looker]: &[Looker; 1]) -> Self {
        let handle = around.scenery.handles.get(looker.entity).ok();
        Self {
            around,
            own: handle.and_then(|it| around.scenery.collider(it.0)),
        }
    }
}

impl Host for Level<'_, '_, '_> {
    type Id = Id;

    fn solids(&self, _: Viewer) -> impl PhysicsQuery<ColliderId = Id> {
        let view = View::from_pipeline(self.around.scenery.pipeline());
        match self
            .own
            .and_then(|it| Some((it.parent()?, it.collision_groups())))
        {
            Some((body, groups)) => view.excluding_owner(body).with_groups(groups),
            None => view,
        }
    }

    fn surfaces(&self) -> Option<&impl ContactRules<Id>> {
        (!self.around.surfaces.are_plain()).then_some(self)
    }

    fn piece_at(&self, contact: &Contact<Id>) -> Piece {
        piece_at(&self.around.scenery.pieces(), contact)
    }
}

impl ContactRules<Id> for Level<'_, '_, '_> {
    fn response(&self, contact: &Contact<Id>) -> Response {
        let entity = self.around.scenery.entity(contact.collider);
        self.around
            .surfaces
            .response(&contact.with_collider(entity).into())
    }
}
