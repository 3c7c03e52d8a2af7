//! Locked axes, as a wall that touches the capsule on either side of each. A slide then cannot leave its
//! plane, and its end is still checked against the world.

use glam::Vec3;

use crate::contract::{Hit, Motion, Overlap, Patch, PhysicsQuery, forward_to_world};
use crate::controller::data::Locks;
use crate::geometry::{Capsule, HalfSpace, Obstacle};

/// `world` with those walls.
pub(super) struct Locked<'a, W: PhysicsQuery> {
    world: W,
    locks: &'a Locks,
    capsule: Capsule,
    /// The id of the walls, which no collider of `world` has.
    wall: W::ColliderId,
}

impl<'a, W: PhysicsQuery> Locked<'a, W> {
    #[inline]
    pub fn new(world: W, locks: &'a Locks, capsule: Capsule, wall: W::ColliderId) -> Self {
        Self {
            world,
            locks,
            capsule,
            wall,
        }
    }

    fn walls(&self) -> impl Iterator<Item = HalfSpace> {
        (self.locks.0.iter().flat_map(|&axis| [axis, -axis])).map(|normal| {
            let reach = self.capsule.half_axis().dot(normal).abs() + self.capsule.radius();
            HalfSpace::new(
                self.capsule.exact_center() - (normal * reach).as_dvec3(),
                normal,
            )
        })
    }
}

impl<W: PhysicsQuery> PhysicsQuery for Locked<'_, W> {
    type ColliderId = W::ColliderId;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Self::ColliderId) -> bool,
    ) -> Option<Hit<Self::ColliderId>> {
        let first = self
            .world
            .capsule_cast(capsule, direction, distance, accept);
        (self.walls().filter(|_| accept(self.wall)))
            .filter_map(|wall| wall.sweep(capsule, direction, distance, self.wall))
            .fold(first, |best, hit| {
                best.filter(|best| !hit.precedes(best)).or(Some(hit))
            })
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Self::ColliderId>)) {
        self.world.overlap_capsule(capsule, visit);
        (self
            .walls()
            .filter_map(|wall| wall.overlap(capsule, self.wall)))
        .for_each(visit);
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(Self::ColliderId) -> bool,
        visit: &mut dyn FnMut(Overlap<Self::ColliderId>) -> f32,
    ) {
        self.world.deepest_overlaps(capsule, accept, visit);
        let walls = self.walls().filter(|_| accept(self.wall));
        for overlap in walls.filter_map(|wall| wall.overlap(capsule, self.wall)) {
            visit(overlap);
        }
    }

    #[inline]
    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
        if self.locks.0.is_empty() {
            return self.world.focus(capsule, travel, run);
        }
        self.world.focus(capsule, travel, &mut |world| {
            run(&Locked::new(world, self.locks, self.capsule, self.wall));
        });
    }

    fn motion(&self, collider: Self::ColliderId) -> Option<Motion> {
        (collider != self.wall).then(|| self.world.motion(collider))?
    }

    fn is_character(&self, collider: Self::ColliderId) -> bool {
        collider != self.wall && self.world.is_character(collider)
    }

    forward_to_world!(is_unchanged, moving_colliders);
}
