use glam::{DQuat, DVec3, Quat};

use super::{Axis, Obstacle, Separation};

/// A shape that is given in its own frame, rotated and then moved to its place in the world.
///
/// ```
/// use avoidance_core::geometry::{Capsule, Cylinder, Obstacle, Placed};
/// use avoidance_core::glam::{Quat, Vec3};
///
/// // A log, 4 long and 1 thick, that lies along x from 3 to 7.
/// let lying = Quat::from_rotation_z(90_f32.to_radians());
/// let log = Placed::new(Cylinder::new(2.0, 0.5), Vec3::X * 5.0, lying);
///
/// let capsule = Capsule::new(Vec3::ZERO, Vec3::Y * 0.5, 0.5);
/// let hit = log.sweep(&capsule, Vec3::X, 10.0, "log").unwrap();
/// assert!((hit.distance - 2.5).abs() < 1e-5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed<Inner> {
    inner: Inner,
    position: DVec3,
    rotation: DQuat,
}

impl<Inner> Placed<Inner> {
    /// `inner`, rotated about its origin, with that origin at `position`.
    #[inline]
    pub fn new(inner: Inner, position: impl Into<DVec3>, rotation: Quat) -> Self {
        Self {
            inner,
            position: position.into(),
            rotation: rotation.as_dquat().normalize(),
        }
    }
}

impl<Inner: Obstacle> Obstacle for Placed<Inner> {
    #[inline]
    fn separation(&self, axis: &Axis) -> Separation {
        let inverse = self.rotation.conjugate();
        let mut found = self.inner.separation(&Axis {
            center: inverse * (axis.center - self.position),
            half: inverse * axis.half,
        });
        (found.point, found.normal) = (self.rotation * found.point, self.rotation * found.normal);
        found.translated(self.position)
    }
}
