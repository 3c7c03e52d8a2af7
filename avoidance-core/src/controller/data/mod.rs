//! The values that a game hands to the controller and gets back.

mod member;
mod report;
mod rest;
mod settings;
mod state;
mod stepped;
#[cfg(feature = "serde")]
mod stored;
mod tuning;
mod watched;

pub use member::Controller;
pub use report::{Ledge, Report};
pub(super) use rest::{Outset, Rest};
pub use settings::Settings;
pub use state::State;
pub(super) use tuning::{Locks, Size, Tuning};
pub(super) use watched::Move;
