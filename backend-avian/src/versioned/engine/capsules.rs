//! Reads each controller's body and capsule.

use super::super::bodies::unlocked_axes;
use super::super::view::excluded::Excluded;
use super::super::world::local_rotation;
use super::avian3d::collider_tree::ColliderTrees;
use super::avian3d::collision::collider::EnlargedAabb;
use super::avian3d::prelude::*;
use super::bevy::ecs::query::QueryData;
use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::bevy_ecs;
use super::compat::JointGraph;
use super::default_capsule::DefaultCapsule;
use super::filter::ControllerFilter;
use super::plugin::capsule::{Body, CapsuleCollider, Layers, LocalCapsule};
use super::plugin::error::ControllerError;
use super::plugin::prepare::Asked;
use super::plugin::warnings::Warnings;
use super::transforms::Shown;

/// Brings the components that avian needs on a controller.
#[derive(Component, Default)]
#[require(RigidBody::Kinematic, SleepingDisabled, Shown)]
pub struct OwnBody;

#[derive(QueryData)]
pub(super) struct ColliderData {
    entity: Entity,
    collider: &'static Collider,
    place: Option<&'static ColliderTransform>,
    layers: Option<&'static CollisionLayers>,
    default: Option<&'static DefaultCapsule>,
    is_sensor: Has<Sensor>,
    is_disabled: Has<ColliderDisabled>,
}

impl ColliderDataItem<'_, '_> {
    fn read(&self, controller: Entity) -> Result<CapsuleCollider, ControllerError> {
        let on_child = self.place.filter(|_| self.entity != controller);
        let place = on_child.map_or(default(), |it| (it.translation, local_rotation(it)));
        let layers = self.layers.copied().unwrap_or_default();
        Ok(CapsuleCollider {
            entity: self.entity,
            place,
            capsule: LocalCapsule::of(&**self.collider.shape(), self.collider.scale(), place)?,
            layers: Layers {
                memberships: layers.memberships.0,
                filters: layers.filters.0,
            },
            is_solid: !self.is_sensor && !self.is_disabled,
        })
    }
}

#[derive(QueryData)]
pub(super) struct BodyData {
    entity: Entity,
    kind: Option<&'static RigidBody>,
    pose: Option<(&'static Position, &'static Rotation)>,
    collider: Option<ColliderData>,
    attached: Option<&'static RigidBodyColliders>,
    locks: Option<&'static LockedAxes>,
    has_filter: Has<ControllerFilter>,
    has_constructor: Has<ColliderConstructor>,
    is_disabled: Has<RigidBodyDisabled>,
}

#[derive(SystemParam)]
pub struct Capsules<'w, 's> {
    bodies: Query<'w, 's, BodyData>,
    reader: Reader<'w, 's>,
}

impl Capsules<'_, '_> {
    pub fn body(&self, controller: Entity) -> Option<Body> {
        self.reader.read(&self.bodies.get(controller).ok()?).ok()
    }
}

#[derive(SystemParam)]
struct Reader<'w, 's> {
    colliders: Query<'w, 's, ColliderData>,
    length_unit: Res<'w, PhysicsLengthUnit>,
}

impl Reader<'_, '_> {
    fn read(&self, data: &BodyDataItem) -> Result<Body, ControllerError> {
        let kind = data.kind.ok_or(ControllerError::Missing("RigidBody"))?;
        if !kind.is_kinematic() {
            let why =
                format!("its body is `RigidBody::{kind:?}`, and must be `RigidBody::Kinematic`");
            return Err(ControllerError::BadBody(why));
        }
        let collider = self.choose(data)?;
        let (position, rotation) = data.pose.ok_or(ControllerError::Missing("Position"))?;
        Ok(Body {
            position: position.0,
            rotation: rotation.0,
            collider,
            free_axes: data.locks.map_or(Vec3::ONE, |&it| unlocked_axes(it).0),
            length_unit: self.length_unit.0,
        })
    }

    /// The controller's own collider, unless that is only the default and a child has a better one.
    fn choose(&self, data: &BodyDataItem) -> Result<CapsuleCollider, ControllerError> {
        let (controller, own) = (data.entity, data.collider.as_ref());
        let is_default =
            |it: &ColliderDataItem| it.default.is_some_and(|default| default.is(it.collider));
        let child = (data.attached)
            .filter(|it| it.iter().any(|it| it != controller) && own.is_none_or(is_default))
            .and_then(|it| self.on_child(controller, it, own.is_some()));
        match (child, own) {
            (Some(child), _) => Ok(child),
            (None, Some(own)) => own.read(controller),
            _ if data.has_constructor => Err(ControllerError::ColliderPending),
            _ => Err(ControllerError::Missing("Collider")),
        }
    }

    /// The tallest upright capsule among the children. To replace the default it must be solid and round the
    /// entity's axis, which a weapon or a trigger is not.
    fn on_child(
        &self,
        controller: Entity,
        attached: &RigidBodyColliders,
        replaces_default: bool,
    ) -> Option<CapsuleCollider> {
        let children = attached.iter().filter(|&it| it != controller);
        let capsules = children.filter_map(|child| {
            let data = self.colliders.get(child).ok()?;
            let found =
                (data.collider.shape().as_capsule()).and_then(|_| data.read(controller).ok())?;
            let is_body =
                found.is_solid && found.capsule.center.xz().length() < found.capsule.radius;
            (found.capsule.is_upright() && (is_body || !replaces_default)).then_some(found)
        });
        capsules.max_by_key(|it| (it.is_solid, it.capsule.height().to_bits()))
    }
}

#[derive(SystemParam)]
pub(super) struct Preparer<'w, 's> {
    controllers: Query<'w, 's, (Asked, BodyData)>,
    reader: Reader<'w, 's>,
    joints: Option<Res<'w, JointGraph>>,
    /// The colliders that the steps leave out, since the core has their capsules.
    excluded: ResMut<'w, Excluded>,
    trees: Res<'w, ColliderTrees>,
    boxes: Query<'w, 's, &'static EnlargedAabb>,
    warnings: Warnings<'w, 's>,
    commands: Commands<'w, 's>,
}

impl Preparer<'_, '_> {
    /// Gives a turn of `dt` seconds to each controller that is set up rightly.
    pub fn prepare(&mut self, dt: f32) {
        let excluded = &mut *self.excluded;
        excluded.clear();
        for (mut asked, data) in &mut self.controllers {
            asked.member.turn = None;
            if data.is_disabled {
                continue;
            }
            let has_joints = (self.joints.as_ref())
                .is_some_and(|it| it.joints_of(data.entity).any(|it| it.collision_disabled));
            let prepared = self.reader.read(&data).and_then(|body| {
                if body.collider.entity != data.entity && data.collider.is_some() {
                    (self.commands.entity(data.entity)).try_remove::<(Collider, DefaultCapsule)>();
                }
                asked.prepare(&body, has_joints || data.has_filter, dt)
            });
            match prepared {
                Ok(()) => excluded
                    .entities
                    .extend(data.attached.into_iter().flat_map(|it| it.iter())),
                Err(error) => self.warnings.error(data.entity, &error),
            }
        }
        // It spares each step the search of a tree that holds little but controllers.
        let bounds = |collider| self.boxes.get(collider).ok().map(EnlargedAabb::get);
        excluded.list_the_rest(&self.trees.kinematic_tree, bounds);
    }
}
