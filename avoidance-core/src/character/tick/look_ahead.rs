//! Looking ahead at the fall that a stride would begin.
//!
//! A walk always gets ahead, and a fall always gets down. So only a walk that leaves the ground, and falls
//! back to where it was, can shake. Such a stride leans on what it would slide down, or else is refused.

use core::fmt::Debug;

use super::air::AIR_QUERIES;
use super::record::Tick;
use crate::character::data::{Stepped, Surface};
use crate::character::ground::Lean;
use crate::character::moves::{DESCENT_QUERIES, Goal, MIN_AHEAD, Stride};
use crate::stages::Observer;

/// A fall that has not landed after this many steps counts as getting away.
const STEPS: usize = 16;

/// From this step on, each falls this many times as far as the last. A gentle slope takes seconds to win.
const LATE_STEP: usize = 12;
const LATE_GROWTH: f64 = 3.0;

/// A step is a tick, but no shorter than this many seconds, so that it looks as far at any tick rate.
const MIN_STEP: f64 = 1.0 / 60.0;

/// Where the game applies its own gravity, it is taken as this many radii a second squared: 20 for 0.4.
const USUAL_GRAVITY: f64 = 50.0;

pub(super) const LOOK_AHEAD_QUERIES: usize = STEPS * AIR_QUERIES + DESCENT_QUERIES;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Keeps `stride` from `base` on the ground if it would else fall back. `None` if it must be refused.
    #[inline]
    pub fn prevent_fall_back(
        &self,
        base: &Surface,
        goal: &Goal,
        stride: &mut Stride<Id>,
    ) -> Option<()> {
        if !self.falls_back(goal, stride) {
            return Some(());
        }
        let (context, top) = (self.context, &stride.across.slide.end);
        // With little or no snap, it still follows the ground as far down as it goes ahead.
        let mut config = *context.config;
        config.snap = config.snap.max(goal.motion.length() as f32);
        if config.flat_foot {
            // It may be held that much higher than a round foot.
            config.snap += context.mover.radius as f32;
        }
        let mut snapping = context.among(context.mover.world);
        snapping.config = &config;
        snapping.snap_in(&mut stride.down, top, base, goal.start, Lean::Anywhere);
        let end = stride.down.end.at;
        (stride.down.support.surface().is_some()
            && context.height(end - goal.start) <= context.mover.noise_along(context.up)
            && !context.is_deflected(goal, top.at, end)
            && context.leads_ahead(goal, end))
        .then_some(())
    }

    /// Whether `stride` leaves the ground against something steep, and the same input would then bring it
    /// down no farther ahead than it is now.
    #[inline]
    fn falls_back(&self, goal: &Goal, stride: &Stride<Id>) -> bool {
        let is_opposed = || {
            (stride.down.slid_to - stride.across.slide.end.at).dot(goal.motion) < 0.0
                || stride.across.obstacles().next().is_some()
        };
        stride.down.support.surface().is_none() && is_opposed() && self.lands_behind(goal, stride)
    }

    #[cold]
    #[inline(never)]
    fn lands_behind(&self, goal: &Goal, stride: &Stride<Id>) -> bool {
        let (context, dt) = (self.context, self.dt.max(MIN_STEP));
        let (heading, length) = goal.motion.normalize_and_length();
        let across = heading * length.max(self.velocity.length() * dt);
        let gravity = match self.gravity > 0.0 {
            true => self.gravity,
            false => USUAL_GRAVITY * context.mover.radius,
        };
        let (mut stepped, mut observer) = (Stepped::new(false), ());
        let mut fall = Tick::new(context, &mut stepped, &mut observer);
        fall.here = stride.down.end;
        let (mut farthest, mut depth) = (0.0_f64, 0.0);
        for step in 0..STEPS {
            // The tick of the stride has made its move across already.
            let share = if step == 0 { 0.0 } else { 1.0 };
            depth = match step < LATE_STEP {
                true => gravity * dt * dt * (step as f64 + 0.5),
                false => depth * LATE_GROWTH,
            };
            fall.fall(across * share, depth);
            let way = fall.here.at - goal.start;
            farthest = farthest.max(context.horizontal(way).length());
            if way.dot(heading) > context.mover.radius
                || -context.height(way) > context.step_limit()
            {
                return false;
            }
            if fall.support.surface().is_some() {
                return way.dot(heading) <= MIN_AHEAD * farthest;
            }
        }
        false
    }
}
