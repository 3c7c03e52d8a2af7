//! The walk over parry 0.27's shapes, for the backend of an engine that stands on it.

pub use parry3d_0_27 as parry3d;

// One source serves both versions, so it is meant to be compiled twice.
#[allow(clippy::duplicate_mod)]
#[path = "walk/mod.rs"]
mod walk;

pub use walk::{Colliders, Visitor, Walk, visit_leaves};
