//! The stall on a free level way, and the free mover's speed.

use super::company::Company;
use super::ground::Ground;
use super::{Judge, guard};
use crate::oracle::Pill;
use crate::play::measure::{CONTRACT_ERROR, RESTING_GAP, SPEED_SHARE};
use crate::play::step::Step;
use crate::play::{Clause, Failure};
use crate::scene::{Mode, Standing};

/// A move that makes less than this share of a free level motion is stalled.
pub(crate) const STALLED_SHARE: f64 = 0.1;

/// A slot is told from a free way over this share of the radius.
const SLOT_WAY: f64 = 0.125;

impl Judge<'_> {
    pub(super) fn too_fast(&self, step: &Step) -> Option<Failure> {
        let asked = step.asked.as_dvec3().length();
        let allowed = asked * (1.0 + SPEED_SHARE) + 2.0 * self.max_depth(step) + step.f32_step();
        let (moved, is_bound) = (step.motion().length(), self.scene.mode == Mode::Free);
        (is_bound && step.status == Standing::Clear && moved > allowed).then(|| {
            let expected = format!("a move of at most {asked:.5}");
            Failure::new(Clause::Speed, step.tick, expected, format!("{moved:.5}"))
        })
    }

    pub(super) fn is_stalled(&self, step: &Step, company: &Company) -> bool {
        /// Below this share of a request, its level part is only the rounding of a turned up.
        const ROUNDING: f64 = 1e-5;
        let asked = step.level_asked();
        let (length, error) = (asked.length(), CONTRACT_ERROR * self.oracle.unit());
        // A character may be rounded only in its report, which can hide a step along each axis.
        let hidden = match step.gait {
            Some(_) => 3.0_f64.sqrt() * step.f32_step() / (1.0 - STALLED_SHARE),
            None => step.f32_step(),
        };
        // A slide has its own clause, since gravity may rightly turn it round.
        step.slide.is_none()
            && length > hidden.max(ROUNDING * f64::from(step.asked.length()))
            && step.level_motion().length() < STALLED_SHARE * length
            && company.is_clear_of(&step.from.pill, length + company.max_shove + error)
            && self.oracle.is_free(&step.from.pill, asked)
    }

    /// Whether nothing that is right explains a stall.
    pub(super) fn is_snag(&self, step: &Step) -> bool {
        match step.gait {
            // A fall onto a slope can slide back by as much as the move went forward. That still
            // ends nearer to the target than the level way would.
            None => {
                let asked = step.asked.as_dvec3();
                self.scene.mode == Mode::Free
                    && step.motion().distance(asked) > step.level_asked().distance(asked)
            }
            Some(gait) => {
                // A resize that lifts the feet is followed by a snap, and the walk starts from there.
                let is_lifted = step.resized_from.is_some_and(|before| {
                    let feet = |pill: Pill| {
                        pill.center.dot(step.from.up.as_dvec3()) - pill.half_axis.length()
                    };
                    feet(step.from.pill) - feet(before) > RESTING_GAP * self.oracle.unit()
                });
                let is_walking = gait.was_grounded && step.is_grounded() && !is_lifted;
                // A wall that bars a creeping walk is entered by less than a free way may rub it.
                let asked = step.level_asked();
                // So are the sides of a slot that narrows, which show only over a longer way.
                let (pill, length) = (&step.from.pill, asked.length());
                let is_creeping = length < RESTING_GAP * self.oracle.unit()
                    || !self
                        .oracle
                        .is_free(pill, asked * (SLOT_WAY * pill.radius / length).max(1.0));
                is_walking
                    && guard::allows_level(
                        &Ground::new(self.scene, &self.oracle, step),
                        pill,
                        asked,
                    )
                    && !(is_creeping && self.oracle.advance(&step.from.pill, asked).is_some())
            }
        }
    }
}

pub(crate) fn stall(step: &Step) -> Failure {
    let expected = format!("the free level way of {:.5}", step.level_asked().length());
    let actual = format!(
        "{:.5} from {}",
        step.level_motion().length(),
        step.from.position
    );
    Failure::new(Clause::Stalled, step.tick, expected, actual)
}
