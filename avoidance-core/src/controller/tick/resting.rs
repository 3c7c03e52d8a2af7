//! A tick that is the last one over again. Its draft and its report are then still right.

use core::fmt::Debug;

use glam::Vec3;

use super::surroundings::Surroundings;
use crate::controller::data::{Controller, Move, Outset, Size};
use crate::controller::host::{AmongMembers, Host};

impl<Id: Copy + Eq + Debug> Controller<Id> {
    /// Lets the next tick be skipped, if this one has only repeated a step.
    #[inline]
    pub(super) fn settle(&mut self, dt: f32) {
        if self.rest.has_repeated
            && self.draft.outcome.is_ok()
            && self.controls.nudge == Vec3::ZERO
            && !self.controls.drop_through
            && self.tuning.locks.0.is_empty()
            && Size::wished(&self.settings, &self.controls) == Size::of(&self.state)
        {
            self.rest.settle(Outset {
                state: self.state,
                controls: self.controls,
                dt,
            });
        }
    }

    /// Whether this tick can be skipped.
    #[inline]
    pub(super) fn rests<H: Host<Id = Id>>(&mut self, around: &Surroundings<H>, dt: f32) -> bool {
        self.rest.is_settled && self.is_undisturbed(around, dt)
    }

    #[inline(never)]
    fn is_undisturbed<H: Host<Id = Id>>(&mut self, around: &Surroundings<H>, dt: f32) -> bool {
        let (tuning, draft) = (&self.tuning, &self.draft);
        if self.is_edited
            || self.report.error.is_some()
            || draft.bodies.is_some() != around.host.bodies().is_some()
        {
            return false;
        }
        let rules = around.host.surfaces().map(AmongMembers);
        let step = Move {
            character: &tuning.character,
            locks: &tuning.locks,
            member: around.member,
            input: draft.input,
            world: &around.obstacles(draft.bodies.as_ref(), &tuning.locks, draft.state.capsule()),
            rules: rules.as_ref().map(|it| it as _),
        };
        self.rest.goes_on((&self.state, &self.controls, dt), &step)
    }
}
