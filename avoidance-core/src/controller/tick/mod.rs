//! The order of one tick.
//!
//! 1. [`company`] lists where everyone is, and gives each member its turn.
//! 2. Those that do not yield move one after another, newcomers first. Then all that yield move together,
//!    and last those that stand on others.
//! 3. Each move has three parts. [`plan`] shrinks the character and turns its controls into an input.
//!    [`motion`] steps it, in the world of [`surroundings`], and then nudges it and lets it grow.
//!    [`commit`] keeps the result, and finds its triggers and the bodies that it meets.
//! 4. Those bodies get their impulses.

mod commit;
mod company;
mod locks;
mod motion;
mod patched;
mod plan;
mod resting;
mod surroundings;
mod threads;
mod yielding;

use alloc::vec::Vec;
use core::borrow::BorrowMut;
use core::fmt::Debug;

use self::company::Turn;
pub(super) use self::company::{Company, Sight};
pub(super) use self::surroundings::Surroundings;
use self::yielding::Yielders;
use super::data::Controller;
use super::host::Host;
use crate::error::{self, Error};
use crate::push::{BodyContacts, DynamicBodies};

/// Runs the tick of [`Characters`](crate::Characters) on [`Controller`]s that a host stores itself.
///
/// It holds only buffers, so members may come and go between steps. Reports name each member by its
/// [`index`](crate::MemberId::index) in the slice of that step.
#[derive(Clone, Debug)]
pub struct Stepper<Id> {
    pub(super) company: Company,
    yielders: Yielders<Id>,
    /// The members that have met dynamic bodies, by index.
    meetings: Vec<(usize, BodyContacts<Id>)>,
}

impl<Id> Default for Stepper<Id> {
    fn default() -> Self {
        Self {
            company: Company::default(),
            yielders: Yielders::default(),
            meetings: Vec::new(),
        }
    }
}

impl<Id: Copy + Eq + Debug> Stepper<Id> {
    /// As [`Characters::step`](crate::Characters::step).
    ///
    /// # Errors
    ///
    /// A `dt` that is negative or not finite, or over 16 million members.
    pub fn step<H, M>(&mut self, host: &H, members: &mut [M], dt: f32) -> Result<(), Error>
    where
        H: Host<Id = Id>,
        M: BorrowMut<Controller<Id>>,
    {
        self.begin(host, members, dt)?;
        self.move_all(Turn::Arriving, host, members, dt);
        self.move_all(Turn::Blocking, host, members, dt);
        if self.company.has_yielders() {
            self.move_yielders(host, members, dt);
        }
        self.move_riders(host, members, dt);
        Ok(())
    }

    /// As [`Characters::push_bodies`](crate::Characters::push_bodies), for the members of the last step.
    pub fn push_bodies<M: BorrowMut<Controller<Id>>>(
        &mut self,
        bodies: &mut (impl DynamicBodies<ColliderId = Id> + ?Sized),
        members: &mut [M],
    ) {
        for (index, contacts) in self.meetings.drain(..) {
            if let Some(member) = members.get_mut(index) {
                member.borrow_mut().meet(contacts, bodies);
            }
        }
    }

    /// Shows `members` to queries and rays as they are now, after any came, left or was moved between steps.
    ///
    /// # Errors
    ///
    /// Over 16 million members.
    pub fn locate<M: BorrowMut<Controller<Id>>>(&mut self, members: &[M]) -> Result<(), Error> {
        self.company.gather(members, 0.0)
    }

    /// As [`Characters::near`](crate::Characters::near).
    ///
    /// # Errors
    ///
    /// A value that is not finite, or a negative distance.
    pub fn near(
        &self,
        point: glam::Vec3,
        distance: f32,
        visit: impl FnMut(crate::MemberId),
    ) -> Result<(), Error> {
        self.company.crowd.near(point, distance, visit)
    }

    /// Whether the last step met any body, so that [`push_bodies`](Self::push_bodies) has work to do.
    pub fn has_met_bodies(&self) -> bool {
        !self.meetings.is_empty()
    }

    fn begin<H, M>(&mut self, host: &H, members: &mut [M], dt: f32) -> Result<(), Error>
    where
        H: Host<Id = Id>,
        M: BorrowMut<Controller<Id>>,
    {
        error::not_negative("dt", dt)?;
        for (index, member) in members.iter_mut().map(M::borrow_mut).enumerate() {
            let presence = host.is_present(index);
            member.is_absent = presence != Ok(true);
            if member.is_absent {
                member.rest.is_settled = false;
                member.report.stop(presence.err());
            }
        }
        self.meetings.clear();
        self.company.gather(members, dt)
    }

    fn move_all<H, M>(&mut self, turn: Turn, host: &H, members: &mut [M], dt: f32)
    where
        H: Host<Id = Id>,
        M: BorrowMut<Controller<Id>>,
    {
        for (index, member) in members.iter_mut().enumerate() {
            if self.company.turn(index) == turn {
                self.move_alone(host, index, member.borrow_mut(), dt);
            }
        }
    }

    #[inline]
    fn move_alone<H: Host<Id = Id>>(
        &mut self,
        host: &H,
        index: usize,
        member: &mut Controller<Id>,
        dt: f32,
    ) {
        member.attempt(&self.company.around(host, index, member, Sight::InTurn), dt);
        self.commit(host, index, member);
    }

    /// From the bottom up, so that each knows how the head under it has moved.
    fn move_riders<H, M>(&mut self, host: &H, members: &mut [M], dt: f32)
    where
        H: Host<Id = Id>,
        M: BorrowMut<Controller<Id>>,
    {
        for place in 0..self.company.riders().len() {
            let index = self.company.riders()[place];
            self.move_alone(host, index, members[index].borrow_mut(), dt);
        }
    }

    #[inline]
    fn commit<H: Host<Id = Id>>(&mut self, host: &H, index: usize, member: &mut Controller<Id>) {
        member.commit(host, index, &mut self.meetings);
        self.company.has_moved(index, member);
    }
}
