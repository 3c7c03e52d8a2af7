//! A step that ended where it began. While its start and all that it saw stay the same, it is not made again.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::Cell;
use core::fmt::{self, Debug};

use glam::Vec3;

use super::watched::{Asked, MAX_ANSWERS, Move, cover};
use super::{Locks, State};
use crate::character::{
    Character, CharacterState, ContactRules, GroundFeature, Input, Response, Solidity, Stepped,
};
use crate::contract::{Motion, Patch};
use crate::crowd::MemberId;
use crate::error::Error;
use crate::motor::Controls;
use crate::stages::Trace;

/// After a disturbance it steps as usual for this many ticks, so that a restless place costs little extra.
const PATIENCE: u8 = 8;

/// It is a cache and never state, so a clone is empty.
pub(crate) struct Rest<Id> {
    record: Option<Box<Record<Id>>>,
    /// Whether the last step was given again, and not made.
    pub has_repeated: bool,
    /// Whether the draft and the report are still those of the record's `tick`.
    pub is_settled: bool,
}

/// What a tick's plan depends on, but for the settings.
#[derive(Clone, Copy)]
pub(crate) struct Outset {
    pub state: State,
    pub controls: Controls,
    pub dt: f32,
}

struct Record<Id> {
    start: Start,
    /// A whole tick that consists of this step.
    tick: Option<Outset>,
    /// What came of it, once a step from there has been watched.
    stepped: Option<Stepped<Id>>,
    trace: Trace<Id>,
    /// The ticks until it is watched.
    wait: u8,
    asked: Asked<Id>,
    /// The colliders in the box of its queries, and then those that each search for movers has found.
    seen: Vec<Seen<Id>>,
    shapes: Patch,
}

struct Start {
    state: CharacterState,
    input: Input,
    character: Character,
    locks: Locks,
    member: MemberId,
    has_rules: bool,
    /// Whether it is so stuck that where it wants to go makes no difference.
    takes_any_walk: bool,
}

/// A collider with its motion, and whether it is a character. `None` ends a list.
type Seen<Id> = Option<(Id, Option<Motion>, bool)>;

impl<Id: Copy + Eq + Debug> Rest<Id> {
    /// Makes `step`, or gives what it would.
    #[inline]
    pub fn step(
        &mut self,
        step: &Move<Id>,
        state: &mut CharacterState,
        trace: &mut Trace<Id>,
    ) -> Result<Stepped<Id>, Error> {
        if let Some(record) = self.record.as_mut().filter(|it| it.start.is(step, state)) {
            let stepped = record.repeat(step, state, trace);
            self.has_repeated = record.stepped.is_some();
            return stepped;
        }
        let from = state.position;
        let stepped = step.make(state, trace);
        if state.position == from {
            self.expect(Start::new(step, state, is_wedged(state, &stepped)));
        }
        stepped
    }

    /// Notes that the step which it has repeated was all of the tick from `outset`.
    pub fn settle(&mut self, outset: Outset) {
        if let Some(record) = &mut self.record {
            (record.tick, self.is_settled) = (Some(outset), true);
        }
    }

    /// Whether a tick from here would be the settled one again. `step` is that one's.
    #[inline]
    pub fn goes_on(
        &mut self,
        (state, controls, dt): (&State, &Controls, f32),
        step: &Move<Id>,
    ) -> bool {
        let is_same = |it: &Outset| it.state == *state && it.controls == *controls && it.dt == dt;
        self.record.as_mut().is_some_and(|record| {
            record.tick.as_ref().is_some_and(is_same)
                && record.start.has_company_of(step)
                && record.holds(step)
        })
    }

    #[inline(never)]
    fn expect(&mut self, start: Start) {
        match &mut self.record {
            Some(record) => (record.start, record.stepped) = (start, None),
            None => self.record = Some(Box::new(Record::new(start))),
        }
    }
}

/// Whether a step has left `state` stuck, and neither carried nor crushed, for one that is crushed may walk.
fn is_wedged<Id: Copy>(state: &CharacterState, stepped: &Result<Stepped<Id>, Error>) -> bool {
    stepped.as_ref().is_ok_and(|it| it.status().is_stuck())
        && state.crush.is_none()
        && state.take_off.is_none()
        && state.inherited == Vec3::ZERO
}

impl Start {
    fn new<Id>(step: &Move<Id>, state: &CharacterState, takes_any_walk: bool) -> Self {
        Self {
            takes_any_walk,
            state: *state,
            input: step.input,
            character: *step.character,
            locks: *step.locks,
            member: step.member,
            has_rules: step.rules.is_some(),
        }
    }

