//! What a character owes also while other characters, or colliders with another motion, are near.

use super::ground::Support;
use super::tick::Tick;
use super::{Seen, jump, pace};
use crate::play::{Clause, Failure};
use crate::scene::Standing;

/// The clauses whose right answer is still known. If `is_carry_free`, nothing near can hold it up.
pub(super) fn check(tick: &Tick, seen: &Seen, is_carry_free: bool) -> Vec<Failure> {
    let is_unpushed = seen.start.depth <= tick.ground.error
        && !tick.from.supports.is_empty()
        && !is_pressed_by_another(tick, seen);
    let is_clear = is_unpushed && tick.step.status == Standing::Clear;
    let mut failures = Vec::new();
    if is_clear && seen.frame.is_sure && !is_under_another(tick, seen) {
        failures.extend(jump::lost(tick));
    }
    if tick.step.status == Standing::Clear && seen.company.is_empty() {
        failures.extend(carried_up_a_bank(tick));
    }
    if is_unpushed && is_carry_free {
        failures.extend(moved_while_idle(tick));
    }
    if !is_unpushed || !seen.is_carried_freely() {
        return failures;
    }
    if tick.ground.scene.yielding {
        failures.extend(thrown(tick, seen).filter(|_| is_clear && !seen.company.is_empty()));
        return failures;
    }
    failures.extend(moved_while_idle(tick));
    if is_clear {
        failures.extend(pace::backward(tick).into_iter().chain(pace::too_fast(tick)));
    }
    failures
}

/// Whether it walks away from all who may block it, so that only the world has a say in its way.
pub(super) fn owes_its_way(tick: &Tick, seen: &Seen) -> bool {
    !tick.ground.scene.yielding
        && tick.step.status == Standing::Clear
        && seen.start.depth <= tick.ground.error
        && seen.is_carried_freely()
        && seen.company.is_left_behind(tick.step, seen.frame.offset())
}

/// Whether a collider has pressed into it another that stepped earlier, and that reported being stuck.
fn is_pressed_by_another(tick: &Tick, seen: &Seen) -> bool {
    seen.may_be_crushed
        && seen.company.others.iter().any(|other| {
            other.step.who < tick.step.who
                && other.step.status == Standing::Stuck
                && tick.from.pill.gap_to(&other.step.to.pill) < 0.0
        })
}

/// Whether another's feet are, or were, where the head is going.
fn is_under_another(tick: &Tick, seen: &Seen) -> bool {
    let (ground, pill) = (&tick.ground, tick.from.pill);
    let rise = tick.asked_rise().max(0.0) + ground.resting;
    let lowest = ground.height(pill.center) + 2.0 * pill.half_axis.length() - ground.resting;
    seen.company.others.iter().any(|other| {
        let before = other.step.from.pill;
        let places = [
            before,
            before.translated(seen.frame.offset()),
            other.step.to.pill,
        ];
        places.iter().any(|place| {
            ground.height(place.center) > lowest && pill.gap_to(place) < rise + tick.wish.length()
        })
    })
}

/// Being carried obeys the slope limit.
fn carried_up_a_bank(tick: &Tick) -> Option<Failure> {
    let ground = &tick.ground;
    let is_bank = |it: &Support| ground.is_steep(it.face()) && ground.is_face(it);
    let (supports, rise) = (&tick.to.supports, tick.rise());
    let is_lifted = tick.is_idle() && !tick.is_grounded && rise > ground.resting;
    (is_lifted && !supports.is_empty() && supports.iter().all(is_bank)).then(|| {
        let actual = format!("a rise of {rise:.5} up what is too steep");
        tick.fail(Clause::LeftGround, "to keep the ground".into(), actual)
    })
}

/// In a crowd that does not yield, no one moves another or holds up its carry.
fn moved_while_idle(tick: &Tick) -> Option<Failure> {
    let is_on_a_floor = tick
        .from
        .supports
        .iter()
        .any(|it| tick.ground.is_walkable(it.face()));
    let moved = tick.motion.length();
    (tick.judges(Clause::Shake, tick.is_idle() && is_on_a_floor) && moved > tick.still()).then(
        || {
            let actual = format!("a move of {moved:.5} while idle");
            tick.fail(Clause::Shake, "to be steady".into(), actual)
        },
    )
}

/// In a yielding crowd, no one walks or is shoved faster than the fastest wish, or than members part.
fn thrown(tick: &Tick, seen: &Seen) -> Option<Failure> {
    let most = seen.company.max_shove * (1.0 + pace::MAX_GAIN) + tick.still();
    let moved = tick.moved.length();
    (tick.judges(Clause::Speed, tick.is_walk()) && moved > most).then(|| {
        let expected = format!("a shove of at most {most:.5}");
        tick.fail(Clause::Speed, expected, format!("{moved:.5}"))
    })
}
