//! The free mover: the three stages behind a checked, public face.

mod free;
mod moved;
mod request;
mod shape;
mod surroundings;
mod sweep;

pub use free::Mover;
pub use moved::Moved;
pub use request::Request;
pub use shape::CapsuleShape;
pub use surroundings::Touching;
pub use sweep::Swept;
pub(crate) use sweep::free_and_sweep;
