//! Between Godot's maths types and the core's.

use avoidance_parry::glam::{Mat3, Vec3};
use godot::builtin::{Basis, Vector3};

/// Godot's vector as the core's.
pub fn vec3(vector: Vector3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

/// The core's vector as Godot's.
pub fn vector3(vector: Vec3) -> Vector3 {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub(crate) fn mat3(basis: Basis) -> Mat3 {
    Mat3::from_cols(
        vec3(basis.col_a()),
        vec3(basis.col_b()),
        vec3(basis.col_c()),
    )
}

/// The most by which a few `f32` operations can have moved `point`.
pub(crate) fn rounding(point: Vec3) -> f32 {
    4.0 * f32::EPSILON * point.abs().max_element().max(1.0)
}
