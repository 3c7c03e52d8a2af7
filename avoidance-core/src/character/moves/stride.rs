//! A stride: a short part of a walk, made of a move up, a move across and a move down. One test
//! accepts or refuses every stride, however it was made.

use core::fmt::Debug;

use glam::DVec3;

use super::descend::Descent;
use super::lateral::LateralMove;
use crate::character::context::CharacterContext;
use crate::stages::{Contact, Corners};
use crate::tolerances::{MIN_GAIN, SAME_FACE, VERTICAL, same_normal};

/// How much longer than asked a stride may be. The promise allows 2%, and this leaves room for rounding.
const MAX_PACE: f64 = 1.009;

/// A sideways shift under this share of a stride does not count as a deflection.
const NO_DEFLECTION: f64 = 0.005;

/// A way leads ahead if this share of it does: from 9° off straight across. Nearer to that, the errors
/// of one correction would be undone by the next, and the character would shake.
pub(crate) const MIN_AHEAD: f64 = 0.15;

/// A slide of under this share of a stride has met its wall within 3° of head-on.
const HEAD_ON: f64 = 0.05;

/// A retry aims at this share of the longest stride that would pass, since the ground is not linear.
const RETRY_MARGIN: f64 = 0.99;

/// A stride of under this many tolerances is shorter than the margins of a step up.
const TINY_STRIDE: f64 = 1.1;

/// The sine of 10°. What leans farther is a slope or an overhang, and no wall.
const MAX_WALL_LEAN: f64 = 0.17;

/// A stride that may still be thrown away. It is large, so the common moves are made in place.
pub(crate) struct Stride<'a, Id> {
    /// The corners of the way up to a step's height, which ends where `across` starts.
    pub lift: Option<Corners>,
    pub across: LateralMove<'a, Id>,
    pub down: Descent<Id>,
}

impl<'a, Id: Copy + Eq + Debug> Stride<'a, Id> {
    /// A stride that has not left `start`.
    #[inline(always)]
    pub fn at(context: &'a CharacterContext<'a, Id>, start: DVec3) -> Self {
        Self {
            lift: None,
            across: LateralMove::at(context, start),
            down: Descent::at(start),
        }
    }
}

