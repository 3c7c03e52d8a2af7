//! How each collider moved over this tick, by the timeline.

use std::collections::BTreeMap;

use avoidance_core::Motion;
use avoidance_core::glam::{DQuat, DVec3};

/// Two motions that differ by less than this share are one, rounded to `f32`.
const SAME_MOTION: f64 = 1e-5;

/// A rigid motion over one tick. The default stands still.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Shift {
    travel: DVec3,
    /// The axis, scaled by radians.
    turn: DVec3,
    /// Where the pivot was a tick ago.
    pivot: DVec3,
}

impl Shift {
    pub fn of(motion: Motion, dt: f64) -> Self {
        let travel = motion.linear.as_dvec3() * dt;
        Self {
            travel,
            turn: motion.angular.as_dvec3() * dt,
            pivot: motion.pivot.as_dvec3() - travel,
        }
    }

    pub fn by(travel: DVec3) -> Self {
        Self {
            travel,
            ..Self::default()
        }
    }

    /// How far it takes what was at `point` a tick ago.
    pub fn at(&self, point: DVec3) -> DVec3 {
        let arm = point - self.pivot;
        self.travel + (self.turned(arm) - arm)
    }

    pub fn turned(&self, direction: DVec3) -> DVec3 {
        match self.turns() {
            true => DQuat::from_scaled_axis(self.turn) * direction,
            false => direction,
        }
    }

    pub fn turns(&self) -> bool {
        self.turn != DVec3::ZERO
    }

    pub fn is_still(&self) -> bool {
        self.travel == DVec3::ZERO && !self.turns()
    }

    /// Whether it turns about anything but `up`.
    pub fn tilts(&self, up: DVec3) -> bool {
        self.turn.cross(up).length() > SAME_MOTION * self.turn.length()
    }

    /// Whether things near `point` that have the two motions are fixed to each other.
    pub fn is_same(&self, other: &Self, point: DVec3) -> bool {
        let agree = |a: DVec3, b: DVec3| a.distance(b) <= SAME_MOTION * a.length();
        self == other || agree(self.turn, other.turn) && agree(self.at(point), other.at(point))
    }
}

/// The colliders that moved on this tick.
#[derive(Default)]
pub(super) struct Movers(BTreeMap<usize, Shift>);

impl Movers {
    pub fn set(&mut self, collider: usize, shift: Option<Shift>) {
        match shift {
            Some(shift) => self.0.insert(collider, shift),
            None => self.0.remove(&collider),
        };
    }

    pub fn contains(&self, collider: usize) -> bool {
        self.0.contains_key(&collider)
    }

    pub fn shift(&self, collider: usize) -> Shift {
        self.0.get(&collider).copied().unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Shift)> {
        self.0.iter().map(|(&collider, shift)| (collider, shift))
    }
}
