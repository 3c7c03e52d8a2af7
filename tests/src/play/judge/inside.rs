//! Never inside, and never silently stuck.

use super::{Judge, MAX_DEPTH, gaps};
use crate::oracle::{Pill, Touch};
use crate::play::measure::CONTRACT_ERROR;
use crate::play::step::Step;
use crate::play::{Clause, Failure};
use crate::scene::Standing;

/// The promise holds within this many metres. Beyond, an `f32` step is added to the depth.
const PROMISED_RANGE: f64 = 8192.0;

/// The deepest overlap of a capsule.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sunk {
    collider: usize,
    pub depth: f64,
}

impl Judge<'_> {
    pub(super) fn max_depth(&self, step: &Step) -> f64 {
        let unit = self.oracle.unit();
        let is_far = f64::from(step.to.position.abs().max_element()) > PROMISED_RANGE * unit;
        MAX_DEPTH * unit + if is_far { step.f32_step() } else { 0.0 }
    }

    /// The deepest overlap of capsule `who`, among its `touches` and the other capsules.
    pub(super) fn sunk(
        &self,
        pill: &Pill,
        touches: &[Touch],
        who: usize,
        capsules: &[Pill],
    ) -> Sunk {
        let solid = touches.iter().filter(|touch| self.is_solid(touch.collider));
        let first_capsule = self.scene.colliders.len();
        let others =
            gaps(pill, who, capsules, 0.0).map(|(other, gap)| (first_capsule + other, -gap));
        (solid
            .map(|touch| (touch.collider, touch.depth))
            .chain(others))
        .filter(|&(_, depth)| depth > 0.0)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map_or_else(Sunk::default, |(collider, depth)| Sunk { collider, depth })
    }

    pub(super) fn inside(&self, step: &Step, start: Sunk, end: Sunk) -> Option<Failure> {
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
        if start.depth.max(end.depth) < max_depth - CONTRACT_ERROR * self.oracle.unit() {
            let actual = format!("stuck, only {} deep", self.millimetres(end.depth));
            return Some(Failure::new(Clause::Stuck, step.tick, "a move", actual));
        }
        let before = self.oracle.overlaps(&step.from.pill, 0.0);
        let mut after = self.oracle.overlaps(&step.to.pill, 0.0).into_iter();
        let entered = after.find(|touch| {
            let is_new = before.iter().all(|old| old.collider != touch.collider);
            is_new && touch.depth > max_depth && self.is_solid(touch.collider)
        })?;
        let (collider, depth) = (entered.collider, entered.depth);
        let expected = "to enter nothing that it was clear of";
        failure(Clause::Inside, expected, Sunk { collider, depth })
    }

    fn millimetres(&self, length: f64) -> String {
        format!("{:.3} mm", 1000.0 * length / self.oracle.unit())
    }
}
