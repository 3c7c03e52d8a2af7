#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod bodies;
mod character;
mod mirrored;
mod multibody;
mod own_body;
mod poses;
mod refresh;
mod sets;
mod soft_body;
mod surroundings;
mod view;

pub use avoidance_core::*;
pub use bodies::RapierBodies;
pub use character::RapierCharacter;
pub use rapier3d;
pub use refresh::refresh;
pub use sets::RapierSets;
pub use view::pieces::Pieces;
pub use view::{Predicate, View};
