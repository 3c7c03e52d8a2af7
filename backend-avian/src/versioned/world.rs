//! The user's avian world, read in place.

use avoidance_core::Motion;

use super::avian3d::collider_tree::ColliderTrees;
use super::avian3d::prelude::{
    AngularVelocity, Collider, ColliderDisabled, ColliderOf, ColliderTransform,
    ComputedCenterOfMass, LinearVelocity, Position, RigidBody, RigidBodyDisabled, Rotation,
    Sleeping,
};
use super::bevy::ecs as bevy_ecs;
use super::bevy::ecs::change_detection::Tick;
use super::bevy::ecs::prelude::*;
use super::bevy::ecs::query::QueryData;
use super::bevy::ecs::system::{SystemChangeTick, SystemParam};
use super::bevy::math::{Quat, Vec3};
use super::{ToCore, View};

/// A read-only system parameter over your avian world. [`view`](Self::view) gives what a mover needs.
///
/// It reads `Position`, `Rotation`, `Collider`, `LinearVelocity` and `AngularVelocity` of all
/// entities, so a system that writes one of those needs a `ParamSet`. It does not read `Transform`.
///
/// Outside a system, get one from a `SystemState<AvianWorld>`.
#[derive(SystemParam)]
pub struct AvianWorld<'w, 's> {
    pub(super) trees: Res<'w, ColliderTrees>,
    colliders: Query<'w, 's, (Placement, &'static Collider), Without<ColliderDisabled>>,
    owners: Query<'w, 's, (&'static ColliderOf, &'static ColliderTransform)>,
    /// avian moves colliders along only with a body that has children.
    bodies: Query<'w, 's, Placement, (With<RigidBody>, With<Children>)>,
    movers: Query<'w, 's, Movement, (Without<RigidBodyDisabled>, Without<Sleeping>)>,
    parents: Query<'w, 's, &'static ChildOf>,
    families: Query<'w, 's, (), With<Children>>,
    ticks: SystemChangeTick,
}

#[derive(QueryData)]
struct Placement {
    position: Ref<'static, Position>,
    rotation: Ref<'static, Rotation>,
}

#[derive(QueryData)]
struct Movement {
    kind: &'static RigidBody,
    position: &'static Position,
    rotation: &'static Rotation,
    center_of_mass: &'static ComputedCenterOfMass,
    linear: &'static LinearVelocity,
    angular: &'static AngularVelocity,
}

impl AvianWorld<'_, '_> {
    /// Sees every solid collider, with or without a rigid body.
    #[inline]
    pub fn view(&self) -> View<'_> {
        View::new(self)
    }

    /// A collider, and where it is now. `body` is the rigid body that it is attached to.
    #[inline]
    pub(super) fn collider(
        &self,
        entity: Entity,
        body: Option<Entity>,
    ) -> Option<(&Collider, (Vec3, Quat))> {
        let (own, collider) = self.colliders.get(entity).ok()?;
        let carried = body
            .filter(|&body| body != entity)
            .and_then(|body| self.carried_pose(entity, &own, body));
        Some((
            collider,
            carried.unwrap_or((own.position.0, own.rotation.0)),
        ))
    }

    /// Where a child collider is, if its body has moved since avian last placed it. avian places
    /// children at the start of a step, so after the step they are one tick behind.
    fn carried_pose(
        &self,
        child: Entity,
        own: &PlacementItem,
        body: Entity,
    ) -> Option<(Vec3, Quat)> {
        let body = self.bodies.get(body).ok()?;
        let now = self.ticks.this_run();
        if !body.last_moved(now).is_newer_than(own.last_moved(now), now) {
            return None;
        }
        let (_, local) = self.owners.get(child).ok()?;
        #[allow(clippy::useless_conversion, reason = "avian 0.8 stores a bare `Quat`")]
        let local_rotation = Rotation::from(local.rotation).0;
        let position = body.position.0 + body.rotation.0 * local.translation;
        Some((position, (body.rotation.0 * local_rotation).normalize()))
    }

    /// The child colliders that avian has yet to move after their bodies, and where to.
    pub(super) fn lagging(
        &self,
        children: impl Iterator<Item = Entity>,
    ) -> Vec<(Entity, Vec3, Quat)> {
        let lagging = |child| {
            let ((own, _), (of, _)) = (
                self.colliders.get(child).ok()?,
                self.owners.get(child).ok()?,
            );
            let (position, rotation) = self.carried_pose(child, &own, of.body)?;
            Some((child, position, rotation))
        };
        children.filter_map(lagging).collect()
    }

    pub(super) fn motion(&self, collider: Entity) -> Option<Motion> {
        let (of, _) = self.owners.get(collider).ok()?;
        let body = self.movers.get(of.body).ok()?;
        let (linear, angular) = (body.linear.0, body.angular.0);
        let pivot = body.position.0 + body.rotation.0 * body.center_of_mass.0;
        (!body.kind.is_static() && [linear, angular] != [Vec3::ZERO; 2])
            .then(|| Motion::new(linear.to_core(), angular.to_core(), pivot.to_core()))
    }

    pub(super) fn has_children(&self, entity: Entity) -> bool {
        self.families.contains(entity)
    }

    pub(super) fn descends_from(&self, entity: Entity, ancestor: Entity) -> bool {
        (self.parents.iter_ancestors(entity)).any(|above| above == ancestor)
    }
}

impl PlacementItem<'_, '_> {
    fn last_moved(&self, now: Tick) -> Tick {
        let (moved, turned) = (self.position.last_changed(), self.rotation.last_changed());
        if turned.is_newer_than(moved, now) {
            turned
        } else {
            moved
        }
    }
}
