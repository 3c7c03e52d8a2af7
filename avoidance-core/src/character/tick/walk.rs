//! The part of a tick that is spent on the ground, cut into strides.

use core::fmt::Debug;

use glam::DVec3;

use super::flat_ground::FLAT_GROUND_QUERIES;
use super::look_ahead::LOOK_AHEAD_QUERIES;
use super::record::Tick;
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::{FLOOR_QUERIES, SUPPORT_QUERIES, Support};
use crate::character::moves::{
    GUARDED_QUERIES, Goal, LATERAL_QUERIES, LedgeNormals, RIDGE_QUERIES, Stride,
};
use crate::stages::{Observer, clip};

/// A stride is at most this share of the radius, so that the foot meets each stair.
const STRIDE: f64 = 0.5;

/// Past this many the strides grow longer: from 190 m/s at 60 Hz, for a radius of 0.4.
pub(super) const MAX_STRIDES: usize = 16;

/// A stride that ends farther than this share from its goal has fallen short.
const SHORTFALL: f64 = 0.005;

/// How often one stride goes on from new ground.
const MAX_PARTS: usize = 4;

pub(super) const ONE_STRIDE_QUERIES: usize = MAX_PARTS * (GUARDED_QUERIES + 2 + FLOOR_QUERIES);
pub(super) const WALK_QUERIES: usize = FLAT_GROUND_QUERIES
    + LOOK_AHEAD_QUERIES
    + LATERAL_QUERIES
    + SUPPORT_QUERIES
    + RIDGE_QUERIES
    + MAX_STRIDES * ONE_STRIDE_QUERIES;

/// Into how many strides `motion` is cut.
#[inline]
pub(super) fn stride_count<Id>(context: &CharacterContext<Id>, motion: DVec3) -> usize {
    ((motion.length() / (STRIDE * context.mover.radius)) as usize).min(MAX_STRIDES - 1) + 1
}

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Walks as much of `motion` as is on the ground, and gives the rest.
    #[inline]
    pub fn walk(&mut self, motion: DVec3) -> DVec3 {
        let Some(&surface) = self.support.surface().filter(|_| motion != DVec3::ZERO) else {
            return motion;
        };
        if self.walk_flat_ground(motion) {
            return DVec3::ZERO;
        }
        self.walk_in_strides(surface, motion)
    }

    /// The general walk, from `surface`. It gives what is left of `motion` when the ground ends.
    pub fn walk_in_strides(&mut self, surface: Surface, motion: DVec3) -> DVec3 {
        let context = self.context;
        let count = stride_count(context, motion);
        if count > 1 && context.config.max_drop.is_none() && self.stride_plainly(&surface, motion) {
            return DVec3::ZERO;
        }
        let (part, velocity) = (motion / count as f64, self.velocity);
        for done in 0..count {
            let (from, Some(&surface)) = (self.here.at, self.support.surface()) else {
                return part * (count - done) as f64;
            };
            self.stride(surface, part * context.pace(&surface, part));
            if self.here.at == from {
                self.cross_ridge(&surface, part * (count - done) as f64, velocity);
                break;
            }
        }
        DVec3::ZERO
    }

    /// Makes the `rest` of a walk at `velocity` that has come to a stop on `surface`, if only a low ridge
    /// is in its way.
    #[inline(never)]
    fn cross_ridge(&mut self, surface: &Surface, rest: DVec3, velocity: DVec3) {
        let context = self.context;
        let mut stride = Stride::at(context, self.here.at);
        let rest = rest * context.pace(surface, rest);
        if context.config.max_drop.is_none()
            && context.cross_ridge(&mut stride, &self.here, surface, rest)
        {
            self.velocity = velocity;
            self.take(&stride, surface);
        }
    }

    /// Makes all of `motion` in one stride, if that stays on `surface` and meets only tall walls.
    #[inline(never)]
    fn stride_plainly(&mut self, surface: &Surface, motion: DVec3) -> bool {
        let context = self.context;
        let whole = motion * context.pace(surface, motion);
        let mut stride = Stride::at(context, self.here.at);
        let is_plain = context.plain_stride(&mut stride, &self.here, surface, whole);
        if is_plain {
            self.take(&stride, surface);
        }
        is_plain
    }

    /// Makes one stride. If it falls short on ground that has changed under it, as at the next stair or
    /// over a crest under a ceiling, it goes on from the new ground.
    #[inline(never)]
    pub fn stride(&mut self, mut base: Surface, motion: DVec3) {
        let (context, velocity) = (self.context, self.velocity);
        let goal = Goal {
            start: self.here.at,
            motion,
        };
        // Heights count from the last tread. An edge that the foot has only rolled onto may be none.
        let (mut asked, mut tread, mut has_stepped) = (motion, base, false);
        let stride = &mut Stride::at(context, self.here.at);
        for part in 0..MAX_PARTS {
            let mut ledges = LedgeNormals::new();
            let made = context.guarded_stride(stride, &self.here, &base, &goal, asked, &mut ledges);
            let made = made
                .filter(|()| part > 0 || self.prevent_fall_back(&base, &goal, stride).is_some());
            let gets_on = || {
                (stride.down.support.surface())
                    .is_some_and(|end| context.is_within_reach(&tread, end))
                    && context.is_nearer(&goal, stride, self.here.at)
                    && context.leads_ahead(&goal, stride.down.end.at)
                    && context
                        .horizontal(stride.across.slide.start - self.here.at)
                        .length()
                        <= motion.length() + context.mover.tolerance
                    && (has_stepped || stride.lift.is_some() || context.keeps_slope(&goal, stride))
            };
            if made.is_none() || part > 0 && !gets_on() {
                if part == 0 {
                    self.velocity = DVec3::ZERO;
                }
                return;
            }
            (self.velocity, has_stepped) = (velocity, has_stepped || stride.lift.is_some());
            self.take(stride, &base);
            if !ledges.is_empty() {
                self.velocity = clip(self.velocity, ledges.iter().map(|&outward| -outward));
            }
            asked = motion - context.horizontal(self.here.at - goal.start);
            let is_short = asked.length_squared() > SHORTFALL * SHORTFALL * motion.length_squared();
            match self.support.surface() {
                Some(&end)
                    if is_short
                        && ledges.is_empty()
                        && (context.has_changed(&base, &end)
                            || context.met_nearly_walkable(stride)) =>
                {
                    base = end;
                    if stride.lift.is_some() || end.feature != GroundFeature::Edge {
                        tread = end;
                    }
                }
                _ => return,
            }
        }
    }

    #[inline]
    fn take(&mut self, stride: &Stride<Id>, base: &Surface) {
        let from = self.here.at;
        self.follow_stride(stride);
        match self.support {
            Support::Firm(..) => self.count_step(from, base, stride.lift.is_some()),
            _ => self.last_stood = Some((from, *base)),
        }
    }
}
