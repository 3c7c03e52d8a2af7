//! Judges a cast. The error is measured along the normal, so a graze is not held to more than a
//! head-on hit: a right distance lies between those of a slightly fatter and thinner capsule.

use avoidance_core::Hit;

use super::question::Question;
use super::{Aspect, Exam, Finding, Verdict};
use crate::oracle::{Pill, Strike};
use crate::scene::Shape;

const FINDS: &str = "a cast finds what is in its way";
const NOTHING_ELSE: &str = "a cast finds nothing that is not in its way";
const NEAREST: &str = "a cast gives the nearest hit";
const DISTANCE: &str = "a hit's distance is a length, right to 0.2 mm";

impl Exam<'_> {
    pub fn judge_cast(&self, question: &Question, hit: Option<&Hit<usize>>) -> Verdict {
        let (pill, error) = (question.pill(), self.length_error());
        let at_start = self.oracle.overlaps(&pill, error);
        let touched = |collider| at_start.iter().any(|touch| touch.collider == collider);
        // What the capsule touches at the start may be skipped whole, or reported in any way.
        let owed = self.strike(question, -error, |it| question.accepts(it) && !touched(it));
        let Some(hit) = hit else {
            return owed.map_or(Ok(()), |owed| Err(self.missed(&owed, !at_start.is_empty())));
        };
        if touched(hit.collider) && (0.0..=error).contains(&f64::from(hit.distance)) {
            return Ok(());
        }
        let Some(earliest) = self.strike(question, error, |it| it == hit.collider) else {
            return Err(self.phantom(question, hit, owed));
        };
        if let Some(owed) = owed.filter(|owed| owed.distance < earliest.distance) {
            let finding = Finding::new(NEAREST, self.tell_strike(&owed), self.tell_hit(hit));
            let finding = finding.because(self.causes_of_absence(owed.collider));
            return Err(finding.or_imprecise([(true, "a farther hit is kept over the nearest")]));
        }
        let exact = self.strike(question, 0.0, |it| it == hit.collider);
        let exact = exact.unwrap_or(earliest);
        if self.judges(Aspect::Length) {
            self.judge_distance(question, hit, &exact, owed)?;
        }
        self.judge_contact(question, hit, &exact)
    }

    /// The oracle's cast of a capsule that is `fatter` than the question's.
    fn strike(
        &self,
        question: &Question,
        fatter: f64,
        accept: impl Fn(usize) -> bool,
    ) -> Option<Strike> {
        let pill = question.pill();
        let pill = pill.with_radius(pill.radius + fatter);
        self.oracle.cast(&pill, question.travel(), accept)
    }

    fn missed(&self, owed: &Strike, starts_touching: bool) -> Finding {
        let shape = &self.timeline.body(owed.collider).shape;
        let hidden = (
            starts_touching,
            "a collider touched at the start hides the others",
        );
        let causes = self
            .causes_of_absence(owed.collider)
            .into_iter()
            .chain([hidden]);
        let finding = Finding::new(FINDS, self.tell_strike(owed), "no hit").because(causes);
        finding.or_imprecise([
            (
                matches!(shape, Shape::Mesh(_) | Shape::Heightfield(_)),
                "triangles may be one-sided, but must block from both sides",
            ),
            (
                true,
                "the broad phase may leave out a part of the swept capsule",
            ),
        ])
    }

    fn phantom(&self, question: &Question, hit: &Hit<usize>, owed: Option<Strike>) -> Finding {
        let expected = owed.map_or("no hit".to_owned(), |owed| self.tell_strike(&owed));
        let distance = f64::from(hit.distance);
        let is_other = owed.is_some_and(|it| (it.distance - distance).abs() <= self.length_error());
        let causes = [
            (is_other, "the hit carries another collider's id"),
            (
                distance > question.travel().length(),
                "the cast goes on past its distance",
            ),
            self.causes_of_absence(hit.collider)[0],
        ];
        let finding = Finding::new(NOTHING_ELSE, expected, self.tell_hit(hit)).because(causes);
        finding.or_imprecise([(
            true,
            "a near miss is a hit: is there a skin or a margin on the shapes?",
        )])
    }

    fn judge_distance(
        &self,
        question: &Question,
        hit: &Hit<usize>,
        exact: &Strike,
        owed: Option<Strike>,
    ) -> Verdict {
        let (distance, length) = (f64::from(hit.distance), question.travel().length());
        let rounding = length * f64::from(f32::EPSILON);
        let latest = owed.map_or(length, |owed| owed.distance) + rounding;
        let touches = || {
            let margin = self.length_error() + rounding;
            self.touches(&advanced(question, distance), hit.collider, margin)
        };
        if (0.0..=latest).contains(&distance) && !touches().is_empty() {
            return Ok(());
        }
        let is_fraction = (distance * length - exact.distance).abs() <= 10.0 * self.length_error();
        let finding = Finding::new(DISTANCE, self.tell_strike(exact), self.tell_hit(hit));
        let finding = finding.because([
            (is_fraction, "the distance is a fraction of the cast"),
            self.causes_of_absence(hit.collider)[0],
        ]);
        Err(finding.or_imprecise([
            (distance > latest, "the cast stops too deep"),
            (distance < exact.distance, "the cast stops short"),
        ]))
    }

    /// The normal and point may be those at the true distance, or at the reported one.
    fn judge_contact(&self, question: &Question, hit: &Hit<usize>, exact: &Strike) -> Verdict {
        let margin = 2.0 * self.length_error();
        let reported = f64::from(hit.distance).max(0.0);
        let pills = [exact.distance, reported].map(|distance| advanced(question, distance));
        let [there, mut here] = pills.map(|pill| self.touches(&pill, hit.collider, margin));
        here.retain(|touch| touch.depth <= margin);
        if self.judges(Aspect::Normal) {
            self.judge_normal(hit.normal, &[&there[..], &here].concat())?;
        }
        match there.first().filter(|_| self.judges(Aspect::Point)) {
            None => Ok(()),
            Some(truth) => {
                let pill = &pills[usize::from(!here.is_empty())];
                self.judge_point(hit.point, pill, truth, &[0.0])
            }
        }
    }

    fn tell_strike(&self, strike: &Strike) -> String {
        let label = self.scene.label(strike.collider);
        format!("a hit on {label} at {:.5}", strike.distance)
    }

    fn tell_hit(&self, hit: &Hit<usize>) -> String {
        let label = self.scene.label(hit.collider);
        format!("a hit on {label} at {:.5}", hit.distance)
    }
}

fn advanced(question: &Question, distance: f64) -> Pill {
    let direction = question.travel().normalize_or_zero();
    question.pill().translated(direction * distance)
}
