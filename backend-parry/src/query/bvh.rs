//! Traverses parry's bounding volume hierarchies.

use std::ops::ControlFlow;

use avoidance_core::glam::{Vec3A, Vec3Swizzles};

use super::convert::to_vec3a;
use super::parry3d::bounding_volume::Aabb;
use super::parry3d::partitioning::{Bvh, TraversalAction};
use super::region::Region;
use crate::tolerances::PATH_TEST_ROUNDING;

/// Calls `visit` with each leaf of `tree` whose box intersects `aabb`, until it returns `Break`.
#[doc(alias = "traverse_bvh")]
#[inline]
pub fn visit_leaves(
    tree: &Bvh,
    aabb: &Aabb,
    mut visit: impl FnMut(u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    visit_where(tree, intersects_aabb(aabb), &mut visit)
}

/// Calls `visit` with each leaf that may intersect `region`, which is in the tree's own frame. A long
/// region's box is mostly empty, so nodes that are far from its path are skipped too.
#[inline]
pub(super) fn visit_region(
    tree: &Bvh,
    region: &Region,
    mut visit: impl FnMut(u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let aabb = region.aabb();
    if region.half_travel.length_squared() <= region.radius * region.radius {
        return visit_where(tree, intersects_aabb(&aabb), &mut visit);
    }
    let (in_box, on_path) = (intersects_aabb(&aabb), intersects_path(region, &aabb));
    let both = |low, high| in_box(low, high) && on_path(low, high);
    visit_where(tree, both, &mut visit)
}

#[inline]
fn intersects_aabb(aabb: &Aabb) -> impl Fn(Vec3A, Vec3A) -> bool {
    let (mins, maxs) = (to_vec3a(aabb.mins), to_vec3a(aabb.maxs));
    move |low, high| (low.cmple(maxs) & high.cmpge(mins)).all()
}

/// A separating-axis test of a box within `aabb` against the region's path. Its three axes are the
/// cross products of the path with X, Y and Z.
fn intersects_path(region: &Region, aabb: &Aabb) -> impl Fn(Vec3A, Vec3A) -> bool {
    let center = region.axis.center.as_vec3a();
    let direction = region.half_travel.normalize().as_vec3a();
    let capsule = (region.axis.half.abs() + region.radius).as_vec3a();
    let farthest = to_vec3a(aabb.mins).abs().max(to_vec3a(aabb.maxs).abs());
    let (abs_direction, margin) = (
        direction.abs(),
        capsule + (farthest * PATH_TEST_ROUNDING).element_sum(),
    );
    move |low, high| {
        let offset = direction.cross(0.5 * (low + high) - center).abs();
        let size = (0.5 + PATH_TEST_ROUNDING) * (high - low) + margin;
        let allowed = abs_direction.yzx() * size.zxy() + abs_direction.zxy() * size.yzx();
        !offset.cmpgt(allowed).any()
    }
}

#[inline]
fn visit_where(
    tree: &Bvh,
    is_wanted: impl Fn(Vec3A, Vec3A) -> bool,
    visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut flow = ControlFlow::Continue(());
    tree.traverse(
        // parry calls this from three places, and a call costs more than the test.
        #[inline(always)]
        |node| {
            if !is_wanted(to_vec3a(node.mins()), to_vec3a(node.maxs())) {
                return TraversalAction::Prune;
            }
            if node.leaf_data().is_some_and(|leaf| visit(leaf).is_break()) {
                flow = ControlFlow::Break(());
                return TraversalAction::EarlyExit;
            }
            TraversalAction::Continue
        },
    );
    flow
}