/// What a stride was asked to do: the horizontal `motion` from `start`.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    pub start: DVec3,
    pub motion: DVec3,
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// How far `end` is from where `goal` wishes to be, seen from above.
    #[inline]
    fn miss(&self, goal: &Goal, end: DVec3) -> f64 {
        self.horizontal(end - goal.start).distance(goal.motion)
    }

    /// Whether `stride` ends nearer to the goal than `rival` is, by more than rounding could explain.
    #[inline]
    pub fn is_nearer(&self, goal: &Goal, stride: &Stride<Id>, rival: DVec3) -> bool {
        let end = stride.down.end.at;
        let least = MIN_GAIN * goal.motion.length() + self.mover.f32_ulp.max_element();
        self.horizontal(end - rival).length() > least
            && self.miss(goal, end) < self.miss(goal, rival)
    }

    /// Whether a move from `from` to `to` that should be vertical went sideways by more than rounding.
    #[inline]
    pub fn is_deflected(&self, goal: &Goal, from: DVec3, to: DVec3) -> bool {
        let harmless = (NO_DEFLECTION * goal.motion.length()).min(self.mover.noise());
        from != to && self.horizontal(to - from).length() > harmless + self.mover.f32_ulp.length()
    }

    /// Whether `end` is no farther from the wished place than the start is, and was reached with no
    /// gain in speed. Each such stride gets ahead, so a steady input can never go to and fro.
    pub fn keeps_pace(&self, goal: &Goal, end: DVec3) -> bool {
        let (length, moved) = (goal.motion.length(), self.horizontal(end - goal.start));
        moved.distance(goal.motion) <= length
            && moved.length() <= length * MAX_PACE + self.mover.f32_ulp.length() / 2.0
    }

    /// Whether the whole way to the end of `stride` rises by no more than a step and a walkable slope.
    /// Parts that zigzag could else add up to more.
    pub fn keeps_slope(&self, goal: &Goal, stride: &Stride<Id>) -> bool {
        let way = stride.down.end.at - goal.start;
        self.height(way)
            <= f64::from(self.config.max_step)
                + self.max_rise_over(self.horizontal(way).length())
                + self.mover.noise_along(self.up)
    }

    /// Whether the way to `end` leads ahead, and not only aside.
    pub fn leads_ahead(&self, goal: &Goal, end: DVec3) -> bool {
        let moved = self.horizontal(end - goal.start);
        moved.dot(goal.motion) >= MIN_AHEAD * moved.length() * goal.motion.length()
    }

    /// The one test of a stride's pace. A slide keeps it by itself, but for rounding, so it is only
    /// measured where a step, a snap or a retry has changed the way.
    #[inline]
    pub fn accepts(&self, goal: &Goal, asked: DVec3, stride: &Stride<Id>) -> bool {
        let (slide, end) = (&stride.across.slide, stride.down.end.at);
        let is_plain = asked == goal.motion
            && !self.is_deflected(goal, goal.start, slide.start)
            && !self.is_deflected(goal, slide.end.at, end)
            && !self.will_turn_back(goal, stride);
        is_plain || self.keeps_pace(goal, end) || self.is_nudged_on_a_stair(goal, stride)
    }

    /// Whether rounding has left `stride` aside and no farther ahead, where the next one could undo it:
    /// after a snap, or past the bottom of a shallow corner. The character would shake.
    #[inline]
    fn will_turn_back(&self, goal: &Goal, stride: &Stride<Id>) -> bool {
        let end = &stride.down.end;
        let moved = self.horizontal(end.at - goal.start);
        let sends_back = |wall: DVec3| {
            let into = wall.dot(goal.motion);
            into < 0.0 && (goal.motion - wall * into).dot(moved) < 0.0
        };
        // Far out, rounding can hide the second face of such a corner between slopes.
        let is_head_on_at_a_slope =
            || moved.length() < HEAD_ON * goal.motion.length() && stride.across.met_a_slope();
        moved.dot(goal.motion) <= 0.0
            && self.is_deflected(goal, goal.start, end.at)
            && (end.at != stride.across.slide.end.at
                || self.touching(end).any(|near| sends_back(near.normal()))
                || is_head_on_at_a_slope())
    }

    /// Whether a tiny `stride` went up or down a stair, and a leaning wall pushed it aside by no more
    /// than the tolerance. No such stride can keep its pace, so to refuse it would bar the stair.
    pub fn is_nudged_on_a_stair(&self, goal: &Goal, stride: &Stride<Id>) -> bool {
        let (length, tolerance) = (goal.motion.length(), self.mover.tolerance);
        if length > TINY_STRIDE * tolerance || stride.down.support.surface().is_none() {
            return false;
        }
        let moved = stride.down.end.at - goal.start;
        let rise = self.height(moved) * if stride.lift.is_some() { 1.0 } else { -1.0 };
        let leans = |it: &Contact<Id>| {
            (VERTICAL..MAX_WALL_LEAN).contains(&self.height(it.normal.as_dvec3()).abs())
        };
        rise > self.slack()
            && self.horizontal(moved).length() <= length + tolerance
            && stride.across.obstacles().any(leans)
    }

    /// Whether `stride` was blocked by what is only just too steep. An edge looks steeper across a gap than
    /// where the foot touches it, so from there it may be walkable.
    #[inline]
    pub fn met_nearly_walkable(&self, stride: &Stride<Id>) -> bool {
        let closer = 1.0 + self.mover.padding / self.mover.radius;
        let is_a_face = |normal| {
            self.touching(&stride.down.end)
                .any(|it| same_normal(it.normal, normal, SAME_FACE))
        };
        (stride.across.obstacles().map(|it| it.normal.as_dvec3())).any(|normal| {
            self.is_within_slope_limit(normal * closer)
                && !self.is_within_slope_limit(normal)
                && !is_a_face(normal)
        })
    }

    /// The share of a refused stride to try next. If its `end` moves in proportion, that one passes.
    pub fn retry_share(&self, goal: &Goal, end: DVec3) -> f64 {
        let moved = self.horizontal(end - goal.start);
        let ahead = 2.0 * moved.dot(goal.motion) / moved.length_squared();
        let share = ahead.min(goal.motion.length() / moved.length());
        if share > 0.0 && share < 1.0 {
            RETRY_MARGIN * share
        } else {
            0.5
        }
    }
}
