use super::input::Input;
use crate::error::{self, Error};

/// The ticks that other inputs have driven since a [`Motor`](crate::Motor) last did. The motor does
/// not see them, and catches its timers up from this.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Interlude {
    pub seconds: f32,
    /// The seconds since the last of them that began on the ground, if any did.
    pub since_ground: Option<f32>,
}

impl Interlude {
    /// What follows `last` after a tick of `input`. Until a motor drives there is none, so that the
    /// state of a character at rest stays the same.
    #[inline]
    pub fn after(last: Option<Self>, input: &Input, was_grounded: bool) -> Option<Self> {
        if input.is_from_motor {
            return Some(Self::default());
        }
        let later = |seconds: f32| (seconds + input.dt).min(f32::MAX);
        last.map(|last| Self {
            seconds: later(last.seconds),
            since_ground: (was_grounded.then_some(0.0).or(last.since_ground)).map(later),
        })
    }

    /// A state may have come from a file or a network.
    pub fn validate(&self) -> Result<(), Error> {
        let mut times = self.since_ground.into_iter().chain([self.seconds]);
        times.try_for_each(|it| error::not_negative("the time since the motor drove", it))
    }
}
