//! Climbing a step: up to its tread, across, and down onto it.

use core::fmt::Debug;

use glam::DVec3;

use super::cross::{CROSS_QUERIES, Crossing, Steering};
use super::descend::DESCENT_QUERIES;
use super::feeler::TREAD_QUERIES;
use super::footing::{Arrival, Hold, Surface};
use super::stride::Stride;
use super::walker::Walker;
use crate::stages::{Contact, Nearby, SLIDE_QUERIES};

/// On steep stairs one stride can meet a second edge.
const MAX_STEPS: usize = 2;

/// How many low obstacles are felt for a tread.
const MAX_CANDIDATES: usize = 3;

/// A step is taken if it wins at least this share of the stride: more than rounding could.
const MIN_GAIN: f64 = 1e-3;

pub(super) const STEP_UP_QUERIES: usize =
    MAX_STEPS * (MAX_CANDIDATES * TREAD_QUERIES + SLIDE_QUERIES + CROSS_QUERIES + DESCENT_QUERIES);

impl<'a, Id: Copy + Eq + Debug> Walker<'a, Id> {
    /// The stride over the step that stopped `blocked`, if there is one and that gets farther.
    #[inline]
    pub fn step_up(
        &'a self,
        from: &Nearby<Id>,
        surface: &Surface,
        motion: DVec3,
        blocked: &Crossing<Id>,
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
    fn next_tread(&self, blocked: &Crossing<Id>, base: &Surface) -> Option<Surface> {
        let headroom = |contact: &Contact<Id>| {
            self.step_limit() - base.rise_to(contact.point.as_dvec3(), self.up)
        };
        let height = |tread: &Surface| tread.top(self.up).dot(self.up);
        (blocked.obstacles())
            .filter(|contact| headroom(contact) >= 0.0 && !self.is_character(contact.collider))
            .take(MAX_CANDIDATES)
            .filter_map(|contact| {
                let tread = self.tread(contact, headroom(contact))?;
                Some(Surface::new(Hold::Edge, contact, tread))
            })
            .max_by(|a, b| height(a).total_cmp(&height(b)))
    }

    /// The stride by way of `tread`, if it ends standing and nearer to its target than `to_beat`.
    fn climb(
        &'a self,
        from: &Nearby<Id>,
        tread: &Surface,
        motion: DVec3,
        to_beat: DVec3,
    ) -> Option<Stride<'a, Id>> {
        let height = (tread.top(self.up) - from.at).dot(self.up) + self.slack();
        let lift = self.slide(from, self.up * height.max(0.0));
        let left = motion - self.level(lift.end.at - from.at);
        let across = Steering::level(self).run_from(tread, &lift.end, left);
        let raised = &across.slide.end;
        let depth = (raised.at - from.at).dot(self.up).max(0.0) + f64::from(self.config.snap);
        let down = self.descend(raised, depth + self.slack(), Arrival::Climbed);

        let landing = down.support.surface()?;
        let miss = |end: DVec3| self.level(end - from.at).distance(motion);
        let is_within_limit = tread.rise_to(landing.top(self.up), self.up) <= self.step_limit();
        let gains = miss(down.end.at) < miss(to_beat) - MIN_GAIN * motion.length();
        let keeps_pace = self.keeps_pace(from.at, down.end.at, motion.length());
        (is_within_limit && gains && keeps_pace).then_some(Stride {
            lift: Some(lift),
            across,
            down,
        })
    }
}
