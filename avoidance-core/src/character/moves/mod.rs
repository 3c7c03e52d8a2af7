//! The character's moves. Each gives a candidate, which the tick keeps or throws away.

mod alternatives;
mod descend;
mod lateral;
mod ledge;
mod snap;
mod step_height;
mod step_up;
mod stride;
mod walk;

pub(super) use descend::{DESCENT_QUERIES, Descent};
pub(super) use lateral::{LATERAL_QUERIES, LateralMove, WalkPlaneRules};
pub(super) use ledge::{GUARDED_QUERIES, LedgeNormals};
pub(super) use step_up::{RIDGE_QUERIES, STEP_UP_QUERIES};
pub(super) use stride::{Goal, MIN_AHEAD, Stride};
