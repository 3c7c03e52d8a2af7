//! The three stages without the slip: straight on, up to the first touch.

use core::fmt::Debug;

use glam::DVec3;

use super::block::{Obstruction, PathSegment, cast, needs_no_cast};
use super::slip::SlipPlanes;
use super::verify::Verifier;
use super::{ContactSet, MoveContext, NearContact, TruePlanes};
use crate::tolerances::CAST_CLEARANCE;

/// Where a sweep ended, and on what.
pub(crate) struct Swept<Id> {
    pub end: ContactSet<Id>,
    pub stopped_by: Option<NearContact<Id>>,
}

/// Moves from the clear `from` along `motion` until the capsule touches something. `None` when no
/// end could be verified.
pub(crate) fn sweep<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    from: &ContactSet<Id>,
    motion: DVec3,
) -> Option<Swept<Id>> {
    let mut end = ContactSet::unmeasured(from.at);
    let stopped_by = sweep_into(&mut end, context, from, motion)?;
    Some(Swept { end, stopped_by })
}

/// Like [`sweep`], but it measures into `end`, and gives only what stopped it.
fn sweep_into<Id: Copy + Eq + Debug>(
    end: &mut ContactSet<Id>,
    context: &MoveContext<Id>,
    from: &ContactSet<Id>,
    motion: DVec3,
) -> Option<Option<NearContact<Id>>> {
    let segment = PathSegment::between(from.at, from.at + motion);
    let is_in_touch = |near: &NearContact<Id>| {
        context.is_within(
            CAST_CLEARANCE * context.tolerance,
            near.normal(),
            near.depth(),
        )
    };
    if let Some(hit) = nearest_known_hit(context, from, &segment)
        && stop_at(end, context, from, &segment, Some(hit)).is_ok()
        // An edge curves away from the plane that was measured, and may still be out of touch.
        && end.contacts.first().is_some_and(is_in_touch)
    {
        return Some(Some(hit.near));
    }
    let thinner_by = from.depth() + CAST_CLEARANCE * context.tolerance;
    let past_the_end = PathSegment {
        length: segment.length + thinner_by,
        ..segment
    };
    let hit = cast(context, &past_the_end, thinner_by);
    stop_at(end, context, from, &segment, hit)
        .or_else(|too_deep| stop_at(end, context, from, &segment, Some(too_deep)))
        .ok()
}

/// The first of the measured surfaces that `segment` runs into, if it is too near to need a cast.
fn nearest_known_hit<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    from: &ContactSet<Id>,
    segment: &PathSegment,
) -> Option<Obstruction<Id>> {
    /// At a flatter angle, an edge's plane says little of where the edge is met.
    const MIN_FACING: f64 = 0.5;
    let hits = from.contacts.iter().filter_map(|&near| {
        let facing = -near.normal().dot(segment.direction);
        (facing > MIN_FACING).then(|| Obstruction {
            distance: (-near.depth() / facing).max(0.0),
            near: NearContact { depth: 0.0, ..near },
        })
    });
    let first = hits.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
    let length = first.distance;
    (length <= segment.length && needs_no_cast(context, &PathSegment { length, ..*segment }))
        .then_some(first)
}

fn stop_at<Id: Copy + Eq + Debug>(
    end: &mut ContactSet<Id>,
    context: &MoveContext<Id>,
    from: &ContactSet<Id>,
    segment: &PathSegment,
    hit: Option<Obstruction<Id>>,
) -> Result<Option<NearContact<Id>>, Obstruction<Id>> {
    let verifier = Verifier {
        context,
        allowed_depth: context.allowed_depth(from.depth()),
        margin: context.padding,
    };
    let mut planes = SlipPlanes::new(context, &TruePlanes, from.at, verifier.allowed_depth);
    planes.add_all(from);
    let mut distance = segment.length;
    if let Some(hit) = &hit {
        planes.add(&hit.near, segment.at(hit.distance));
        distance = distance.min(hit.stop(context, segment));
    }
    match verifier.verify(planes.round(segment.direction * distance), end) {
        Ok(()) => Ok(hit.map(|hit| hit.near)),
        Err(near) => Err(Obstruction { distance, near }),
    }
}
