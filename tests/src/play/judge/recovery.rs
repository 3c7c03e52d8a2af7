//! A character that reports a recovery was inside something, and took a short way out.

use avoidance_core::glam::DVec3;

use super::path::Bound;
use super::{Judge, Seen};
use crate::oracle::Pill;
use crate::play::measure::CONTRACT_ERROR;
use crate::play::step::{Gait, Step};
use crate::play::{Clause, Failure};
use crate::scene::Standing;

/// The oracle's way out leaves the deepest overlap at most this often.
const MAX_PUSHES: usize = 8;

impl Judge<'_> {
    /// Other characters, a new up and a collider that comes at it can all cause an overlap within
    /// the tick, so those leave a recovery unjudged.
    pub(super) fn recovery(&self, seen: &Seen) -> Option<Failure> {
        let step = seen.step;
        // In the air, or with its feet pulled up, it may meet its own vehicle before it has moved on with it.
        let (pill, up) = (step.from.pill, step.from.up.as_dvec3());
        let feet = |it: Pill| it.center.dot(up) - it.half_axis.length();
        let is_lifted = step
            .resized_from
            .is_some_and(|it| feet(pill) > feet(it) + self.max_depth(step));
        let is_at_rest =
            |gait: Gait| gait.was_grounded && !is_lifted || seen.frame.movers.is_empty();
        let is_sure = step.status == Standing::Recovered
            && step.gait.is_some_and(is_at_rest)
            && step.from.up == step.to.up
            && seen.company.is_empty()
            && self.is_carry_free(step, seen.frame);
        (seen.judged.note(Clause::Recovery, is_sure)).then_some(())?;
        self.without_cause(seen).or_else(|| self.too_far_out(seen))
    }

    /// The ground that an edit has raised into the character, if it stands on that again. It has come back to
    /// the side that it was on, so it has crossed nothing.
    pub(super) fn raised_ground(&self, seen: &Seen) -> Option<usize> {
        let (step, last) = (seen.step, self.ends[seen.step.who]);
        let ground = step
            .gait?
            .ground
            .map(|it| it.collider)
            .filter(|&it| Some(it) == last.ground)?;
        let is_edited = last
            .place
            .is_some_and(|(pill, edits)| pill == step.from.pill && edits != self.edits);
        let is_in_it = seen.start.collider == ground && seen.start.depth > self.max_depth(step);
        (is_edited && is_in_it && step.motion().dot(step.to.up.as_dvec3()) > 0.0).then_some(ground)
    }

    fn without_cause(&self, seen: &Seen) -> Option<Failure> {
        let step = seen.step;
        // A carry is rounded, and so is a start that the mover knows more exactly than it reports.
        let doubt = CONTRACT_ERROR * self.oracle.unit() + step.f32_step();
        (seen.start.depth < self.max_depth(step) - doubt).then(|| {
            let depth = self.millimetres(seen.start.depth);
            let actual = format!("recovered, only {depth} deep, from {}", step.from.position);
            Failure::new(Clause::Recovery, step.tick, "a clear start", actual)
        })
    }

    /// With the way out as its carry, the tick is bound like a clear one.
    fn too_far_out(&self, seen: &Seen) -> Option<Failure> {
        let is_plain = seen.frame.movers.is_empty()
            && !self.scene.planar
            && self.raised_ground(seen).is_none();
        let way = is_plain.then(|| self.way_out(&seen.step.from.pill))??;
        let step = &Step {
            status: Standing::Clear,
            ..seen.step.clone()
        };
        let failure = Bound::new(self.scene, step, way + seen.frame.max_carry).check(step)?;
        let clause = Clause::Recovery;
        Some(Failure { clause, ..failure })
    }

    /// The length of a way out that is too short to lead through anything.
    fn way_out(&self, pill: &Pill) -> Option<f64> {
        let (mut way, clear) = (DVec3::ZERO, CONTRACT_ERROR * self.oracle.unit());
        for _ in 0..MAX_PUSHES {
            let touches = self.oracle.overlaps(&pill.translated(way), 0.0).into_iter();
            let solid = touches.filter(|it| self.is_solid(it.collider) && it.depth > clear);
            let Some(deepest) = solid.max_by(|a, b| a.depth.total_cmp(&b.depth)) else {
                return Some(way.length());
            };
            way += deepest.normal * deepest.depth;
            (way.length() < pill.radius / 2.0).then_some(())?;
        }
        None
    }
}
