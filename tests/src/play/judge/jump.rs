//! A jump from the ground fires, given headroom.

use super::ground::Support;
use super::tick::Tick;
use crate::oracle::Touch;
use crate::play::{Clause, Failure};

/// A jump has fired if its first tick makes this share of its rise. A slope may add more.
const FIRED: f64 = 0.5;
/// A normal with less than this along up is a ceiling's, which may press a jump back down.
const CEILING: f64 = -0.1;

/// A velocity at this sine to the ground leaves it beyond doubt.
const LEAVING: f64 = 0.06;

/// A displacement or a launch that really rises counts as a jump.
pub(super) fn lost(tick: &Tick) -> Option<Failure> {
    let (asked, rise) = (tick.asked_rise(), tick.rise());
    let is_owed = tick.was_grounded && tick.rises && FIRED * asked > tick.ground.resting;
    // On an edge or in a crease, a velocity that a slide has left may run along the ground.
    let may_be_along = || {
        let (velocity, supports) = (tick.step.start_velocity.as_dvec3(), &tick.from.supports);
        let is_leaving = |it: &Support| {
            tick.ground.is_face(it) && velocity.dot(it.normal) > LEAVING * velocity.length()
        };
        tick.is_thrown && !matches!(&supports[..], [only] if is_leaving(only))
    };
    let is_owed = is_owed && !may_be_along();
    let is_lost = rise < FIRED * asked;
    let is_sure = is_owed && (!is_lost || has_headroom(tick, asked));
    (tick.judges(Clause::Jump, is_sure) && is_lost).then(|| {
        let expected = format!("a jump that rises by {asked:.5}");
        tick.fail(Clause::Jump, expected, format!("{rise:.5}"))
    })
}

/// Whether the way straight up is free, and no ceiling is within the tick's walk of its top.
fn has_headroom(tick: &Tick, rise: f64) -> bool {
    let (ground, pill) = (&tick.ground, tick.from.pill);
    let lift = ground.up * (rise + ground.resting);
    let is_ceiling = |touch: &Touch| touch.normal.dot(ground.up) < CEILING;
    let reach = tick.wish.length() + ground.resting;
    ground.oracle.advance(&pill, lift).is_none()
        && !ground
            .oracle
            .overlaps(&pill.translated(lift), reach)
            .iter()
            .any(is_ceiling)
}
