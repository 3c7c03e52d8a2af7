//! Two worked ports of `PhysicsQuery`, each with the builder that lets the suite certify it.
//!
//! `box3d` needs the feature of that name.

#[cfg(feature = "box3d")]
pub mod box3d;
pub mod voxels;
