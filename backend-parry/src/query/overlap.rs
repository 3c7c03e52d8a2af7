//! Capsule overlaps against the whole world.

use std::ops::ControlFlow;

use avoidance_core::geometry::Obstacle;
use avoidance_core::{Capsule, Overlap};

use super::collector::CallbackCollector;
use super::colliders::Colliders;
use super::convert::to_frame;
use super::decompose::decompose;
use super::piece::Piece;
use super::region::Region;

/// Calls `visit` once for each piece that `capsule` overlaps.
#[inline]
pub(super) fn overlap_capsule<C: Colliders>(
    colliders: &C,
    capsule: &Capsule,
    visit: &mut dyn FnMut(Overlap<C::Id>),
) {
    let region = Region::around(capsule);
    colliders.near(&region.aabb(), &mut |collider, pose, shape| {
        let mut collector = CallbackCollector(&mut |piece: Option<&Piece>| {
            if let Some(overlap) = piece.and_then(|piece| piece.overlap(capsule, collider)) {
                visit(overlap);
            }
            ControlFlow::Continue(())
        });
        decompose(shape, &to_frame(pose), &region, &mut collector)
    });
}
