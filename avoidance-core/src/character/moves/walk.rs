//! Choosing one stride on the ground. Candidates are tried from the cheapest on, until one is accepted.

use core::fmt::Debug;

use glam::DVec3;

use super::descend::{DESCENT_QUERIES, Descent};
use super::lateral::{LATERAL_QUERIES, WalkPlaneRules};
use super::step_up::STEP_UP_QUERIES;
use super::stride::{Goal, Stride};
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::{Arrival, Lean, Support};
use crate::stages::{Contact, ContactSet, SLIDE_QUERIES, SWEEP_QUERIES};

/// Under this share of what was asked, a stride gives way to one along the level that gets it all.
pub(super) const FULL_SHARE: f64 = 0.995;

/// Under this share, it gives way to one along the level that gets this much.
pub(super) const POOR_SHARE: f64 = 0.5;

/// A stride that a steep slope turns uphill must make this share of its length.
const MIN_SHARE_UPHILL: f64 = 0.1;

/// How many shorter strides follow a refused one.
const RETRIES: usize = 2;

/// A move across, and a snap with and without leaning.
const SNAPPED_QUERIES: usize = LATERAL_QUERIES + 2 * (DESCENT_QUERIES + 1);
pub(crate) const STRIDE_QUERIES: usize =
    2 * STEP_UP_QUERIES + (6 + RETRIES) * SNAPPED_QUERIES + 2 * SLIDE_QUERIES + SWEEP_QUERIES;

impl<'a, Id: Copy + Eq + Debug> CharacterContext<'a, Id> {
    /// Makes `stride` the walk of the horizontal motion `asked` toward `goal`, from `from`, where it stands
    /// on `base`. `None` means that every candidate was refused, and the character stays where it is.
    #[inline]
    pub fn stride(
        &'a self,
        stride: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        goal: &Goal,
        asked: DVec3,
    ) -> Option<()> {
        self.move_along(stride, from, base, asked);
        if self.step_up(stride, from, base, goal, asked) {
            return Some(());
        }
        self.snap_down(stride, from, base, goal);
        let is_accepted =
            self.is_sound(base, goal, asked, stride) || self.mend(stride, from, base, goal, asked);
        let end = if is_accepted {
            stride.down.end.at
        } else {
            from.at
        };
        let share = (end - from.at).dot(asked) / asked.length_squared();
        if share >= FULL_SHARE || asked == DVec3::ZERO {
            return is_accepted.then_some(());
        }
        (self.improve(stride, from, base, goal, asked, end) || is_accepted).then_some(())
    }

    /// Whether `stride` keeps the pace, and ends on ground within the step limit or in a fall that gets on.
    #[inline]
    pub(super) fn is_sound(
        &self,
        base: &Surface,
        goal: &Goal,
        asked: DVec3,
        stride: &Stride<Id>,
    ) -> bool {
        self.accepts(goal, asked, stride)
            && (base.feature != GroundFeature::Crease || self.keeps_pace(goal, stride.down.end.at))
            && !self.creeps_uphill(base, goal, stride)
            && match stride.down.support.surface() {
                Some(landing) => self.is_within_reach(base, landing),
                None => !self.slides_down(goal, stride) || self.can_fall(goal, stride),
            }
    }

    /// Whether `stride` barely moves, up the side of a pit or along the foot of a steep slope. The next
    /// ones could slide back, and the character would shake.
    fn creeps_uphill(&self, base: &Surface, goal: &Goal, stride: &Stride<Id>) -> bool {
        let (from, end) = (stride.across.slide.start, stride.down.end.at);
        let rises = match base.feature {
            GroundFeature::Crease => self.height(end - from) > 0.0,
            _ => {
                self.height(end - from) > self.mover.noise_along(self.up)
                    && stride.across.met_a_slope()
            }
        };
        rises && {
            let moved = self.horizontal(end - goal.start).length();
            let asked = goal.motion.length();
            moved < MIN_SHARE_UPHILL * asked || moved < self.slack().min(POOR_SHARE * asked)
        }
    }

    /// Follows the move across of `stride` down to the ground.
    #[inline]
    pub(super) fn snap_down(
        &self,
        stride: &mut Stride<Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        goal: &Goal,
    ) {
        let (top, down) = (&stride.across.slide.end, &mut stride.down);
        self.snap_in(down, top, base, from.at, Lean::Never);
        let is_bent =
            self.is_deflected(goal, top.at, down.end.at) && !self.keeps_pace(goal, down.end.at);
        if is_bent || down.support.surface().is_none() {
            self.lean_down(down, top, from.at, base, goal);
        }
    }

    /// Replaces the snap `down` from `top` by one that leans on what is steep, if that holds the foot.
    #[inline(never)]
    fn lean_down(
        &self,
        down: &mut Descent<Id>,
        top: &ContactSet<Id>,
        start: DVec3,
        base: &Surface,
        goal: &Goal,
    ) {
        let lean = (down.support.surface()).map_or(Lean::OverFloor, |_| Lean::Always);
        let leaning = self.snap(top, base, start, lean);
        // Leaning is a way down. It must not let the character up what is too steep.
        if leaning.support.surface().is_some()
            && !self.is_deflected(goal, top.at, leaning.end.at)
            && self.height(leaning.end.at - start) <= 0.0
        {
            *down = leaning;
        }
    }

    /// Makes `stride` the one along `base` by `motion`, with no step up.
    pub(super) fn snapped(
        &'a self,
        stride: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        goal: &Goal,
        motion: DVec3,
    ) {
        self.move_along(stride, from, base, motion);
        self.snap_down(stride, from, base, goal);
    }

