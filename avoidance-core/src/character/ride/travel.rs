//! How a collider has moved over one tick.

use core::fmt::Debug;

use glam::{DQuat, DVec3, Vec3};

use crate::character::context::{CharacterContext, ContactKind};
use crate::character::data::Surface;
use crate::contract::Motion;
use crate::stages::Contact;
use crate::support::math::sin_cos;
use crate::tolerances::SAME_MOTION;

/// A rigid motion over one tick.
#[derive(Clone, Copy)]
pub(crate) struct Travel {
    pub motion: Motion,
    pub turn: DQuat,
    linear: DVec3,
}

impl Travel {
    pub(super) fn new(motion: Motion, dt: f64) -> Self {
        let (axis, rate) = motion.angular.as_dvec3().normalize_and_length();
        let angle = rate * dt / 2.0;
        let (sin, cos) = if angle == 0.0 {
            (0.0, 1.0)
        } else {
            sin_cos(angle)
        };
        Self {
            motion,
            turn: DQuat::from_vec4((axis * sin).extend(cos)),
            linear: motion.linear.as_dvec3() * dt,
        }
    }

    /// A steady move at `velocity`, as of the platform that a character has jumped from.
    pub fn steady(velocity: Vec3, dt: f64) -> Self {
        Self::new(Motion::new(velocity, Vec3::ZERO, Vec3::ZERO), dt)
    }

    /// The same velocity, with no way left to go in this tick.
    pub(super) fn already_made(self) -> Self {
        Self::new(self.motion, 0.0)
    }

    /// How far the point that was at `point` has moved, along its arc.
    pub fn shift(&self, point: DVec3) -> DVec3 {
        let arm = point - (self.motion.pivot.as_dvec3() - self.linear);
        self.linear + (self.turn * arm - arm)
    }

    /// The way back from `point` to where that point was.
    pub fn shift_back(&self, point: DVec3) -> DVec3 {
        let arm = point - self.motion.pivot.as_dvec3();
        (self.turn.conjugate() * arm - arm) - self.linear
    }

    /// Where `surface` has gone.
    pub fn moved(&self, mut surface: Surface) -> Surface {
        let point = surface.point.as_dvec3();
        surface.point = (point + self.shift(point)).as_vec3();
        surface
    }

    /// Whether something with `other` motion goes along with this near `point`: it is fixed to it, or nearer
    /// to its velocity than to standing still, as a door in a train is.
    pub fn carries(&self, other: Option<Motion>, point: Vec3) -> bool {
        let own = &self.motion;
        other.is_some_and(|other| {
            let apart = other.velocity_at(own.pivot).distance(own.linear);
            let size = own.linear.length() + own.angular.length();
            let velocity = other.velocity_at(point);
            apart + other.angular.distance(own.angular) <= SAME_MOTION * size
                || velocity.distance(own.velocity_at(point)) < velocity.length()
        })
    }
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// The motion of `collider`, unless it stands still, an earlier step has had it, or its numbers are of no use.
    #[inline]
    pub fn motion_of(&self, collider: Id) -> Option<Motion> {
        self.mover.world.motion(collider).filter(|motion| {
            let moves = motion.linear != Vec3::ZERO || motion.angular != Vec3::ZERO;
            let velocity = || motion.velocity_at(self.mover.capsule.origin()).as_dvec3();
            let rim_speed = || motion.angular.as_dvec3().length() * self.mover.radius;
            let is_used_up = self.repeats_a_tick && motion.stamp().is_some();
            // Written so that a NaN is refused too.
            moves
                && !is_used_up
                && velocity().length() + rim_speed() <= self.config.mover.max_speed()
        })
    }

    /// The velocity of `collider` at `point`.
    #[inline]
    pub fn velocity_of(&self, collider: Id, point: Vec3) -> DVec3 {
        (self.motion_of(collider)).map_or(DVec3::ZERO, |it| it.velocity_at(point).as_dvec3())
    }

    /// The velocity at which `ground` carries a character whose feet are `at`.
    #[inline]
    pub fn ground_velocity(&self, collider: Id, ground: &Surface, at: DVec3) -> DVec3 {
        self.velocity_of(collider, at.as_vec3()) + self.surface_velocity(collider, ground)
    }

    /// The speed along `normal`, zero or less, at which the surface at `contact` draws back in `frame`.
    /// Other characters may be riding along, and count as still.
    pub fn receding_speed(&self, contact: &Contact<Id>, normal: DVec3, frame: DVec3) -> f64 {
        match self.kind(contact) {
            ContactKind::Character => 0.0,
            _ => (normal.dot(self.velocity_of(contact.collider, contact.point) - frame)).min(0.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use core::f32::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn a_point_follows_the_arc_and_finds_its_way_back() {
        // A quarter turn about Y, whose pivot has come from the origin to X.
        let travel = Travel::new(Motion::new(Vec3::X, Vec3::Y * FRAC_PI_2, Vec3::X), 1.0);
        let (before, now) = (DVec3::Z * 2.0, DVec3::X * 3.0);
        assert!((before + travel.shift(before)).distance(now) < 1e-6);
        assert!((now + travel.shift_back(now)).distance(before) < 1e-6);
    }

    #[test]
    fn a_train_carries_its_door_and_not_a_passing_cart() {
        let train = Travel::steady(Vec3::X * 20.0, 0.1);
        let carries =
            |velocity| train.carries(Some(Travel::steady(velocity, 0.1).motion), Vec3::ZERO);
        assert!(carries(Vec3::new(20.0, 0.0, 2.0)));
        assert!(!carries(Vec3::X * 2.0) && !train.carries(None, Vec3::ZERO));
    }
}
