//! Questions about what is underfoot. Nothing here moves the character.

mod platform;
mod probe;
mod support;
mod tread;

pub(super) use platform::PlatformMove;
pub(super) use support::{Arrival, FLOOR_QUERIES, Lean, SUPPORT_QUERIES, Support};
pub(super) use tread::TREAD_QUERIES;
