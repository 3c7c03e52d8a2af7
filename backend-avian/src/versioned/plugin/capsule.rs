//! The capsule that an entity's collider describes.

use avoidance_core::CapsuleShape;

use super::super::ToCore;
use super::super::world::local_rotation;
use super::avian3d::prelude::*;
use super::bevy::ecs::query::QueryData;
use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::bevy_ecs;
use super::default_capsule::DefaultCapsule;
use super::error::ControllerError;

/// A capsule is upright if the sine of its tilt is at most this, which allows only for rounding.
const UPRIGHT_SINE: f32 = 1e-4;

/// The relative error in a size that is written to a scaled collider and read back.
const SIZE_ROUNDING: f32 = 1e-5;

/// The relative error in a scale that has been through a matrix, or through an editor's file.
const SCALE_ROUNDING: f32 = 1e-3;

/// The relative error in a position that is converted to a parent's space and back.
const POSITION_ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A collider's capsule, scaled and in the frame of the controller's entity.
#[derive(Clone, Copy)]
pub(super) struct LocalCapsule {
    center: Vec3,
    half_axis: Vec3,
    pub radius: f32,
}

impl LocalCapsule {
    /// From the unscaled shape, since avian makes a hull of a capsule whose scale is uneven in the last bit.
    fn of(collider: &Collider, (offset, rotation): (Vec3, Quat)) -> Result<Self, ControllerError> {
        let (shape, scale) = (collider.shape(), collider.scale());
        let ends = |it: &super::avian3d::parry::shape::Capsule| {
            (
                [it.segment.a, it.segment.b].map(|end| Vec3::from_array(end.to_array())),
                it.radius,
            )
        };
        let ([a, b], radius) = (shape.as_capsule().map(ends))
            .or_else(|| shape.as_ball().map(|it| ([Vec3::ZERO; 2], it.radius)))
            .ok_or_else(|| ControllerError::NotACapsule(format!("{:?}", shape.shape_type())))?;
        let size = scale.y.abs();
        if !scale
            .abs()
            .abs_diff_eq(Vec3::splat(size), SCALE_ROUNDING * size)
        {
            return Err(ControllerError::NonUniformScale(scale));
        }
        Ok(Self {
            center: offset + rotation * (a.midpoint(b) * size),
            half_axis: rotation * ((a - b) / 2.0 * size),
            radius: radius * size,
        })
    }

    /// From tip to tip.
    pub fn height(&self) -> f32 {
        2.0 * (self.half_axis.length() + self.radius)
    }

    pub fn has_height(&self, height: f32) -> bool {
        (self.height() - height).abs() <= SIZE_ROUNDING * self.height()
    }

    pub fn has_radius(&self, radius: f32) -> bool {
        (self.radius - radius).abs() <= SIZE_ROUNDING * self.radius
    }

    pub fn has_size_of(&self, other: &Self) -> bool {
        self.has_radius(other.radius) && self.has_height(other.height())
    }

    pub fn is_upright(&self) -> bool {
        self.half_axis.xz().length() <= UPRIGHT_SINE * self.half_axis.y.abs()
    }

    /// An upright capsule with another size and the same feet.
    pub fn resized(mut self, radius: f32, height: f32) -> Self {
        if (radius, height) != (self.radius, self.height()) {
            self.center.y += (height - self.height()) / 2.0;
            self.half_axis = Vec3::Y * (height / 2.0 - radius).max(0.0);
            self.radius = radius;
        }
        self
    }

    /// Becomes `base` at this size, unless it already has that size.
    pub fn resize(&mut self, base: &Self, radius: f32, height: f32) {
        if !self.has_radius(radius) || !self.has_height(height) {
            *self = base.resized(radius, height);
        }
    }

    /// Whether `other` is this capsule at some height, and at this radius or at `other_radius`.
    pub fn resizes_to(&self, other: &Self, other_radius: Option<f32>) -> bool {
        let resized = self.resized(other.radius, other.height());
        (resized.center).abs_diff_eq(other.center, SIZE_ROUNDING * self.height())
            && (other.has_radius(self.radius)
                || other_radius.is_some_and(|it| other.has_radius(it)))
    }

    /// Makes this capsule the shape of `collider`, which keeps its scale and its place on the entity.
    pub fn write_shape(&self, collider: &mut Collider, (offset, rotation): (Vec3, Quat)) {
        let scale = collider.scale().y.abs();
        let [a, b] = [self.half_axis, -self.half_axis]
            .map(|end| rotation.inverse() * (self.center + end - offset) / scale);
        // A crouch must not round the radius.
        let radius = (collider.shape().as_capsule().map(|it| it.radius))
            .filter(|it| self.has_radius(it * scale))
            .unwrap_or(self.radius / scale);
        collider.set_shape(Collider::capsule_endpoints(radius, a, b).shape().clone());
    }
}

