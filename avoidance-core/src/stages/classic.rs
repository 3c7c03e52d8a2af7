//! The three stages on the original's budget: one cast to block, one to slip.

use core::fmt::Debug;

use glam::DVec3;

use super::block::{Leg, Obstruction, block, needs_no_cast};
use super::recover::exit_halfway_to;
use super::slip::Slip;
use super::verify::Verifier;
use super::{Body, Free, Nearby, Slide, Touch};

/// A corner has three faces, and each round may find one.
const REPAIR_ROUNDS: usize = 4;

/// The sine under which a hit is exactly head-on, as far as `f32` normals can tell.
const HEAD_ON: f64 = 1e-5;

/// Moves by `motion` from the clear `start`, with one all-or-nothing slip.
pub(crate) fn classic<Id: Copy + Eq + Debug>(
    slide: &mut Slide<Id>,
    body: &Body<Id>,
    start: &Nearby<Id>,
    motion: DVec3,
    min_slip: f64,
    anchor: Option<DVec3>,
) {
    let leg = Leg::between(start.at, start.at + motion);
    if leg.length == 0.0 {
        return;
    }
    let mut end = leg.at(leg.length);
    if let Some(hit) = block(body, start, &leg) {
        slide.contacts.add(hit.touch.contact());
        let stop = body.probe(stop_before(body, &leg, &hit));
        slide.corners.push(stop.at);
        end = slip_once(body, &stop, &leg, &hit.touch, min_slip);
    }
    let verifier = Verifier {
        body,
        allowed_depth: body.allowed_depth(start.depth()),
        margin: body.padding,
    };
    let Err(cause) = repair(slide, &verifier, end) else {
        return;
    };
    if let Some(halfway) = anchor.and_then(|anchor| exit_halfway_to(body, start, anchor)) {
        slide.corners.truncate(0);
        slide.end = halfway;
        slide.failure = Some(cause);
    } else {
        slide.corners.push(end);
        slide.fall_back(&verifier, start, Some(cause));
    }
}

/// One padding back along the travel, as the original stops, and the rest along the normal.
fn stop_before<Id: Copy + Eq + Debug>(body: &Body<Id>, leg: &Leg, hit: &Obstruction<Id>) -> DVec3 {
    let back = body.padding.min(hit.distance);
    let normal = hit.touch.normal();
    let still_deep = hit.touch.depth() + back * normal.dot(leg.direction);
    // The thin capsule is clear here, so a shorter step than its radius crosses nothing.
    let safe = (body.radius - hit.touch.depth()).max(0.0) / 2.0;
    leg.at(hit.distance - back) + normal * still_deep.max(0.0).min(safe)
}

fn slip_once<Id: Copy + Eq + Debug>(
    body: &Body<Id>,
    stop: &Nearby<Id>,
    leg: &Leg,
    wall: &Touch<Id>,
    min_slip: f64,
) -> DVec3 {
    let along_wall = leg.direction.reject_from(wall.normal());
    let faces_wall = wall.normal().dot(leg.direction) < 0.0;
    if !faces_wall || along_wall.length() < HEAD_ON {
        return stop.at;
    }
    let slip = Leg {
        from: stop.at,
        direction: along_wall.normalize(),
        length: min_slip.max(leg.length / 2.0),
    };
    match block(body, stop, &slip) {
        Some(_) => stop.at,
        None => slip.at(slip.length),
    }
}

/// Verifies `end`, and pushes it out of what it is too deep in, by a step too short to need a cast.
fn repair<Id: Copy + Eq + Debug>(
    slide: &mut Slide<Id>,
    verifier: &Verifier<Id>,
    end: DVec3,
) -> Result<(), Touch<Id>> {
    let mut outcome = verifier.verify(end.as_vec3().as_dvec3(), &mut slide.end);
    let mut slip = Slip::new(verifier.body, &Free, end, 0.0);
    for _ in 0..REPAIR_ROUNDS {
        let Err(deepest) = outcome else {
            break;
        };
        slide.contacts.add(deepest.contact());
        slip.add_all(&slide.end);
        let repaired = slip.round(slip.solve(DVec3::ZERO).ok_or(deepest)?);
        if !needs_no_cast(verifier.body, &Leg::between(end, repaired)) {
            break;
        }
        outcome = verifier.verify(repaired, &mut slide.end);
    }
    outcome
}
