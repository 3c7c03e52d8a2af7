//! The capsule that an entity's collider describes.

use avoidance_core::CapsuleShape;

use super::super::ToCore;
use super::avian3d::prelude::*;
use super::bevy::prelude::*;
use super::error::ControllerError;

/// A capsule is upright if the sine of its tilt is at most this, which allows only for rounding.
const UPRIGHT_SINE: f32 = 1e-4;

/// The relative error in a height that is written to a scaled collider and read back.
const HEIGHT_ROUNDING: f32 = 1e-5;

/// The relative error in a position that is converted to a parent's space and back.
const POSITION_ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A collider's capsule, scaled and in the entity's own frame, with the entity's pose in the world.
#[derive(Clone, Copy)]
pub(super) struct EntityCapsule {
    pub position: Vec3,
    rotation: Quat,
    center: Vec3,
    half_axis: Vec3,
    pub radius: f32,
}

impl EntityCapsule {
    pub fn new(
        collider: &Collider,
        position: Vec3,
        rotation: Quat,
    ) -> Result<Self, ControllerError> {
        let Some(([a, b], radius)) = axis_and_radius(collider.shape_scaled()) else {
            return Err(match axis_and_radius(collider.shape()) {
                Some(_) => ControllerError::NonUniformScale(collider.scale()),
                None => {
                    ControllerError::NotACapsule(format!("{:?}", collider.shape().shape_type()))
                }
            });
        };
        Ok(Self {
            position,
            rotation,
            center: a.midpoint(b),
            half_axis: (a - b) / 2.0,
            radius,
        })
    }

    /// From tip to tip.
    pub fn height(&self) -> f32 {
        2.0 * (self.half_axis.length() + self.radius)
    }

    pub fn has_height(&self, height: f32) -> bool {
        (self.height() - height).abs() <= HEIGHT_ROUNDING * self.height()
    }

    pub fn is_at(&self, position: Vec3) -> bool {
        let rounding = POSITION_ROUNDING * position.abs().max_element();
        self.position.abs_diff_eq(position, rounding)
    }

    pub fn up(&self) -> Vec3 {
        (self.rotation * Vec3::Y).normalize()
    }

    pub fn is_upright(&self) -> bool {
        self.half_axis.xz().length() <= UPRIGHT_SINE * self.half_axis.y.abs()
    }

    /// The vector from the entity's position to the capsule's centre.
    pub fn offset(&self) -> Vec3 {
        self.rotation * self.center
    }

    /// The lowest point of an upright capsule.
    pub fn feet(&self) -> Vec3 {
        self.position + self.to_feet()
    }

    pub fn set_feet(&mut self, feet: Vec3) {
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
        self.center.y += (height - self.height()) / 2.0;
        self.half_axis = Vec3::Y * (height / 2.0 - self.radius);
    }

    /// Makes this capsule the shape of `collider`, which keeps its scale.
    pub fn write_shape(&self, collider: &mut Collider) {
        let scale = collider.scale().x.abs();
        let [a, b] = [self.half_axis, -self.half_axis].map(|end| (self.center + end) / scale);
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
