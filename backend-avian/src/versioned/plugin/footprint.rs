//! The box round all the queries of a step. Nothing outside it can have changed that step.

use std::cell::Cell;

use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, Hit, Motion, Overlap, PhysicsQuery};

pub(super) struct Footprint(Cell<(Vec3, Vec3)>);

impl Footprint {
    pub const fn new(bounds: (Vec3, Vec3)) -> Self {
        Self(Cell::new(bounds))
    }

    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.0.get()
    }

    /// `world`, with each query added to this footprint.
    pub fn watch<W: PhysicsQuery>(&self, world: W) -> Watched<'_, W> {
        Watched {
            world,
            footprint: self,
        }
    }

    fn add(&self, (min, max): (Vec3, Vec3)) {
        self.0.update(|it| (it.0.min(min), it.1.max(max)));
    }
}

pub(super) struct Watched<'a, W> {
    world: W,
    footprint: &'a Footprint,
}

impl<W: PhysicsQuery> PhysicsQuery for Watched<'_, W> {
    type ColliderId = W::ColliderId;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(W::ColliderId) -> bool,
    ) -> Option<Hit<W::ColliderId>> {
        self.footprint
            .add(capsule.swept_bounds(direction * distance));
        self.world
            .capsule_cast(capsule, direction, distance, accept)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<W::ColliderId>)) {
        self.footprint.add(capsule.bounds());
        self.world.overlap_capsule(capsule, visit);
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(W::ColliderId) -> bool,
        visit: &mut dyn FnMut(Overlap<W::ColliderId>) -> f32,
    ) {
        self.footprint.add(capsule.bounds());
        self.world.deepest_overlaps(capsule, accept, visit);
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = W::ColliderId>),
    ) {
        let footprint = self.footprint;
        (self.world).focus(capsule, travel, &mut |near| run(&footprint.watch(near)));
    }

    fn motion(&self, collider: W::ColliderId) -> Option<Motion> {
        self.world.motion(collider)
    }

    /// Only controllers move during a step, and they are not listed. So this query adds nothing.
    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(W::ColliderId)) {
        self.world.moving_colliders(capsule, visit);
    }

    fn is_character(&self, collider: W::ColliderId) -> bool {
        self.world.is_character(collider)
    }
}
