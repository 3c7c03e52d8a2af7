//! Scenes on a real Bevy world with avian 0.8.

// Both modules are one source, compiled once for each version.
#![allow(clippy::duplicate_mod)]

use avoidance_avian::v0_8::{self as version, avian3d::parry as parry3d};

#[path = "shape.rs"]
mod shape;
#[path = "avian_world.rs"]
mod world;

pub use world::Avian;

const NAME: &str = "avian-0-8";
