use glam::Vec3;

/// The rigid motion of a collider, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// The velocity of `pivot`, in lengths a second.
    pub linear: Vec3,
    /// The turn about `pivot`: the axis, scaled by radians a second.
    pub angular: Vec3,
    /// Where the point that it turns about is now, such as the body's centre of mass.
    pub pivot: Vec3,
    /// Marks a crowd's member that has not stepped in this tick yet. It travels here, and not by a
    /// method of the world, so that it passes through every wrapper.
    is_pending: bool,
}

impl Motion {
    /// A motion from its fields.
    #[inline]
    pub const fn new(linear: Vec3, angular: Vec3, pivot: Vec3) -> Self {
        Self {
            linear,
            angular,
            pivot,
            is_pending: false,
        }
    }

    /// The mark of a crowd's member at `center` that has not stepped in this tick yet.
    #[cfg(feature = "alloc")]
    pub(crate) const fn pending(center: Vec3) -> Self {
        Self {
            is_pending: true,
            ..Self::new(Vec3::ZERO, Vec3::ZERO, center)
        }
    }

    /// The centre of such a member.
    pub(crate) fn pending_center(&self) -> Option<Vec3> {
        self.is_pending.then_some(self.pivot)
    }

    /// The velocity of the collider's surface at a world `point`.
    #[inline]
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.linear + self.angular.cross(point - self.pivot)
    }
}
