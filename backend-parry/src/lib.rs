#![doc = include_str!("../README.md")]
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
