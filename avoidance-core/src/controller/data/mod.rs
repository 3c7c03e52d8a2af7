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

pub(super) use self::rest::{Move, Outset, Rest};
pub use member::Controller;
pub use report::{Ledge, Report};
pub use settings::Settings;
pub use state::State;
pub(super) use tuning::{Locks, Size, Tuning};
