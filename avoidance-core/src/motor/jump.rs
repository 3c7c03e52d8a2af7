//! Jumps and gravity. Speeds of rise are relative to the lift that the character stands on or left.

use super::{Motor, MotorState};
use crate::character::Interlude;
use crate::support::math::sqrt;

/// A timer is right to this share of a tick. Its rounding would else add a tick, or take one.
const TIMER_ROUNDING: f32 = 0.01;

/// A stored or packed speed is right to this share.
const SPEED_ROUNDING: f64 = 1e-3;

impl MotorState {
    /// Notes a new press, and forgets what has waited too long.
    pub(super) fn read_button(&mut self, motor: &Motor, is_down: bool, dt: f32) {
        if is_down && !self.was_jump_down {
            self.since_press = Some(0.0);
        }
        self.was_jump_down = is_down;
        // A pause has no tick to round by, and forgets nothing.
        let within = |limit: f32| move |&age: &f32| dt == 0.0 || age <= limit + TIMER_ROUNDING * dt;
        self.since_press = self.since_press.filter(within(motor.jump_buffer));
        self.since_ground = self.since_ground.filter(within(motor.coyote_time));
    }

    /// Spends a waiting press if it can jump, and gives the speed that the slope adds to that jump.
    pub(super) fn try_jump(&mut self, motor: &Motor) -> Option<f32> {
        if self.since_press.is_none() || self.is_knocked_back() {
            return None;
        }
        let slope_speed = match self.since_ground.take() {
            Some(_) => self.slope_speed,
            None if self.air_jumps_used < motor.air_jumps => {
                self.air_jumps_used += 1;
                0.0
            }
            None => return None,
        };
        self.since_press = None;
        Some(slope_speed)
    }

    /// Takes in the ticks that other inputs drove, after which the character `is_rising` or not.
    pub(super) fn catch_up(&mut self, interlude: Interlude, is_rising: bool) {
        let stun = self.stun;
        self.pass_time(interlude.seconds);
        if self.knock.is_some() {
            self.stun = stun;
        }
        if interlude.since_ground.is_some() {
            (self.since_ground, self.air_jumps_used) = (interlude.since_ground, 0);
        }
        // The other input has spent the ground's jump.
        self.since_ground = self.since_ground.filter(|_| !is_rising);
        [self.mean_velocity, self.end_velocity] = Default::default();
        (self.slope_speed, self.cut_until) = (0.0, None);
    }

    pub(super) fn pass_time(&mut self, dt: f32) {
        let timers = [&mut self.since_press, &mut self.since_ground];
        for age in timers.into_iter().flatten() {
            *age = (*age + dt).min(f32::MAX);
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

    /// Whether a jump can have left this `speed`. A faster one is the game's, as from a pad, and is not cut short.
    pub(super) fn is_rise_of_a_jump(&self, speed: f64) -> bool {
        speed > 0.0 && speed <= self.jump_speed() * (1.0 + SPEED_ROUNDING)
    }

    /// The mean gravity over a tick that starts at `rise_speed`. It is stronger down to the speed
    /// `cut_until`, is scaled by `fall_scale` from the top on, and ends at the top falling speed.
    /// That is through the air, or a character that left a faster `lift` would rise for good. A sinking lift
    /// adds its own speed, so that its rider lands again.
    pub(super) fn mean_gravity(
        &self,
        rise_speed: f64,
        lift: f64,
        cut_until: Option<f32>,
        fall_scale: f32,
        dt: f64,
    ) -> f64 {
        let gravity = f64::from(self.gravity);
        if dt == 0.0 || gravity == 0.0 {
            return gravity;
        }
        let stronger = f64::from(self.jump_height) / f64::from(self.min_jump_height);
        // Each pull lasts down to its speed.
        let stages = [
            (stronger.max(1.0), cut_until.map_or(rise_speed, f64::from)),
            (1.0, 0.0),
            (
                fall_scale.into(),
                -f64::from(self.max_fall_speed) - lift.max(0.0),
            ),
        ];
        let (mut loss, mut left) = (0.0, dt);
        for (scale, until) in stages.into_iter().filter(|&(scale, _)| scale > 0.0) {
            let pull = gravity * scale;
            let time = ((rise_speed - loss - until) / pull).max(0.0).min(left);
            (loss, left) = (loss + pull * time, left - time);
        }
        loss / dt
    }
}
