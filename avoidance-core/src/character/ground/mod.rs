//! Questions about what is underfoot. Nothing here moves the character.

mod flat_foot;
mod perch;
mod probe;
mod step;
mod support;
mod surface;
#[cfg(test)]
mod tests;

pub(super) use step::{Footing, Touch};
pub(super) use support::Support;
