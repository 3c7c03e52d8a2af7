//! Where all members are, and what each is to each other.

use alloc::vec::Vec;
use core::borrow::Borrow;

use glam::{DVec3, Vec3};

use crate::contract::Motion;
use crate::controller::data::Controller;
use crate::crowd::{Crowd, MemberId, Pair, Teams};
use crate::error::{self, Error};
use crate::support::sort_few;

/// The side of the grid's cells, in heights of the first member. Most searches then visit two or four.
const CELL_HEIGHTS: f32 = 2.5;
/// A foot is over a head if it is higher by this share of their radii: within 60° of the top.
const OVER_A_HEAD: f64 = 0.5;

/// When a member moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Turn {
    Never,
    /// It blocks, and has just been spawned or teleported. It goes first, so that it is the one to make room.
    Arriving,
    Blocking,
    Yielding,
    /// It is over a head that can carry it.
    Riding,
}

/// Which of the others a member has in its way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sight {
    /// While it moves. Those that yield leave each other to their solver.
    InTurn,
    /// Afterwards, and between steps: all that block it.
    AtRest,
}

#[derive(Clone, Copy, Debug)]
struct Peer {
    teams: Teams,
    turn: Turn,
    can_be_stood_on: bool,
}

/// A member's round ends at the start of the tick.
#[derive(Clone, Copy, Debug)]
struct Ends {
    foot: DVec3,
    head: DVec3,
    up: DVec3,
    radius: f64,
    /// How its head has moved since.
    motion: Option<Motion>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Company {
    /// Its members have the indices of the step's slice.
    pub crowd: Crowd,
    peers: Vec<Peer>,
    /// Empty unless anyone can be stood on.
    ends: Vec<Ends>,
    riders: Vec<usize>,
    yielders: usize,
    others: usize,
    dt: f32,
}

impl Company {
    pub(super) fn gather<Id: Copy>(
        &mut self,
        members: &[impl Borrow<Controller<Id>>],
        dt: f32,
    ) -> Result<(), Error> {
        let (count, fits) = (members.len(), members.len() <= Crowd::MAX_MEMBERS);
        error::require(
            "the number of characters",
            count as f32,
            fits,
            "at most 16,777,216",
        )?;
        self.crowd.keep_first(count);
        self.peers.truncate(count);
        for (index, member) in members.iter().enumerate() {
            self.place(index, member.borrow());
        }
        self.crowd.start_tick();
        self.dt = dt;
        self.find_riders(members);
        let count = |turn| self.peers.iter().filter(|it| it.turn == turn).count();
        (self.yielders, self.others) = (
            count(Turn::Yielding),
            count(Turn::Blocking) + count(Turn::Arriving) + self.riders.len(),
        );
        Ok(())
    }

    /// Takes a member as it is now. `index` is at most one past the last.
    #[inline]
    pub fn place<Id: Copy>(&mut self, index: usize, member: &Controller<Id>) {
        let peer = Peer {
            teams: member.settings.teams(),
            turn: match member.settings.yields_to != 0 && member.controls.mode.has_ground() {
                _ if member.is_vacant || member.is_absent => Turn::Never,
                true => Turn::Yielding,
                false if member.state.character.is_new && member.controls.mode.has_ground() => {
                    Turn::Arriving
                }
                false => Turn::Blocking,
            },
            can_be_stood_on: member.settings.can_be_stood_on,
        };
        match self.peers.get_mut(index) {
            Some(known) => *known = peer,
            None => self.peers.push(peer),
        }
        self.put(index, member);
    }

    #[inline]
    fn put<Id: Copy>(&mut self, index: usize, member: &Controller<Id>) {
        let state = &member.state;
        let is_there = !member.is_vacant && !member.is_absent;
        let capsule = state.sound_capsule().filter(|_| is_there);
        if index == 0 && capsule.is_some() {
            self.crowd.fit_cells(CELL_HEIGHTS * state.character.height);
        }
        self.crowd
            .put(MemberId::new(index, member.generation), capsule);
    }

    #[inline]
    pub(super) fn has_moved<Id: Copy>(&mut self, index: usize, member: &Controller<Id>) {
        self.put(index, member);
        if let Some(ends) = self.ends.get_mut(index) {
            let head = Ends::of(member).head;
            let velocity = ((head - ends.head) / f64::from(self.dt)).as_vec3();
            ends.motion = (velocity != Vec3::ZERO && velocity.is_finite())
                .then(|| Motion::new(velocity, Vec3::ZERO, head.as_vec3()));
        }
    }

