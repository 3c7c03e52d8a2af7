//! Other kinds of stride, for when the one along the ground falls short.

use core::fmt::Debug;

use glam::DVec3;

use super::lateral::WalkPlaneRules;
use super::stride::{Goal, Stride};
use super::walk::{FULL_SHARE, POOR_SHARE};
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::Lean;
use crate::stages::{ContactSet, sweep_into};
use crate::tolerances::MIN_SUPPORT_UP_DOT;

/// A surface that is met at under 4°, of which this is the sine, leaves the full share.
const GRAZING: f64 = 0.07;

/// One that is met at over 30°, of which this is the sine, is what has stopped a stride.
const BLOCKING: f64 = 0.5;

impl<'a, Id: Copy + Eq + Debug> CharacterContext<'a, Id> {
    /// Replaces a `stride` that gets no farther than `end`, if one of the other kinds does better.
    #[inline(never)]
    pub(super) fn improve(
        &'a self,
        stride: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        goal: &Goal,
        asked: DVec3,
        end: DVec3,
    ) -> bool {
        let wanted = match (end - from.at).dot(asked) / asked.length_squared() < POOR_SHARE {
            true => POOR_SHARE,
            false => FULL_SHARE,
        };
        let mut other = Stride::at(self, from.at);
        let is_better = self.level_stride(&mut other, from, base, goal, asked, wanted)
            || self.sunken_stride(&mut other, from, base, goal, asked, end)
            || end == from.at && self.ducked_stride(&mut other, from, base, goal, asked)
            || end == from.at && self.leaning_stride(&mut other, from, base, goal, asked);
        if is_better {
            *stride = other;
        }
        is_better
    }

    /// Tries the stride of a flat foot that sinks as a round one would, to pass under something.
    #[inline(never)]
    fn sunken_stride(
        &'a self,
        stride: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        goal: &Goal,
        asked: DVec3,
        rival: DVec3,
    ) -> bool {
        let mut sunk = ContactSet::unmeasured(from.at);
        let can_sink = self.config.flat_foot
            && base.feature == GroundFeature::Edge
            && sweep_into(&mut sunk, &self.mover, from, -self.up * self.mover.radius).is_some()
            && self.height(from.at - sunk.at) > self.slack();
        if !can_sink {
            return false;
        }
        self.snapped(stride, &sunk, base, goal, asked);
        self.is_nearer(goal, stride, rival) && self.is_sound(base, goal, asked, stride)
    }

    /// Tries the stride ahead and down, out from under an overhang that a step has wedged it against.
    fn ducked_stride(
        &'a self,
        stride: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        goal: &Goal,
        asked: DVec3,
    ) -> bool {
        let mut normals = self.touching(from).map(|near| near.normal());
        if base.feature == GroundFeature::Face
            || !normals.any(|it| self.height(it) < -MIN_SUPPORT_UP_DOT)
        {
            return false;
        }
        stride.across.rules = WalkPlaneRules::off_ground(self);
        self.slide_in(
            &mut stride.across.slide,
            from,
            asked - self.up * asked.length(),
        );
        self.snap_down(stride, from, base, goal);
        let end = stride.down.end.at;
        self.height(end - from.at) < 0.0
            && (end - from.at).dot(asked) >= POOR_SHARE * asked.length_squared()
            && self.keeps_pace(goal, end)
            && self.is_sound(base, goal, asked, stride)
    }

    /// Tries the stride that leans on the first thing below it, however high that touches the foot. To
    /// slide down that, as into a pit, has led backward.
    fn leaning_stride(
        &'a self,
        stride: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        goal: &Goal,
        asked: DVec3,
    ) -> bool {
        if !self
            .touching(from)
            .all(|it| it.normal().dot(asked) >= -BLOCKING * asked.length())
        {
            return false;
        }
        self.move_along(stride, from, base, asked);
        let (top, down) = (&stride.across.slide.end, &mut stride.down);
        if (top.at - from.at).dot(asked) < POOR_SHARE * asked.length_squared() {
            return false;
        }
        self.snap_in(down, top, base, from.at, Lean::Anywhere);
        down.support.surface().is_some()
            && self.height(down.end.at - from.at) <= self.mover.noise()
            && !self.is_deflected(goal, top.at, down.end.at)
            && self.accepts(goal, asked, stride)
    }

    /// Tries the stride straight along the level, which must get this `share` of the way. The walls that keep
    /// a foot on a sloping floor can bar it, as where steep faces meet above a way down.
    fn level_stride(
        &'a self,
        stride: &mut Stride<'a, Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        goal: &Goal,
        asked: DVec3,
        share: f64,
    ) -> bool {
        let is_level = base.contact_normal == self.up.as_vec3();
        let mut touching = from.contacts.iter().filter(|it| self.mover.is_touching(it));
        if is_level || touching.any(|it| it.normal().dot(asked) < -GRAZING * asked.length()) {
            return false;
        }
        WalkPlaneRules::off_ground(self).run_in(&mut stride.across, from, asked);
        let gets_there = |stride: &Stride<Id>| {
            let way = stride.across.slide.end.at - from.at;
            self.horizontal(way).dot(asked) >= share * asked.length_squared()
        };
        if !gets_there(stride) {
            if share != POOR_SHARE {
                return false;
            }
            // As walls, the sides of a level gully make a dead end of the least taper.
            self.slide_in(&mut stride.across.slide, from, asked);
            let rise = self.height(stride.across.slide.end.at - from.at);
            if !gets_there(stride) || rise > self.slack() {
                return false;
            }
        }
        self.snap_down(stride, from, base, goal);
        let ahead = (stride.down.end.at - from.at).dot(asked);
        if ahead >= share * asked.length_squared() && self.is_sound(base, goal, asked, stride) {
            return true;
        }
        let can_fall = share == POOR_SHARE && self.can_fall(goal, stride);
        Self::undo_snap(stride);
        can_fall
    }
}
