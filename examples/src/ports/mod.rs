//! Two worked ports of `PhysicsQuery`, each with the builder that lets the suite certify it.

#[cfg(feature = "box3d")]
pub mod box3d;
pub mod voxels;
