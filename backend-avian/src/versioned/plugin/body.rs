//! The capsule that an entity's collider describes.

use avoidance_core::{CapsuleShape, Error};

use super::super::ToCore;
use super::avian3d::prelude::*;
use super::bevy::prelude::*;

/// The sine of the lean up to which a capsule counts as upright, which allows for rounding alone.
const UPRIGHT_LEAN: f32 = 1e-4;

/// The share by which a height may change on its way through a scaled collider and back.
const SAME_HEIGHT: f32 = 1e-5;

/// The share by which a position may change on its way through a parent's transform and back.
const SAME_PLACE: f32 = 4.0 * f32::EPSILON;

/// Why a controller cannot be moved.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("it has no `{0}`")]
    Missing(&'static str),
    #[error("its body is `RigidBody::{0:?}`, and must be `RigidBody::Kinematic`")]
    NotKinematic(RigidBody),
    #[error("its `Collider` is a {0}, and must be a capsule or a sphere")]
    NotACapsule(String),
    #[error("its scale is {0}, and must be the same on every axis to leave it a capsule")]
    Squashed(Vec3),
    #[error("its capsule must lie along the entity's Y axis, unless the mode is `Free`")]
    NotUpright,
    #[error("its {0} is {1}, but must be finite and 0 or more")]
    BadSetting(&'static str, f32),
    #[error(transparent)]
    Refused(#[from] Error),
}

/// A collider's capsule, scaled and in the entity's own frame, with the entity's place in the world.
#[derive(Clone, Copy)]
pub(super) struct Body {
    pub position: Vec3,
    rotation: Quat,
    centre: Vec3,
    half_axis: Vec3,
    pub radius: f32,
}

impl Body {
    pub fn new(collider: &Collider, position: Vec3, rotation: Quat) -> Result<Self, Fault> {
        let Some(([a, b], radius)) = axis_and_radius(collider.shape_scaled()) else {
            return Err(match axis_and_radius(collider.shape()) {
                Some(_) => Fault::Squashed(collider.scale()),
                None => Fault::NotACapsule(format!("{:?}", collider.shape().shape_type())),
            });
        };
        Ok(Self {
            position,
            rotation,
            centre: a.midpoint(b),
            half_axis: (a - b) / 2.0,
            radius,
        })
    }

    /// From tip to tip.
    pub fn height(&self) -> f32 {
        2.0 * (self.half_axis.length() + self.radius)
    }

    pub fn has_height(&self, height: f32) -> bool {
        (self.height() - height).abs() <= SAME_HEIGHT * self.height()
    }

    pub fn is_at(&self, position: Vec3) -> bool {
        let rounding = SAME_PLACE * position.abs().max_element();
        self.position.abs_diff_eq(position, rounding)
    }

    pub fn up(&self) -> Vec3 {
        (self.rotation * Vec3::Y).normalize()
    }

    pub fn is_upright(&self) -> bool {
        self.half_axis.xz().length() <= UPRIGHT_LEAN * self.half_axis.y.abs()
    }

    /// The way from the entity's position to the capsule's centre.
    pub fn offset(&self) -> Vec3 {
        self.rotation * self.centre
    }

    /// The lowest point of an upright capsule.
    pub fn feet(&self) -> Vec3 {
        self.position + self.to_feet()
    }

    pub fn stand_at(&mut self, feet: Vec3) {
        self.position = feet - self.to_feet();
    }

    fn to_feet(self) -> Vec3 {
        self.offset() - self.up() * (self.height() / 2.0)
    }

    /// The shape whose position is the entity's.
    pub fn shape(&self) -> CapsuleShape {
        let axis = self.rotation * self.half_axis.normalize_or(Vec3::Y);
        CapsuleShape::new(self.radius, self.height())
            .with_axis(axis.to_core())
            .with_offset(self.offset().to_core())
    }

    /// Changes an upright capsule's height, and leaves its feet and the entity's position as they are.
    pub fn resize(&mut self, height: f32) {
        self.centre.y += (height - self.height()) / 2.0;
        self.half_axis = Vec3::Y * (height / 2.0 - self.radius);
    }

    /// Makes this capsule the shape of `collider`, which keeps its scale.
    pub fn write_shape(&self, collider: &mut Collider) {
        let scale = collider.scale().x.abs();
        let [a, b] = [self.half_axis, -self.half_axis].map(|end| (self.centre + end) / scale);
        let unscaled = Collider::capsule_endpoints(self.radius / scale, a, b);
        collider.set_shape(unscaled.shape().clone());
    }
}

fn axis_and_radius(shape: &super::avian3d::parry::shape::SharedShape) -> Option<([Vec3; 2], f32)> {
    if let Some(ball) = shape.as_ball() {
        return Some(([Vec3::ZERO; 2], ball.radius));
    }
    let capsule = shape.as_capsule()?;
    let ends = [capsule.segment.a, capsule.segment.b].map(|end| Vec3::from_array(end.to_array()));
    Some((ends, capsule.radius))
}
