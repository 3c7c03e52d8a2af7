//! The members that yield, who all move at once in a [`YieldingCrowd`].

use alloc::vec::Vec;
use core::borrow::{Borrow, BorrowMut};
use core::fmt::Debug;

use super::Stepper;
use super::company::{Company, Sight, Turn};
use crate::contract::PhysicsQuery;
use crate::controller::data::Controller;
use crate::controller::host::{AmongMembers, Host};
use crate::crowd::{CrowdId, CrowdMember, MemberId, YieldingCrowd};

#[derive(Clone, Debug)]
pub(super) struct Yielders<Id> {
    pub crowd: YieldingCrowd<CrowdId<Id>>,
    pub members: Vec<CrowdMember>,
    /// For each of those, its id among all members.
    pub ids: Vec<MemberId>,
}

impl<Id> Default for Yielders<Id> {
    fn default() -> Self {
        Self {
            crowd: YieldingCrowd::with_traces(),
            members: Vec::new(),
            ids: Vec::new(),
        }
    }
}

impl Company {
    /// The world of the yielding member `id`.
    pub(super) fn view<'a, H: Host, M: Borrow<Controller<H::Id>>>(
        &'a self,
        host: &'a H,
        members: &'a [M],
        id: MemberId,
    ) -> impl PhysicsQuery<ColliderId = CrowdId<H::Id>> + use<'a, H, M> {
        let member = members[id.index()].borrow();
        let (around, draft) = (
            self.around(host, id.index(), member, Sight::InTurn),
            &member.draft,
        );
        around.obstacles(
            draft.bodies.as_ref(),
            &member.tuning.locks,
            draft.state.capsule(),
        )
    }

    /// Plans the tick of `member`, if it yields.
    pub(super) fn plan_yielder<H: Host>(
        &self,
        host: &H,
        index: usize,
        member: &mut Controller<H::Id>,
        dt: f32,
    ) {
        if self.turn(index) == Turn::Yielding {
            member.draft.outcome =
                member.plan(&self.around(host, index, member, Sight::InTurn), dt);
        }
    }
}

impl<Id: Copy + Eq + Debug> Stepper<Id> {
    pub(super) fn move_yielders<H, M>(&mut self, host: &H, members: &mut [M], dt: f32)
    where
        H: Host<Id = Id>,
        M: BorrowMut<Controller<Id>>,
    {
        for (index, member) in members.iter_mut().enumerate() {
            self.company
                .plan_yielder(host, index, member.borrow_mut(), dt);
        }
        self.enlist(host, members);
        let Yielders {
            crowd,
            members: yielders,
            ids,
        } = &mut self.yielders;
        let view = |place: usize, _: &CrowdMember| self.company.view(host, members, ids[place]);
        crowd.run(yielders, view, host.surfaces().map(AmongMembers).as_ref());
        self.finish_yielders(host, members);
    }

    /// Lists those whose plans have worked.
    pub(super) fn enlist<H, M>(&mut self, host: &H, members: &mut [M])
    where
        H: Host<Id = Id>,
        M: BorrowMut<Controller<Id>>,
    {
        self.yielders.members.clear();
        self.yielders.ids.clear();
        for (index, member) in members.iter_mut().map(M::borrow_mut).enumerate() {
            if self.company.turn(index) != Turn::Yielding {
                continue;
            }
            if member.draft.outcome.is_err() {
                self.company.stop_yielding(index);
                self.commit(host, index, member);
                continue;
            }
            self.yielders
                .ids
                .push(MemberId::new(index, member.generation));
            self.yielders.members.push(CrowdMember {
                character: member.tuning.character,
                state: member.draft.state.character,
                input: member.draft.input,
                mass: member.settings.mass,
                teams: member.settings.teams(),
            });
        }
    }

    pub(super) fn finish_yielders<H, M>(&mut self, host: &H, members: &mut [M])
    where
        H: Host<Id = Id>,
        M: BorrowMut<Controller<Id>>,
    {
        // One that grows or is nudged must find all the others at their ends.
        for (&id, moved) in self.yielders.ids.iter().zip(&self.yielders.members) {
            if self.company.crowd.get(id).is_some() {
                self.company
                    .crowd
                    .put(id, Some(moved.character.capsule(&moved.state)));
            }
        }
        for place in 0..self.yielders.ids.len() {
            let index = self.yielders.ids[place].index();
            let member = members[index].borrow_mut();
            let start = member.draft.state.character.exact_position();
            member.draft.outcome = self.yielders.take(place, member).and_then(|()| {
                member.follow_up(
                    &self.company.around(host, index, member, Sight::AtRest),
                    start,
                )
            });
            self.commit(host, index, member);
        }
    }
}

impl<Id: Copy + Eq + Debug> Yielders<Id> {
    /// Gives `member` the result of the one at `place`.
    fn take(&mut self, place: usize, member: &mut Controller<Id>) -> Result<(), crate::Error> {
        member.report.stepped = *self.crowd.stepped(place)?;
        member.draft.state.character = self.members[place].state;
        (member.report.touched).extend(self.crowd.touched(place).map(|other| self.ids[other]));
        self.crowd.swap_trace(place, &mut member.report.trace);
        Ok(())
    }
}
