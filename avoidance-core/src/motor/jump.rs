//! Jumps and gravity. Speeds of rise are relative to the lift that the character stands on or left.

use super::{Motor, MotorState};
use crate::support::math::sqrt;

/// A timer with under this share of a tick left has run out. Rounding would else add a tick to it.
const TIMER_ROUNDING: f32 = 0.01;

impl MotorState {
    /// Notes a new press, and forgets what has waited too long.
    pub(super) fn read_button(&mut self, motor: &Motor, is_down: bool) {
        if is_down && !self.was_jump_down {
            self.since_press = Some(0.0);
        }
        self.was_jump_down = is_down;
        self.since_press = self.since_press.filter(|&age| age <= motor.jump_buffer);
        self.since_ground = self.since_ground.filter(|&age| age <= motor.coyote_time);
    }

    /// Spends a waiting press if it can jump, and gives how fast the slope under that jump rises.
    pub(super) fn try_jump(&mut self, motor: &Motor) -> Option<f32> {
        if self.since_press.is_none() || self.is_knocked_back() {
            return None;
        }
        // Downhill, a jump that went with the slope would not seem to rise at all.
        let slope_speed = match self.since_ground.take() {
            Some(_) => self.slope_speed.max(0.0),
            None if self.air_jumps_used < motor.air_jumps => {
                self.air_jumps_used += 1;
                0.0
            }
            None => return None,
        };
        self.since_press = None;
        Some(slope_speed)
    }

    pub(super) fn pass_time(&mut self, dt: f32) {
        let timers = [&mut self.since_press, &mut self.since_ground];
        for age in timers.into_iter().flatten() {
            *age += dt;
        }
        let left = self.stun - dt;
        self.stun = if left > TIMER_ROUNDING * dt {
            left
        } else {
            0.0
        };
    }
}

impl Motor {
    /// The take-off speed that reaches `jump_height`.
    pub(super) fn jump_speed(&self) -> f64 {
        sqrt(2.0 * f64::from(self.gravity) * f64::from(self.jump_height))
    }

    /// The mean gravity over a tick that starts at `rise_speed`. It is stronger down to the speed
    /// `cut_until`, and ends at the top falling speed.
    pub(super) fn mean_gravity(&self, rise_speed: f64, cut_until: Option<f32>, dt: f64) -> f64 {
        let gravity = f64::from(self.gravity);
        if dt == 0.0 || gravity == 0.0 {
            return gravity;
        }
        let stronger = f64::from(self.jump_height) / f64::from(self.min_jump_height);
        let cut_gravity = gravity * stronger.max(1.0);
        let to_cut = cut_until.map_or(0.0, |until| (rise_speed - f64::from(until)).max(0.0));
        let cut_time = (to_cut / cut_gravity).min(dt);
        let loss = cut_gravity * cut_time + gravity * (dt - cut_time);
        let to_top_speed = (rise_speed + f64::from(self.max_fall_speed)).max(0.0);
        loss.min(to_top_speed) / dt
    }
}
