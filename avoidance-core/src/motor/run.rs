//! The level velocity. It is integrated exactly, so the way covered is the same at any tick rate.

use glam::DVec3;

use super::{Controls, Motor, MotorState};
use crate::tolerances::SAME_MOTION;

/// The level velocity over one tick.
pub(super) struct Run {
    pub mean: DVec3,
    pub end: DVec3,
}

impl MotorState {
    /// The level velocity at the last tick's end. The character `kept` what walls left of that tick's
    /// mean, so this adds the rest of its acceleration, but for the part that was blocked.
    pub(super) fn resume(&self, kept: DVec3) -> DVec3 {
        let (mean, end) = (self.mean_velocity.as_dvec3(), self.end_velocity.as_dvec3());
        let lost = mean - kept;
        if lost.length() <= f64::from(SAME_MOTION) * mean.length() {
            return end;
        }
        // A wall only takes away. Anything else is the game's own velocity.
        let is_clipped = kept != DVec3::ZERO && lost.dot(kept) >= -lost.length_squared() / 2.0;
        match is_clipped {
            true => kept + (end - mean).reject_from(lost),
            false => kept,
        }
    }
}

impl Motor {
    /// The velocity that `stick` leads to from `velocity`, and the acceleration toward it.
    pub(super) fn goal(
        &self,
        velocity: DVec3,
        stick: DVec3,
        controls: &Controls,
        is_grounded: bool,
    ) -> (DVec3, f64) {
        let (acceleration, friction) = match (controls.slide, is_grounded) {
            (true, _) => (self.slide_acceleration, 0.0),
            (_, true) => (self.acceleration, self.friction),
            (_, false) => (self.air_acceleration, self.air_friction),
        };
        let grip = if is_grounded { controls.grip } else { 1.0 };
        let Some(heading) = stick.try_normalize() else {
            return (DVec3::ZERO, f64::from(friction) * f64::from(grip));
        };
        let mut speed = f64::from(self.speed) * stick.length().min(1.0);
        if controls.slide || !is_grounded {
            speed = speed.max(velocity.dot(heading));
        }
        (heading * speed, f64::from(acceleration) * f64::from(grip))
    }
}

/// Keeps `velocity` for `delay` seconds of a tick of `dt`, and then moves it toward `goal` at `rate`.
pub(super) fn approach(velocity: DVec3, (goal, rate): (DVec3, f64), delay: f64, dt: f64) -> Run {
    let (change, time) = (goal - velocity, dt - delay);
    if time <= 0.0 || rate == 0.0 || change == DVec3::ZERO {
        return Run {
            mean: velocity,
            end: velocity,
        };
    }
    let needed = change.length() / rate;
    let (end, ramp) = match needed <= time {
        true => (goal, needed),
        false => (velocity + change * (time / needed), time),
    };
    Run {
        mean: velocity + (end - velocity) * ((time - ramp / 2.0) / dt),
        end,
    }
}