    #[inline]
    pub(super) fn turn(&self, index: usize) -> Turn {
        self.peers[index].turn
    }

    /// Makes a member that cannot step a plain obstacle to those that yield.
    pub(super) fn stop_yielding(&mut self, index: usize) {
        self.peers[index].turn = Turn::Blocking;
        self.others += 1;
    }

    pub(super) fn has_yielders(&self) -> bool {
        self.yielders > 0
    }

    /// Those over a head, from the lowest up.
    pub(super) fn riders(&self) -> &[usize] {
        &self.riders
    }

    pub fn teams(&self, index: usize) -> Teams {
        self.peers[index].teams
    }

    /// Whether the member at `index` has nobody in its way, wherever it goes.
    #[inline]
    pub fn is_alone(&self, index: usize, sight: Sight) -> bool {
        let Some(peer) = self.peers.get(index) else {
            return true;
        };
        self.peers.len() == 1
            || peer.teams.collides_with == 0
            || sight == Sight::InTurn && self.others == 0 && peer.turn == Turn::Yielding
    }

    /// Whether `other` is in the way of the member at `index`.
    #[inline]
    pub fn is_in_the_way(&self, other: usize, index: usize, sight: Sight) -> bool {
        let (own, theirs) = (&self.peers[index], &self.peers[other]);
        let both_yield = own.turn == Turn::Yielding && theirs.turn == Turn::Yielding;
        let is_met = match own.teams.meet(&theirs.teams) {
            Pair::Passes => false,
            Pair::Blocks => !both_yield || sight == Sight::AtRest,
            Pair::Yields => !both_yield,
        };
        is_met && !self.carries(index, other)
    }

    /// Whether the member at `index` is a platform to `rider`.
    #[inline]
    pub fn carries(&self, index: usize, rider: usize) -> bool {
        self.is_riding(rider) && self.is_under(index, rider)
    }

    #[inline]
    pub fn is_riding(&self, index: usize) -> bool {
        self.peers
            .get(index)
            .is_some_and(|it| it.turn == Turn::Riding)
    }

    pub fn head_motion(&self, index: usize) -> Option<Motion> {
        self.ends.get(index)?.motion
    }

    fn is_under(&self, index: usize, rider: usize) -> bool {
        let (Some(own), Some(theirs)) = (self.ends.get(index), self.ends.get(rider)) else {
            return false;
        };
        self.peers[index].can_be_stood_on
            && (theirs.foot - own.head).dot(theirs.up) > OVER_A_HEAD * (own.radius + theirs.radius)
    }

    fn find_riders<Id: Copy>(&mut self, members: &[impl Borrow<Controller<Id>>]) {
        self.riders.clear();
        self.ends.clear();
        if !self.peers.iter().any(|it| it.can_be_stood_on) {
            return;
        }
        self.ends
            .extend(members.iter().map(|it| Ends::of(it.borrow())));
        for (index, member) in members.iter().enumerate() {
            if self.is_over_a_head(index, member.borrow()) {
                self.peers[index].turn = Turn::Riding;
                self.riders.push(index);
            }
        }
        let height = |index: usize| self.ends[index].foot.dot(self.ends[index].up);
        sort_few(&mut self.riders, |&a, &b| {
            height(a).total_cmp(&height(b)).then(a.cmp(&b))
        });
    }

    /// Whether such a head is within its reach for this tick.
    fn is_over_a_head<Id: Copy>(&self, index: usize, member: &Controller<Id>) -> bool {
        let Some(capsule) = self.crowd.get(MemberId::new(index, member.generation)) else {
            return false;
        };
        let wide = capsule.with_radius(2.0 * capsule.radius());
        let (travel, mut is_over) = (member.state.character.velocity * self.dt, false);
        self.crowd.visit_near(wide.swept_bounds(travel), |other| {
            let collide = self.teams(index).meet(&self.teams(other.index())) != Pair::Passes;
            is_over |= collide && self.is_under(other.index(), index);
        });
        is_over
    }
}

impl Ends {
    fn of<Id>(member: &Controller<Id>) -> Self {
        let capsule = member.state.capsule();
        let (center, half) = (capsule.exact_center(), capsule.half_axis().as_dvec3());
        Self {
            foot: center - half,
            head: center + half,
            up: member.state.character.up.as_dvec3(),
            radius: capsule.radius().into(),
            motion: None,
        }
    }
}
