//! The character's settings as options.

use avoidance_conformance::Scene;

use super::numbers::jump_height;

/// Each replaces the scene's key of the same name.
#[derive(Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "The character, in metres (any of these makes the mode `character`)")]
pub(super) struct Settings {
    /// The steepest slope that it walks on [default: 45]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    max_slope: Option<f32>,
    /// The highest step that it climbs [default: 0.3]
    #[arg(long, value_name = "H", allow_negative_numbers = true)]
    max_step: Option<f32>,
    /// The farthest that it snaps down to the ground [default: 0.3]
    #[arg(long, value_name = "H", allow_negative_numbers = true)]
    snap: Option<f32>,
    /// It does not walk off drops higher than this.
    #[arg(long, value_name = "H", allow_negative_numbers = true)]
    max_drop: Option<f32>,
    /// How high it jumps, or 0 for not at all [default: 0.9 at the default gravity]
    #[arg(long, value_name = "H", value_parser = jump_height, allow_negative_numbers = true)]
    jump_height: Option<f32>,
    /// Its downward acceleration [default: 20]
    #[arg(long, value_name = "G", allow_negative_numbers = true)]
    gravity: Option<f32>,
    /// Ticks a second [default: 60]
    #[arg(long, value_name = "HZ", allow_negative_numbers = true)]
    tick_rate: Option<f32>,
    /// It does not roll off edges.
    #[arg(long)]
    flat_foot: bool,
    /// It keeps its speed along a slope, and not along the level.
    #[arg(long)]
    constant_ground_speed: bool,
}

impl Settings {
    pub fn are_given(&self) -> bool {
        *self != Self::default()
    }

    pub fn apply(&self, level: &mut Scene) {
        let unit = level.length_unit;
        let length = |metres: Option<f32>| metres.map(|it| it * unit);
        level.max_slope = self.max_slope.unwrap_or(level.max_slope);
        level.max_step = length(self.max_step).unwrap_or(level.max_step);
        level.snap = length(self.snap).unwrap_or(level.snap);
        level.max_drop = length(self.max_drop).or(level.max_drop);
        level.gravity = length(self.gravity).unwrap_or(level.gravity);
        level.tick_rate = self.tick_rate.unwrap_or(level.tick_rate);
        level.flat_foot |= self.flat_foot;
        level.constant_ground_speed |= self.constant_ground_speed;
    }

    /// The take-off speed that reaches the jump's height in `level`.
    pub fn jump(&self, level: &Scene) -> Option<f32> {
        (self.jump_height).map(|metres| (2.0 * level.gravity * metres * level.length_unit).sqrt())
    }
}
