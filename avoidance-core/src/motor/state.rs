use glam::Vec3;

use crate::error::{self, Error};

/// All that a [`Motor`](crate::Motor) remembers of one character between ticks. Start from the default.
///
/// It is a plain value: store and restore it with the [`CharacterState`](crate::CharacterState), and
/// the same controls give the same bits. The velocity is the character's, so
/// [`set_velocity`](crate::CharacterState::set_velocity) and ticks of other inputs carry over. Its
/// timers run during those too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MotorState {
    /// The level velocity that the last tick asked for, which is its mean.
    pub(crate) mean_velocity: Vec3,
    /// The level velocity at that tick's end.
    pub(crate) end_velocity: Vec3,
    pub(crate) was_jump_down: bool,
    /// The seconds since a press that has not made a jump yet.
    pub(crate) since_press: Option<f32>,
    /// The seconds since it stood, unless it has jumped or been thrown since.
    pub(crate) since_ground: Option<f32>,
    pub(crate) air_jumps_used: u8,
    /// How much of the rise that its last ground's slope gave it goes into a jump.
    pub(crate) slope_speed: f32,
    /// While a jump can still be cut short: the speed of rise at which the jump's own part is spent.
    pub(crate) cut_until: Option<f32>,
    /// The velocity of a knock-back that the next tick starts with.
    pub(crate) knock: Option<Vec3>,
    /// The seconds for which the controls are still ignored.
    pub(crate) stun: f32,
    pub(crate) jumped: bool,
}

impl MotorState {
    /// Throws the character at `velocity` on the next tick, in place of its own. For `seconds` it then
    /// has no friction, and neither steers nor jumps. A part along up lifts it off the ground.
    #[doc(alias = "dash", alias = "launch", alias = "impulse")]
    pub const fn knock_back(&mut self, velocity: Vec3, seconds: f32) {
        (self.knock, self.stun) = (Some(velocity), seconds);
    }

    /// Whether a [knock-back](Self::knock_back) still overrides the controls.
    pub const fn is_knocked_back(&self) -> bool {
        self.stun > 0.0
    }

    /// Whether the last input saw the jump button down.
    pub const fn was_jump_down(&self) -> bool {
        self.was_jump_down
    }

    /// Whether the last input began a jump, from the ground or in the air.
    pub const fn jumped(&self) -> bool {
        self.jumped
    }

    /// How many air jumps it has made since it stood.
    pub const fn air_jumps_used(&self) -> u8 {
        self.air_jumps_used
    }

    /// Gives its air jumps back, as the ground does: for walls, ladders and pick-ups.
    pub const fn reset_air_jumps(&mut self) {
        self.air_jumps_used = 0;
    }

    /// A state may have come from a file or a network.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        error::finite_vector("the knock-back", self.knock.unwrap_or_default())?;
        error::not_negative("the knock-back's seconds", self.stun)?;
        let timers =
            [self.since_press, self.since_ground, self.cut_until].map(|it| it.unwrap_or(0.0));
        let name = "the motor's state";
        error::finite_vector(name, timers.into())?;
        error::finite_vector(name, self.mean_velocity)?;
        error::finite_vector(name, self.end_velocity)?;
        error::finite(name, self.slope_speed)
    }
}
