use std::collections::{BTreeMap, HashSet};

use avoidance_core::geometry::{Cuboid, Obstacle};
use avoidance_core::glam::{IVec3, Vec3};
use avoidance_core::{Capsule, Hit, Motion, Overlap, PhysicsQuery};

/// A game's world: a few grids of blocks, such as the land, a lift and a door.
#[derive(Clone, Debug, Default)]
pub struct VoxelWorld {
    /// Each grid, under the id that the mover reports for it.
    pub grids: BTreeMap<usize, Grid>,
}

/// Blocks that move together. Cell `c` spans from `c` to `c + 1` cell sizes from the grid's corner.
#[derive(Clone, Debug)]
pub struct Grid {
    /// Where the grid is.
    pub position: Vec3,
    /// The way from there to its corner.
    pub offset: Vec3,
    /// How it moved over the last tick.
    pub velocity: Vec3,
    cell_size: Vec3,
    solid: HashSet<IVec3>,
    /// No solid cell lies outside these two.
    extent: (IVec3, IVec3),
}

impl Grid {
    /// A still grid with its corner at the origin.
    pub fn new(cell_size: Vec3, solid: impl IntoIterator<Item = IVec3>) -> Self {
        let solid: HashSet<_> = solid.into_iter().collect();
        let grow = |(low, high): (IVec3, IVec3), &cell| (low.min(cell), high.max(cell));
        Self {
            position: Vec3::ZERO,
            offset: Vec3::ZERO,
            velocity: Vec3::ZERO,
            cell_size,
            extent: solid.iter().fold((IVec3::MAX, IVec3::MIN), grow),
            solid,
        }
    }

    /// Visits the solid blocks that reach into the box from `low` to `high`.
    fn blocks_in(&self, (low, high): (Vec3, Vec3), mut visit: impl FnMut(Cuboid)) {
        // In f64, so that neighbouring blocks meet without a gap, however far out they are.
        let corner = self.position.as_dvec3() + self.offset.as_dvec3();
        let size = self.cell_size.as_dvec3();
        let cell_of = |point: Vec3| ((point.as_dvec3() - corner) / size).floor().as_ivec3();
        let low = cell_of(low).max(self.extent.0);
        let high = cell_of(high).min(self.extent.1);
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    let cell = IVec3::new(x, y, z);
                    if self.solid.contains(&cell) {
                        let center = corner + (cell.as_dvec3() + 0.5) * size;
                        visit(Cuboid::new(center, size / 2.0));
                    }
                }
            }
        }
    }

    fn cast(&self, capsule: &Capsule, way: Vec3, distance: f32, id: usize) -> Option<Hit<usize>> {
        // The box round a long diagonal holds far more cells than the path, so go in strides.
        let stride = self.cell_size.max_element().max(2.0 * capsule.radius());
        let mut nearest = None;
        for index in 0..=(distance / stride) as u32 {
            let from = index as f32 * stride;
            let to = (from + stride).min(distance);
            let stretch = capsule.translated(way * from);
            self.blocks_in(stretch.swept_bounds(way * (to - from)), |block| {
                nearest = first(nearest, block.sweep(capsule, way, distance, id));
            });
            if nearest.is_some_and(|hit| hit.distance < to) {
                break;
            }
        }
        nearest
    }
}

/// The nearer hit. Geometry decides a tie, so the order of the blocks never matters.
fn first(best: Option<Hit<usize>>, hit: Option<Hit<usize>>) -> Option<Hit<usize>> {
    let winner = hit.filter(|hit| best.is_none_or(|best| hit.precedes(&best)));
    winner.or(best)
}

impl PhysicsQuery for VoxelWorld {
    type ColliderId = usize;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(usize) -> bool,
    ) -> Option<Hit<usize>> {
        let accepted = self.grids.iter().filter(|&(&id, _)| accept(id));
        let hits = accepted.map(|(&id, grid)| grid.cast(capsule, direction, distance, id));
        hits.fold(None, first)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<usize>)) {
        for (&id, grid) in &self.grids {
            grid.blocks_in(capsule.bounds(), |block| {
                if let Some(overlap) = block.overlap(capsule, id) {
                    visit(overlap);
                }
            });
        }
    }

    fn motion(&self, id: usize) -> Option<Motion> {
        let grid = self.grids.get(&id)?;
        (grid.velocity != Vec3::ZERO).then(|| Motion::new(grid.velocity, Vec3::ZERO, grid.position))
    }
}
