//! The character's own clauses, and what they remember of its last ticks.

use super::apex::Apex;
use super::flicker::Flicker;
use super::flight::Flight;
use super::frame::Frame;
use super::ground::Ground;
use super::momentum::Momentum;
use super::tick::Tick;
use super::{
    Judge, Seen, climb, creep, disturbed, flat_foot, grounded, jump, one_way, pace, push, sliding,
    stall, steady, step_height,
};
use crate::play::Failure;
use crate::scene::Standing;

#[derive(Default)]
pub(super) struct History {
    stalls: pace::Stalls,
    hang: steady::Hang,
    flight: Flight,
    flicker: Flicker,
    apex: Apex,
    momentum: Momentum,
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
    /// Whether a walk is as good as calm, since the others and the movers that are near cannot touch it.
    fn is_walk_undisturbed(&self, tick: &Tick, seen: &Seen) -> bool {
        let (step, frame) = (seen.step, seen.frame);
        step.status == Standing::Clear
            && tick.was_grounded
            && tick.stays_down()
            && seen.start.depth.max(seen.end.depth) <= self.max_depth(step)
            && seen.company.stays_clear(tick.step, frame.offset())
            && (frame.is_rigid || self.is_walk_free(step, frame))
    }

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
        let is_calm = keeps_up && (is_calm || self.is_walk_undisturbed(tick, seen));
        let mut failures = Vec::from_iter(is_calm.then(|| one_way::fell_through(tick)).flatten());
        let is_carry_free = !seen.frame.is_rigid
            && seen.company.is_empty()
            && tick.is_idle()
            && self.is_carry_free(seen.step, seen.frame);
        let landed_on = (tick.is_grounded && !tick.was_grounded)
            .then(|| self.ground_shift(seen.step, seen.frame, tick.to.touches));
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
            failures.extend(history.apex.check(tick, seen));
            failures.extend(history.momentum.check(tick, seen, landed_on));
        } else {
            (history.hang, history.flight) = Default::default();
            (history.apex, history.momentum) = Default::default();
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
        failures.extend(match is_judged && disturbed::owes_its_way(tick, seen) {
            true => history.stalls.check(tick, is_snag),
            false => history.stalls.count(is_snag.then(|| stall(step))),
        });
        if is_judged {
            failures.extend(disturbed::check(tick, seen, is_carry_free));
            failures.extend(push::check(tick, seen));
        }
        (failures, flickered)
    }
}
