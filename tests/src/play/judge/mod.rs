//! Holds each move to the promise, by the oracle.
//!
//! A clause fails only where geometry shows that a better move existed. Where the oracle cannot be
//! sure, it holds. Each clause makes a cheap test first, and searches only if that raises a doubt.

mod apex;
mod climb;
mod company;
mod conveyor;
mod creep;
mod disturbed;
mod flat_foot;
mod flicker;
mod flight;
mod frame;
mod ground;
mod grounded;
mod guard;
mod history;
mod hump;
mod inside;
mod judged;
mod jump;
mod momentum;
mod movers;
mod one_way;
mod pace;
mod path;
mod push;
pub(super) mod recorded;
mod recovery;
mod seam;
mod sliding;
mod stall;
mod steady;
mod step_height;
mod through;
mod through_movers;
mod tick;
mod tread;
mod walk;

use avoidance_core::glam::DVec3;

pub(crate) use stall::{STALLED_SHARE, stall};

use super::step::Step;
use super::{Clause, Failure};
use crate::oracle::{Oracle, Pill, Touch};
use crate::scene::{Change, Mode, Scene, Standing, Timeline};
use company::Company;
use frame::{Frame, Rider};
use ground::Ground;
use history::History;
use inside::Sunk;
use judged::Judged;
use movers::{Movers, Shift};
use path::Bound;
use through_movers::Crusher;

/// The promise: a move ends at most this many metres inside anything.
const MAX_DEPTH: f64 = 0.001;

/// What the oracle makes of one move.
#[derive(Debug, Default)]
pub(crate) struct Verdict {
    /// How deep it ended, unless it is stuck.
    pub depth: f64,
    pub stalled: bool,
    /// Whether things with different motions may be squeezing it, so that it can be truly stuck.
    pub may_be_crushed: bool,
    pub failures: Vec<Failure>,
    pub judged: Judged,
    /// Whether a character is back on the ground after a brief loss of it.
    pub flickered: bool,
}

pub(crate) struct Judge<'a> {
    scene: &'a Scene,
    oracle: Oracle,
    /// Whether any collider ever moves.
    can_move: bool,
    /// The highest surface speed in the scene.
    fastest_conveyor: f64,
    movers: Movers,
    /// How often a collider has come, gone, stopped or been teleported.
    edits: u64,
    /// The last tick on which some capsule did not move with all that was near it.
    last_squeeze: Option<u32>,
    /// The last tick on which colliders with different motions were near some capsule.
    last_mixed: Option<u32>,
    /// The last tick on which two capsules overlapped.
    last_overlap: u32,
    /// The last capsule that was measured, which is most often where the next move starts.
    known: Option<(Pill, Vec<Touch>)>,
    /// These are for each capsule.
    histories: Vec<History>,
    riders: Vec<Rider>,
    crushers: Vec<Vec<Crusher>>,
    ends: Vec<End>,
    conveyed: Vec<conveyor::Conveyed>,
}

/// How a capsule's last step ended.
#[derive(Clone, Copy, Default)]
struct End {
    /// Where, and after how many edits of the world.
    place: Option<(Pill, u64)>,
    /// How deep in any collider.
    depth: f64,
    is_crushed: bool,
    /// The collider that it stands on or last stood on.
    ground: Option<usize>,
}

/// One step with all that was round it.
struct Seen<'a> {
    step: &'a Step,
    /// The same with its start carried along by the frame.
    relative: &'a Step,
    frame: &'a Frame,
    company: &'a Company<'a>,
    /// At the two ends of the relative step.
    touches: &'a [Vec<Touch>; 2],
    start: Sunk,
    end: Sunk,
    /// It starts where its last step ended, and the world has not been edited since.
    goes_on: bool,
    /// At most how deep it was in any collider, before they moved.
    last_depth: f64,
    may_be_crushed: bool,
    has_conveyors: bool,
    judged: &'a Judged,
}

impl Seen<'_> {
    /// Whether it moves with all that is near, and no one who is held back can be in its way.
    fn is_carried_freely(&self) -> bool {
        let may_be_blocked = self.may_be_crushed && !self.company.is_empty();
        self.frame.is_shared && (self.frame.shift.is_still() || !may_be_blocked)
    }
}

