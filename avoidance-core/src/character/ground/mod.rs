//! Questions about what is underfoot. Nothing here moves the character.

mod platform;
mod probe;
mod support;

pub(super) use platform::PlatformMove;
pub(super) use probe::TREAD_QUERIES;
pub(super) use support::{Arrival, SUPPORT_QUERIES, Support};
