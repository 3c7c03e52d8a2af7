//! Finds the leaves of parry's trees.

use std::ops::ControlFlow;

use avoidance_core::glam::{Vec3A, Vec3Swizzles};

use super::convert::lanes;
use super::parry3d::bounding_volume::Aabb;
use super::parry3d::partitioning::{Bvh, TraversalAction};
use super::region::Region;

/// What rounding may cost the test against a slanting path, as a share of the coordinates in it.
const ROUNDING: f32 = 16.0 * f32::EPSILON;

/// Calls `visit` with each leaf of `tree` whose box meets `aabb`, until it breaks.
#[inline]
pub fn visit_leaves(
    tree: &Bvh,
    aabb: &Aabb,
    mut visit: impl FnMut(u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    visit_where(tree, meets(aabb), &mut visit)
}

/// Calls `visit` with each leaf that may reach into `region`, which is in the tree's own frame. Of
/// the box round a long region, it searches only the part along the path.
#[inline]
pub(super) fn visit_region(
    tree: &Bvh,
    region: &Region,
    mut visit: impl FnMut(u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let aabb = region.aabb();
    if region.half_travel.length_squared() <= region.radius * region.radius {
        return visit_where(tree, meets(&aabb), &mut visit);
    }
    let (in_box, on_path) = (meets(&aabb), meets_path(region, &aabb));
    let both = |low, high| in_box(low, high) && on_path(low, high);
    visit_where(tree, both, &mut visit)
}

#[inline]
fn meets(aabb: &Aabb) -> impl Fn(Vec3A, Vec3A) -> bool {
    let (least, most) = (lanes(aabb.mins), lanes(aabb.maxs));
    move |low, high| (low.cmple(most) & high.cmpge(least)).all()
}

/// Whether a box within `aabb` is near the region's line, as seen along each of the three axes.
fn meets_path(region: &Region, aabb: &Aabb) -> impl Fn(Vec3A, Vec3A) -> bool {
    let center = region.axis.center.as_vec3a();
    let direction = region.half_travel.normalize().as_vec3a();
    let capsule = (region.axis.half.abs() + region.radius).as_vec3a();
    let farthest = lanes(aabb.mins).abs().max(lanes(aabb.maxs).abs());
    let (spread, reach) = (
        direction.abs(),
        capsule + (farthest * ROUNDING).element_sum(),
    );
    move |low, high| {
        let aside = direction.cross(0.5 * (low + high) - center).abs();
        let size = (0.5 + ROUNDING) * (high - low) + reach;
        let allowed = spread.yzx() * size.zxy() + spread.zxy() * size.yzx();
        !aside.cmpgt(allowed).any()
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
            if !is_wanted(lanes(node.mins()), lanes(node.maxs())) {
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
