//! What a collider that comes at a character may do to it.

use super::ground::Support;
use super::path::DETOUR;
use super::tick::Tick;
use super::{Seen, jump};
use crate::play::{Clause, Failure};
use crate::scene::Standing;

/// A wedge may move it this many times as fast as the wedge moves. A flatter one crushes.
const LEVERAGE: f64 = 4.0;
/// It may be eased out by this share of the radius besides, as round a rim.
const EASING: f64 = 0.5;

pub(super) fn check(tick: &Tick, seen: &Seen) -> Vec<Failure> {
    // One that was crushed has a deep overlap to leave, and others hand a push on.
    let was_free = seen.last_depth <= tick.ground.resting && seen.company.is_empty();
    if !was_free || seen.frame.is_shared || tick.step.status == Standing::Stuck {
        return Vec::new();
    }
    let mut failures = Vec::from_iter(thrown(tick, seen));
    if tick.step.status == Standing::Recovered {
        failures.extend(lifted_off_a_floor(tick));
        failures.extend(lost_jump(tick));
    }
    failures
}

/// Seen from above, a push is not much longer than the pusher's own way.
fn thrown(tick: &Tick, seen: &Seen) -> Option<Failure> {
    let (step, ground, frame) = (seen.step, &tick.ground, seen.frame);
    tick.judges(Clause::Push, !frame.is_lost).then_some(())?;
    let carry = frame.carry.at(frame.point);
    let head = frame.point + 2.0 * ground.up * step.to.pill.half_axis.length();
    let shifts = frame
        .movers
        .iter()
        .flat_map(|it| [it.at(frame.point), it.at(head)]);
    // What stands still comes at it by its carry.
    let closing = shifts
        .map(|it| it.distance(carry))
        .fold(carry.length(), f64::max);
    let own = DETOUR * tick.wish.length() + tick.asked_rise().abs() + step.drift;
    let unknown = if frame.is_sure { 0.0 } else { frame.max_carry };
    let most = own + unknown + LEVERAGE * closing + EASING * ground.radius;
    let moved = ground.horizontal(step.motion() - carry).length();
    (moved > most).then(|| {
        let expected = format!("a push of at most {most:.4}, by what moves {closing:.4}");
        tick.fail(Clause::Push, expected, format!("{moved:.4}"))
    })
}

/// It is lifted up a steep face, although it could have stayed on its floor in front of that.
fn lifted_off_a_floor(tick: &Tick) -> Option<Failure> {
    let (ground, rise) = (&tick.ground, tick.rise());
    let floor = floor_at_start(tick).filter(|_| tick.stays_down())?;
    tick.judges(Clause::LeftGround, true);
    let [face] = tick.to.supports[..] else {
        return None;
    };
    let is_lifted = !tick.is_grounded && rise > ground.resting && ground.is_steep(face.face());
    (is_lifted && ground.is_face(&face)).then_some(())?;
    let outward = ground.horizontal(face.normal);
    let ahead =
        outward * (rise * ground.height(face.normal) + ground.resting) / outward.length_squared();
    let level = tick.to.pill.translated(ahead - ground.up * rise);
    let touches = ground.oracle.overlaps(&level, ground.error);
    let is_standing = !touches.is_empty()
        && touches.iter().all(|it| {
            it.collider == floor.collider && !ground.is_inside(it) && ground.is_level(it.normal)
        });
    is_standing.then(|| {
        let actual = format!("a rise of {rise:.5} up what pushes it");
        tick.fail(Clause::LeftGround, "to keep the ground".into(), actual)
    })
}

/// A push takes no jump away, if there is headroom also where it ends.
fn lost_jump(tick: &Tick) -> Option<Failure> {
    floor_at_start(tick).filter(|_| tick.rises)?;
    let ground = &tick.ground;
    let lift = ground.up * (tick.asked_rise() + ground.resting);
    let reach = tick.moved.length() + tick.wish.length() + ground.resting;
    let above = ground
        .oracle
        .overlaps(&tick.to.pill.translated(lift), reach);
    let is_open = above
        .iter()
        .all(|it| ground.height(it.normal) > -ground.error / ground.radius);
    is_open.then(|| jump::lost(tick))?
}

fn floor_at_start<'a>(tick: &'a Tick) -> Option<&'a Support> {
    let mut supports = tick.from.supports.iter().filter(|_| tick.was_grounded);
    supports.find(|it| tick.ground.is_level(it.normal) && tick.ground.is_walkable(it.face()))
}
