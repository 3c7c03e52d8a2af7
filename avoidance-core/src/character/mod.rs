//! The character: ground, slopes, steps, ledges and platforms, above the three stages.
//!
//! [`tick`] puts the parts of one step in order. Each part moves only through the stages, so the
//! promise holds for all of them.

mod air;
mod amble;
mod carry;
mod config;
mod controller;
mod cross;
mod descend;
mod feeler;
mod footing;
mod input;
mod ledge;
mod one_way;
mod resize;
mod state;
mod step_up;
mod stepped;
mod stride;
mod tick;
mod walker;

pub use config::CharacterConfig;
pub use controller::Character;
pub use input::{Gravity, Input};
pub use resize::Fit;
pub use state::CharacterState;
pub use stepped::{Ground, Stepped};
