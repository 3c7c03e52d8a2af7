//! The capsule that an entity's collider describes.

use super::bevy::prelude::*;
use super::engine::parry::shape::{Capsule, Shape};
use super::error::ControllerError;

/// A capsule is upright if the sine of its tilt is at most this, which allows only for rounding.
const UPRIGHT_SINE: f32 = 1e-4;

/// The relative error in a size that is written to a scaled collider and read back.
const SIZE_ROUNDING: f32 = 1e-5;

/// The relative error in a scale that has been through a matrix, or through an editor's file.
const SCALE_ROUNDING: f32 = 1e-3;

/// The default capsule in metres. The length is between the centres of the round ends.
pub const DEFAULT_RADIUS: f32 = 0.4;
pub const DEFAULT_LENGTH: f32 = 1.0;

/// A collider's capsule, scaled and in the frame of the controller's entity.
#[derive(Clone, Copy, PartialEq)]
pub struct LocalCapsule {
    pub center: Vec3,
    half_axis: Vec3,
    pub radius: f32,
    /// That of its collider.
    scale: f32,
}

impl LocalCapsule {
    /// From the unscaled `shape`, since engines make a hull of a capsule whose scale is uneven in the last bit.
    pub fn of(
        shape: &dyn Shape,
        scale: Vec3,
        (offset, rotation): (Vec3, Quat),
    ) -> Result<Self, ControllerError> {
        let ends =
            |it: &Capsule| [it.segment.a, it.segment.b].map(|end| Vec3::from(end.to_array()));
        let ([a, b], radius) = (shape.as_capsule().map(|it| (ends(it), it.radius)))
            .or_else(|| shape.as_ball().map(|it| ([Vec3::ZERO; 2], it.radius)))
            .ok_or_else(|| ControllerError::NotACapsule(format!("{:?}", shape.shape_type())))?;
        let size = scale.y.abs();
        if !(scale.abs()).abs_diff_eq(Vec3::splat(size), SCALE_ROUNDING * size) {
            return Err(ControllerError::NonUniformScale(scale));
        }
        Ok(Self {
            center: offset + rotation * (a.midpoint(b) * size),
            half_axis: rotation * ((a - b) / 2.0 * size),
            radius: radius * size,
            scale: size,
        })
    }

    /// From tip to tip.
    pub fn height(&self) -> f32 {
        2.0 * (self.half_axis.length() + self.radius)
    }

    pub fn has_size(&self, radius: f32, height: f32) -> bool {
        (self.radius - radius).abs() <= SIZE_ROUNDING * self.radius
            && (self.height() - height).abs() <= SIZE_ROUNDING * self.height()
    }

    pub fn is_upright(&self) -> bool {
        self.half_axis.xz().length() <= UPRIGHT_SINE * self.half_axis.y.abs()
    }

    /// The unit direction from its feet to its head.
    pub fn axis(&self) -> Vec3 {
        match self.is_upright() {
            true => Vec3::Y,
            false => self.half_axis.normalize() * 1_f32.copysign(self.half_axis.y),
        }
    }

    pub fn feet(&self) -> Vec3 {
        self.center - self.axis() * (self.height() / 2.0)
    }

    /// Whether `other` is this capsule at some size.
    pub fn resizes_to(&self, other: &Self) -> bool {
        (self.feet()).abs_diff_eq(other.feet(), SIZE_ROUNDING * self.height())
            && self.axis() == other.axis()
            && (self.scale - other.scale).abs() <= SCALE_ROUNDING * self.scale
    }

    /// An upright capsule with another size and the same feet.
    pub fn resized(mut self, radius: f32, height: f32) -> Self {
        self.center.y += (height - self.height()) / 2.0;
        self.half_axis = Vec3::Y * (height / 2.0 - radius).max(0.0);
        self.radius = radius;
        self
    }

    /// By how much its scale has made it smaller than a person, for whom the settings are meant. A scale that
    /// only converts a model's units has not.
    pub fn shrinkage(&self, length_unit: f32) -> f32 {
        let person = (DEFAULT_LENGTH + 2.0 * DEFAULT_RADIUS) * length_unit;
        let share = self.scale.max(self.height() / person);
        if share < 1.0 - SCALE_ROUNDING {
            share
        } else {
            1.0
        }
    }

    /// The unscaled radius and ends of a collider at `place`, which has the shape `now`.
    pub fn unscaled(&self, now: &dyn Shape, (offset, rotation): (Vec3, Quat)) -> (f32, [Vec3; 2]) {
        let ends = [self.half_axis, -self.half_axis]
            .map(|end| rotation.inverse() * (self.center + end - offset) / self.scale);
        // A crouch must not round the radius.
        let radius = (now.as_capsule().map(|it| it.radius))
            .filter(|it| self.has_size(it * self.scale, self.height()));
        (radius.unwrap_or(self.radius / self.scale), ends)
    }
}

/// The collision layers, or groups, of a collider.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Layers {
    pub memberships: u32,
    pub filters: u32,
}

/// The collider that gives a controller its capsule.
#[derive(Clone, Copy)]
pub struct CapsuleCollider {
    pub entity: Entity,
    /// Its position and rotation on the controller's entity.
    pub place: (Vec3, Quat),
    pub capsule: LocalCapsule,
    pub layers: Layers,
    pub is_solid: bool,
}

/// What the engine knows of a controller's entity.
#[derive(Clone, Copy)]
pub struct Body {
    pub position: Vec3,
    pub rotation: Quat,
    pub collider: CapsuleCollider,
    /// 1 on each axis along which it may move, and else 0.
    pub free_axes: Vec3,
    pub length_unit: f32,
}
