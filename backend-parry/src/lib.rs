#![doc = include_str!("../README.md")]
//!
//! # Find the type you need
//!
//! | To | Use |
//! |---|---|
//! | add, move and remove colliders | [`World`], [`Collider`] |
//! | move a platform | [`World::move_to`] |
//! | filter by layer or owner, or see sensors | [`View`] |
//! | cast a ray, and learn its triangle | [`World::ray`] |
//! | make conveyors, ice and one-way platforms | [`Collider::with_surface`] |
//! | walk, jump and crouch | [`Characters`] |
//! | slide with no gravity or ground | [`Mover`] |
//!
//! The front page of [`avoidance_core`] covers the rest.
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

#[cfg(any(feature = "parry-0-31", feature = "parry-0-27"))]
mod convex;
mod forward;
#[cfg(any(feature = "parry-0-31", feature = "parry-0-27"))]
mod tolerances;
#[cfg(feature = "parry-0-27")]
pub mod v0_27;
#[cfg(feature = "parry-0-31")]
pub mod v0_31;
#[cfg(feature = "parry-0-31")]
mod world;

pub use avoidance_core::*;
#[cfg(feature = "parry-0-31")]
pub use parry3d;
#[cfg(feature = "parry-0-31")]
pub use world::{Collider, ColliderHandle, Pieces, View, World, WorldError};