/// A capsule with its entity's pose in the world.
#[derive(Clone, Copy)]
pub(super) struct EntityCapsule {
    pub position: Vec3,
    pub rotation: Quat,
    pub local: LocalCapsule,
}

impl EntityCapsule {
    pub fn is_at(&self, position: Vec3) -> bool {
        let rounding = POSITION_ROUNDING * position.abs().max_element();
        self.position.abs_diff_eq(position, rounding)
    }

    pub fn up(&self) -> Vec3 {
        (self.rotation * Vec3::Y).normalize()
    }

    /// The unit direction of the capsule's axis.
    pub fn axis(&self) -> Vec3 {
        self.rotation * self.local.half_axis.normalize_or(Vec3::Y)
    }

    /// The vector from the entity's position to the capsule's centre.
    pub fn offset(&self) -> Vec3 {
        self.rotation * self.local.center
    }

    /// The lowest point of an upright capsule.
    pub fn feet(&self) -> Vec3 {
        self.position + self.to_feet()
    }

    pub fn set_feet(&mut self, feet: Vec3) {
        self.position = feet - self.to_feet();
    }

    fn to_feet(self) -> Vec3 {
        self.offset() - self.up() * (self.local.height() / 2.0)
    }

    /// The shape whose position is the entity's.
    pub fn shape(&self) -> CapsuleShape {
        CapsuleShape::new(self.local.radius, self.local.height())
            .with_axis(self.axis().to_core())
            .with_offset(self.offset().to_core())
    }

    pub fn in_world(&self) -> avoidance_core::Capsule {
        self.shape().at(self.position.to_core())
    }
}

/// The collider that gives a controller its capsule.
#[derive(Clone, Copy)]
pub(super) struct CapsuleCollider {
    pub entity: Entity,
    /// Its position and rotation on the controller's entity.
    pub place: (Vec3, Quat),
    pub capsule: LocalCapsule,
    pub layers: CollisionLayers,
    pub is_solid: bool,
    /// Whether it is a child's, and the entity's default capsule is still there.
    pub replaces_default: bool,
}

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
        Ok(CapsuleCollider {
            entity: self.entity,
            place,
            capsule: LocalCapsule::of(self.collider, place)?,
            layers: self.layers.copied().unwrap_or_default(),
            is_solid: !self.is_sensor && !self.is_disabled,
            replaces_default: false,
        })
    }
}

#[derive(SystemParam)]
pub(super) struct Capsules<'w, 's> {
    colliders: Query<'w, 's, ColliderData>,
    attached: Query<'w, 's, &'static RigidBodyColliders>,
    constructors: Query<'w, 's, (), With<ColliderConstructor>>,
}

impl Capsules<'_, '_> {
    pub fn find(&self, controller: Entity) -> Result<CapsuleCollider, ControllerError> {
        let (own, attached) = (
            self.colliders.get(controller),
            self.attached.get(controller),
        );
        self.choose(controller, own.ok().as_ref(), attached.ok())
    }

    /// The controller's `own` collider, unless that is only the default and a child has a better one.
    pub fn choose(
        &self,
        controller: Entity,
        own: Option<&ColliderDataItem>,
        attached: Option<&RigidBodyColliders>,
    ) -> Result<CapsuleCollider, ControllerError> {
        let is_default =
            |it: &ColliderDataItem| it.default.is_some_and(|default| default.is(it.collider));
        let child = attached
            .filter(|it| it.iter().any(|it| it != controller) && own.is_none_or(is_default))
            .and_then(|it| self.on_child(controller, it, own.is_some()));
        match (child, own) {
            (Some(child), _) => Ok(child),
            (None, Some(own)) => own.read(controller),
            _ if self.constructors.contains(controller) => Err(ControllerError::ColliderPending),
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
            let found = data
                .collider
                .shape()
                .as_capsule()
                .and_then(|_| data.read(controller).ok())?;
            let is_body =
                found.is_solid && found.capsule.center.xz().length() < found.capsule.radius;
            (found.capsule.is_upright() && (is_body || !replaces_default)).then_some(found)
        });
        let rank = |it: &CapsuleCollider| (it.is_solid, it.capsule.height().to_bits());
        capsules.max_by_key(rank).map(|found| CapsuleCollider {
            replaces_default,
            ..found
        })
    }
}