    /// Makes the best of a `refused` stride, and says whether that is accepted.
    #[cold]
    fn mend(
        &'a self,
        refused: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        goal: &Goal,
        asked: DVec3,
    ) -> bool {
        let landing = refused.down.support.surface();
        if landing.is_some_and(|landing| !self.is_within_reach(base, landing)) {
            let rules = WalkPlaneRules::on(self, base, asked).limited_by(base);
            rules.run_in(&mut refused.across, from, self.along_slope(base, asked));
            if self.step_up(refused, from, base, goal, asked) {
                return true;
            }
            self.snap_down(refused, from, base, goal);
            if self.is_sound(base, goal, asked, refused) {
                return true;
            }
        }
        self.shorten(refused, from, base, goal, asked)
    }

    /// Makes a `refused` stride a shorter one or a fall, and says whether that is accepted.
    #[inline(never)]
    fn shorten(
        &'a self,
        refused: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        goal: &Goal,
        mut asked: DVec3,
    ) -> bool {
        let mut stride = Stride::at(self, from.at);
        let (can_fall, mut end) = (self.can_fall(goal, refused), refused.down.slid_to);
        for _ in 0..RETRIES {
            asked *= self.retry_share(goal, end);
            self.snapped(&mut stride, from, base, goal, asked);
            end = stride.down.slid_to;
            // If the shorter stride stops before the steep part, it only puts off the fall.
            if can_fall && !self.slides_down(goal, &stride) {
                break;
            }
            if self.is_sound(base, goal, asked, &stride) {
                *refused = stride;
                return true;
            }
        }
        Self::undo_snap(refused);
        can_fall
    }

    /// Whether the snap of `stride` slid down something steep.
    fn slides_down(&self, goal: &Goal, stride: &Stride<Id>) -> bool {
        self.is_deflected(goal, stride.across.slide.end.at, stride.down.slid_to)
    }

    /// Whether such a stride may leave the ground, and let gravity drive the slide. It may not if that
    /// would bring it back, to walk the same way again for ever.
    pub(super) fn can_fall(&self, goal: &Goal, stride: &Stride<Id>) -> bool {
        let (top, end) = (stride.across.slide.end.at, stride.down.slid_to);
        let (drop, has_risen) = (
            self.height(goal.start - end),
            self.height(top - goal.start) > self.slack(),
        );
        if has_risen && stride.across.met_a_slope() {
            return false;
        }
        let least_drop = match has_risen {
            true => f64::from(self.config.snap) / 2.0 + self.slack(),
            false => self.mover.noise(),
        };
        let has_got_on =
            (top - goal.start).dot(goal.motion) >= POOR_SHARE * goal.motion.length_squared();
        let is_cliff = stride.down.support.surface().is_none()
            && (has_got_on || stride.across.obstacles().next().is_none())
            && drop > least_drop;
        let gets_ahead = (end - goal.start).dot(goal.motion) > 0.0
            && (drop > self.slack() || (end - top).dot(goal.motion) >= 0.0);
        self.slides_down(goal, stride) && (is_cliff || gets_ahead)
    }

    pub(super) fn undo_snap(stride: &mut Stride<Id>) {
        stride.down.stay(&stride.across.slide.end);
        stride.down.support = Support::Nothing;
    }

    /// Makes `stride` one of any length, and says whether it stays on one face and meets only tall walls.
    pub fn plain_stride(
        &'a self,
        stride: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        motion: DVec3,
    ) -> bool {
        self.move_along(stride, from, base, motion);
        let slide = &stride.across.slide;
        let rise = |point: glam::Vec3| base.rise_to(point.as_dvec3(), self.up);
        let is_tall_wall = |contact: &Contact<Id>| {
            let point = contact.point.as_dvec3();
            self.reach_above(point, base) < 0.0
                && self.height(point - slide.end.at) > self.mover.radius - self.mover.padding
                && !self.is_walkable(contact)
        };
        let is_plain = |contact: &Contact<Id>| {
            is_tall_wall(contact)
                || base.is_parallel_to(contact.normal) && rise(contact.point).abs() <= self.slack()
        };
        if !slide.contacts.iter().all(is_plain) {
            return false;
        }
        self.descend_in(&mut stride.down, &slide.end, 0.0, Arrival::Stayed(base));
        (stride.down.support.surface()).is_some_and(|end| {
            base.is_parallel_to(end.contact_normal) && rise(end.point).abs() <= self.slack()
        })
    }

    /// Starts `stride` anew, with its move across.
    #[inline]
    pub(super) fn move_along(
        &'a self,
        stride: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        motion: DVec3,
    ) {
        let rules = WalkPlaneRules::on(self, base, motion);
        stride.lift = None;
        rules.run_from(
            &mut stride.across,
            base,
            from,
            self.along_slope(base, motion),
        );
    }

    /// `motion`, bent down to follow `base` where that falls away. This spares the snap.
    #[inline]
    fn along_slope(&self, base: &Surface, motion: DVec3) -> DVec3 {
        if base.feature != GroundFeature::Face || self.config.snap == 0.0 {
            return motion;
        }
        motion - self.up * base.rise_over(motion, self.up).max(0.0)
    }

    /// The share of the horizontal `motion` to make on `surface`.
    #[inline]
    pub fn pace(&self, surface: &Surface, motion: DVec3) -> f64 {
        match self.config.constant_ground_speed {
            true => surface.level_share(motion, self.up),
            false => 1.0,
        }
    }
}
