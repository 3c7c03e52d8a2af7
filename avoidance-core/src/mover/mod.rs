//! The free mover: the three stages behind a checked, public face.

mod free;
mod moved;
mod request;
mod shape;

pub use free::Mover;
pub use moved::Moved;
pub use request::Request;
pub use shape::CapsuleShape;
