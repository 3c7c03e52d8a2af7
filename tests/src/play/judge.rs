//! Holds each move to the promise, by the oracle.

use avoidance_core::glam::DVec3;

use super::measure::{CONTRACT_ERROR, SPEED_SHARE};
use super::step::Step;
use super::{Clause, Failure};
use crate::oracle::{Oracle, Pill};
use crate::scene::{Change, Mode, Scene, Standing, Timeline};

/// The promise: a move ends at most this many metres inside anything.
const MAX_DEPTH: f64 = 0.001;
/// The promise holds within this many metres. Beyond, an `f32` step is added to the depth.
const PROMISED_RANGE: f64 = 8192.0;
/// A move that makes less than this share of a free level motion is stalled.
pub(crate) const STALLED_SHARE: f64 = 0.1;

/// What the oracle makes of one move.
#[derive(Debug, Default)]
pub(crate) struct Verdict {
    /// How deep it ended, unless it is stuck.
    pub depth: f64,
    pub stalled: bool,
    pub failures: Vec<Failure>,
}

/// The deepest overlap of a capsule.
#[derive(Clone, Copy, Debug, Default)]
struct Sunk {
    collider: usize,
    depth: f64,
}

pub(crate) struct Judge<'a> {
    scene: &'a Scene,
    oracle: Oracle,
    /// The colliders that moved on this tick.
    moving: Vec<usize>,
    /// The last capsule that was measured, which is most often where the next move starts.
    known: Option<(Pill, Sunk)>,
}

