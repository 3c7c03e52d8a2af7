//! The character's public face.

mod definition;
mod queries;
mod resize;
mod step;
mod views;

pub use self::definition::Character;
pub use self::queries::GroundBelow;
pub use self::resize::{Anchor, Fit};
