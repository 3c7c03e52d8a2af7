//! A walk never goes backward, gains no speed, and makes its full share of a free way.

use super::step_height::stays_on_one_face;
use super::tick::Tick;
use super::walk::{Way, free_way};
use super::{STALLED_SHARE, stall};
use crate::play::measure::NORMAL_ERROR;
use crate::play::measure::SPEED_SHARE;
use crate::play::{Clause, Failure};

/// The promise: a walk is at most this share longer than asked.
pub(super) const MAX_GAIN: f64 = 0.02;
/// A stall lasts once it has gone on for this many ticks.
const LASTING_TICKS: u32 = 4;

pub(super) fn backward(tick: &Tick) -> Option<Failure> {
    let (before, after) = (tick.wish.length(), tick.wish.distance(tick.moved));
    (tick.judges(Clause::Backward, tick.is_walk() && before > 0.0)
        && after > before + tick.ground.error)
        .then(|| {
            let expected = format!("to end at most {before:.5} from the wished place");
            tick.fail(Clause::Backward, expected, format!("{after:.5}"))
        })
}

pub(super) fn too_fast(tick: &Tick) -> Option<Failure> {
    let (ground, asked) = (&tick.ground, tick.wish.length());
    let most = asked * (1.0 + MAX_GAIN) + tick.still();
    // It may settle by a resting gap, and a longer way may have left the face.
    let along_slope = tick.motion.length() - ground.resting;
    let is_along_slope = ground.scene.constant_ground_speed
        && along_slope > most
        && asked <= ground.radius / 2.0
        && tick
            .from
            .touches
            .iter()
            .chain(tick.to.touches)
            .all(|it| ground.is_walkable(it.face()))
        && stays_on_one_face(tick);
    let moved = if is_along_slope {
        tick.motion
    } else {
        tick.moved
    }
    .length();
    (tick.judges(Clause::Speed, tick.is_walk() && asked > 0.0) && moved > most).then(|| {
        let expected = format!("a walk of at most {asked:.5}");
        tick.fail(Clause::Speed, expected, format!("{moved:.5}"))
    })
}

/// How many ticks running were stalled.
#[derive(Clone, Copy, Default)]
pub(super) struct Stalls(u32);

impl Stalls {
    /// A tick that `is_snag` is already known to be stalled on a free level way.
    pub fn check(&mut self, tick: &Tick, is_snag: bool) -> Option<Failure> {
        if tick.judges(Clause::Stalled, is_snag) {
            return self.count(Some(stall(tick.step)));
        }
        let Some((progress, way)) = short_of_free_way(tick) else {
            return self.count(None);
        };
        let (length, actual) = (way.share * tick.wish.length(), format!("{progress:.5}"));
        let expected = format!("the free way of {length:.5}");
        if progress >= STALLED_SHARE * length {
            self.count(None);
            return Some(tick.fail(Clause::Share, expected, actual));
        }
        self.count(Some(match way.step {
            Some(rise) => tick.fail(
                Clause::Step,
                format!("{expected}, up a step of {rise:.4}"),
                actual,
            ),
            None => tick.fail(Clause::Stalled, expected, actual),
        }))
    }

    /// Counts a tick, with its failure if it is stalled. Until a stall lasts, it is a lost share.
    pub fn count(&mut self, stall: Option<Failure>) -> Option<Failure> {
        self.0 = if stall.is_some() { self.0 + 1 } else { 0 };
        let stall = stall?;
        let clause = match stall.clause {
            _ if self.0 >= LASTING_TICKS => Clause::Stalled,
            Clause::Stalled => Clause::Share,
            clause => clause,
        };
        Some(Failure { clause, ..stall })
    }
}

/// How far it got along its wish, and the free way of which that is too little.
pub(super) fn short_of_free_way(tick: &Tick) -> Option<(f64, Way)> {
    let (direction, length) = tick.wish.normalize_and_length();
    let progress = tick.moved.dot(direction);
    let is_short = |share: f64| progress < (1.0 - SPEED_SHARE) * share * length - tick.ground.error;
    if !tick.is_walk() || length <= tick.ground.error {
        return None;
    }
    let way = is_short(1.0).then(|| free_way(tick)).flatten();
    tick.judges(Clause::Share, way.is_some() || !is_short(1.0));
    tick.judges(
        Clause::Stalled,
        way.is_some() || progress >= STALLED_SHARE * length,
    );
    Some((progress, way.filter(|way| is_short(way.share))?))
}

/// Whether the wish leads up an unwalkable face. That is a wall, also if it is so gentle that a tick
/// along the level would only rub it.
pub(super) fn faces_unwalkable_slope(tick: &Tick) -> bool {
    let ground = &tick.ground;
    tick.from.touches.iter().any(|it| {
        !ground.scene.colliders[it.collider].walkable
            && it.depth >= -ground.error
            && it.normal.dot(tick.wish) < -NORMAL_ERROR * tick.wish.length()
            && ground.is_face(&it.into())
    })
}
