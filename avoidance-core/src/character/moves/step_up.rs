//! Climbing a step: up to its tread, across, and down onto it.

use core::fmt::Debug;

use glam::DVec3;

use super::descend::DESCENT_QUERIES;
use super::lateral::{LATERAL_QUERIES, LateralMove, WalkPlaneRules};
use super::stride::Stride;
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::{Arrival, TREAD_QUERIES};
use crate::stages::{Contact, ContactSet, SLIDE_QUERIES};
use crate::support::math::sqrt;
use crate::tolerances::MIN_GAIN;

/// On steep stairs one stride can meet a second edge.
const MAX_STEPS: usize = 2;

/// How many low obstacles are probed for a tread.
const MAX_CANDIDATES: usize = 3;

/// The share of a stride that is left to it however far it was shoved.
const MIN_SHARE: f64 = 0.25;

pub(crate) const STEP_UP_QUERIES: usize = MAX_STEPS
    * (MAX_CANDIDATES * TREAD_QUERIES + SLIDE_QUERIES + LATERAL_QUERIES + DESCENT_QUERIES);

impl<'a, Id: Copy + Eq + Debug> CharacterContext<'a, Id> {
    /// The stride over the step that stopped `blocked`, if there is one and that gets farther.
    #[inline]
    pub fn step_up(
        &'a self,
        from: &ContactSet<Id>,
        surface: &Surface,
        motion: DVec3,
        blocked: &LateralMove<Id>,
    ) -> Option<Stride<'a, Id>> {
        if self.config.max_step == 0.0 {
            return None;
        }
        let tread = self.next_tread(blocked, surface)?;
        let first = self.climb(from, &tread, motion, blocked.slide.end.at)?;
        let higher = self.next_tread(&first.across, &tread);
        let second = higher.and_then(|tread| self.climb(from, &tread, motion, first.down.end.at));
        second.or(Some(first))
    }

    /// The highest tread within the limit above `base`, among what stood in the way.
    #[inline]
    fn next_tread(&self, blocked: &LateralMove<Id>, base: &Surface) -> Option<Surface> {
        let headroom = |contact: &Contact<Id>| {
            self.step_limit() - base.rise_to(contact.point.as_dvec3(), self.up)
        };
        let height = |tread: &Surface| tread.top(self.up).dot(self.up);
        (blocked.obstacles())
            .filter(|contact| headroom(contact) >= 0.0 && !self.is_character(contact.collider))
            .take(MAX_CANDIDATES)
            .filter_map(|contact| {
                let tread = self.tread(contact, headroom(contact))?;
                Some(Surface::new(GroundFeature::Edge, contact, tread))
            })
            .max_by(|a, b| height(a).total_cmp(&height(b)))
    }

    /// The stride by way of `tread`, if it ends standing and farther onto it than `to_beat`.
    fn climb(
        &'a self,
        from: &ContactSet<Id>,
        tread: &Surface,
        motion: DVec3,
        to_beat: DVec3,
    ) -> Option<Stride<'a, Id>> {
        let (inward, length) = (
            -self
                .horizontal(tread.contact_normal.as_dvec3())
                .try_normalize()?,
            motion.length(),
        );
        let lift = self.slide(
            from,
            self.up * self.lift_over(tread, from.at, inward, length),
        );
        // A wall that leans over the step shoves the head aside, which uses up some of the stride.
        let shove = self.horizontal(lift.end.at - from.at).length() / length;
        let left = motion * sqrt((1.0 - shove * shove).max(0.0)).max(MIN_SHARE);
        let across = WalkPlaneRules::off_ground(self).run_from(tread, &lift.end, left);
        let raised = &across.slide.end;
        let depth = (raised.at - from.at).dot(self.up).max(0.0) + f64::from(self.config.snap);
        let down = self.descend(raised, depth + self.slack(), Arrival::Climbed);

        let landing = down.support.surface()?;
        let is_within_limit = tread.rise_to(landing.top(self.up), self.up) <= self.step_limit();
        let gains = (down.end.at - to_beat).dot(inward) > MIN_GAIN * length;
        let keeps_pace = self.keeps_pace(lift.end.at, down.end.at, length);
        (is_within_limit && gains && keeps_pace).then_some(Stride {
            lift: Some(lift),
            across,
            down,
        })
    }

    /// The least that `feet` must rise for the round foot to clear the edge of `tread` through a
    /// stride of `length`. Rising no more spares the head.
    fn lift_over(&self, tread: &Surface, feet: DVec3, inward: DVec3, length: f64) -> f64 {
        let (radius, to_edge) = (self.mover.radius, tread.top(self.up) - feet);
        let nearest = (to_edge.dot(inward) - length - self.slack())
            .max(0.0)
            .min(radius);
        let sag = radius - sqrt(radius * radius - nearest * nearest);
        (to_edge.dot(self.up) - sag + self.slack()).max(0.0)
    }
}
