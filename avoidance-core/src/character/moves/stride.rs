//! What a move across has ended on, and what has held it back.

use core::fmt::Debug;

use glam::DVec3;

use super::across::{EXACT_LOOKS, SETTLED_SHARE};
use super::way::{Plane, Source, Way};
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::{Support, Touch};
use crate::stages::{NearContact, clip};
use crate::tolerances::{NO_WALL, SUPPORT_GAP};

/// The sine of 9°. Along a ledge or a wall that curves, a stride that leads less far ahead than this is no move.
/// It could swing to and fro.
const MIN_AHEAD: f64 = 0.15;

/// A slide of under this share of the stride is within the error of a wall that curves.
const MIN_SLIDE: f64 = 0.03;

impl<Id: Copy + Eq + Debug> Way<'_, Id> {
    /// Makes the part of the stride that goes across. It has a support if it ends on real ground. False if it is
    /// long and has met a new wall, which short strides must then follow.
    #[inline(never)]
    pub(super) fn stride_across(&mut self, ledges: &[Plane<Id>]) -> bool {
        let context = self.context;
        self.across(ledges);
        let is_blocked = self.place.is_none_or(|it| it.is_blocked);
        if self.is_long() && is_blocked && (self.place.is_none() || self.looks > 1) {
            return false;
        }
        (self.stride.support, self.stride.has_stepped) = self.support_after();
        self.stride.corner = self.corner();
        self.stride.walls.truncate(0);
        if is_blocked {
            self.find_walls();
        }
        // A step that is higher than the radius could lift the head through a thin ceiling, unseen by any look.
        let unseen = (self.rise() - context.mover.radius / 2.0).max(0.0);
        let is_through =
            !self.is_long() && !context.is_clear_between(self.from, context.up * unseen);
        if is_through || is_blocked && self.may_swing(ledges) {
            self.stay();
        }
        true
    }

    /// A stride that leaves its plane goes over an edge and not through it: up first, or down last.
    #[inline]
    fn corner(&self) -> Option<DVec3> {
        let (context, rise) = (self.context, self.context.up * self.rise());
        let is_in_plane =
            |it: &Surface| self.moved().dot(it.normal.as_dvec3()).abs() <= context.slack();
        match self.is_long() || self.support.surface().is_some_and(is_in_plane) {
            true => None,
            false if self.rise() > 0.0 => Some(self.from.at + rise),
            false => Some(self.stride.end.at - rise),
        }
    }

    /// Whether a blocked move leads too little ahead, for how exactly it was found. Under a steady push, such
    /// moves could go to and fro for ever. One within the leeway of a settled answer is only that error.
    fn may_swing(&self, ledges: &[Plane<Id>]) -> bool {
        let (moved, wished) = (
            self.context.horizontal(self.moved()).length(),
            self.target.length(),
        );
        let is_unsure = self.place.is_none()
            || self.looks > EXACT_LOOKS
            || !ledges.is_empty()
            || self.looks > 1 && moved < self.rise().max(MIN_SLIDE * wished);
        let is_ahead = self.moved().dot(self.target) > MIN_AHEAD * moved * wished;
        self.air.1 == 0.0 && (moved <= SETTLED_SHARE * wished || is_unsure && !is_ahead)
    }

    /// What it has come to rest on, and whether that is a step.
    #[inline]
    fn support_after(&self) -> (Support<Id>, bool) {
        let (context, end, last) = (self.context, &self.stride.end, self.footing.ground);
        let rested = self.place.map(|it| (it.normal, self.planes[it.on].source));
        let Some((normal, Source::Seen(near, touch))) = rested else {
            return (Support::Nothing, false);
        };
        let is_step = matches!(touch, Some(Touch::Rim | Touch::Riser(_)));
        let is_floor = |it: &NearContact<Id>| context.is_walkable(&it.contact());
        if is_step && context.underfoot(end).any(is_floor)
            || context.is_forbidden_floor(&near.contact())
            || touch == Some(Touch::Floor) && context.is_past_perch(&near.contact(), end.at)
        {
            return (context.support(end, last), is_step);
        }
        let mut surface = match touch {
            None | Some(Touch::Wall) => {
                Surface::new(GroundFeature::Crease, &near.contact(), normal.as_vec3())
            }
            _ => context.surface_at(&near, end.at, last),
        };
        match touch {
            // Its top stays within reach, also where that was measured from a slope.
            Some(Touch::Riser(top)) => {
                surface = self.without_footing(surface, top - context.step_limit())
            }
            Some(Touch::Floor) if context.is_narrow_ledge(&near, end.at) => {
                surface = self.without_footing(surface, f64::MIN)
            }
            _ => {}
        }
        if end.contacts.len() > 1 {
            let heights = context
                .underfoot(end)
                .map(|it| context.height(it.point.as_dvec3()));
            surface = surface.with_footing_under(heights.fold(f64::MAX, f64::min), context.up);
        }
        (Support::Firm(near.collider, surface), is_step)
    }

    /// `surface`, where the touch is no footing. Steps count from the last one, from the feet, or from the height
    /// `least`, whichever is highest.
    pub(super) fn without_footing(&self, surface: Surface, least: f64) -> Surface {
        let (context, up) = (self.context, self.context.up);
        let last = self.footing.ground.map_or(f64::MIN, |it| it.footing(up));
        let footing = last.max(context.height(self.stride.end.at));
        surface.with_footing_under(footing.max(least + context.slack()), up)
    }

    /// Lists the walls that hold it back, each cut by the plane that it moves in.
    #[inline(never)]
    fn find_walls(&mut self) {
        let (context, stride) = (self.context, &mut *self.stride);
        let (at, floor) = (self.place).map_or((self.at, self.air.0), |it| (it.at, it.normal));
        let is_crease = self.place.is_some_and(|it| !self.planes[it.on].is_floor);
        let mut free = 1.0_f64;
        for plane in self.planes.iter().filter(|it| !it.is_floor) {
            let wall =
                plane.normal - floor * (context.height(plane.normal) / context.height(floor));
            let is_reached = plane.gap(at) <= SUPPORT_GAP * context.mover.tolerance;
            // The two sides of a crease would jam a velocity on the least error in their normals.
            let bears = !is_crease || wall.dot(at - self.target) > 0.0;
            if is_reached && bears && wall.length_squared() > NO_WALL * NO_WALL {
                (stride.walls).push((plane.source.near().map(NearContact::contact), wall));
                let share = plane.offset / wall.dot(self.target).min(-f64::MIN_POSITIVE);
                free = free.min(share.max(0.0));
            }
        }
        stride.stop = self.target * free;
        // A bend in the floor can end a slide along a wall too.
        let slid = clip(self.target, stride.walls.iter().map(|it| it.1));
        if at.dot(slid) < 0.0 {
            stride.walls.push((None, -slid));
        }
    }
}
