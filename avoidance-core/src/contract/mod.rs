//! What the mover asks of an engine.

#[cfg(feature = "alloc")]
mod empty;
mod filtered;
mod forward;
mod motion;
#[cfg(feature = "alloc")]
mod patch;
mod piece;
mod query;

#[cfg(feature = "alloc")]
pub(crate) use empty::Empty;
pub use filtered::Filtered;
pub(crate) use forward::forward_to_world;
pub use motion::Motion;
#[cfg(feature = "alloc")]
pub use patch::Patch;
pub use piece::{Piece, PieceId};
pub use query::PhysicsQuery;
pub(crate) use query::with_focus;

pub(crate) use crate::geometry::answers::{Hit, Overlap};
