use std::ops::ControlFlow;

use avoidance_core::glam::{Mat3, Vec3};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::Collider;
use crate::v0_31::visit_leaves;

/// A box that reaches past this, as a half-space's does, would overflow the tree's volumes.
const UNBOUNDED: f32 = 1e9;

/// Boxes grow by this share of their coordinates, to cover the rounding of a pose.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// A collider that leaves its box gets one that is larger by this share of its thinnest side, so
/// that its next small moves cost nothing.
const ROOM_TO_MOVE: f32 = 0.25;

/// A tree this small is as good in any shape.
const SMALL_TREE: u32 = 16;

/// Finds colliders by place. It knows each by its slot.
#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    tree: Bvh,
    /// Met by every query.
    unbounded: Vec<u32>,
    /// How many leaves the tree had when it was last built whole.
    built_with: u32,
}

impl Index {
    pub fn insert(&mut self, slot: u32, collider: &Collider) {
        self.insert_box(slot, bounds(collider));
        // A tree grown leaf by leaf is slower than one built whole. Like a vector's growth, building
        // it anew at each doubling costs each insertion little.
        if self.tree.leaf_count() > 2 * self.built_with.max(SMALL_TREE) {
            self.rebuild();
        }
    }

    pub fn update(&mut self, slot: u32, collider: &Collider) {
        let aabb = bounds(collider);
        let held = aabb.zip(self.tree.leaf_node(slot));
        if !held.is_some_and(|(aabb, leaf)| leaf.contains_aabb(&aabb)) {
            self.remove(slot);
            let with_room = |aabb: Aabb| aabb.loosened(ROOM_TO_MOVE * aabb.extents().min_element());
            self.insert_box(slot, aabb.map(with_room));
        }
    }

    pub fn remove(&mut self, slot: u32) {
        self.tree.remove(slot);
        self.unbounded.retain(|&other| other != slot);
    }

    pub fn rebuild(&mut self) {
        // Besides, parry cannot build a tree of one or two leaves whose slots are not the first.
        if self.tree.leaf_count() <= SMALL_TREE {
            return;
        }
        let leaves = self.tree.leaves(|_| true);
        let boxes =
            leaves.filter_map(|slot| Some((slot as usize, self.tree.leaf_node(slot)?.aabb())));
        self.tree = Bvh::from_iter(BvhBuildStrategy::Binned, boxes);
        self.built_with = self.tree.leaf_count();
    }

    #[inline]
    pub fn visit(
        &self,
        aabb: &Aabb,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.unbounded.iter().try_for_each(|&slot| visit(slot))?;
        visit_leaves(&self.tree, aabb, visit)
    }

    fn insert_box(&mut self, slot: u32, aabb: Option<Aabb>) {
        match aabb {
            Some(aabb) => self.tree.insert(aabb, slot),
            None => self.unbounded.push(slot),
        }
    }
}

/// The collider's box in the world, or `None` if it is too large for the tree.
fn bounds(collider: &Collider) -> Option<Aabb> {
    let local = collider.shape.compute_local_aabb();
    let rotation = Mat3::from_quat(collider.rotation().normalize());
    let center = rotation * local.center() + collider.position();
    // A mirrored heightfield's box is inside out.
    let reach = rotation.abs() * local.half_extents().abs();
    let sizes = collider.position().abs() + local.center().abs() + reach;
    let reach = reach + sizes.element_sum() * ROUNDING;
    let is_bounded = sizes.cmplt(Vec3::splat(UNBOUNDED)).all();
    is_bounded.then(|| Aabb::from_half_extents(center, reach))
}
