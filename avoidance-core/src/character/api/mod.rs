//! The character's public face.

mod definition;
mod queries;
mod resize;
mod step;
mod views;
#[cfg(feature = "alloc")]
mod walls;

pub use self::definition::Character;
pub use self::queries::GroundBelow;
pub use self::resize::{Anchor, Fit};
#[cfg(feature = "alloc")]
pub(crate) use walls::MAX_WALLS;
