//! A host's solids, focused with the help of one member's patch.

use core::cell::Cell;

use glam::Vec3;

use crate::contract::{Hit, Motion, Overlap, Patch, PhysicsQuery};
use crate::geometry::Capsule;

pub(super) struct Patched<'a, W> {
    pub world: W,
    pub patch: Option<&'a Cell<Patch>>,
}

impl<W: PhysicsQuery> PhysicsQuery for Patched<'_, W> {
    type ColliderId = W::ColliderId;

    #[inline]
    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Self::ColliderId) -> bool,
    ) -> Option<Hit<Self::ColliderId>> {
        (self.world).capsule_cast(capsule, direction, distance, accept)
    }

    #[inline]
    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Self::ColliderId>)) {
        self.world.overlap_capsule(capsule, visit);
    }

    #[inline]
    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(Self::ColliderId) -> bool,
        visit: &mut dyn FnMut(Overlap<Self::ColliderId>) -> f32,
    ) {
        self.world.deepest_overlaps(capsule, accept, visit);
    }

    #[inline]
    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
        let Some(slot) = self.patch else {
            return self.world.focus(capsule, travel, run);
        };
        let mut patch = slot.take();
        self.world.focus_with(&mut patch, capsule, travel, run);
        slot.set(patch);
    }

    #[inline]
    fn is_unchanged(
        &self,
        patch: &mut Patch,
        bounds: (Vec3, Vec3),
        visit: &mut dyn FnMut(Self::ColliderId),
    ) -> bool {
        self.world.is_unchanged(patch, bounds, visit)
    }

    #[inline]
    fn motion(&self, collider: Self::ColliderId) -> Option<Motion> {
        self.world.motion(collider)
    }

    #[inline]
    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(Self::ColliderId)) {
        self.world.moving_colliders(capsule, visit);
    }

    #[inline]
    fn is_character(&self, collider: Self::ColliderId) -> bool {
        self.world.is_character(collider)
    }
}
