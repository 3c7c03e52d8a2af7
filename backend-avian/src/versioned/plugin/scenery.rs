//! avian's world as a controller sees it, without the other controllers.

use std::fmt;
use std::sync::Arc;

use avoidance_core::{
    Capsule, DynamicBody, Filtered, Hit, Motion, NearbyBodies, Overlap, PhysicsQuery, glam,
};

use super::super::bodies::BodyData;
use super::super::{AvianWorld, ToBevy, ToCore, View};
use super::avian3d::prelude::*;
use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::bevy_ecs;
use super::compat::JointGraph;
use super::poses::{BodyPoses, Stepped};
use super::surface::Surfaces;
use super::timestep::PendingTime;

/// Decides for each collider, and each other controller, whether this controller collides with it. It adds
/// to the `CollisionLayers`.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{ControllerFilter, bevy::prelude::*};
/// fn let_through(commands: &mut Commands, player: Entity, door: Entity) {
///     commands.entity(player).insert(ControllerFilter::new(move |collider| collider != door));
/// }
/// ```
#[derive(Component, Clone)]
#[doc(alias = "predicate")]
pub struct ControllerFilter(Arc<dyn Fn(Entity) -> bool + Send + Sync>);

impl ControllerFilter {
    /// Collides only with the entities for which `collides` is true. It is asked many times in a step, and
    /// must give one answer.
    pub fn new(collides: impl Fn(Entity) -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(collides))
    }
}

impl fmt::Debug for ControllerFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ControllerFilter").finish_non_exhaustive()
    }
}

type Body<'a> = (BodyData, &'a LinearVelocity, &'a AngularVelocity);
type Place<'a> = (
    &'a RigidBody,
    &'a Position,
    &'a Rotation,
    &'a ComputedCenterOfMass,
);

#[derive(SystemParam)]
pub(super) struct Scenery<'w, 's> {
    pub world: AvianWorld<'w, 's>,
    pub surfaces: Surfaces<'w, 's>,
    pub length_unit: Res<'w, PhysicsLengthUnit>,
    bodies: Query<'w, 's, Body<'static>, Without<RigidBodyDisabled>>,
    places: Query<'w, 's, Place<'static>>,
    filters: Query<'w, 's, &'static ControllerFilter>,
    joints: Option<Res<'w, JointGraph>>,
    gravity: Option<Res<'w, Gravity>>,
    poses: Res<'w, BodyPoses>,
    pending: Res<'w, PendingTime>,
}

impl Scenery<'_, '_> {
    /// The colliders on the controller's `layers`, but for its own.
    pub fn view(&self, controller: Entity, layers: CollisionLayers) -> View<'_> {
        (self.world.view().with_layers(layers)).excluding_owner(controller)
    }

    /// Whether the controller's filter and its joints let it collide with an entity.
    pub fn collides(&self, controller: Entity) -> impl Fn(Entity) -> bool + Copy {
        let filter = self.filters.get(controller).ok();
        let joints = (self.joints.as_deref())
            .filter(|it| it.joints_of(controller).any(|it| it.collision_disabled));
        move |other| {
            let is_joined = |joints: &JointGraph| {
                let body = self.world.body_of(other).unwrap_or(other);
                joints
                    .joints_between(controller, body)
                    .any(|it| it.collision_disabled)
            };
            filter.is_none_or(|it| it.0(other)) && !joints.is_some_and(is_joined)
        }
    }

    /// The part of `view` that the controller collides with and that `keep` keeps, with the motions that were
    /// measured over this step.
    pub fn obstacles<'a>(
        &'a self,
        view: View<'a>,
        controller: Entity,
        keep: impl Fn(Entity) -> bool,
    ) -> impl PhysicsQuery<ColliderId = Entity> {
        let collides = self.collides(controller);
        let world = Filtered::new(view, move |it| keep(it) && collides(it));
        Measured {
            world,
            scenery: self,
        }
    }

    pub fn has_dynamic_bodies(&self) -> bool {
        !self.world.trees.dynamic_tree.proxies.is_empty()
    }

    fn motion(&self, collider: Entity) -> Option<Motion> {
        let entity = self.world.body_of(collider)?;
        let (kind, position, rotation, center) = self
            .places
            .get(entity)
            .ok()
            .filter(|it| !it.0.is_static())?;
        let body = Stepped {
            entity,
            is_dynamic: kind.is_dynamic(),
            pose: (position.0, rotation.0),
            center_of_mass: center.0,
            motion: self.world.motion(collider),
        };
        self.poses
            .motion(&body, self.pending.seconds, self.length_unit.0)
    }
}

impl NearbyBodies for Scenery<'_, '_> {
    type ColliderId = Entity;

    fn visit_near(&self, (low, high): (glam::Vec3, glam::Vec3), visit: &mut dyn FnMut(Entity)) {
        let (tree, min, max) = (
            &self.world.trees.dynamic_tree,
            low.to_bevy(),
            high.to_bevy(),
        );
        tree.aabb_traverse(ColliderAabb { min, max }.into(), |id| {
            if let Some(proxy) = tree.get_proxy(id).filter(|it| !it.is_sensor()) {
                visit(proxy.collider);
            }
            true
        });
    }

    fn dynamic_body(&self, collider: Entity) -> Option<DynamicBody> {
        let (data, linear, angular) = self.bodies.get(self.world.body_of(collider)?).ok()?;
        data.dynamic_body(linear.0, angular.0)
    }

    fn is_same_body(&self, a: Entity, b: Entity) -> bool {
        self.world
            .body_of(a)
            .is_some_and(|it| Some(it) == self.world.body_of(b))
    }

    fn gravity(&self) -> glam::Vec3 {
        self.gravity
            .as_ref()
            .map_or(Vec3::ZERO, |it| it.0)
            .to_core()
    }
}

/// A world whose motions are the scenery's.
struct Measured<'a, 'w, 's, W> {
    world: W,
    scenery: &'a Scenery<'w, 's>,
}

impl<W: PhysicsQuery<ColliderId = Entity>> PhysicsQuery for Measured<'_, '_, '_, W> {
    type ColliderId = Entity;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: glam::Vec3,
        distance: f32,
        accept: &dyn Fn(Entity) -> bool,
    ) -> Option<Hit<Entity>> {
        self.world
            .capsule_cast(capsule, direction, distance, accept)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Entity>)) {
        self.world.overlap_capsule(capsule, visit);
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(Entity) -> bool,
        visit: &mut dyn FnMut(Overlap<Entity>) -> f32,
    ) {
        self.world.deepest_overlaps(capsule, accept, visit);
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: glam::Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Entity>),
    ) {
        let scenery = self.scenery;
        (self.world).focus(capsule, travel, &mut |world| {
            run(&Measured { world, scenery })
        });
    }

    fn motion(&self, collider: Entity) -> Option<Motion> {
        self.scenery.motion(collider)
    }
}
