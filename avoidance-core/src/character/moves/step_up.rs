//! Climbing a step: up to its tread, across, and down onto it.

use core::fmt::Debug;

use glam::DVec3;

use super::descend::DESCENT_QUERIES;
use super::lateral::{LATERAL_QUERIES, LateralMove, WalkPlaneRules};
use super::stride::{Goal, Stride};
use crate::character::context::{CharacterContext, ContactKind};
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::{Arrival, FLOOR_QUERIES, Lean, TREAD_QUERIES};
use crate::stages::{Contact, ContactSet, SLIDE_QUERIES};
use crate::support::math::sqrt;
use crate::tolerances::{MIN_SUPPORT_UP_DOT, SAME_CONTACT, same_normal};

/// How many low obstacles are probed for a tread.
const MAX_CANDIDATES: usize = 3;

/// A climb is tried again, shorter, when a leaning wall shoves the head aside or it ends on the stair
/// after the one within reach.
const CLIMB_TRIES: usize = 3;

/// A walk of under this many radii comes down on the ridge that has stopped it. To try it anyway would
/// cost a blocked walk as much again.
const MIN_RIDGE_CROSSING: f64 = 0.5;

pub(crate) const STEP_UP_QUERIES: usize = 4
    * (MAX_CANDIDATES * (TREAD_QUERIES + FLOOR_QUERIES)
        + CLIMB_TRIES * (SLIDE_QUERIES + LATERAL_QUERIES + DESCENT_QUERIES + 1));

pub(crate) const RIDGE_QUERIES: usize = 1 + SLIDE_QUERIES + LATERAL_QUERIES + DESCENT_QUERIES;

impl<'a, Id: Copy + Eq + Debug> CharacterContext<'a, Id> {
    /// Replaces `stride` by one over the step that stopped its move across, if that is within reach of
    /// `base` and the new one ends standing, nearer to the goal.
    #[inline]
    pub fn step_up(
        &'a self,
        stride: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        goal: &Goal,
        asked: DVec3,
    ) -> bool {
        stride.across.obstacles().next().is_some()
            && self.climb_obstacle(stride, from, base, goal, asked)
    }

