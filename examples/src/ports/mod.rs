//! Worked ports of `PhysicsQuery`, each with the builder that lets the suite certify it.
//!
//! `box3d` and `jolt` need the features of those names.

#[cfg(feature = "box3d")]
pub mod box3d;
#[cfg(feature = "jolt")]
pub mod jolt;
pub mod voxels;
