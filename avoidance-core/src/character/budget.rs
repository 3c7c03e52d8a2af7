//! The cap on a step's queries. Past it the world is not asked, and the step keeps its last verified place.

use core::cell::Cell;

use glam::Vec3;

use crate::contract::{Hit, Overlap, PhysicsQuery, forward_to_world};
use crate::geometry::Capsule;

/// About ten times what a dash through rubble takes, and twice the longest search for a way out.
pub(super) const MAX_QUERIES: usize = 4096;

/// How many queries a step has asked for.
#[derive(Default)]
pub(super) struct Budget(Cell<usize>);

impl Budget {
    /// Whether a query has been refused.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.0.get() > MAX_QUERIES
    }

    /// `world`, with each query charged to this budget.
    #[inline]
    pub fn meter<W>(&self, world: W) -> Metered<'_, W> {
        Metered {
            world,
            budget: self,
        }
    }

    #[inline]
    fn allows_one_more(&self) -> bool {
        self.0.set(self.0.get() + 1);
        !self.is_spent()
    }
}

/// A world that is empty once its budget is spent.
pub(super) struct Metered<'a, W> {
    world: W,
    budget: &'a Budget,
}

impl<W: PhysicsQuery> PhysicsQuery for Metered<'_, W> {
    type ColliderId = W::ColliderId;

    #[inline]
    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Self::ColliderId) -> bool,
    ) -> Option<Hit<Self::ColliderId>> {
        let cast = || {
            self.world
                .capsule_cast(capsule, direction, distance, accept)
        };
        self.budget.allows_one_more().then(cast)?
    }

    #[inline]
    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Self::ColliderId>)) {
        if self.budget.allows_one_more() {
            self.world.overlap_capsule(capsule, visit);
        }
    }

    #[inline]
    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(Self::ColliderId) -> bool,
        visit: &mut dyn FnMut(Overlap<Self::ColliderId>) -> f32,
    ) {
        if self.budget.allows_one_more() {
            self.world.deepest_overlaps(capsule, accept, visit);
        }
    }

    #[inline]
    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
        (self.world).focus(capsule, travel, &mut |near| run(&self.budget.meter(near)));
    }

    #[inline]
    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(Self::ColliderId)) {
        if self.budget.allows_one_more() {
            self.world.moving_colliders(capsule, visit);
        }
    }

    forward_to_world!(motion, is_character);
}
