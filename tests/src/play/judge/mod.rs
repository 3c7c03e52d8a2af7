//! Holds each move to the promise, by the oracle.
//!
//! A clause fails only where geometry shows that a better move existed. Where the oracle cannot be
//! sure, it holds. Each clause makes a cheap test first, and searches only if that raises a doubt.

mod climb;
mod ground;
mod grounded;
mod inside;
mod jump;
mod one_way;
mod pace;
mod path;
mod stall;
mod steady;
mod step_height;
mod through;
mod tick;
mod walk;

use avoidance_core::glam::DVec3;

pub(crate) use stall::{STALLED_SHARE, stall};

use super::Failure;
use super::step::Step;
use crate::oracle::{Oracle, Pill, Touch};
use crate::scene::{Change, Mode, Scene, Standing, Timeline};
use ground::Ground;
use path::Bound;
use tick::Tick;

/// The promise: a move ends at most this many metres inside anything.
const MAX_DEPTH: f64 = 0.001;

/// What the oracle makes of one move.
#[derive(Debug, Default)]
pub(crate) struct Verdict {
    /// How deep it ended, unless it is stuck.
    pub depth: f64,
    pub stalled: bool,
    pub failures: Vec<Failure>,
}

pub(crate) struct Judge<'a> {
    scene: &'a Scene,
    oracle: Oracle,
    /// The colliders that moved on this tick.
    moving: Vec<usize>,
    /// Whether any collider has ever moved.
    has_moved: bool,
    /// How often a collider has come, gone, stopped or been teleported.
    edits: u64,
    /// The last capsule that was measured, which is most often where the next move starts.
    known: Option<(Pill, Vec<Touch>)>,
    /// For each character.
    histories: Vec<History>,
}

/// What the clauses remember of one character's last ticks.
#[derive(Default)]
struct History {
    /// Where its last judged tick ended, and after how many edits of the world.
    last: Option<(Pill, u64)>,
    stalls: pace::Stalls,
    shake: steady::Shake,
    hang: steady::Hang,
    rest: grounded::Rest,
    climb: climb::Climb,
    step_heights: step_height::Sum,
}

impl History {
    fn check(&mut self, tick: &Tick, is_snag: bool) -> Vec<Failure> {
        let failures = [
            pace::backward(tick),
            pace::too_fast(tick),
            self.stalls.check(tick, is_snag),
            self.shake.check(tick),
            self.hang.check(tick),
            grounded::left_ground(tick),
            self.rest.check(tick),
            jump::lost(tick),
            self.climb.check(tick),
            step_height::unexplained(tick),
            self.step_heights.check(tick),
        ];
        failures.into_iter().flatten().collect()
    }
}

