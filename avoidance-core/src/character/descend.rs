//! Going down until something holds: for snapping, for the end of a step, and for falling.

use core::fmt::Debug;

use glam::DVec3;

use super::footing::{Arrival, SUPPORT_QUERIES, Support};
use super::walker::Walker;
use crate::stages::{Contact, Nearby, SWEEP_QUERIES, Touch, clip, sweep};
use crate::support::List;

/// Straight down, along a face, along a crease, and one to spare.
const ROUNDS: usize = 4;

/// A way down that keeps less than this share of the fall is a dead end.
const DEAD_END: f64 = 1e-3;

pub(super) const DESCENT_QUERIES: usize =
    SUPPORT_QUERIES + ROUNDS * (SWEEP_QUERIES + SUPPORT_QUERIES);

pub(super) struct Descent<Id> {
    pub end: Nearby<Id>,
    pub support: Support<Id>,
    /// Where the path bends, and on what.
    pub stops: List<(DVec3, Contact<Id>), ROUNDS>,
    /// How much of the fall is not used up.
    pub left: f64,
}

impl<Id: Copy + Eq + Debug> Walker<'_, Id> {
    /// Falls up to `distance`, sliding down what is too steep and stopping dead on what holds.
    #[inline]
    pub fn descend(&self, from: &Nearby<Id>, distance: f64, arrival: Arrival) -> Descent<Id> {
        let mut descent = Descent {
            end: *from,
            support: self.support(from, arrival),
            stops: List::new(),
            left: distance,
        };
        for _ in 0..ROUNDS {
            let is_over = descent.support.surface().is_some() || descent.left <= 0.0;
            if is_over || self.fall_on(&mut descent, arrival).is_none() {
                break;
            }
        }
        descent
    }

    fn fall_on(&self, descent: &mut Descent<Id>, arrival: Arrival) -> Option<()> {
        let way = self.way_down(descent)?;
        let swept = sweep(&self.body, &descent.end, way * descent.left)?;
        descent.left -= swept.end.at.distance(descent.end.at) / way.length();
        descent.end = swept.end;
        descent.support = self.support(&descent.end, arrival);
        match swept.stopped_by {
            Some(touch) => _ = descent.stops.push((descent.end.at, touch.contact())),
            None => descent.left = 0.0,
        }
        Some(())
    }

    /// What is left of a unit fall along all that the capsule touches.
    fn way_down(&self, descent: &Descent<Id>) -> Option<DVec3> {
        // A gap that is left open would come and go as a touch.
        let touching = (descent.end.touches.iter()).filter(|touch| self.body.meets(touch));
        let last_stop = descent
            .stops
            .last()
            .map(|(_, contact)| contact.normal.as_dvec3());
        let last_stop = last_stop.filter(|_| touching.clone().next().is_none());
        let way = clip(
            -self.up,
            touching.clone().map(Touch::normal).chain(last_stop),
        );
        if way.length() > DEAD_END {
            return Some(way);
        }
        // Dead centre on a head, any side will do.
        let is_on_a_head = touching.count() <= 1;
        is_on_a_head.then(|| self.up.any_orthonormal_vector())
    }
}
