#![doc = include_str!("../README.md")]
//!
//! # Find the type you need
//!
//! | To | Use |
//! |---|---|
//! | walk a character that has a body | [`RapierCharacter`] |
//! | add acceleration, coyote time and double jumps | [`Motor`] |
//! | use separate sets, or `bevy_rapier3d` | [`RapierSets`] |
//! | refresh only a few bodies | [`RapierSets::refresh_bodies`] |
//! | move a capsule that has no body | a [`View`], with a [`Character`] or a [`Mover`] |
//! | let such a capsule push crates | [`RapierBodies`] |
//!
//! The front page of [`avoidance_core`] covers the rest.
#![cfg_attr(docsrs, feature(doc_cfg))]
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
