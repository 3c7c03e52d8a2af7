use glam::DVec3;

use super::{Axis, Obstacle, Separation};

/// Everything behind a plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HalfSpace {
    point: DVec3,
    normal: DVec3,
}

impl HalfSpace {
    /// The solid behind the plane through `point`. `normal` points out of it and must not be zero.
    #[inline]
    pub fn new(point: impl Into<DVec3>, normal: impl Into<DVec3>) -> Self {
        Self {
            point: point.into(),
            normal: normal.into().normalize(),
        }
    }
}

impl Obstacle for HalfSpace {
    #[inline]
    fn separation(&self, axis: &Axis) -> Separation {
        let lowest = axis.center + lowest_point(axis.half, self.normal.dot(axis.half));
        let distance = self.normal.dot(lowest - self.point);
        Separation::new(distance, lowest - self.normal * distance, self.normal).with_face(true)
    }
}

/// The lowest point of an axis whose end at `half` is `rise` above its middle. A level axis gives
/// its middle.
#[inline]
pub(super) fn lowest_point(half: DVec3, rise: f64) -> DVec3 {
    if rise > 0.0 {
        -half
    } else if rise < 0.0 {
        half
    } else {
        DVec3::ZERO
    }
}
