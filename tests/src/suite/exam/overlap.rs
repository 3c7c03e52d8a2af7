//! Judges an overlap test.

use avoidance_core::Overlap;

use super::question::{Question, same_direction};
use super::{Aspect, Exam, Finding, Verdict};
use crate::Ability;
use crate::oracle::{Pill, Touch};
use crate::scene::Shape;

const EVERY: &str = "an overlap test reports every collider that the capsule overlaps";
const NOTHING_ELSE: &str = "an overlap test reports nothing that the capsule is clear of";
const DEPTH: &str = "a depth is how far to move along the normal to only touch, right to 0.2 mm";
const PIECES: &str = "each triangle or convex part has an overlap of its own";

/// How much longer than the shortest a way out of a solid may be, in metres: as far as the capsule
/// may rest from a surface. Engines search for it by iteration.
const WAY_OUT_ERROR: f64 = 2e-3;

impl Exam<'_> {
    pub fn judge_overlaps(&self, question: &Question, found: &[Overlap<usize>]) -> Verdict {
        let (pill, error) = (question.pill(), self.length_error());
        let truths = self.oracle.overlaps(&pill, error);
        for truth in truths.iter().filter(|truth| truth.depth > error) {
            if found.iter().all(|it| it.collider != truth.collider) {
                return Err(self.unreported(&pill, truth, found.len()));
            }
        }
        for overlap in found {
            let pieces = self.touches(&pill, overlap.collider, error);
            let Some(deepest) = pieces.first() else {
                let finding = Finding::new(NOTHING_ELSE, "no overlap", self.tell_overlap(overlap));
                return Err(finding.because([self.causes_of_absence(overlap.collider)[0]]));
            };
            let is_deeper =
                |it: &Overlap<usize>| it.collider == overlap.collider && it.depth > overlap.depth;
            let is_deepest = !found.iter().any(is_deeper);
            match deepest.depth < pill.radius - error {
                true => self.judge_shallow(&pill, overlap, &pieces, is_deepest)?,
                false if is_deepest => self
                    .judge_deep(&pill, overlap, &pieces)
                    .map_err(|finding| blame_depth(finding, overlap, &pill))?,
                false => {}
            }
        }
        match self.judges(Aspect::Pieces) {
            true => self.judge_pieces(found, &truths),
            false => Ok(()),
        }
    }

    fn unreported(&self, pill: &Pill, truth: &Touch, others: usize) -> Finding {
        let actual = format!("it is missing among {others} overlaps");
        let causes = self.causes_of_absence(truth.collider).into_iter().chain([
            (
                truth.depth >= pill.radius,
                "overlaps are missing once the axis is inside; mend that, or lack DeepOverlaps",
            ),
            (others > 0, "overlaps are missing after the first few"),
            (true, "overlaps are missing"),
        ]);
        Finding {
            ability: (truth.depth >= pill.radius).then_some(Ability::DeepOverlaps),
            ..Finding::new(EVERY, self.tell_touch(truth), actual).because(causes)
        }
    }

    /// With the axis clear, a collider's deepest overlap is its deepest piece, and any other is one
    /// of its `pieces`.
    fn judge_shallow(
        &self,
        pill: &Pill,
        overlap: &Overlap<usize>,
        pieces: &[Touch],
        is_deepest: bool,
    ) -> Verdict {
        let (depth, error) = (f64::from(overlap.depth), self.length_error());
        let candidates = if is_deepest { &pieces[..1] } else { pieces };
        let is_right = |piece: &Touch| (piece.depth - depth).abs() <= error;
        if self.judges(Aspect::Length) && !candidates.iter().any(is_right) {
            return Err(self.wrong_depth(overlap, &pieces[0]));
        }
        // A wrong depth is another clause's business, and then any piece may be the one meant.
        let mut meant = pieces.to_vec();
        if pieces.iter().any(is_right) {
            meant.retain(is_right);
        }
        if self.judges(Aspect::Normal) {
            self.judge_normal(overlap.normal, &meant)?;
        }
        if self.judges(Aspect::Point) {
            let depths: Vec<_> = meant.iter().map(|piece| piece.depth).collect();
            self.judge_point(overlap.point, pill, &meant[0], &depths)?;
        }
        Ok(())
    }

    /// With the axis inside, several ways out may be about as short, so the one given is tried.
    fn judge_deep(&self, pill: &Pill, overlap: &Overlap<usize>, pieces: &[Touch]) -> Verdict {
        let (depth, error) = (f64::from(overlap.depth), self.length_error());
        let slack = WAY_OUT_ERROR * self.oracle.unit();
        let is_right = match self.timeline.body(overlap.collider).shape {
            Shape::Mesh(_) | Shape::Heightfield(_) => {
                if self.judges(Aspect::Normal) && pieces[0].depth > pill.radius + error {
                    self.judge_normal(overlap.normal, pieces)?;
                }
                depth <= pieces[0].depth + error
            }
            // A way out of one part may lead into the next.
            Shape::Voxels { .. } | Shape::Compound { .. } => depth.is_finite(),
            _ => {
                let freed = pill.translated(overlap.normal.as_dvec3() * depth);
                let left = self.touches(&freed, overlap.collider, slack);
                let only_touches = left.first().is_some_and(|left| left.depth <= error);
                only_touches && depth <= pieces[0].depth + slack
            }
        };
        match !self.judges(Aspect::Length) || is_right && depth >= pill.radius - error {
            true => Ok(()),
            false => Err(self.wrong_depth(overlap, &pieces[0])),
        }
    }

    fn wrong_depth(&self, overlap: &Overlap<usize>, truth: &Touch) -> Finding {
        let is_negated = (f64::from(overlap.depth) + truth.depth).abs() <= self.length_error();
        Finding::new(DEPTH, self.tell_touch(truth), self.tell_overlap(overlap)).because([
            (is_negated, "the depth is negated, as a separation"),
            (
                same_direction(-overlap.normal, truth.normal),
                "the normal is flipped",
            ),
            self.causes_of_absence(overlap.collider)[0],
        ]).or_imprecise([
            (f64::from(overlap.depth) > truth.depth, "the depth is too large: is there a skin or a margin on the shapes?"),
            (true, "the depth is too small: is it measured from the closest point of the whole axis?"),
        ])
    }

    fn judge_pieces(&self, found: &[Overlap<usize>], truths: &[Touch]) -> Verdict {
        let error = self.length_error();
        let is_reported = |truth: &&Touch| {
            found.iter().any(|overlap| {
                let as_deep = (f64::from(overlap.depth) - truth.depth).abs() <= error;
                let alike = as_deep && same_direction(overlap.normal, truth.normal);
                overlap.collider == truth.collider && alike
            })
        };
        let mut owed = truths.iter().filter(|truth| truth.depth > error);
        owed.find(|truth| !is_reported(truth))
            .map_or(Ok(()), |truth| {
                let actual = format!("none like it among {} overlaps", found.len());
                let cause = "there is one contact a collider; mend that, or lack ContactPerPiece";
                Err(Finding::new(PIECES, self.tell_touch(truth), actual).because([(true, cause)]))
            })
    }

    fn tell_touch(&self, touch: &Touch) -> String {
        let label = self.scene.label(touch.collider);
        format!("{label}, {:.5} deep along {:.4}", touch.depth, touch.normal)
    }

    fn tell_overlap(&self, overlap: &Overlap<usize>) -> String {
        let (label, depth) = (self.scene.label(overlap.collider), overlap.depth);
        format!("{label}, {depth:.5} deep along {:.4}", overlap.normal)
    }
}

/// Names the usual causes of a wrong answer with the axis inside, unless a plain mistake fits.
fn blame_depth(finding: Finding, overlap: &Overlap<usize>, pill: &Pill) -> Finding {
    if !finding.may_be_imprecision {
        return finding;
    }
    let is_capped = overlap.depth <= pill.radius as f32;
    Finding {
        ability: Some(Ability::DeepOverlaps),
        ..finding.because([
            (is_capped, "the depth stops at the radius once the axis is inside; add the axis's own way out"),
            (true, "with the axis inside, this is not the shortest way out for the whole capsule; the deepest point of the axis alone does not give it"),
        ])
    }
}
