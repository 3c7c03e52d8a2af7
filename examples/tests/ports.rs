//! The whole suite on both worked ports. What a port lacks is listed as ignored.

use avoidance_examples::ports::{box3d::Box3d, voxels::VoxelWorld};

avoidance_conformance::suite!(Box3d, VoxelWorld);
