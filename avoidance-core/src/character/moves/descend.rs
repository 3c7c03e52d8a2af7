//! Going down until something holds: for snapping, for the end of a step, and for falling.

use core::fmt::Debug;

use glam::DVec3;

use crate::character::context::CharacterContext;
use crate::character::ground::{Arrival, SUPPORT_QUERIES, Support};
use crate::stages::{Contact, ContactSet, NearContact, SWEEP_QUERIES, clip, sweep_into};
use crate::support::List;
use crate::tolerances::DEAD_END;

/// Straight down, along a face, along a crease, and one to spare.
const ROUNDS: usize = 4;

pub(crate) const DESCENT_QUERIES: usize =
    SUPPORT_QUERIES + ROUNDS * (SWEEP_QUERIES + SUPPORT_QUERIES);

pub(crate) struct Descent<Id> {
    pub end: ContactSet<Id>,
    pub support: Support<Id>,
    /// Where the path bends, and on what.
    pub stops: List<(DVec3, Contact<Id>), ROUNDS>,
    /// How much of the fall is not used up.
    pub left: f64,
    /// Where the slide down ended, also if it was then undone.
    pub slid_to: DVec3,
}

impl<Id: Copy + Eq + Debug> Descent<Id> {
    /// A descent that has not left `start`.
    #[inline(always)]
    pub fn at(start: DVec3) -> Self {
        Self {
            end: ContactSet::unmeasured(start),
            support: Support::Nothing,
            stops: List::new(),
            left: 0.0,
            slid_to: start,
        }
    }

    /// Undoes the move, which started at `from`, and keeps the support that it found.
    pub fn stay(&mut self, from: &ContactSet<Id>) {
        self.end = *from;
        self.stops.truncate(0);
    }
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// Falls up to `distance`, sliding down what is too steep and stopping dead on what holds.
    #[inline(always)]
    pub fn descend(&self, from: &ContactSet<Id>, distance: f64, arrival: Arrival) -> Descent<Id> {
        let mut descent = Descent::at(from.at);
        self.descend_in(&mut descent, from, distance, arrival);
        descent
    }

    /// Like [`descend`](Self::descend), but the result replaces `descent`.
    pub fn descend_in(
        &self,
        descent: &mut Descent<Id>,
        from: &ContactSet<Id>,
        distance: f64,
        arrival: Arrival,
    ) {
        descent.stay(from);
        (descent.left, descent.slid_to) = (distance, from.at);
        descent.support = self.support(from, arrival);
        for _ in 0..ROUNDS {
            let is_over = descent.support.surface().is_some() || descent.left <= 0.0;
            if is_over || self.fall_on(descent, arrival).is_none() {
                break;
            }
        }
    }

    #[inline(never)]
    fn fall_on(&self, descent: &mut Descent<Id>, arrival: Arrival) -> Option<()> {
        let way = self.way_down(descent)?;
        let mut end = ContactSet::unmeasured(descent.end.at);
        let stopped_by = sweep_into(&mut end, &self.mover, &descent.end, way * descent.left)?;
        descent.left -= end.at.distance(descent.end.at) / way.length();
        descent.slid_to = end.at;
        descent.end = end;
        descent.support = self.support(&descent.end, arrival);
        match stopped_by {
            Some(near) => _ = descent.stops.push((descent.end.at, near.contact())),
            None => descent.left = 0.0,
        }
        Some(())
    }

    /// What is left of a unit fall along all that the capsule touches.
    fn way_down(&self, descent: &Descent<Id>) -> Option<DVec3> {
        // A gap that is left open would come and go as a touch.
        let mut touching =
            (descent.end.contacts.iter()).filter(|near| self.mover.is_touching(near));
        let last_stop = descent
            .stops
            .last()
            .map(|(_, contact)| contact.normal.as_dvec3());
        let last_stop = last_stop.filter(|_| touching.clone().next().is_none());
        let way = clip(
            -self.up,
            touching.clone().map(NearContact::normal).chain(last_stop),
        );
        if way.length() > DEAD_END {
            return Some(way);
        }
        // One contact that bars the whole fall and is not ground is the top of another character's
        // head. Step off it in any direction, or the character would balance there for good.
        let is_on_a_head = touching.clone().count() <= 1
            && !touching.any(|near| self.is_forbidden_floor(&near.contact()));
        is_on_a_head.then(|| self.up.any_orthonormal_vector())
    }
}
