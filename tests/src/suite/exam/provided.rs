//! Judges what lies beyond a single answer: `focus`, `motion` and the order of colliders.

use avoidance_core::Motion;
use avoidance_core::glam::Vec3;

use super::question::{Answer, Question};
use super::{Exam, Finding, Verdict};
use crate::backend::SceneQuery;

const FOCUS: &str = "a view from `focus` answers every query as the world does";
const MOTION: &str = "`motion` tells how a collider moved over the last tick";
const TIES: &str = "answers have the same bits in whatever order colliders were inserted";

/// In metres or radians a second. Over one second it moves a rider by the mover's tolerance.
const SPEED_ERROR: f32 = 1e-3;

impl Exam<'_> {
    /// Focuses on the question's whole way, on only its start, and on somewhere else.
    pub fn judge_focus(&self, world: &SceneQuery, question: &Question) -> Verdict {
        let capsule = question.capsule;
        let elsewhere = capsule.translated(Vec3::splat(30.0 * capsule.radius()));
        let regions = [
            (capsule, question.travel().as_vec3()),
            (capsule.with_radius(capsule.radius() / 2.0), Vec3::ZERO),
            (elsewhere, Vec3::ZERO),
        ];
        for (index, (region, travel)) in regions.into_iter().enumerate() {
            let mut verdicts = Vec::new();
            world.focus(&region, travel, &mut |view| {
                verdicts.push(self.judge(view, question));
            });
            if verdicts.len() > 1 {
                let clause = "`focus` calls `run` once at most";
                return Err(Finding::new(clause, "one call", verdicts.len()));
            }
            if let Some(Err(wrong)) = verdicts.pop() {
                let causes = [(index > 0, "the view forgets what lies outside its region")];
                return Err(Finding::new(FOCUS, wrong.expected, wrong.actual).because(causes));
            }
        }
        Ok(())
    }

    /// Any pivot will do that gives the right velocity where the capsule is.
    pub fn judge_motion(
        &self,
        world: &SceneQuery,
        question: &Question,
        collider: usize,
    ) -> Verdict {
        let point = question.capsule.center();
        let at_capsule = |motion: Option<Motion>| {
            motion.map_or([Vec3::ZERO; 2], |it| [it.velocity_at(point), it.angular])
        };
        let given = world.motion(collider);
        let [linear, angular] = at_capsule(given);
        let truth = at_capsule(self.motions.get(&collider).copied().flatten());
        let rounding = point.abs().max_element() * f32::EPSILON * truth[1].length();
        let turns_alike = angular.distance(truth[1]) <= SPEED_ERROR;
        let error = SPEED_ERROR * self.scene.world_unit() + rounding;
        if turns_alike && linear.distance(truth[0]) <= error {
            return Ok(());
        }
        let label = self.scene.label(collider);
        let tell = |[linear, angular]: [Vec3; 2]| {
            format!("{label} has velocity {linear:.4} at {point:.3}, and spin {angular:.4}")
        };
        let finding = Finding::new(MOTION, tell(truth), tell([linear, angular]));
        Err(finding.because([
            (
                given.is_none(),
                "no motion is given; give it, or lack Motion",
            ),
            (turns_alike && angular != Vec3::ZERO, "the pivot is wrong"),
        ]))
    }
}

/// Ids may differ, since two colliders can share a surface.
pub(super) fn same_bits(forward: &Answer, reversed: &Answer) -> Verdict {
    let (expected, actual) = (geometry(forward), geometry(reversed));
    if expected == actual {
        return Ok(());
    }
    let cause = "ties go by arrival or id; break them by `Hit::precedes`, or lack StableTies";
    Err(Finding::new(TIES, expected, actual).because([(true, cause)]))
}

/// Debug output tells any two floats apart.
fn geometry(answer: &Answer) -> String {
    let tell = |length: f32, normal: Vec3, point: Vec3| {
        let (normal, point) = (normal.to_array(), point.to_array());
        format!("{length:?} along {normal:?} at {point:?}")
    };
    let mut lines: Vec<_> = match answer {
        Answer::Cast(hit) => (hit.iter())
            .map(|it| tell(it.distance, it.normal, it.point))
            .collect(),
        Answer::Overlaps(overlaps) => (overlaps.iter())
            .map(|it| tell(it.depth, it.normal, it.point))
            .collect(),
    };
    lines.sort();
    lines.join("; ")
}
