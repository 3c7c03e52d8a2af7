//! The values that a game hands to a character and gets back.

mod config;
mod input;
mod state;
mod stepped;
mod surface;

pub use config::CharacterConfig;
pub(super) use input::Wish;
pub use input::{Gravity, Input};
pub use state::CharacterState;
pub use stepped::{Ground, Stepped};
pub(super) use surface::{GroundFeature, Surface, Tread};
