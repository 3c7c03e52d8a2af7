//! The walk over parry 0.31's shapes, for the backend of an engine that stands on it.

pub use parry3d;

#[path = "walk/mod.rs"]
pub(crate) mod walk;

pub use walk::{Colliders, Visitor, Walk, visit_leaves};
