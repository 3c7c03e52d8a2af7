//! Moves a capsule through a game world so that it never enters a wall and slides along it.

#![cfg_attr(not(feature = "std"), no_std)]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod contract;
mod error;
pub mod geometry;
mod mover;
mod push;
mod stages;
mod support;

pub use contract::{Filtered, Hit, Motion, Overlap, PhysicsQuery};
pub use error::Error;
pub use geometry::Capsule;
pub use glam;
pub use mover::{CapsuleShape, Moved, Mover, Request};
pub use push::{DynamicBodies, DynamicBody, Push};
pub use stages::{Config, Contact, Observer, Status};
