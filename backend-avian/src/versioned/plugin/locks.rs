//! `LockedAxes`, as a wall that touches the capsule on either side of each locked axis. A slide then cannot
//! leave the axis, and its end is still checked against the world.

use avoidance_core::geometry::{HalfSpace, Obstacle};
use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, Hit, Motion, Overlap, PhysicsQuery};

use super::bevy::ecs::entity::Entity;

/// `world` with those walls, whose id is the controller's own.
pub(super) struct Locked<W> {
    pub world: W,
    pub controller: Entity,
    /// 1 on each axis along which it may move, and else 0.
    pub free_axes: Vec3,
    /// The capsule at the start of the step.
    pub capsule: Capsule,
}

impl<W> Locked<W> {
    fn walls(&self) -> impl Iterator<Item = HalfSpace> {
        let locked = Vec3::AXES
            .into_iter()
            .filter(|axis| axis.dot(self.free_axes) == 0.0);
        locked.flat_map(|axis| [axis, -axis]).map(|normal| {
            let reach = self.capsule.half_axis().dot(normal).abs() + self.capsule.radius();
            HalfSpace::new(
                self.capsule.exact_center() - (normal * reach).as_dvec3(),
                normal,
            )
        })
    }
}

impl<W: PhysicsQuery<ColliderId = Entity>> PhysicsQuery for Locked<W> {
    type ColliderId = Entity;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Entity) -> bool,
    ) -> Option<Hit<Entity>> {
        let first = self
            .world
            .capsule_cast(capsule, direction, distance, accept);
        (self.walls().filter(|_| accept(self.controller)))
            .filter_map(|wall| wall.sweep(capsule, direction, distance, self.controller))
            .fold(first, |best, hit| {
                best.filter(|best| !hit.precedes(best)).or(Some(hit))
            })
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Entity>)) {
        self.world.overlap_capsule(capsule, visit);
        (self
            .walls()
            .filter_map(|wall| wall.overlap(capsule, self.controller)))
        .for_each(visit);
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(Entity) -> bool,
        visit: &mut dyn FnMut(Overlap<Entity>) -> f32,
    ) {
        self.world.deepest_overlaps(capsule, accept, visit);
        for wall in self.walls().filter(|_| accept(self.controller)) {
            if let Some(overlap) = wall.overlap(capsule, self.controller) {
                visit(overlap);
            }
        }
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Entity>),
    ) {
        if self.free_axes == Vec3::ONE {
            return self.world.focus(capsule, travel, run);
        }
        self.world.focus(capsule, travel, &mut |world| {
            run(&Locked {
                world,
                controller: self.controller,
                free_axes: self.free_axes,
                capsule: self.capsule,
            });
        });
    }

    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(Entity)) {
        self.world.moving_colliders(capsule, visit);
    }

    fn motion(&self, collider: Entity) -> Option<Motion> {
        (collider != self.controller)
            .then(|| self.world.motion(collider))
            .flatten()
    }
}
