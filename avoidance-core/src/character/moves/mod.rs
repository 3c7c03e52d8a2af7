//! Candidate moves, which the tick may still throw away.

mod across;
mod descend;
mod ledge;
mod nearest;
mod planes;
mod snap;
mod step_height;
mod stride;
mod upright;

pub(super) use across::STRIDE;
pub(super) use descend::Descent;
pub(super) use stride::{Stance, Stride};
pub(super) use upright::Upright;
