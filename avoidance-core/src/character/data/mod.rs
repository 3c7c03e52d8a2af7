//! The values that a game hands to a character and gets back.

mod config;
mod crush;
mod input;
mod interlude;
#[cfg(feature = "serde")]
mod migrations;
mod response;
mod state;
mod stepped;
#[cfg(feature = "serde")]
mod stored_config;
#[cfg(feature = "serde")]
mod stored_input;
#[cfg(feature = "serde")]
mod stored_state;
mod surface;

pub use config::CharacterConfig;
pub(crate) use crush::Crush;
pub use input::{Gravity, Input};
pub(super) use input::{Momentum, Wish};
pub(crate) use interlude::Interlude;
pub use response::{ContactRules, Response};
pub(crate) use response::{SlopeLimit, Solidity};
pub use state::CharacterState;
pub use stepped::{Ground, Stepped};
pub(crate) use surface::{GroundFeature, Surface};
