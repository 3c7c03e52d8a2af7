//! The suite on a port that lives in someone else's project.

mod voxels;

avoidance_conformance::suite!(voxels::VoxelWorld);
