use avoidance_conformance::backend::{Ability, Backend, Borrower};
use avoidance_conformance::scene::{Body, Pose, Scene, Shape};
use avoidance_core::Motion;
use avoidance_core::glam::{IVec3, Vec3};

use super::{Grid, VoxelWorld};

impl Backend for VoxelWorld {
    type Id = usize;

    const NAME: &'static str = "voxels";

    const LACKS: &'static [Ability] = &[
        Ability::Sphere,
        Ability::Capsule,
        Ability::Cylinder,
        Ability::Cone,
        Ability::Hull,
        Ability::Rounded,
        Ability::Mesh,
        Ability::Heightfield,
        Ability::Plane,
        Ability::Compound,
        Ability::Rotation,
        Ability::Sensors,
        Ability::Layers,
        Ability::OwnColliders,
        Ability::Disabled,
    ];

    fn new(_: &Scene) -> Self {
        Self::default()
    }

    fn insert(&mut self, index: usize, body: &Body) -> Result<(), String> {
        let mut grid = match &body.shape {
            Shape::Voxels { size, cells } => Grid::new(*size, cells.iter().copied()),
            // A box is a grid of one block, about its centre.
            Shape::Box { size } => {
                let mut block = Grid::new(*size, [IVec3::ZERO]);
                block.offset = size / -2.0;
                block
            }
            other => return Err(format!("a {} is not made of blocks", other.name())),
        };
        grid.position = body.pose.position;
        self.grids.insert(index, grid);
        Ok(())
    }

    fn place(&mut self, index: usize, pose: Pose, motion: Option<Motion>) {
        if let Some(grid) = self.grids.get_mut(&index) {
            grid.position = pose.position;
            grid.velocity = motion.map_or(Vec3::ZERO, |motion| motion.linear);
        }
    }

    fn remove(&mut self, index: usize) {
        self.grids.remove(&index);
    }

    fn lend(&mut self, borrower: &mut Borrower<usize>) {
        borrower(self, &|id| id);
    }
}
