//! The character's own clauses, and what they remember of its last ticks.

use super::flicker::Flicker;
use super::flight::Flight;
use super::frame::Frame;
use super::ground::Ground;
use super::tick::Tick;
use super::{
    Judge, Seen, climb, creep, disturbed, flat_foot, grounded, jump, one_way, pace, sliding, stall,
    steady, step_height,
};
use crate::play::Failure;
use crate::scene::Standing;

#[derive(Default)]
pub(super) struct History {
    stalls: pace::Stalls,
    hang: steady::Hang,
    flight: Flight,
    flicker: Flicker,
    rest: grounded::Rest,
    calm: Calm,
}

/// What is remembered only while the ticks are calm.
#[derive(Default)]
struct Calm {
    shake: steady::Shake,
    climb: climb::Climb,
    creep: creep::Creep,
    step_heights: step_height::Sum,
    energy: sliding::Energy,
}

impl History {
    fn check_calm(&mut self, tick: &Tick, seen: &Seen, is_snag: bool) -> Vec<Failure> {
        let calm = &mut self.calm;
        calm.carry(tick, seen.frame);
        let slowed = (self.stalls).check(tick, is_snag && !pace::faces_unwalkable_slope(tick));
        let crept = calm
            .creep
            .check(tick, slowed.is_some() || !seen.frame.shift.is_still());
        let failures = [
            pace::backward(tick),
            pace::too_fast(tick),
            slowed.or(crept),
            calm.shake.check(tick),
            grounded::left_ground(tick),
            grounded::stands_on_forbidden(tick),
            jump::lost(tick),
            calm.climb.check(tick),
            flat_foot::sank(tick),
            step_height::unexplained(tick),
            calm.step_heights.check(tick),
        ];
        let slid = sliding::check(&mut calm.energy, tick, seen);
        failures.into_iter().flatten().chain(slid).collect()
    }
}

impl Calm {
    /// Takes the places that are remembered along with the frame.
    fn carry(&mut self, tick: &Tick, frame: &Frame) {
        if let Some(stood) = &mut self.climb.0 {
            *stood += frame.shift.at(*stood);
        }
        self.step_heights.lift(tick.ground.height(frame.offset()));
        // Seen from a turntable a steady input turns, and seen from a swaying deck a fall sways.
        if frame.shift.turns() || !frame.is_shared {
            self.shake = steady::Shake::default();
        }
    }
}

impl Judge<'_> {
    /// A tick `is_calm` if it is clear, no other capsule is near, and all near colliders move as one.
    /// Gives its failures, and whether it ends a brief loss of the ground.
    pub(super) fn check_character(
        &mut self,
        seen: &Seen,
        is_calm: bool,
        is_snag: bool,
    ) -> (Vec<Failure>, bool) {
        let step = seen.relative;
        let mut ground = Ground::new(self.scene, &self.oracle, step);
        if !seen.frame.shift.is_still() {
            // The platform's poses are rounded to `f32` as well, and so is the end of the carry.
            let more = 2.0 * ground.rounding;
            for length in [&mut ground.rounding, &mut ground.error, &mut ground.resting] {
                *length += more;
            }
        }
        let tick = &Tick::new(step, ground, seen.touches, seen.judged);
        let keeps_up = step.from.up == step.to.up;
        let is_calm = is_calm && keeps_up;
        let mut failures = Vec::from_iter(is_calm.then(|| one_way::fell_through(tick)).flatten());
        let is_carry_free = !seen.frame.is_rigid
            && seen.company.is_empty()
            && tick.is_idle()
            && self.is_carry_free(seen.step, seen.frame);
        let history = &mut self.histories[step.who];
        // After a teleport, a resize or an edit, the ground that the character knew may be gone.
        if !seen.goes_on {
            *history = History::default();
        }
        let is_judged = seen.goes_on && keeps_up;
        let flickered = seen.goes_on && history.flicker.ends(tick);
        if is_judged && step.status != Standing::Stuck {
            failures.extend(history.hang.check(tick));
            failures.extend(history.flight.check(tick, seen));
        } else {
            (history.hang, history.flight) = Default::default();
        }
        match is_judged && step.status != Standing::Stuck && seen.frame.is_rigid {
            true => failures.extend(history.rest.check(tick)),
            false => history.rest = grounded::Rest::default(),
        }
        if is_judged && is_calm {
            failures.extend(history.check_calm(tick, seen, is_snag));
            return (failures, flickered);
        }
        history.calm = Calm::default();
        failures.extend(history.stalls.count(is_snag.then(|| stall(step))));
        if is_judged {
            failures.extend(disturbed::check(tick, seen, is_carry_free));
        }
        (failures, flickered)
    }
}
