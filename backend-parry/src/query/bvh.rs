//! Traverses parry's bounding volume hierarchies.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use avoidance_core::glam::Vec3A;

use super::box_test::{BoxTest, Wanted};
use super::collector::PieceCollector;
use super::convert::to_vec3a;
use super::parry3d::bounding_volume::Aabb;
use super::parry3d::partitioning::{Bvh, TraversalAction};
use super::region::Region;

/// Calls `visit` with each leaf of `tree` whose box intersects `aabb`, until it returns `Break`.
#[doc(alias = "traverse_bvh")]
#[inline]
pub fn visit_leaves(
    tree: &Bvh,
    aabb: &Aabb,
    mut visit: impl FnMut(u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    visit_in_box(tree, (to_vec3a(aabb.mins), to_vec3a(aabb.maxs)), &mut visit)
}

#[inline]
pub(super) fn visit_in_box(
    tree: &Bvh,
    (mins, maxs): (Vec3A, Vec3A),
    visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let intersects = move |low: Vec3A, high: Vec3A| (low.cmple(maxs) & high.cmpge(mins)).all();
    visit_where(tree, intersects, visit)
}

/// Calls `visit` with each leaf that may hold a piece of `region` which `collector` wants. The region is in
/// the tree's own frame.
#[inline]
pub(super) fn visit_region<'a, K: PieceCollector<'a>>(
    tree: &Bvh,
    region: &Region,
    collector: &mut K,
    mut visit: impl FnMut(u32, &mut K) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if K::WANTS_ALL {
        return visit_all(tree, region, &mut |leaf| visit(leaf, collector));
    }
    if region.is_needle() || collector.wanted().is_any {
        let mut visit = |leaf| visit(leaf, collector);
        return visit_in_box(tree, region.bounds(), &mut visit);
    }
    visit_nearest_first(tree, region, collector.wanted(), &mut |leaf| {
        visit(leaf, collector)?;
        ControlFlow::Continue(collector.wanted())
    })
}

#[inline(never)]
fn visit_all(
    tree: &Bvh,
    region: &Region,
    visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    debug_assert!(!region.moves());
    let test = BoxTest::new(region);
    match test.upright() {
        Some(reaches) => visit_where(tree, reaches, visit),
        None => visit_where(
            tree,
            |low, high| test.rank(low, high, Wanted::ALL).is_some(),
            visit,
        ),
    }
}

/// The nearest leaves hold the earliest hits and the deepest overlaps, which rule out most of the others.
#[inline(never)]
fn visit_nearest_first(
    tree: &Bvh,
    region: &Region,
    wanted: Wanted,
    visit: &mut dyn FnMut(u32) -> ControlFlow<(), Wanted>,
) -> ControlFlow<()> {
    /// parry skips a node with this cost.
    const SKIP: f32 = f32::MAX;
    let (test, wanted, visit) = (BoxTest::new(region), Cell::new(wanted), RefCell::new(visit));
    let stopped = tree.find_best(
        SKIP,
        #[inline(always)]
        |node, _| {
            let (low, high) = (to_vec3a(node.mins()), to_vec3a(node.maxs()));
            test.rank(low, high, wanted.get()).unwrap_or(SKIP)
        },
        // A result that is better than every rank ends the search.
        |leaf, _| match visit.borrow_mut()(leaf) {
            ControlFlow::Continue(still_wanted) => {
                wanted.set(still_wanted);
                None
            }
            ControlFlow::Break(()) => Some(f32::MIN),
        },
    );
    stopped.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
}

#[inline]
fn visit_where(
    tree: &Bvh,
    is_wanted: impl Fn(Vec3A, Vec3A) -> bool,
    visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut flow = ControlFlow::Continue(());
    let outcome = &mut flow;
    tree.traverse(
        // parry calls this from three places, and a call costs more than the test.
        #[inline(always)]
        move |node| {
            if !is_wanted(to_vec3a(node.mins()), to_vec3a(node.maxs())) {
                return TraversalAction::Prune;
            }
            match node.leaf_data().map(&mut *visit) {
                None => TraversalAction::Continue,
                Some(ControlFlow::Continue(())) => TraversalAction::Prune,
                Some(stop) => {
                    *outcome = stop;
                    TraversalAction::EarlyExit
                }
            }
        },
    );
    flow
}
