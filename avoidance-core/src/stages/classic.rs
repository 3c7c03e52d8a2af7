//! The three stages on the original's budget: one cast to block, one to slip.

use core::fmt::Debug;

use glam::DVec3;

use super::block::{Obstruction, PathSegment, block, needs_no_cast};
use super::depenetrate::exit_halfway_to;
use super::slip::SlipPlanes;
use super::verify::Verifier;
use super::{ContactSet, MoveContext, NearContact, Slide, TruePlanes};
use crate::tolerances::HEAD_ON;

/// A corner has three faces, and each round may find one.
const REPAIR_ROUNDS: usize = 4;

/// Moves by `motion` from the clear `start`, with one all-or-nothing slip.
pub(crate) fn classic<Id: Copy + Eq + Debug>(
    slide: &mut Slide<Id>,
    context: &MoveContext<Id>,
    start: &ContactSet<Id>,
    motion: DVec3,
    min_slip: f64,
    anchor: Option<DVec3>,
) {
    let segment = PathSegment::between(start.at, start.at + motion);
    if segment.length == 0.0 {
        return;
    }
    let mut end = segment.at(segment.length);
    if let Some(hit) = block(context, start, &segment) {
        slide.contacts.add(hit.near.contact());
        let stop = context.contacts_at(stop_before(context, &segment, &hit));
        slide.corners.push(stop.at);
        end = slip_once(context, &stop, &segment, &hit.near, min_slip);
    }
    let verifier = Verifier {
        context,
        allowed_depth: context.allowed_depth(start.depth()),
        margin: context.padding,
    };
    let Err(cause) = repair(slide, &verifier, end) else {
        return;
    };
    if let Some(halfway) = anchor.and_then(|anchor| exit_halfway_to(context, start, anchor)) {
        slide.corners.truncate(0);
        slide.end = halfway;
        slide.failure = Some(cause);
    } else {
        slide.corners.push(end);
        slide.fall_back(&verifier, start, Some(cause));
    }
}

/// One padding back along the travel, as the original stops, and the rest along the normal.
fn stop_before<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    segment: &PathSegment,
    hit: &Obstruction<Id>,
) -> DVec3 {
    let back = context.padding.min(hit.distance);
    let normal = hit.near.normal();
    let still_deep = hit.near.depth() + back * normal.dot(segment.direction);
    // The thin capsule is clear here, so a shorter step than its radius crosses nothing.
    let safe = (context.radius - hit.near.depth()).max(0.0) / 2.0;
    segment.at(hit.distance - back) + normal * still_deep.max(0.0).min(safe)
}

fn slip_once<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    stop: &ContactSet<Id>,
    segment: &PathSegment,
    wall: &NearContact<Id>,
    min_slip: f64,
) -> DVec3 {
    let along_wall = segment.direction.reject_from(wall.normal());
    let faces_wall = wall.normal().dot(segment.direction) < 0.0;
    if !faces_wall || along_wall.length() < HEAD_ON {
        return stop.at;
    }
    let slip = PathSegment {
        from: stop.at,
        direction: along_wall.normalize(),
        length: min_slip.max(segment.length / 2.0),
    };
    match block(context, stop, &slip) {
        Some(_) => stop.at,
        None => slip.at(slip.length),
    }
}

/// Verifies `end`, and pushes it out of what it is too deep in, by a step too short to need a cast.
fn repair<Id: Copy + Eq + Debug>(
    slide: &mut Slide<Id>,
    verifier: &Verifier<Id>,
    end: DVec3,
) -> Result<(), NearContact<Id>> {
    let mut outcome = verifier.verify(end.as_vec3().as_dvec3(), &mut slide.end);
    let mut slip = SlipPlanes::new(verifier.context, &TruePlanes, end, 0.0);
    for _ in 0..REPAIR_ROUNDS {
        let Err(deepest) = outcome else {
            break;
        };
        slide.contacts.add(deepest.contact());
        slip.add_all(&slide.end);
        let repaired = slip.round(slip.solve(DVec3::ZERO).ok_or(deepest)?);
        if !needs_no_cast(verifier.context, &PathSegment::between(end, repaired)) {
            break;
        }
        outcome = verifier.verify(repaired, &mut slide.end);
    }
    outcome
}
