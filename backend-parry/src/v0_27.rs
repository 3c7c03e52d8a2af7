//! Capsule queries against parry 0.27's shapes, for the backend of an engine that is built on it.
//!
//! Needs the `parry-0-27` feature.

pub use parry3d_0_27 as parry3d;

// One source serves both versions, so it is meant to be compiled twice.
#[allow(clippy::duplicate_mod)]
#[path = "query/mod.rs"]
mod query;

pub use query::{Colliders, PieceWalk, Visitor, Walk, visit_leaves};
