//! A port to Jolt, which shares no code with parry, on that engine's own queries.

mod backend;
pub(crate) mod convert;
mod query;

pub use backend::Jolt;
pub use query::{JoltQuery, Space};
