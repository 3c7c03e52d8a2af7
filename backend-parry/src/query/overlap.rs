//! Capsule overlaps against the whole world.

use std::ops::ControlFlow;

use avoidance_core::geometry::Obstacle;
use avoidance_core::{Capsule, Overlap, PhysicsQuery};

use super::box_test::Wanted;
use super::collector::CallbackCollector;
use super::colliders::Colliders;
use super::convert::to_frame;
use super::decompose::decompose;
use super::label::Label;
use super::piece::Piece;
use super::region::Region;

/// Calls `visit` once for each accepted piece that `capsule` overlaps. It may skip those that are
/// shallower than the depth which `visit` last returned.
#[inline(never)]
pub(super) fn overlap_capsule<C: Colliders, L: Label>(
    colliders: &C,
    capsule: &Capsule,
    accept: &dyn Fn(L::Id<C::Id>) -> bool,
    visit: &mut dyn FnMut(Overlap<L::Id<C::Id>>) -> f32,
) {
    let (region, mut wanted) = (Region::around(capsule), Wanted::ALL);
    colliders.near(&region.aabb(), &mut |collider, pose, shape| {
        if !L::IS_PER_PIECE && !accept(L::WHOLE.id(collider)) {
            return ControlFlow::Continue(());
        }
        let at_first = wanted;
        let mut test = |piece: Option<(&Piece, L)>| {
            if let Some((piece, label)) = piece
                && (!L::IS_PER_PIECE || accept(label.id(collider)))
                && let Some(overlap) = piece.overlap(capsule, label.id(collider))
            {
                wanted.depth = visit(overlap).max(0.0);
            }
            match wanted.depth == f32::INFINITY {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(wanted),
            }
        };
        let mut collector = CallbackCollector::new(&mut test, at_first);
        decompose(shape, &to_frame(pose), &region, &mut collector)
    });
}

/// [`PhysicsQuery::moving_colliders`]. The first piece that overlaps is enough, however many a moving mesh has there.
#[inline]
pub(super) fn moving_colliders<C: Colliders, L: Label>(
    colliders: &C,
    capsule: &Capsule,
    visit: &mut dyn FnMut(L::Id<C::Id>),
) {
    if colliders.is_still() {
        return;
    }
    let region = Region::around(capsule);
    colliders.near(&region.aabb(), &mut |collider, pose, shape| {
        let mut test = |piece: Option<(&Piece, L)>| match piece {
            Some((piece, label)) if piece.overlap(capsule, ()).is_some() => {
                visit(label.id(collider));
                ControlFlow::Break(())
            }
            _ => ControlFlow::Continue(Wanted::ANY),
        };
        if colliders.motion(collider).is_some() {
            let collector = &mut CallbackCollector::new(&mut test, Wanted::ANY);
            _ = decompose(shape, &to_frame(pose), &region, collector);
        }
        ControlFlow::Continue(())
    });
}

/// [`PhysicsQuery::overlap_capsule`], by a search for the deepest that never narrows.
#[inline]
pub(super) fn all_overlaps<Q: PhysicsQuery>(
    query: &Q,
    capsule: &Capsule,
    visit: &mut dyn FnMut(Overlap<Q::ColliderId>),
) {
    query.deepest_overlaps(capsule, &|_| true, &mut |overlap| {
        visit(overlap);
        0.0
    });
}
