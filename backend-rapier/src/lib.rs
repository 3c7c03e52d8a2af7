#![doc = include_str!("../README.md")]
//!
//! # Find the type you need
//!
//! | To | Use |
//! |---|---|
//! | run a player and its NPCs | [`RapierCharacters`], with [`Settings`] and [`Controls`] |
//! | walk one character by an [`Input`] of your own | [`RapierCharacter`] |
//! | keep characters in your own storage, such as an ECS | [`RapierStepper`] |
//! | use separate sets, or `bevy_rapier3d` | [`RapierSets`] |
//! | refresh only a few bodies | [`RapierSets::refresh_bodies`] |
//! | move a capsule that has no body | a [`View`], with a [`Character`] or a [`Mover`] |
//! | let such a capsule push crates | [`RapierBodies`] |
//!
//! The front page of [`avoidance_core`] covers the rest.
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod awake;
mod bodies;
mod character;
mod characters;
mod host;
mod joints;
mod mirrored;
mod multibody;
mod nearby;
mod origin;
mod own_body;
mod reading;
mod refresh;
mod roster;
mod sets;
mod soft_body;
mod solver;
mod stage;
mod stepper;
mod view;

pub use avoidance_core::*;
pub use bodies::RapierBodies;
pub use character::RapierCharacter;
pub use characters::RapierCharacters;
pub use host::RapierHost;
pub use own_body::CharacterBody;
pub use rapier3d;
pub use refresh::refresh;
pub use sets::RapierSets;
pub use stepper::{Member, RapierStepper};
pub use view::pieces::Pieces;
pub use view::{Predicate, View};
