//! Tells a cast that fails only where it runs nearly along a surface.

use avoidance_core::Hit;

use super::question::Question;
use super::{Exam, Finding, Verdict};
use crate::Ability;

/// The sine of 10°. A search by conservative advancement closes under a fifth of its gap in a step here.
const GRAZING_SINE: f64 = 0.174;
/// Such a search gives up within this many metres of the surface.
const NEAR: f64 = 0.02;

const MISSES: &str = "the cast misses where it grazes: a search by steps has too few of them, or takes \
                      a small closing speed for none";
const STOPS: &str = "the cast is inexact where it grazes: a search by steps stops at too wide a gap, or \
                     reports a hit when it runs out of steps";

impl Exam<'_> {
    /// [`judge_cast`](Self::judge_cast), with the cause and the ability for a failure on a graze. An
    /// engine that has declared that ability as lacking does not owe such casts.
    pub fn judge_cast_or_graze(&self, question: &Question, hit: Option<&Hit<usize>>) -> Verdict {
        match self.judge_cast(question, hit) {
            Err(finding) if finding.may_be_imprecision && self.grazes(question, hit) => {
                let finding = Finding {
                    cause: Some(if hit.is_some() { STOPS } else { MISSES }),
                    ability: Some(Ability::GrazingCasts),
                    ..finding
                };
                if self.owes_grazes {
                    Err(finding)
                } else {
                    Ok(())
                }
            }
            verdict => verdict,
        }
    }

    /// Whether the true hit is at a shallow angle, or the reported one is, near its collider.
    fn grazes(&self, question: &Question, hit: Option<&Hit<usize>>) -> bool {
        let (pill, travel) = (question.pill(), question.travel());
        let direction = travel.normalize_or_zero();
        let reported = hit.and_then(|hit| {
            let there = pill.translated(direction * f64::from(hit.distance));
            let near = self.touches(&there, hit.collider, NEAR * self.oracle.unit());
            near.first().map(|touch| touch.normal)
        });
        let exact = self.oracle.cast(&pill, travel, |it| question.accepts(it));
        let mut normals = reported.into_iter().chain(exact.map(|it| it.normal));
        normals.any(|normal| normal.dot(direction).abs() < GRAZING_SINE)
    }
}