    #[inline(never)]
    fn climb_obstacle(
        &'a self,
        stride: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        goal: &Goal,
        asked: DVec3,
    ) -> bool {
        let blocked = &stride.across;
        // On the way down, the foot can rest on a bevel that is too high to climb. Its top is then no help.
        let below_bevel = Surface {
            normal: self.up.as_vec3(),
            tread_height: 0.0,
            ..*base
        };
        let is_too_high = f64::from(base.tread_height) > self.step_limit();
        let base = if is_too_high { &below_bevel } else { base };
        let max_height = |contact: &Contact<Id>| self.reach_above(contact.point.as_dvec3(), base);
        let is_step = |_: &Contact<Id>, tread: &Surface| {
            self.is_within_reach(base, tread) && !self.is_above_narrow_ledge(from.at, base, tread)
        };
        let Some(tread) = self.highest_tread(blocked, max_height, is_step) else {
            return false;
        };
        let over = |best: &mut Stride<'a, Id>, tread: &Surface| {
            self.climb(best, from, tread, Some(base), goal, asked)
        };
        let gets_on = |stride: &Stride<Id>| {
            self.is_nearer(goal, stride, blocked.slide.end.at)
                || self.is_nudged_on_a_stair(goal, stride)
        };
        let above = |it: &Surface| self.height(it.top(self.up) - tread.top(self.up));
        let mut best = Stride::at(self, from.at);
        let has_climbed = over(&mut best, &tread);
        // Over a low tread, the way may be barred by a higher one that is within reach too.
        if has_climbed
            && let Some(next) = self.highest_tread(&best.across, max_height, is_step)
            && above(&next) > self.slack()
        {
            let rival = best.down.end.at;
            if !(over(&mut best, &next) && self.is_nearer(goal, &best, rival)) {
                // This is rare, and to keep the first climb would take more stack.
                over(&mut best, &tread);
            }
        }
        // Or there is headroom only over a lower one.
        let is_lower =
            |it: &Contact<Id>, next: &Surface| above(next) < -self.slack() && is_step(it, next);
        let is_found = has_climbed && gets_on(&best)
            || blocked.obstacles().nth(1).is_some()
                && (self.highest_tread(blocked, max_height, is_lower))
                    .is_some_and(|lower| over(&mut best, &lower) && gets_on(&best));
        if is_found {
            *stride = best;
        }
        is_found
    }

    /// Makes `stride` the one over a stair that stopped `blocked` in the air, if there is one. A stair has a
    /// floor within the step limit below it, so a jump cannot use this to mount a ledge.
    pub fn step_up_in_air(
        &'a self,
        stride: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        goal: &Goal,
        blocked: &LateralMove<Id>,
    ) -> bool {
        let (limit, feet) = (self.step_limit(), blocked.slide.end.at);
        let reach = limit.max(self.mover.radius - self.mover.padding);
        let max_height = |contact: &Contact<Id>| {
            (reach - self.height(contact.point.as_dvec3() - feet)).min(limit)
        };
        let is_stair = |contact: &Contact<Id>, tread: &Surface| {
            let lowest = self.height(tread.top(self.up)) - limit;
            match self.height(contact.normal.as_dvec3()) > MIN_SUPPORT_UP_DOT {
                true => self.has_floor_beside(contact, lowest),
                false => (self.floor_under(feet + self.up * self.mover.radius, lowest)).is_some(),
            }
        };
        (self.highest_tread(blocked, max_height, is_stair))
            .is_some_and(|tread| self.climb(stride, from, &tread, None, goal, goal.motion))
            && !self.is_deflected(goal, stride.across.slide.end.at, stride.down.end.at)
            && self.is_nearer(goal, stride, feet)
            // From what does not hold it, it would slide back and climb again.
            && (stride.down.stops.is_empty() || stride.down.support.surface().is_some())
    }

    /// Makes `stride` all of `motion` at a step's height, and says whether that passes over a low ridge
    /// and comes down on a face within reach of `base`. The probes for a tread can miss such a ridge.
    pub fn cross_ridge(
        &'a self,
        stride: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        motion: DVec3,
    ) -> bool {
        let is_low_slope = |it: Contact<Id>| {
            let normal = it.normal.as_dvec3();
            self.kind(&it) == ContactKind::Steep
                && self.height(normal) > MIN_SUPPORT_UP_DOT
                && normal.dot(motion) < 0.0
        };
        let contacts = || from.contacts.iter().map(|near| near.contact());
        if motion.length() < MIN_RIDGE_CROSSING * self.mover.radius
            || !contacts().any(is_low_slope)
            || !contacts().all(|it| self.is_steppable(&it))
        {
            return false;
        }
        let height = f64::from(self.config.max_step);
        // One cast spares the moves below wherever the obstacle is higher than a step.
        let mover = &self.mover;
        let thin = mover.capsule_at(from.at + self.up * height, mover.radius - mover.padding);
        let (direction, length) = motion.normalize_and_length();
        if (mover.world)
            .capsule_cast(
                &thin,
                direction.as_vec3(),
                (length + mover.padding) as f32,
                &|_| true,
            )
            .is_some()
        {
            return false;
        }
        self.slide_in(&mut stride.across.slide, from, self.up * height);
        stride.lift = Some(stride.across.slide.corners);
        stride.down.end = stride.across.slide.end;
        WalkPlaneRules::off_ground(self).run_in(&mut stride.across, &stride.down.end, motion);
        let raised = &stride.across.slide.end;
        if !stride.across.slide.contacts.is_empty() {
            return false;
        }
        let depth = height + f64::from(self.config.snap) + self.slack();
        self.descend_in(&mut stride.down, raised, depth, Arrival::Fell);
        self.is_straight_down(from.at + motion, stride.down.end.at)
            && (stride.down.support.surface()).is_some_and(|end| {
                end.feature == GroundFeature::Face && self.is_within_reach(base, end)
            })
    }

    /// The highest tread that `is_step` takes, among what stood in the way.
    #[inline]
    fn highest_tread(
        &self,
        blocked: &LateralMove<Id>,
        max_height: impl Fn(&Contact<Id>) -> f64,
        is_step: impl Fn(&Contact<Id>, &Surface) -> bool,
    ) -> Option<Surface> {
        if self.config.max_step == 0.0 || blocked.slide.contacts.is_empty() {
            return None;
        }
        let height = |tread: &Surface| self.height(tread.top(self.up));
        // Sliding round a corner, it may have come to a tread that the first contact did not have.
        let is_new = |near: &Contact<Id>| {
            self.kind(near) == ContactKind::Steep
                && blocked.obstacles().next().is_some()
                && blocked
                    .obstacles()
                    .all(|old| !same_normal(old.normal, near.normal, SAME_CONTACT))
        };
        let at_the_end = self
            .touching(&blocked.slide.end)
            .map(|near| near.contact())
            .filter(is_new);
        (blocked.obstacles().copied().chain(at_the_end))
            .filter(|it| max_height(it) >= 0.0 && self.is_steppable(it))
            .take(MAX_CANDIDATES)
            .filter_map(|contact| {
                let tread = self.tread(&contact, max_height(&contact))?;
                Some(Surface::new(GroundFeature::Edge, &contact, tread))
                    .filter(|tread| is_step(&contact, tread))
            })
            .max_by(|a, b| height(a).total_cmp(&height(b)))
    }

    /// Makes `stride` go by way of `tread`, and says whether it is accepted. In the air it has no `base`.
    #[inline(never)]
    fn climb(
        &'a self,
        stride: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        tread: &Surface,
        base: Option<&Surface>,
        goal: &Goal,
        mut asked: DVec3,
    ) -> bool {
        let Some(outward) = self
            .horizontal(tread.contact_normal.as_dvec3())
            .try_normalize()
        else {
            return false;
        };
        let snap = base.map_or(0.0, |_| f64::from(self.config.snap));
        let mut was_too_high = false;
        for tries in 1..=CLIMB_TRIES {
            let height = self.lift_over(tread, from.at, -outward, asked.length());
            // The way up borrows the room of the two moves that follow it.
            self.slide_in(&mut stride.across.slide, from, self.up * height);
            stride.lift = Some(stride.across.slide.corners);
            stride.down.end = stride.across.slide.end;
            let (rules, top) = (WalkPlaneRules::off_ground(self), &stride.down.end);
            let left = asked - self.horizontal(top.at - from.at);
            rules.run_from(&mut stride.across, base.unwrap_or(tread), top, left);
            let raised = &stride.across.slide.end;
            let depth = self.height(raised.at - from.at).max(0.0) + snap + self.slack();
            let arrival = match base {
                // A walk slides down past what is out of reach.
                Some(base) if tries == CLIMB_TRIES && was_too_high => Arrival::Walked {
                    base,
                    start: self.height(from.at),
                    lowest: self.height(raised.at) - depth,
                    lean: Lean::Never,
                },
                _ => Arrival::Climbed(tread),
            };
            self.descend_in(&mut stride.down, raised, depth, arrival);
            let end = stride.down.end.at;
            let stands_within_reach = |base: &Surface| {
                (stride.down.support.surface()).is_some_and(|end| self.is_within_reach(base, end))
            };
            // A climb that slides back or is cut short, and ends aside, could be undone by the next stride.
            let is_steady = tries == 1 && !self.is_deflected(goal, stride.across.slide.end.at, end)
                || self.leads_ahead(goal, end);
            if is_steady
                && self.accepts(goal, asked, stride)
                && base.is_none_or(stands_within_reach)
            {
                return true;
            }
            was_too_high =
                stride.down.support.surface().is_some() && !base.is_none_or(stands_within_reach);
            asked *= self.retry_share(goal, end);
        }
        false
    }

    /// The least that `feet` must rise for the round foot to clear the edge of `tread` through a
    /// stride of `length`. Rising no more spares the head.
    fn lift_over(&self, tread: &Surface, feet: DVec3, inward: DVec3, length: f64) -> f64 {
        let (radius, to_edge) = (self.mover.radius, tread.top(self.up) - feet);
        let nearest = (to_edge.dot(inward) - length - self.slack()).clamp(0.0, radius);
        let sag = radius - sqrt(radius * radius - nearest * nearest);
        // The edge itself can stand a little above its tread.
        let height = self.height(to_edge) - f64::from(tread.tread_height.min(0.0));
        (height - sag + self.slack()).max(0.0)
    }
}
