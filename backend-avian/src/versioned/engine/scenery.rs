//! avian's world as a controller sees it.

use avoidance_core::{DynamicBody, Motion, NearbyBodies, glam};

use super::super::bodies::BodyData;
use super::super::view::Motions;
use super::super::view::excluded::Excluded;
use super::super::{AvianWorld, Pieces, ToBevy, ToCore, View};
use super::avian3d::prelude::*;
use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::bevy_ecs;
use super::compat::{JointGraph, remembers_contacts};
use super::filter::ControllerFilter;
use super::plugin::level::Looker;
use super::plugin::timestep::PendingTime;
use super::poses::{BodyPoses, Stepped};

type Body<'a> = (BodyData, &'a LinearVelocity, &'a AngularVelocity);
type Place<'a> = (
    &'a RigidBody,
    &'a Position,
    &'a Rotation,
    &'a ComputedCenterOfMass,
);

#[derive(SystemParam)]
pub struct Scenery<'w, 's> {
    world: AvianWorld<'w, 's>,
    length_unit: Res<'w, PhysicsLengthUnit>,
    bodies: Query<'w, 's, Body<'static>, Without<RigidBodyDisabled>>,
    places: Query<'w, 's, Place<'static>>,
    filters: Query<'w, 's, &'static ControllerFilter>,
    joints: Option<Res<'w, JointGraph>>,
    gravity: Option<Res<'w, Gravity>>,
    contacts: Option<Res<'w, NarrowPhaseConfig>>,
    pub(super) controllers: Res<'w, Excluded>,
    poses: Res<'w, BodyPoses>,
    pending: Res<'w, PendingTime>,
}

impl Scenery<'_, '_> {
    /// The colliders on the layers of `looker`, but for its own.
    #[inline]
    pub fn view(&self, looker: &Looker) -> View<'_> {
        let layers = CollisionLayers::from_bits(looker.layers.memberships, looker.layers.filters);
        (self.world.view().with_layers(layers)).excluding_family(looker.entity, looker.has_children)
    }

    /// Whether the filter and the joints of `looker` let it collide with an entity.
    #[inline]
    pub fn collides(&self, looker: &Looker, other: Entity) -> bool {
        !looker.is_picky
            || (self.filters.get(looker.entity).ok()).is_none_or(|it| it.0(other))
                && !self.is_joined(looker.entity, other)
    }

    #[inline]
    pub fn entity(&self, collider: Entity) -> Entity {
        collider
    }

    pub fn is_moving(&self, collider: Entity) -> bool {
        self.motion(collider).is_some()
    }

    pub(super) fn body_of(&self, collider: Entity) -> Option<Entity> {
        self.world.body_of(collider)
    }

    /// The poses of a body before the step and after it, if they differ.
    pub(super) fn move_of(&self, body: Entity) -> Option<[(Vec3, Quat); 2]> {
        let (_, position, rotation, _) = self.places.get(body).ok()?;
        Some([self.poses.before(body)?, (position.0, rotation.0)]).filter(|it| it[0] != it[1])
    }

    /// All solids, by their pieces.
    pub fn pieces(&self) -> Pieces<'_> {
        self.world.view().pieces()
    }

    pub fn length_unit(&self) -> f32 {
        self.length_unit.0
    }

    /// Whether a joint disables collisions between `controller` and the body of `other`.
    fn is_joined(&self, controller: Entity, other: Entity) -> bool {
        let body = self.world.body_of(other).unwrap_or(other);
        (self.joints.as_ref()).is_some_and(|it| {
            it.joints_between(controller, body)
                .any(|it| it.collision_disabled)
        })
    }

    /// Why a replay beside `collider` may differ from the first play.
    pub fn replay_warning(&self, collider: Entity) -> Option<&'static str> {
        let is_remembered = remembers_contacts(self.contacts.as_ref()?);
        (is_remembered && self.dynamic_body(collider).is_some()).then_some(
            "beside a dynamic body, which avian moves differently in a replay. Roll its contacts back too, \
             or in `NarrowPhaseConfig` turn off `match_contacts`, and on avian 0.8 `recycle_distance`",
        )
    }

    pub fn has_dynamic_bodies(&self) -> bool {
        !self.world.trees.dynamic_tree.proxies.is_empty()
    }
}

/// How each collider has moved over avian's step.
impl Motions for Scenery<'_, '_> {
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

/// Whose each collider is.
#[derive(SystemParam)]
pub struct Owners<'w, 's> {
    owners: Query<'w, 's, &'static ColliderOf>,
    kinds: Query<
        'w,
        's,
        (
            &'static RigidBody,
            &'static LinearVelocity,
            &'static AngularVelocity,
        ),
    >,
    rotations: Query<'w, 's, &'static Rotation>,
}

impl Owners<'_, '_> {
    pub fn body_of(&self, collider: Entity) -> Option<Entity> {
        self.owners.get(collider).ok().map(|it| it.body)
    }

    /// Whether only its `Transform` moves it.
    pub fn is_animated(&self, body: Entity) -> bool {
        (self.kinds.get(body)).is_ok_and(|(kind, linear, angular)| {
            kind.is_kinematic() && [linear.0, angular.0] == [Vec3::ZERO; 2]
        })
    }

    pub fn rotation_of(&self, entity: Entity) -> Quat {
        self.rotations.get(entity).map_or(Quat::IDENTITY, |it| it.0)
    }
}
