#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod bodies;
mod refresh;
mod view;

pub use avoidance_core::*;
pub use bodies::RapierBodies;
pub use rapier3d;
pub use refresh::refresh;
pub use view::View;
pub use view::pieces::Pieces;
