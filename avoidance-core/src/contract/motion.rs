use glam::{Quat, Vec3};

use crate::support::math::acute_angle;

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
    stamp: Option<u32>,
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
            stamp: None,
        }
    }

    /// The motion that took something from the position and rotation `before` to those of `now` in
    /// `dt` seconds, about the point of it that is now at `pivot`. `None` if it did not move, or if no
    /// time passed.
    pub fn between(before: (Vec3, Quat), now: (Vec3, Quat), pivot: Vec3, dt: f32) -> Option<Self> {
        if before == now || dt <= 0.0 {
            return None;
        }
        let (mut travel, mut angle) = (now.0.as_dvec3() - before.0.as_dvec3(), glam::DVec3::ZERO);
        if before.1 != now.1 {
            let turn = (now.1.as_dquat() * before.1.as_dquat().conjugate()).normalize();
            let arm = pivot.as_dvec3() - now.0.as_dvec3();
            travel += arm - turn.conjugate() * arm;
            // `to_scaled_axis` would use the platform's own `atan2`.
            let axis = if turn.w < 0.0 { -turn } else { turn }.xyz();
            angle = axis.normalize_or_zero() * 2.0 * acute_angle(axis.length(), turn.w.abs());
        }
        let rate = |change: glam::DVec3| (change / f64::from(dt)).as_vec3();
        Some(Self::new(rate(travel), rate(angle), pivot))
    }

    /// The same motion with a number that names this one move, for a world that cannot tell when a tick ends.
    ///
    /// A character remembers a stamp from its last step. If it meets that again, the world has not moved
    /// since, and all stamped motions count as rest.
    #[must_use]
    pub const fn with_stamp(mut self, stamp: u32) -> Self {
        self.stamp = Some(stamp);
        self
    }

    #[inline]
    pub(crate) const fn stamp(&self) -> Option<u32> {
        self.stamp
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
