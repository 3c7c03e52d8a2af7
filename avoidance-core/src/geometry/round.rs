use glam::DVec3;

use super::{Axis, Capsule, Obstacle, Segment, Separation};

/// Every point within a radius of another shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounded<Inner> {
    inner: Inner,
    radius: f64,
}

impl<Inner> Rounded<Inner> {
    /// `inner`, grown by `radius` in every direction.
    #[inline]
    pub fn new(inner: Inner, radius: f32) -> Self {
        Self {
            inner,
            radius: radius.into(),
        }
    }
}

impl<Inner: Obstacle> Obstacle for Rounded<Inner> {
    #[inline]
    fn separation(&self, axis: &Axis) -> Separation {
        self.inner.separation(axis).rounded(self.radius)
    }
}

/// A solid ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere {
    center: DVec3,
    radius: f32,
}

impl Sphere {
    /// The ball of `radius` round `center`.
    #[inline]
    pub fn new(center: impl Into<DVec3>, radius: f32) -> Self {
        Self {
            center: center.into(),
            radius,
        }
    }
}

impl Obstacle for Sphere {
    #[inline]
    fn separation(&self, axis: &Axis) -> Separation {
        Rounded::new(Segment::new(self.center, self.center), self.radius).separation(axis)
    }
}

/// One capsule as an obstacle to another. Two that share their axis part at right angles to it,
/// always in the same direction.
impl Obstacle for Capsule {
    #[inline]
    fn separation(&self, axis: &Axis) -> Separation {
        let Axis { center, half } = self.into();
        Rounded::new(Segment::new(center - half, center + half), self.radius()).separation(axis)
    }
}