impl<'a> Judge<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            oracle: Oracle::new(scene),
            moving: Vec::new(),
            has_moved: false,
            edits: 0,
            known: None,
            histories: Vec::new(),
        }
    }

    pub fn oracle(&self) -> &Oracle {
        &self.oracle
    }

    pub fn follow(&mut self, timeline: &Timeline, change: Change) {
        self.oracle.apply(self.scene, timeline, change);
        self.known = None;
        let is_motion = matches!(change, Change::Place(.., Some(_)));
        self.has_moved |= is_motion;
        self.edits += u64::from(!is_motion);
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
        let touches = [step.from.pill, step.to.pill].map(|pill| self.touches(&pill, step));
        let start = self.sunk(&step.from.pill, &touches[0], step.who, capsules);
        let end = self.sunk(&step.to.pill, &touches[1], step.who, capsules);
        if step.status != Standing::Stuck {
            verdict.depth = end.depth;
        }
        verdict.stalled = step.status == Standing::Clear && self.is_stalled(step, capsules);
        let is_snag = verdict.stalled && self.is_snag(step);
        let bound = self.bound(step);
        let is_calm = step.status == Standing::Clear
            && start.depth.max(end.depth) <= self.max_depth(step)
            && self.is_undisturbed(step, capsules);
        let walled_off = || self.walled_off(step, bound.as_ref().filter(|_| is_calm)?);
        let failures = [
            self.inside(step, start, end),
            self.through(step, start).or_else(walled_off),
            bound.as_ref().and_then(|bound| bound.check(step)),
            self.too_fast(step),
        ];
        let more = match step.gait {
            Some(_) => self.check_character(step, &touches, is_calm, is_snag),
            None => Vec::from_iter(is_snag.then(|| stall(step))),
        };
        let failures = failures.into_iter().flatten().chain(more);
        verdict.failures = failures.map(|failure| failure.of(step.who)).collect();
        verdict
    }

    /// The character's own clauses. Unless the tick `is_calm`, only a snag counts.
    fn check_character(
        &mut self,
        step: &Step,
        touches: &[Vec<Touch>; 2],
        is_calm: bool,
        is_snag: bool,
    ) -> Vec<Failure> {
        if self.histories.len() <= step.who {
            self.histories.resize_with(step.who + 1, History::default);
        }
        let history = &mut self.histories[step.who];
        // After a teleport, a resize or an edit, the ground that the character knew may be gone.
        let goes_on = step.tick > 1 && history.last == Some((step.from.pill, self.edits));
        history.last = Some((step.to.pill, self.edits));
        let ground = Ground::new(self.scene, &self.oracle, step);
        let is_judged = is_calm && step.from.up == step.to.up;
        let tick = is_judged.then(|| Tick::new(step, ground, touches));
        let mut failures = Vec::from_iter(tick.as_ref().and_then(one_way::fell_through));
        if let Some(tick) = tick.filter(|_| goes_on) {
            failures.extend(history.check(&tick, is_snag));
            return failures;
        }
        *history = History {
            last: history.last,
            stalls: if goes_on {
                history.stalls
            } else {
                Default::default()
            },
            ..History::default()
        };
        failures.extend(history.stalls.count(is_snag.then(|| stall(step))));
        failures
    }

    /// Whether no moving collider and no other capsule can have had a part in the move.
    fn is_undisturbed(&self, step: &Step, capsules: &[Pill]) -> bool {
        let pill = step.from.pill;
        let settings = f64::from((self.scene.max_step + self.scene.snap) * self.scene.frame.scale);
        let reach =
            f64::from(step.asked.length()) + step.motion().length() + settings + pill.radius;
        let is_moving = |collider| self.moving.binary_search(&collider).is_ok();
        let wide = pill.with_radius(pill.radius + reach);
        step.gait.is_none_or(|gait| gait.carried.length() == 0.0)
            && gaps(&pill, step.who, capsules, reach).all(|(_, gap)| gap > reach)
            && (self.moving.is_empty() || self.oracle.cast(&wide, DVec3::ZERO, is_moving).is_none())
    }

    fn bound(&self, step: &Step) -> Option<Bound> {
        // The velocity that a character took from a platform is not among its inputs.
        let may_inherit = self.scene.inherit_platform_velocity && self.has_moved;
        let is_pushed = step.status != Standing::Clear && self.has_moved;
        let is_unbounded = may_inherit || is_pushed || self.scene.mode == Mode::Classic;
        (!is_unbounded).then(|| Bound::new(self.scene, step))
    }

    /// All that the capsule overlaps or may be resting on.
    fn touches(&mut self, pill: &Pill, step: &Step) -> Vec<Touch> {
        if let Some((_, touches)) = self.known.as_ref().filter(|(known, _)| known == pill) {
            return touches.clone();
        }
        let margin = Ground::new(self.scene, &self.oracle, step).resting;
        let touches = self.oracle.overlaps(pill, margin);
        self.known = Some((*pill, touches.clone()));
        touches
    }

    /// A character may be inside a one-way platform, and pass through it.
    fn is_solid(&self, collider: usize) -> bool {
        self.scene.mode != Mode::Character || !self.scene.colliders[collider].one_way
    }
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

#[cfg(test)]
mod tests;
