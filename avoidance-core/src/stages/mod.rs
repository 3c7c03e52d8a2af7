//! The three stages of a move: [`block`], [`slip`] and [`verify`], after [`recover`] has freed an
//! overlapping start. [`slide`] runs them; [`classic`] runs them on the original's budget.
//!
//! Positions here are `f64`, so that only the position that is returned gets rounded.

mod block;
mod body;
mod classic;
mod config;
mod nearby;
mod observer;
mod outcome;
mod recover;
mod skim;
mod slide;
mod slip;
mod solver;
mod sweep;
mod verify;

pub(crate) use block::{Leg, block, needs_no_cast};
pub(crate) use body::{Body, focused};
pub(crate) use classic::classic;
pub use config::Config;
pub(crate) use nearby::{Nearby, Touch};
pub use observer::Observer;
pub use outcome::{Contact, Status};
pub(crate) use outcome::{Contacts, MAX_CONTACTS, clip};
pub(crate) use recover::{RECOVERY_QUERIES, recover};
pub(crate) use skim::SKIM_QUERIES;
pub(crate) use slide::{SLIDE_QUERIES, Slide};
pub(crate) use slip::{Free, Guide};
pub(crate) use sweep::{SWEEP_QUERIES, sweep};
