//! Questions about what is underfoot. Nothing here moves the character.

mod flat_foot;
mod probe;
mod step;
mod support;
mod surface;

pub(super) use step::{Footing, Touch};
pub(super) use support::Support;
