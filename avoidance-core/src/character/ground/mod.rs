//! Questions about what is underfoot. Nothing here moves the character.

mod platform;
mod probe;
mod riders;
mod support;
mod tread;
mod unwalkable;

pub(super) use platform::{PLATFORM_QUERIES, PlatformMove};
pub(super) use riders::RIDER_QUERIES;
pub(super) use support::{Arrival, FLOOR_QUERIES, Lean, SUPPORT_QUERIES, Support};
pub(super) use tread::TREAD_QUERIES;
