//! Capsule queries against parry 0.31's shapes, for the backend of an engine that is built on it.
//!
//! Needs the `parry-0-31` feature, which is on by default.

pub use parry3d;

#[path = "query/mod.rs"]
mod query;

pub use query::{Colliders, PieceWalk, Visitor, Walk, visit_leaves};