impl<'a> Judge<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self::with_oracle(scene, Oracle::new(scene))
    }

    /// Forgets all moves. No collider may have changed.
    pub fn renewed(self) -> Self {
        Self::with_oracle(self.scene, self.oracle)
    }

    fn with_oracle(scene: &'a Scene, oracle: Oracle) -> Self {
        let count = 1 + scene.neighbours.len();
        Self {
            scene,
            oracle,
            can_move: !scene.is_still(),
            fastest_conveyor: (scene.colliders.iter())
                .map(|it| scene.frame.vector(it.surface_velocity).length().into())
                .fold(0.0, f64::max),
            movers: Movers::default(),
            edits: 0,
            last_squeeze: None,
            last_mixed: None,
            last_overlap: 0,
            known: None,
            histories: (0..count).map(|_| History::default()).collect(),
            riders: vec![Rider::default(); count],
            crushers: vec![Vec::new(); count],
            ends: vec![End::default(); count],
            conveyed: vec![Default::default(); count],
        }
    }

    pub fn oracle(&self) -> &Oracle {
        &self.oracle
    }

    pub fn follow(&mut self, timeline: &Timeline, change: Change) {
        self.oracle.apply(self.scene, timeline, change);
        self.known = None;
        let (collider, motion) = match change {
            Change::Place(collider, _, motion) => (collider, motion),
            Change::Insert(collider) | Change::Remove(collider) => (collider, None),
        };
        self.edits += u64::from(motion.is_none() || timeline.was_teleported(collider));
        let dt = f64::from(self.scene.tick_rate).recip();
        (self.movers).set(collider, motion.map(|motion| Shift::of(motion, dt)));
    }

    /// `cast` has every step of this tick, or none if the capsule is alone.
    pub fn check(&mut self, step: &Step, cast: &[Step]) -> Verdict {
        if step.refusal.is_some() {
            return Verdict::default();
        }
        let step = &*self.boarded(step);
        let step = &*self.conveyed(step);
        let (frame, last) = (&self.frame(step), self.ends[step.who]);
        let (relative, offset) = (&*frame.relative(step), frame.offset());
        let company = &self.company(step, cast, offset);
        let touches = &[relative.from.pill, step.to.pill].map(|pill| self.touches(&pill, step));
        let may_be_crushed = self.may_be_squeezed(step, frame) || last.is_crushed;
        let [start, end] = self.sunk(step, touches, company, may_be_crushed);
        let goes_on = step.tick > 1 && last.place == Some((step.from.pill, self.edits));
        let verdict = self.verdict(&Seen {
            step,
            relative,
            frame,
            company,
            touches,
            start,
            end,
            goes_on,
            last_depth: if goes_on { last.depth } else { f64::MAX },
            may_be_crushed,
            has_conveyors: self.fastest_conveyor > 0.0,
            judged: &Judged::default(),
        });
        self.remember_ride(step, frame, &touches[1]);
        self.remember_crushers(step, &touches[1]);
        self.ends[step.who] = End {
            place: Some((step.to.pill, self.edits)),
            depth: touches[1].iter().map(|it| it.depth).fold(0.0, f64::max),
            is_crushed: may_be_crushed && step.status == Standing::Stuck,
            ground: (step.gait.and_then(|it| it.ground).map(|it| it.collider)).or(last.ground),
        };
        verdict
    }

    fn company<'b>(&mut self, step: &Step, cast: &'b [Step], offset: DVec3) -> Company<'b> {
        let mut company = Company::of(self.scene, step, cast, offset, self.reach(step, offset));
        if company.overlaps() {
            self.last_overlap = step.tick;
        }
        // Two that come apart may shove others, however far along a chain.
        if step.tick <= self.last_overlap + 1 {
            company.allow_parting(step);
        }
        if company.overlap > 0.0 {
            company.max_shove += self.fastest_conveyor * f64::from(step.dt);
        }
        company
    }

    /// A squeeze is handed on from one capsule to the next, so one anywhere counts for all.
    fn may_be_squeezed(&mut self, step: &Step, frame: &Frame) -> bool {
        if !frame.is_shared {
            self.last_squeeze = Some(step.tick);
        }
        if !frame.is_rigid {
            self.last_mixed = Some(step.tick);
        }
        self.last_squeeze.is_some_and(|last| step.tick <= last + 1)
    }

    fn verdict(&mut self, seen: &Seen) -> Verdict {
        let (step, relative, frame) = (seen.step, seen.relative, seen.frame);
        let is_clear = step.status == Standing::Clear;
        let is_own_pace = seen.is_carried_freely() || frame.shift.is_still() && frame.is_sure;
        let stalled = is_clear && is_own_pace && self.is_stalled(relative, seen.company);
        let is_snag = stalled && self.is_snag(relative);
        let is_calm = is_clear
            && seen.start.depth.max(seen.end.depth) <= self.max_depth(step)
            && frame.is_rigid
            && seen.company.is_empty();
        let walled_off = || {
            let closing = frame.offset().distance(frame.carry.at(frame.point));
            let bound = self.bound(relative, closing);
            self.walled_off(relative, &bound.filter(|_| is_calm && frame.is_sure)?)
        };
        let failures = [
            self.inside(seen).or_else(|| self.grew_inside(seen)),
            (self.through(step, seen.last_depth, self.raised_ground(seen)))
                .or_else(|| self.through_movers(seen))
                .or_else(walled_off),
            self.detour(seen),
            self.too_fast(step),
            self.recovery(seen),
        ];
        let (more, flickered) = match step.gait {
            Some(_) => self.check_character(seen, is_calm, is_snag),
            None => (Vec::from_iter(is_snag.then(|| stall(relative))), false),
        };
        for clause in [Clause::Inside, Clause::Stuck, Clause::Path] {
            seen.judged.note(clause, true);
        }
        seen.judged.note(Clause::Through, !frame.is_lost);
        let failures = failures.into_iter().flatten().chain(more);
        Verdict {
            depth: match step.status {
                Standing::Stuck => 0.0,
                _ => seen.end.depth,
            },
            stalled,
            may_be_crushed: seen.may_be_crushed,
            failures: failures.map(|failure| failure.of(step.who)).collect(),
            judged: seen.judged.take(),
            flickered,
        }
    }

    /// The reported path is bounded in the world, and its end also in the frame.
    fn detour(&self, seen: &Seen) -> Option<Failure> {
        let (step, shove) = (seen.step, seen.company.max_shove);
        let in_frame = || {
            let is_carried = seen.is_carried_freely() && !seen.frame.shift.is_still();
            let straight = is_carried.then(|| Step {
                corners: Vec::new(),
                ..seen.relative.clone()
            })?;
            self.bound(seen.relative, shove)?.check(&straight)
        };
        let bound = self.bound(step, seen.frame.max_carry + shove)?;
        bound.check(step).or_else(in_frame)
    }

    fn bound(&self, step: &Step, carried: f64) -> Option<Bound> {
        (self.scene.mode != Mode::Classic).then(|| Bound::new(self.scene, step, carried))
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

#[cfg(test)]
mod tests;
