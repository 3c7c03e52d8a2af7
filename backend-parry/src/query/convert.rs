//! Converts between parry's maths types and the core's, which may come from different versions of glam.

use avoidance_core::glam::{DVec3, Quat, Vec3, Vec3A};

use super::parry3d::math::{Pose, Vector};
use super::parry3d::shape;
use crate::convex::Frame;

#[inline]
pub(super) fn to_vec3(vector: Vector) -> Vec3 {
    Vec3::from_array(vector.to_array())
}

#[inline]
pub(super) fn to_vec3a(vector: Vector) -> Vec3A {
    to_vec3(vector).into()
}

#[inline]
pub(super) fn to_dvec3(vector: Vector) -> DVec3 {
    to_vec3(vector).as_dvec3()
}

#[inline]
pub(super) fn to_parry(vector: Vec3A) -> Vector {
    Vector::from_array(vector.to_array())
}

#[inline]
pub(super) fn to_frame(pose: &Pose) -> Frame {
    Frame::new(
        to_vec3(pose.translation),
        Quat::from_array(pose.rotation.to_array()),
    )
}

#[inline(always)]
pub(super) fn to_corners(triangle: &shape::Triangle) -> [Vec3A; 3] {
    [
        to_vec3a(triangle.a),
        to_vec3a(triangle.b),
        to_vec3a(triangle.c),
    ]
}

#[inline(always)]
pub(super) fn to_world_corners(frame: &Frame, local: &shape::Triangle) -> [DVec3; 3] {
    frame.points_to_world([to_dvec3(local.a), to_dvec3(local.b), to_dvec3(local.c)])
}