    #[inline]
    fn is<Id>(&self, step: &Move<Id>, state: &CharacterState) -> bool {
        let is_as_vain =
            || self.input.is_like(&step.input) && step.character.admits(state, &step.input);
        self.state == *state
            && (self.input == step.input || self.takes_any_walk && is_as_vain())
            && self.character == *step.character
            && *self.locks.0 == *step.locks.0
            && self.has_company_of(step)
    }

    #[inline]
    fn has_company_of<Id>(&self, step: &Move<Id>) -> bool {
        (self.member, self.has_rules) == (step.member, step.rules.is_some())
    }
}

impl<Id: Copy + Eq + Debug> Record<Id> {
    fn new(start: Start) -> Self {
        Self {
            start,
            tick: None,
            stepped: None,
            trace: Trace::on(),
            wait: 0,
            asked: Asked {
                bounds: Default::default(),
                searches: Vec::new(),
                answers: Vec::new(),
            },
            seen: Vec::new(),
            shapes: Patch::default(),
        }
    }

    #[inline(never)]
    fn repeat(
        &mut self,
        step: &Move<Id>,
        state: &mut CharacterState,
        trace: &mut Trace<Id>,
    ) -> Result<Stepped<Id>, Error> {
        if self.holds(step)
            && let Some(stepped) = &self.stepped
        {
            self.trace.replay(trace);
            return Ok(*stepped);
        }
        match self.wait.checked_sub(1) {
            Some(less) => self.wait = less,
            None => return self.watch(step, state, trace),
        }
        step.make(state, trace)
    }

    /// Whether it has a result, and that is still right.
    #[inline]
    fn holds(&mut self, step: &Move<Id>) -> bool {
        if self.stepped.is_some() && !self.look(step) {
            (self.stepped, self.wait) = (None, PATIENCE);
        }
        self.stepped.is_some()
    }

    /// Makes the step, and keeps it if it has changed nothing and the world can tell when it changes.
    #[cold]
    fn watch(
        &mut self,
        step: &Move<Id>,
        state: &mut CharacterState,
        trace: &mut Trace<Id>,
    ) -> Result<Stepped<Id>, Error> {
        self.trace.clear();
        let stepped = self.asked.note(step, state, &mut self.trace);
        self.trace.replay(trace);
        if state
            .ground
            .is_some_and(|it| it.feature == GroundFeature::Edge)
        {
            // The look for a ledge is skipped along with the step.
            let config = step.character.config();
            let depth = config.max_step.max(config.snap) + 2.0 * config.mover.padding;
            cover(
                Cell::from_mut(&mut self.asked.bounds),
                &step.character.capsule(state),
                state.up * -depth,
            );
        }
        let (low, high) = self.asked.bounds;
        if *state == self.start.state
            && (high - low).is_finite()
            && self.asked.answers.len() <= MAX_ANSWERS
            // The first look only takes note.
            && (self.look(step) || self.look(step))
        {
            self.stepped = stepped.ok();
        }
        // What moves, and a one-way surface, can depend on where it wants to go.
        let movers = self.seen.iter().skip_while(|it| it.is_some());
        let is_one_way = |it: &(_, Response)| it.1.solidity == Solidity::OneWay;
        self.start.input = step.input;
        self.start.takes_any_walk = is_wedged(state, &stepped)
            && movers.flatten().next().is_none()
            && !self.asked.answers.iter().any(is_one_way);
        self.wait = if self.stepped.is_some() { 0 } else { PATIENCE };
        stepped
    }

    /// Whether all that the step has asked about is as it was at the last look.
    fn look(&mut self, step: &Move<Id>) -> bool {
        let (world, asked, seen) = (step.world, &self.asked, &mut self.seen);
        let (mut count, mut is_same) = (0, true);
        let mut note = |collider: Option<Id>| {
            let now = collider.map(|it| (it, world.motion(it), world.is_character(it)));
            if seen.get(count) != Some(&now) {
                is_same = false;
                seen.truncate(count);
                seen.push(now);
            }
            count += 1;
        };
        let has_shapes =
            world.is_unchanged(&mut self.shapes, asked.bounds, &mut |it| note(Some(it)));
        note(None);
        for capsule in &asked.searches {
            world.moving_colliders(capsule, &mut |it| note(Some(it)));
            note(None);
        }
        let agrees = |rules: &dyn ContactRules<Id>| {
            (asked.answers.iter()).all(|(contact, response)| rules.response(contact) == *response)
        };
        // The rules are never asked about a collider that has gone.
        has_shapes && is_same && step.rules.is_none_or(agrees)
    }
}

impl<Id> Default for Rest<Id> {
    fn default() -> Self {
        Self {
            record: None,
            has_repeated: false,
            is_settled: false,
        }
    }
}

impl<Id> Clone for Rest<Id> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<Id> Debug for Rest<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Rest")
    }
}
