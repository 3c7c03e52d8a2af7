//! Capsule overlaps against the whole world.

use std::ops::ControlFlow;

use avoidance_core::geometry::Obstacle;
use avoidance_core::{Capsule, Overlap};

use super::collector::CallbackCollector;
use super::colliders::Colliders;
use super::convert::to_frame;
use super::decompose::decompose;
use super::label::Label;
use super::piece::Piece;
use super::region::Region;

/// Calls `visit` once for each piece that `capsule` overlaps.
#[inline]
pub(super) fn overlap_capsule<C: Colliders, L: Label>(
    colliders: &C,
    capsule: &Capsule,
    visit: &mut dyn FnMut(Overlap<L::Id<C::Id>>),
) {
    let region = Region::around(capsule);
    colliders.near(&region.aabb(), &mut |collider, pose, shape| {
        let mut test = |piece: Option<(&Piece, L)>| {
            if let Some((piece, label)) = piece
                && let Some(overlap) = piece.overlap(capsule, label.id(collider))
            {
                visit(overlap);
            }
            ControlFlow::Continue(())
        };
        let mut collector = CallbackCollector::new(&mut test);
        decompose(shape, &to_frame(pose), &region, &mut collector)
    });
}
