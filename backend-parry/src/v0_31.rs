//! Capsule queries against parry 0.31's shapes, for the backend of an engine that is built on it.

pub use parry3d;

#[path = "query/mod.rs"]
mod query;

pub use query::{Colliders, PieceWalk, Visitor, Walk, visit_leaves};
