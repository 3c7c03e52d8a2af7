//! Never inside, and never silently stuck.

use std::collections::HashSet;

use avoidance_core::glam::DVec3;

use super::company::Company;
use super::{Judge, MAX_DEPTH, Seen};
use crate::oracle::Touch;
use crate::play::measure::CONTRACT_ERROR;
use crate::play::step::Step;
use crate::play::{Clause, Failure};
use crate::scene::Standing;

/// The promise holds within this many metres. Beyond, an `f32` step is added to the depth.
const PROMISED_RANGE: f64 = 8192.0;

/// The deepest overlap of a capsule.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sunk {
    pub collider: usize,
    pub depth: f64,
}

impl Judge<'_> {
    pub(super) fn max_depth(&self, step: &Step) -> f64 {
        let unit = self.oracle.unit();
        let is_far = f64::from(step.to.position.abs().max_element()) > PROMISED_RANGE * unit;
        MAX_DEPTH * unit + if is_far { step.f32_step() } else { 0.0 }
    }

    /// The deepest overlap at the start and at the end of a step, among its `touches` and the others.
    pub(super) fn sunk(
        &self,
        step: &Step,
        touches: &[Vec<Touch>; 2],
        company: &Company,
        may_be_crushed: bool,
    ) -> [Sunk; 2] {
        let mut deepest = [Sunk::default(); 2];
        let mut note = |end: usize, collider, depth| {
            if depth > deepest[end].depth {
                deepest[end] = Sunk { collider, depth };
            }
        };
        for (end, touches) in touches.iter().enumerate() {
            for touch in touches.iter().filter(|touch| self.is_solid(touch.collider)) {
                note(end, touch.collider, touch.depth);
            }
        }
        for other in &company.others {
            let collider = self.scene.colliders.len() + other.step.who;
            let [before, after] = other.gaps.map(|gap| -gap);
            note(0, collider, before - company.overlap);
            // It could not know that one who steps later would be crushed, and stay behind.
            let is_surprise = other.step.who > step.who && other.step.status == Standing::Stuck;
            let allowed = match self.scene.yielding {
                true => company.overlap.max(before),
                false => 0.0,
            };
            if !(is_surprise && may_be_crushed) {
                note(1, collider, after - allowed);
            }
        }
        deepest
    }

    pub(super) fn inside(&self, seen: &Seen) -> Option<Failure> {
        let (step, start, end) = (seen.step, seen.start, seen.end);
        let max_depth = self.max_depth(step);
        let failure = |clause, expected: &str, Sunk { collider, depth }| {
            let (millimetres, name) = (self.millimetres(depth), self.scene.label(collider));
            let actual = format!("{}, {millimetres} inside {name}", step.status);
            Some(Failure::new(clause, step.tick, expected, actual))
        };
        if step.status != Standing::Stuck {
            return match (end.depth > max_depth, start.depth > max_depth) {
                (false, _) => None,
                (true, false) => failure(Clause::Inside, "at most 1 mm inside", end),
                (true, true) => failure(Clause::Stuck, "to be freed or reported stuck", end),
            };
        }
        let depth = (start.depth.max(end.depth)).max(seen.company.depth_in_later(step));
        if depth < max_depth - CONTRACT_ERROR * self.oracle.unit() {
            let actual = format!("stuck, only {} deep", self.millimetres(end.depth));
            return Some(Failure::new(Clause::Stuck, step.tick, "a move", actual));
        }
        // A mesh may give thousands of touches, and one look at it answers for all.
        let mut asked = HashSet::new();
        let entered = seen.touches[1].iter().find(|touch| {
            touch.depth > max_depth
                && self.is_solid(touch.collider)
                && asked.insert(touch.collider)
                && !self.would_overlap(seen, touch.collider)
        })?;
        let (collider, depth) = (entered.collider, entered.depth);
        let expected = "to enter nothing that it was clear of";
        failure(Clause::Inside, expected, Sunk { collider, depth })
    }

    /// A resize may not make a clear capsule overlap anything.
    pub(super) fn grew_inside(&self, seen: &Seen) -> Option<Failure> {
        let (step, last, start) = (seen.step, self.ends[seen.step.who], seen.start);
        let was_clear = last.place == Some((step.resized_from?, self.edits))
            && last.depth <= self.max_depth(step)
            && seen.frame.movers.is_empty()
            && seen.company.is_empty();
        (was_clear && start.depth > self.max_depth(step)).then(|| {
            let name = self.scene.label(start.collider);
            let actual = format!("{} inside {name}", self.millimetres(start.depth));
            Failure::new(Clause::Inside, step.tick, "a resize that fits", actual)
        })
    }

    /// Whether the capsule would be in `collider` had it stayed put. A crushed one may stay put in
    /// the world or on its platform. Any other goes along with all that is round it.
    fn would_overlap(&self, seen: &Seen, collider: usize) -> bool {
        let (start, frame) = (seen.step.from.pill, seen.frame);
        let is_in = |offset| self.oracle.is_in(collider, &start.translated(offset));
        let moves = self.movers.contains(collider);
        (!moves || seen.may_be_crushed) && is_in(DVec3::ZERO)
            || moves && is_in(frame.carry.at(frame.point))
    }

    pub(super) fn millimetres(&self, length: f64) -> String {
        format!("{:.3} mm", 1000.0 * length / self.oracle.unit())
    }
}
