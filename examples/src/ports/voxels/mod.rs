//! The short way to port: a game with a world of its own finds the pieces near the capsule, and
//! the core's geometry measures them.

mod backend;
mod world;

pub use world::{Grid, VoxelWorld};
