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

#[cfg(test)]
mod tests {
    use avoidance_conformance::backend::build;
    use avoidance_conformance::oracle::{Oracle, Pill};
    use avoidance_conformance::scene::{Collider, Scene, Shape};

    use super::*;

    #[test]
    fn strides_miss_no_block_of_a_long_cast() {
        let cell = |index: i32| IVec3::new(index * 37 % 61, index * 53 % 59, index * 29 % 67) - 30;
        let size = Vec3::new(0.5, 0.25, 1.0);
        let cells = (1..900).map(cell).collect();
        let scene = Scene::of([Collider::new(Shape::Voxels { size, cells })]);
        let (world, oracle) = (build::<VoxelWorld>(&scene).unwrap(), Oracle::new(&scene));

        let capsule = Capsule::new(Vec3::new(0.1, 9.0, 0.2), Vec3::Y * 0.5, 0.4);
        let mut hits = 0;
        for index in 1000..1300 {
            let way = (cell(index).as_vec3() * size - capsule.center()).normalize();
            let truth = oracle.cast(&Pill::from(&capsule), way.as_dvec3() * 50.0, |_| true);
            let found = world.capsule_cast(&capsule, way, 50.0, &|_| true);
            assert_eq!(found.is_some(), truth.is_some(), "along {way}");
            if let Some((found, truth)) = found.zip(truth) {
                assert!((f64::from(found.distance) - truth.distance).abs() < 2e-4);
                hits += 1;
            }
        }
        assert!((1..300).contains(&hits), "some hit and some miss: {hits}");
    }
}
