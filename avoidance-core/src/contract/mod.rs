//! What the mover asks of an engine.

mod answers;
mod motion;
mod query;

pub use answers::{Hit, Overlap};
pub use motion::Motion;
pub use query::PhysicsQuery;
