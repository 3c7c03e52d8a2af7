//! The three stages without the slip: straight on, up to the first touch.

use core::fmt::Debug;

use glam::DVec3;

use super::block::{Leg, Obstruction, cast, needs_no_cast};
use super::slip::Slip;
use super::verify::Verifier;
use super::{Body, Free, Nearby, Touch};

/// How much thinner than what is known to be clear the cast capsule is, as a share of the tolerance.
/// It is just over a backend's permitted error, so that the rim of the foot catches an edge.
pub(super) const CLEARANCE: f64 = 0.25;

/// A verify for the short cut, then a cast and two verifies.
pub(crate) const SWEEP_QUERIES: usize = 4;

/// Where a sweep ended, and on what.
pub(crate) struct Swept<Id> {
    pub end: Nearby<Id>,
    pub stopped_by: Option<Touch<Id>>,
}

/// Moves from the clear `from` along `motion` until the capsule touches something. `None` when no
/// end could be verified.
pub(crate) fn sweep<Id: Copy + Eq + Debug>(
    body: &Body<Id>,
    from: &Nearby<Id>,
    motion: DVec3,
) -> Option<Swept<Id>> {
    let leg = Leg::between(from.at, from.at + motion);
    if let Some(hit) = already_in_sight(body, from, &leg)
        && let Ok(swept) = stop_at(body, from, &leg, Some(hit))
    {
        return Some(swept);
    }
    let thinner_by = from.depth() + CLEARANCE * body.tolerance;
    let past_the_end = Leg {
        length: leg.length + thinner_by,
        ..leg
    };
    let hit = cast(body, &past_the_end, thinner_by);
    stop_at(body, from, &leg, hit)
        .or_else(|too_deep| stop_at(body, from, &leg, Some(too_deep)))
        .ok()
}

/// The first of the measured surfaces that `leg` runs into, if it is too near to need a cast.
fn already_in_sight<Id: Copy + Eq + Debug>(
    body: &Body<Id>,
    from: &Nearby<Id>,
    leg: &Leg,
) -> Option<Obstruction<Id>> {
    /// At a flatter angle, an edge's plane says little of where the edge is met.
    const MIN_FACING: f64 = 0.5;
    let hits = from.touches.iter().filter_map(|&touch| {
        let facing = -touch.normal().dot(leg.direction);
        (facing > MIN_FACING).then(|| Obstruction {
            distance: (-touch.depth() / facing).max(0.0),
            touch: Touch {
                depth: 0.0,
                ..touch
            },
        })
    });
    let first = hits.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
    let length = first.distance;
    (length <= leg.length && needs_no_cast(body, &Leg { length, ..*leg })).then_some(first)
}

fn stop_at<Id: Copy + Eq + Debug>(
    body: &Body<Id>,
    from: &Nearby<Id>,
    leg: &Leg,
    hit: Option<Obstruction<Id>>,
) -> Result<Swept<Id>, Obstruction<Id>> {
    let verifier = Verifier {
        body,
        allowed_depth: body.allowed_depth(from.depth()),
        margin: body.padding,
    };
    let mut planes = Slip::new(body, &Free, from.at, verifier.allowed_depth);
    planes.add_all(from);
    let mut distance = leg.length;
    if let Some(hit) = &hit {
        planes.add(&hit.touch, leg.at(hit.distance));
        distance = distance.min(hit.stop(body, leg));
    }
    let mut end = Nearby::unmeasured(from.at);
    match verifier.verify(planes.round(leg.direction * distance), &mut end) {
        Ok(()) => Ok(Swept {
            end,
            stopped_by: hit.map(|hit| hit.touch),
        }),
        Err(touch) => Err(Obstruction { distance, touch }),
    }
}