impl<'a> Judge<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            oracle: Oracle::new(scene),
            moving: Vec::new(),
            known: None,
        }
    }

    pub fn oracle(&self) -> &Oracle {
        &self.oracle
    }

    pub fn follow(&mut self, timeline: &Timeline, change: Change) {
        self.oracle.apply(self.scene, timeline, change);
        self.known = None;
        if let Change::Place(index, _, motion) = change {
            match (self.moving.binary_search(&index), motion) {
                (Err(slot), Some(_)) => self.moving.insert(slot, index),
                (Ok(slot), None) => _ = self.moving.remove(slot),
                _ => {}
            }
        }
    }

    /// `capsules` are those of the whole cast, among which the step's own is left out.
    pub fn check(&mut self, step: &Step, capsules: &[Pill]) -> Verdict {
        let mut verdict = Verdict::default();
        if step.refusal.is_some() {
            return verdict;
        }
        let start = self.sunk(&step.from.pill, step.who, capsules);
        let end = self.sunk(&step.to.pill, step.who, capsules);
        if step.status != Standing::Stuck {
            verdict.depth = end.depth;
        }
        verdict.stalled = step.status == Standing::Clear && self.is_stalled(step, capsules);
        let failures = [
            self.inside(step, start, end),
            self.through(step, start),
            self.too_fast(step),
            self.snag(step).filter(|_| verdict.stalled),
        ];
        let failures = failures.into_iter().flatten();
        verdict.failures = failures.map(|failure| failure.of(step.who)).collect();
        verdict
    }

    fn max_depth(&self, step: &Step) -> f64 {
        let unit = self.oracle.unit();
        let is_far = f64::from(step.to.position.abs().max_element()) > PROMISED_RANGE * unit;
        MAX_DEPTH * unit + if is_far { step.f32_step() } else { 0.0 }
    }

    /// A character may be inside a one-way platform, and pass through it.
    fn is_solid(&self, collider: usize) -> bool {
        self.scene.mode != Mode::Character || !self.scene.colliders[collider].one_way
    }

    fn sunk(&mut self, pill: &Pill, who: usize, capsules: &[Pill]) -> Sunk {
        let mut deepest = match self.known {
            Some((known, sunk)) if known == *pill => sunk,
            _ => self.sunk_in_world(pill),
        };
        self.known = Some((*pill, deepest));
        for (other, gap) in gaps(pill, who, capsules, 0.0) {
            if -gap > deepest.depth {
                let (collider, depth) = (self.scene.colliders.len() + other, -gap);
                deepest = Sunk { collider, depth };
            }
        }
        deepest
    }

    fn sunk_in_world(&self, pill: &Pill) -> Sunk {
        let touches = self.oracle.overlaps(pill, 0.0).into_iter();
        let solid = touches.filter(|touch| self.is_solid(touch.collider));
        let deepest = solid.max_by(|a, b| a.depth.total_cmp(&b.depth));
        deepest.map_or_else(Sunk::default, |touch| Sunk {
            collider: touch.collider,
            depth: touch.depth,
        })
    }

    fn inside(&self, step: &Step, start: Sunk, end: Sunk) -> Option<Failure> {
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

    fn through(&self, step: &Step, start: Sunk) -> Option<Failure> {
        let to_center = step.to.pill.center - step.to.position.as_dvec3();
        let corners = (step.corners.iter()).map(|corner| corner.as_dvec3() + to_center);
        let path = || corners.clone().chain([step.to.pill.center]);
        let mut pill = step.from.pill;
        let swing = pill.half_axis.distance(step.to.pill.half_axis);
        let clearance = pill.radius - start.depth - swing;
        if path().all(|center| center.distance(pill.center) < clearance) {
            return None;
        }
        for center in path() {
            if let Some(collider) = self.crossed(step, &pill, center - pill.center) {
                let name = self.scene.label(collider);
                let actual = format!("the axis through {name}, from {}", step.from.position);
                let expected = "to cross no surface";
                return Some(Failure::new(Clause::Through, step.tick, expected, actual));
            }
            pill = Pill {
                center,
                ..step.to.pill
            };
        }
        None
    }

    fn crossed(&self, step: &Step, pill: &Pill, travel: DVec3) -> Option<usize> {
        // A platform is already at the end of its way, so its rider may seem to pass through it.
        let is_carried = step.gait.is_some_and(|gait| gait.carried.length() > 0.0);
        let counts = |collider| {
            self.is_solid(collider) && !(is_carried && self.moving.binary_search(&collider).is_ok())
        };
        // An axis that is in a collider leaves by way of its other pieces: then the centre counts.
        let axis = pill.with_radius(MAX_DEPTH * self.oracle.unit());
        let center = Pill {
            half_axis: DVec3::ZERO,
            ..axis
        };
        [axis, center].iter().find_map(|probe| {
            let enclosing = self.oracle.overlaps(probe, 0.0);
            let is_outside = |collider| enclosing.iter().all(|touch| touch.collider != collider);
            (self.oracle).crossed_among(probe, travel, |it| counts(it) && is_outside(it))
        })
    }

    fn too_fast(&self, step: &Step) -> Option<Failure> {
        let asked = step.asked.as_dvec3().length();
        let allowed = asked * (1.0 + SPEED_SHARE) + 2.0 * self.max_depth(step) + step.f32_step();
        let (moved, is_bound) = (step.motion().length(), self.scene.mode == Mode::Free);
        (is_bound && step.status == Standing::Clear && moved > allowed).then(|| {
            let expected = format!("a move of at most {asked:.5}");
            Failure::new(Clause::Speed, step.tick, expected, format!("{moved:.5}"))
        })
    }

    fn is_stalled(&self, step: &Step, capsules: &[Pill]) -> bool {
        /// Below this share of a request, its level part is only the rounding of a turned up.
        const ROUNDING: f64 = 1e-5;
        let asked = step.level_asked();
        let length = asked.length();
        length
            > step
                .f32_step()
                .max(ROUNDING * f64::from(step.asked.length()))
            && step.level_motion().length() < STALLED_SHARE * length
            && gaps(&step.from.pill, step.who, capsules, length).all(|(_, gap)| gap > length)
            && self.oracle.is_free(&step.from.pill, asked)
    }

    /// The failure that a stall is, unless something that is right explains it.
    fn snag(&self, step: &Step) -> Option<Failure> {
        let is_snag = match step.gait {
            // A fall onto a slope can slide back by as much as the move went forward. That still
            // ends nearer to the target than the level way would.
            None => {
                let asked = step.asked.as_dvec3();
                self.scene.mode == Mode::Free
                    && step.motion().distance(asked) > step.level_asked().distance(asked)
            }
            Some(gait) => {
                let is_walking = gait.was_grounded && step.is_grounded();
                is_walking && gait.carried.length() == 0.0 && self.scene.max_drop.is_none()
            }
        };
        is_snag.then(|| stall(step))
    }

    fn millimetres(&self, length: f64) -> String {
        format!("{:.3} mm", 1000.0 * length / self.oracle.unit())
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

/// The gap to each other capsule that may be within `reach`.
fn gaps(
    pill: &Pill,
    who: usize,
    capsules: &[Pill],
    reach: f64,
) -> impl Iterator<Item = (usize, f64)> {
    let extent = |pill: &Pill| pill.half_axis.abs() + pill.radius;
    let is_near = move |other: &Pill| {
        let apart = (other.center - pill.center).abs();
        apart.cmple(extent(pill) + extent(other) + reach).all()
    };
    let others = capsules.iter().enumerate();
    others
        .filter(move |&(index, other)| index != who && is_near(other))
        .map(|(index, other)| (index, pill.gap_to(other)))
}
