//! A step that notes what it asks of the world and of the rules.

use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::fmt::Debug;

use glam::Vec3;

use super::Locks;
use crate::character::{Character, CharacterState, ContactRules, Input, Response, Stepped};
use crate::contract::{Hit, Overlap, PhysicsQuery, forward_to_world};
use crate::crowd::MemberId;
use crate::error::Error;
use crate::geometry::Capsule;
use crate::stages::{Contact, Trace};

/// A step that asks the rules about more contacts than this is not kept.
pub(super) const MAX_ANSWERS: usize = 1024;

/// A step asks about one contact several times in a row. So many answers are searched for it.
const RECENT_ANSWERS: usize = 12;

/// All that a step depends on, but for its state.
pub(crate) struct Move<'a, Id> {
    pub character: &'a Character,
    pub locks: &'a Locks,
    pub member: MemberId,
    pub input: Input,
    pub world: &'a dyn PhysicsQuery<ColliderId = Id>,
    pub rules: Option<&'a dyn ContactRules<Id>>,
}

impl<Id: Copy + Eq + Debug> Move<'_, Id> {
    #[inline(never)]
    pub(super) fn make(
        &self,
        state: &mut CharacterState,
        trace: &mut Trace<Id>,
    ) -> Result<Stepped<Id>, Error> {
        (self.character).run(self.world, state, self.input, self.rules, trace)
    }
}

/// What a step has wanted to know.
pub(super) struct Asked<Id> {
    pub bounds: (Vec3, Vec3),
    pub searches: Vec<Capsule>,
    pub answers: Vec<(Contact<Id>, Response)>,
}

impl<Id: Copy + Eq + Debug> Asked<Id> {
    /// Makes `step`, and becomes what that has asked.
    pub fn note(
        &mut self,
        step: &Move<Id>,
        state: &mut CharacterState,
        trace: &mut Trace<Id>,
    ) -> Result<Stepped<Id>, Error> {
        self.searches.clear();
        self.answers.clear();
        self.bounds = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        let answers = RefCell::new(&mut self.answers);
        let rules = step.rules.map(|rules| {
            move |contact: &Contact<Id>| {
                let (answer, mut answers) =
                    ((*contact, rules.response(contact)), answers.borrow_mut());
                let is_new = (answers.iter().rev().take(RECENT_ANSWERS)).all(|it| *it != answer);
                if is_new && answers.len() <= MAX_ANSWERS {
                    answers.push(answer);
                }
                answer.1
            }
        });
        let watched = Move {
            world: &Watched {
                world: step.world,
                bounds: Cell::from_mut(&mut self.bounds),
                searches: Cell::from_mut(&mut self.searches),
            },
            rules: rules.as_ref().map(|it| it as _),
            ..*step
        };
        watched.make(state, trace)
    }
}

/// A world that notes where it is asked.
struct Watched<'a, Id> {
    world: &'a dyn PhysicsQuery<ColliderId = Id>,
    bounds: &'a Cell<(Vec3, Vec3)>,
    searches: &'a Cell<Vec<Capsule>>,
}

/// Grows `bounds` round the way of `capsule`.
#[inline(never)]
pub(super) fn cover(bounds: &Cell<(Vec3, Vec3)>, capsule: &Capsule, travel: Vec3) {
    let (low, high) = capsule.swept_bounds(travel);
    bounds.update(|it| (it.0.min(low), it.1.max(high)));
}

impl<Id: Copy + Eq + Debug> PhysicsQuery for Watched<'_, Id> {
    type ColliderId = Id;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Id) -> bool,
    ) -> Option<Hit<Id>> {
        cover(self.bounds, capsule, direction * distance);
        (self.world).capsule_cast(capsule, direction, distance, accept)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Id>)) {
        cover(self.bounds, capsule, Vec3::ZERO);
        self.world.overlap_capsule(capsule, visit);
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(Id) -> bool,
        visit: &mut dyn FnMut(Overlap<Id>) -> f32,
    ) {
        cover(self.bounds, capsule, Vec3::ZERO);
        self.world.deepest_overlaps(capsule, accept, visit);
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Id>),
    ) {
        (self.world).focus(capsule, travel, &mut |world| {
            run(&Watched { world, ..*self })
        });
    }

    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(Id)) {
        let mut searches = self.searches.take();
        searches.push(*capsule);
        self.searches.set(searches);
        self.world.moving_colliders(capsule, visit);
    }

    forward_to_world!(motion, is_character);
}
