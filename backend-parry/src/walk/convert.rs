//! Between parry's maths types and the core's, which may come from different versions of glam.

use avoidance_core::glam::{DVec3, Quat, Vec3, Vec3A};

use super::parry3d::math::{Pose, Vector};
use crate::convex::Frame;

#[inline]
pub(super) fn narrow(vector: Vector) -> Vec3 {
    Vec3::from_array(vector.to_array())
}

#[inline]
pub(super) fn lanes(vector: Vector) -> Vec3A {
    narrow(vector).into()
}

#[inline]
pub(super) fn wide(vector: Vector) -> DVec3 {
    narrow(vector).as_dvec3()
}

#[inline]
pub(super) fn vector(lanes: Vec3A) -> Vector {
    Vector::from_array(lanes.to_array())
}

#[inline]
pub(super) fn frame(pose: &Pose) -> Frame {
    Frame::new(
        narrow(pose.translation),
        Quat::from_array(pose.rotation.to_array()),
    )
}
