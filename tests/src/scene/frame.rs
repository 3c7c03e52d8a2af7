use avoidance_core::glam::{DQuat, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::Pose;

/// Places a whole scene in the world: scales it, turns it about the origin, then moves it.
///
/// Every other key, expectations included, stays in the scene's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Frame {
    /// Degrees about X, then Y, then Z. Up and gravity turn too.
    pub rotation: Vec3,
    /// Where the scene's origin lands, in the scene's lengths.
    pub offset: Vec3,
    /// A factor on every length and on the length unit: 100 plays it in centimetres.
    pub scale: f32,
}

impl Default for Frame {
    fn default() -> Self {
        Self::new(Vec3::ZERO, Vec3::ZERO, 1.0)
    }
}

impl Frame {
    /// A frame from its fields.
    pub const fn new(rotation: Vec3, offset: Vec3, scale: f32) -> Self {
        Self {
            rotation,
            offset,
            scale,
        }
    }

    /// A direction of the scene, in the world.
    pub fn direction(&self, direction: Vec3) -> Vec3 {
        (self.turn() * direction.as_dvec3()).as_vec3()
    }

    /// A velocity or displacement of the scene, in the world.
    pub fn vector(&self, vector: Vec3) -> Vec3 {
        self.exact_vector(vector.as_dvec3()).as_vec3()
    }

    /// A point of the scene, in the world.
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.exact_point(point.as_dvec3()).as_vec3()
    }

    /// A direction of the world, in the scene.
    pub fn local_direction(&self, direction: Vec3) -> DVec3 {
        self.turn().inverse() * direction.as_dvec3()
    }

    /// A velocity or displacement of the world, in the scene.
    pub fn local_vector(&self, vector: Vec3) -> DVec3 {
        self.local_direction(vector) / f64::from(self.scale)
    }

    /// A point of the world, in the scene.
    pub fn local_point(&self, point: Vec3) -> DVec3 {
        let unscaled = point.as_dvec3() / f64::from(self.scale);
        self.turn().inverse() * (unscaled - self.offset.as_dvec3())
    }

    pub(super) fn exact_vector(&self, vector: DVec3) -> DVec3 {
        self.turn() * vector * f64::from(self.scale)
    }

    pub(super) fn exact_point(&self, point: DVec3) -> DVec3 {
        (self.turn() * point + self.offset.as_dvec3()) * f64::from(self.scale)
    }

    pub(super) fn pose(&self, position: DVec3, rotation: DQuat) -> Pose {
        let rotation = (self.turn() * rotation).as_quat();
        Pose::new(self.exact_point(position).as_vec3(), rotation)
    }

    fn turn(&self) -> DQuat {
        turn_by_degrees(self.rotation)
    }
}

/// The turn about the fixed X, then Y, then Z axis.
pub(super) fn turn_by_degrees(degrees: Vec3) -> DQuat {
    if degrees == Vec3::ZERO {
        return DQuat::IDENTITY;
    }
    let [x, y, z] = degrees.as_dvec3().to_array().map(f64::to_radians);
    DQuat::from_rotation_z(z) * DQuat::from_rotation_y(y) * DQuat::from_rotation_x(x)
}
