//! A tick on many threads, with the results that it has on one.
//!
//! Each member that does not yield first moves among the others as they stood at the start. That move is
//! right if it looked nowhere near one that moves before it, at that one's old place or its new one. Any
//! other is made again in its turn.

use core::borrow::BorrowMut;
use core::cell::Cell;
use core::fmt::Debug;

use glam::Vec3;

use super::Stepper;
use super::company::{Company, Sight, Turn};
use super::yielding::Yielders;
use crate::controller::data::Controller;
use crate::controller::host::{AmongMembers, Host};
use crate::crowd::{CrowdMember, JobSystem};
use crate::error::Error;

impl<Id: Copy + Eq + Debug + Send + Sync> Stepper<Id> {
    /// As [`Characters::step_on`](crate::Characters::step_on).
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step).
    pub fn step_on<H, M>(
        &mut self,
        jobs: &impl JobSystem,
        host: &H,
        members: &mut [M],
        dt: f32,
    ) -> Result<(), Error>
    where
        H: Host<Id = Id> + Sync,
        M: BorrowMut<Controller<Id>> + Send + Sync,
    {
        self.begin(host, members, dt)?;
        self.move_all(Turn::Arriving, host, members, dt);
        let company = &self.company;
        jobs.for_each(members, |index, member| match company.turn(index) {
            Turn::Blocking => company.move_early(host, index, member.borrow_mut(), dt),
            _ => company.plan_yielder(host, index, member.borrow_mut(), dt),
        });
        for (index, member) in members.iter_mut().map(M::borrow_mut).enumerate() {
            match member.draft.footprint.take() {
                Some(footprint) if !self.company.waits(index, footprint) => {
                    self.commit(host, index, member)
                }
                _ if self.company.turn(index) == Turn::Blocking => {
                    self.move_alone(host, index, member, dt)
                }
                _ => {}
            }
        }
        if self.company.has_yielders() {
            self.enlist(host, members);
            let (
                Yielders {
                    crowd,
                    members: yielders,
                    ids,
                },
                company,
            ) = (&mut self.yielders, &self.company);
            let view = |place: usize, _: &CrowdMember| company.view(host, members, ids[place]);
            let rules = |contact: &_| {
                let rules = host.surfaces().map(AmongMembers);
                rules.map_or(crate::Response::SOLID, |it| {
                    crate::ContactRules::response(&it, contact)
                })
            };
            crowd.run_on(jobs, yielders, view, host.surfaces().map(|_| &rules));
            self.finish_yielders(host, members);
        }
        self.move_riders(host, members, dt);
        Ok(())
    }
}

impl Company {
    fn move_early<H: Host>(&self, host: &H, index: usize, member: &mut Controller<H::Id>, dt: f32) {
        let footprint = Cell::new(member.state.capsule().bounds());
        if !self.waits(index, footprint.get()) {
            member.attempt(
                &self
                    .around(host, index, member, Sight::InTurn)
                    .watched_by(&footprint),
                dt,
            );
            member.draft.footprint = Some(footprint.get()).filter(|&it| !self.waits(index, it));
        }
    }

    /// Whether a member that blocks the one at `index`, and moves before it, is now in the box of `bounds`.
    fn waits(&self, index: usize, bounds: (Vec3, Vec3)) -> bool {
        let mut is_found = !(bounds.0 + bounds.1).is_finite();
        if !is_found && !self.is_alone(index, Sight::InTurn) {
            self.crowd.visit_near(bounds, |other| {
                let other = other.index();
                is_found |= other < index
                    && self.turn(other) == Turn::Blocking
                    && self.is_in_the_way(other, index, Sight::InTurn);
            });
        }
        is_found
    }
}
