//! Candidate moves, which the tick may still throw away.

mod across;
mod descend;
mod ledge;
mod nearest;
mod planes;
mod step_height;
mod stride;
mod upright;

pub(super) use descend::Descent;
pub(super) use stride::Stride;
pub(super) use upright::Upright;
