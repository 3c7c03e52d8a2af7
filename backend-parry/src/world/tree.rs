//! The world's broad phase: a dynamic AABB tree.

use std::ops::ControlFlow;

use avoidance_core::glam::{Mat3, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::collider::Collider;
use crate::tolerances::COLLIDER_AABB_ROUNDING;
use crate::v0_31::visit_leaves;

/// A box that reaches past this, as a half-space's does, would overflow the tree's volumes.
const MAX_EXTENT: f32 = 1e9;

/// A collider that moves out of its box gets one that is larger by this share of its thinnest side,
/// so that its next small moves need no update of the tree.
const FAT_AABB_MARGIN: f32 = 0.25;

/// A tree with no more leaves than this is fast however it is balanced, and is never rebuilt.
const SMALL_TREE: u32 = 16;

/// Finds colliders by bounding box. Each leaf holds a collider's slot in the arena.
#[derive(Clone, Debug, Default)]
pub(super) struct ColliderTree {
    bvh: Bvh,
    /// Colliders that are too large for the tree. Every query visits them.
    unbounded: Vec<u32>,
    /// How many leaves the tree had when it was last rebuilt.
    leaves_at_rebuild: u32,
}

impl ColliderTree {
    pub fn insert(&mut self, slot: u32, collider: &Collider) {
        self.insert_box(slot, bounds(collider));
        // A tree grown leaf by leaf is slower to query than one built at once. Rebuilding whenever it
        // doubles keeps the amortised cost of an insertion low.
        if self.bvh.leaf_count() > 2 * self.leaves_at_rebuild.max(SMALL_TREE) {
            self.rebuild();
        }
    }

    pub fn update(&mut self, slot: u32, collider: &Collider) {
        let aabb = bounds(collider);
        let stored = aabb.zip(self.bvh.leaf_node(slot));
        if !stored.is_some_and(|(aabb, leaf)| leaf.contains_aabb(&aabb)) {
            self.remove(slot);
            let fatten = |aabb: Aabb| aabb.loosened(FAT_AABB_MARGIN * aabb.extents().min_element());
            self.insert_box(slot, aabb.map(fatten));
        }
    }

    pub fn remove(&mut self, slot: u32) {
        self.bvh.remove(slot);
        self.unbounded.retain(|&other| other != slot);
    }

    pub fn rebuild(&mut self) {
        // This also avoids a fault in parry, which cannot build a tree of one or two leaves unless
        // their slots start at 0.
        if self.bvh.leaf_count() <= SMALL_TREE {
            return;
        }
        let leaves = self.bvh.leaves(|_| true);
        let boxes =
            leaves.filter_map(|slot| Some((slot as usize, self.bvh.leaf_node(slot)?.aabb())));
        self.bvh = Bvh::from_iter(BvhBuildStrategy::Binned, boxes);
        self.leaves_at_rebuild = self.bvh.leaf_count();
    }

    #[inline]
    pub fn visit(
        &self,
        aabb: &Aabb,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.unbounded.iter().try_for_each(|&slot| visit(slot))?;
        visit_leaves(&self.bvh, aabb, visit)
    }

    fn insert_box(&mut self, slot: u32, aabb: Option<Aabb>) {
        debug_assert!(
            self.bvh.leaf_node(slot).is_none(),
            "a slot has at most one leaf"
        );
        match aabb {
            Some(aabb) => self.bvh.insert(aabb, slot),
            None => self.unbounded.push(slot),
        }
    }
}

/// The collider's box in the world, or `None` if it is too large for the tree.
fn bounds(collider: &Collider) -> Option<Aabb> {
    let local = collider.shape.compute_local_aabb();
    let rotation = Mat3::from_quat(collider.rotation().normalize());
    let center = rotation * local.center() + collider.position();
    // A mirrored heightfield's box has negative extents.
    let half_extents = rotation.abs() * local.half_extents().abs();
    let sizes = collider.position().abs() + local.center().abs() + half_extents;
    let half_extents = half_extents + sizes.element_sum() * COLLIDER_AABB_ROUNDING;
    let is_bounded = sizes.cmplt(Vec3::splat(MAX_EXTENT)).all();
    is_bounded.then(|| Aabb::from_half_extents(center, half_extents))
}
