//! Candidate moves, which the tick may still throw away. Each file uses only those before it:
//! `nearest`, `descend`, `way`, `planes`, `across`, `stride`, and then `flight`, `snap` and `ledge`.

mod across;
mod descend;
mod flight;
mod ledge;
mod nearest;
mod planes;
mod snap;
mod step_height;
mod stride;
#[cfg(test)]
mod tests;
mod upright;
mod way;

pub(super) use descend::Descent;
pub(super) use upright::Upright;
pub(super) use way::{STRIDE, Stride, Way};
