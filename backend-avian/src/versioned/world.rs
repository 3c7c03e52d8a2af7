//! The user's avian world, read in place.

use avoidance_core::Motion;

use super::ToCore;
use super::avian3d::collider_tree::{ColliderTreeProxy, ColliderTrees};
use super::avian3d::prelude::{
    AngularVelocity, Collider, ColliderDisabled, ColliderOf, ColliderTransform, CollisionLayers,
    ComputedCenterOfMass, LinearVelocity, Position, RigidBody, RigidBodyDisabled, Rotation, Sensor,
    Sleeping,
};
use super::bevy::ecs as bevy_ecs;
use super::bevy::ecs::change_detection::Tick;
use super::bevy::ecs::prelude::*;
use super::bevy::ecs::query::QueryData;
use super::bevy::ecs::system::{SystemChangeTick, SystemParam};
use super::bevy::math::{Quat, Vec3};

/// A read-only system parameter over your avian world. [`view`](Self::view) gives what a mover needs.
///
/// It reads `Position`, `Rotation`, `Collider`, `LinearVelocity` and `AngularVelocity` of all
/// entities, so a system that writes one of those needs a `ParamSet`. It does not read `Transform`.
///
/// Outside a system, get one from a `SystemState<AvianWorld>`.
///
#[doc = example!()]
/// use avoidance_avian::v0_7::{AvianWorld, CapsuleShape, Config, Mover, avian3d, bevy};
/// use avian3d::prelude::*;
/// use bevy::ecs::system::RunSystemOnce;
/// use bevy::prelude::*;
///
/// fn slide(world: AvianWorld) -> Result {
///     let mover = Mover::new(CapsuleShape::new(0.4, 1.8), Config::default())?;
///     let moved = mover.move_by(&world.view(), Vec3::ZERO, Vec3::new(3.0, 0.0, 3.0))?;
///     assert!(moved.position().distance(Vec3::new(1.6, 0.0, 3.0)) < 0.002);
///     Ok(())
/// }
///
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, PhysicsPlugins::default())).finish();
/// let world = app.world_mut();
/// world.spawn((Collider::cuboid(1.0, 4.0, 40.0), Transform::from_xyz(2.5, 0.0, 0.0)));
/// let () = world.run_system_once(slide).unwrap();
/// ```
#[derive(SystemParam)]
pub struct AvianWorld<'w, 's> {
    pub(super) trees: Res<'w, ColliderTrees>,
    colliders: Query<'w, 's, (PoseData, &'static Collider), Without<ColliderDisabled>>,
    owners: Query<'w, 's, (&'static ColliderOf, &'static ColliderTransform)>,
    /// Only bodies with children, because avian updates the collider poses of no others.
    bodies: Query<'w, 's, PoseData, (With<RigidBody>, With<Children>)>,
    awake_bodies: Query<'w, 's, MotionData, (Without<RigidBodyDisabled>, Without<Sleeping>)>,
    flags: Query<'w, 's, (Has<Sensor>, &'static CollisionLayers)>,
    parents: Query<'w, 's, &'static ChildOf>,
    with_children: Query<'w, 's, (), With<Children>>,
    ticks: SystemChangeTick,
}

#[derive(QueryData)]
struct PoseData {
    position: Ref<'static, Position>,
    rotation: Ref<'static, Rotation>,
}

#[derive(QueryData)]
struct MotionData {
    kind: &'static RigidBody,
    position: &'static Position,
    rotation: &'static Rotation,
    center_of_mass: &'static ComputedCenterOfMass,
    linear: &'static LinearVelocity,
    angular: &'static AngularVelocity,
}

impl AvianWorld<'_, '_> {
    /// A collider, and where it is now. `body` is the rigid body that it is attached to.
    #[inline]
    pub(super) fn collider(
        &self,
        entity: Entity,
        body: Option<Entity>,
    ) -> Option<(&Collider, (Vec3, Quat))> {
        let (own, collider) = self.colliders.get(entity).ok()?;
        let from_body = body
            .filter(|&body| body != entity)
            .and_then(|body| self.pose_from_body(entity, &own, body));
        Some((
            collider,
            from_body.unwrap_or((own.position.0, own.rotation.0)),
        ))
    }

    /// A child collider's pose computed from its body's, if the body has moved since avian last updated
    /// the child. avian does that at the start of a step, so after the step children are a tick behind.
    fn pose_from_body(
        &self,
        child: Entity,
        own: &PoseDataItem,
        body: Entity,
    ) -> Option<(Vec3, Quat)> {
        let body = self.bodies.get(body).ok()?;
        let now = self.ticks.this_run();
        if !body.last_moved(now).is_newer_than(own.last_moved(now), now) {
            return None;
        }
        let (_, local) = self.owners.get(child).ok()?;
        Some(child_pose((body.position.0, body.rotation.0), local))
    }

    /// Each of `children` whose pose is behind its body's, with the pose that it should have.
    pub(super) fn stale_child_poses(
        &self,
        children: impl Iterator<Item = Entity>,
    ) -> Vec<(Entity, Vec3, Quat)> {
        let if_stale = |child| {
            let ((own, _), (of, _)) = (
                self.colliders.get(child).ok()?,
                self.owners.get(child).ok()?,
            );
            let (position, rotation) = self.pose_from_body(child, &own, of.body)?;
            Some((child, position, rotation))
        };
        children.filter_map(if_stale).collect()
    }

    pub(super) fn motion(&self, collider: Entity) -> Option<Motion> {
        let (of, _) = self.owners.get(collider).ok()?;
        let body = self.awake_bodies.get(of.body).ok()?;
        let (linear, angular) = (body.linear.0, body.angular.0);
        let pivot = body.position.0 + body.rotation.0 * body.center_of_mass.0;
        (!body.kind.is_static() && [linear, angular] != [Vec3::ZERO; 2])
            .then(|| Motion::new(linear.to_core(), angular.to_core(), pivot.to_core()))
    }

    /// Whether a collider is a sensor, and its layers. Once a collider has lost its body, avian no longer
    /// updates these in the tree.
    #[inline]
    pub(super) fn flags(&self, proxy: &ColliderTreeProxy) -> (bool, CollisionLayers) {
        let own = proxy
            .body
            .is_none()
            .then(|| self.flags.get(proxy.collider).ok())
            .flatten();
        own.map_or((proxy.is_sensor(), proxy.layers), |(is_sensor, &layers)| {
            (is_sensor, layers)
        })
    }

    pub(super) fn body_of(&self, collider: Entity) -> Option<Entity> {
        self.owners.get(collider).ok().map(|(of, _)| of.body)
    }

    pub(super) fn has_children(&self, entity: Entity) -> bool {
        self.with_children.contains(entity)
    }

    pub(super) fn descends_from(&self, entity: Entity, ancestor: Entity) -> bool {
        (self.parents.iter_ancestors(entity)).any(|above| above == ancestor)
    }
}

impl PoseDataItem<'_, '_> {
    fn last_moved(&self, now: Tick) -> Tick {
        let (moved, rotated) = (self.position.last_changed(), self.rotation.last_changed());
        if rotated.is_newer_than(moved, now) {
            rotated
        } else {
            moved
        }
    }
}

/// Where a collider is whose body has this position and rotation.
pub(super) fn child_pose(
    (position, rotation): (Vec3, Quat),
    local: &ColliderTransform,
) -> (Vec3, Quat) {
    (
        position + rotation * local.translation,
        (rotation * local_rotation(local)).normalize(),
    )
}

pub(super) fn local_rotation(local: &ColliderTransform) -> Quat {
    #[allow(clippy::useless_conversion, reason = "avian 0.8 stores a bare `Quat`")]
    Rotation::from(local.rotation).0
}
