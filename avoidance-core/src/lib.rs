//! Moves a capsule through a game world so that it never enters a wall and slides along it.

#![cfg_attr(not(feature = "std"), no_std)]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod contract;
pub mod geometry;

pub use contract::{Hit, Motion, Overlap, PhysicsQuery};
pub use geometry::Capsule;
pub use glam;
