//! A host's solids, focused with the help of one member's patch.

use core::cell::Cell;

use glam::Vec3;

use crate::contract::{Hit, Overlap, Patch, PhysicsQuery, forward_to_world};
use crate::geometry::Capsule;

pub(super) struct Patched<'a, W> {
    pub world: W,
    pub patch: Option<&'a Cell<Patch>>,
}

impl<W: PhysicsQuery> PhysicsQuery for Patched<'_, W> {
    type ColliderId = W::ColliderId;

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

    forward_to_world!(
        capsule_cast,
        overlap_capsule,
        deepest_overlaps,
        is_unchanged,
        motion,
        moving_colliders,
        is_character
    );
}
