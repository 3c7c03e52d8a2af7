//! What the mover asks of an engine.

mod answers;
mod filtered;
mod motion;
mod query;

pub(crate) use answers::compare_vectors;
pub use answers::{Hit, Overlap};
pub use filtered::Filtered;
pub use motion::Motion;
pub use query::PhysicsQuery;
pub(crate) use query::with_focus;
