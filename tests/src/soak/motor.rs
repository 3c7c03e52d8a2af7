//! Half of a character's walks are ordinary play: a stick and a button, and no varied settings.

use avoidance_core::Motor;

use super::{Options, Run};
use crate::scene::{Mode, Scene};

impl Run<'_> {
    /// Whether the motor drives the next walks on `level`.
    pub(super) fn draws_motor(&mut self, level: &Scene) -> bool {
        level.mode == Mode::Character && self.random.bool()
    }
}

/// Gives the motor of `level` its unit, and the speed and the jump of `options` where they need that.
pub(super) fn fit(level: &mut Scene, options: &Options) {
    if level.motor == Motor::default() {
        level.motor = level.motor.with_length_unit(level.length_unit);
    }
    level.motor.speed = level.motor.speed.max(options.speed);
    if let Some(take_off) = options.jump.filter(|&it| it > 0.0 && level.gravity > 0.0) {
        level.motor.jump_height = take_off * take_off / (2.0 * level.gravity);
    }
}
