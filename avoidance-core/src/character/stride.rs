//! One stride on the ground: across, over a step if there is one, and down to the floor.

use core::fmt::Debug;

use glam::DVec3;

use super::cross::{CROSS_QUERIES, Crossing, Steering};
use super::descend::{DESCENT_QUERIES, Descent};
use super::footing::{Arrival, Hold, Support, Surface};
use super::step_up::STEP_UP_QUERIES;
use super::walker::Walker;
use crate::stages::{Contact, Nearby, Slide};
use crate::support::List;
use crate::support::math::sqrt;

/// On the way down, a leaning wall may lengthen a stride by this much. More is a slide down a slope,
/// which gravity must drive.
const MAX_PACE: f64 = 1.009;

pub(super) const STRIDE_QUERIES: usize = CROSS_QUERIES + STEP_UP_QUERIES + DESCENT_QUERIES;

/// A stride that may still be thrown away.
pub(super) struct Stride<'a, Id> {
    /// The way up to a step's height.
    pub lift: Option<Slide<Id>>,
    pub across: Crossing<'a, Id>,
    pub down: Descent<Id>,
}

impl<'a, Id: Copy + Eq + Debug> Walker<'a, Id> {
    /// Walks the level `motion` from `from`, where it stands on `surface`.
    #[inline]
    pub fn stride(&'a self, from: &Nearby<Id>, surface: &Surface, motion: DVec3) -> Stride<'a, Id> {
        let across = self.cross_on(from, surface, motion);
        if let Some(stride) = self.step_up(from, surface, motion, &across) {
            return stride;
        }
        Stride {
            lift: None,
            down: self.snap(&across.slide.end, surface, from.at, motion.length()),
            across,
        }
    }

    /// A stride of any length, if it stays on one face and meets nothing but tall walls.
    pub fn plain_stride(
        &'a self,
        from: &Nearby<Id>,
        surface: &Surface,
        motion: DVec3,
    ) -> Option<Stride<'a, Id>> {
        let across = self.cross_on(from, surface, motion);
        let rise = |point: glam::Vec3| surface.rise_to(point.as_dvec3(), self.up);
        let tall = self.step_limit().max(self.body.radius - self.body.padding);
        let is_plain = |contact: &Contact<Id>| {
            rise(contact.point) > tall || surface.is_parallel_to(contact.normal)
        };
        if !across.slide.contacts.iter().all(is_plain) {
            return None;
        }
        let down = self.descend(&across.slide.end, 0.0, Arrival::Walked(surface));
        let end = down.support.surface()?;
        let is_same_face =
            surface.is_parallel_to(end.touch_normal) && rise(end.point).abs() <= self.slack();
        is_same_face.then_some(Stride {
            lift: None,
            across,
            down,
        })
    }

    #[inline]
    fn cross_on(&'a self, from: &Nearby<Id>, surface: &Surface, motion: DVec3) -> Crossing<'a, Id> {
        // Following a slope down spares the snap.
        let follows = surface.hold == Hold::Face && self.config.snap > 0.0;
        let drop = if follows {
            surface.rise_over(motion, self.up).max(0.0)
        } else {
            0.0
        };
        Steering::on(self, surface, motion).run_from(surface, from, motion - self.up * drop)
    }

    /// The share of the level `motion` to make on `surface`.
    #[inline]
    pub fn pace(&self, surface: &Surface, motion: DVec3) -> f64 {
        if !self.config.constant_ground_speed {
            return 1.0;
        }
        let slope = surface.rise_over(motion.normalize_or_zero(), self.up);
        sqrt(1.0 + slope * slope).recip()
    }

    /// Whether going from `start` to `end` is no faster than a stride of `length`.
    pub fn keeps_pace(&self, start: DVec3, end: DVec3, length: f64) -> bool {
        self.level(end - start).length()
            <= length * MAX_PACE + self.body.grid.length() + self.slack()
    }

    /// Follows the ground down from `from`, where a stride of `length` led from `start` on `surface`.
    /// Stays at `from` if there is none within the snap distance.
    #[inline]
    pub fn snap(
        &self,
        from: &Nearby<Id>,
        surface: &Surface,
        start: DVec3,
        length: f64,
    ) -> Descent<Id> {
        let gained = (from.at - start).dot(self.up).max(0.0);
        let snap = f64::from(self.config.snap) + self.slack();
        let reach = if self.config.flat_foot {
            snap.max(self.body.radius)
        } else {
            snap
        };
        let mut down = self.descend(from, gained + reach, Arrival::Walked(surface));
        if down.end.at == from.at {
            return down;
        }
        let keeps_pace = self.keeps_pace(start, down.end.at, length);
        let is_followed = |end: &&Surface| {
            let top = end.top(self.up);
            let rise = (top - surface.top(self.up)).dot(self.up);
            rise.max(surface.rise_to(top, self.up)) >= -snap && keeps_pace
        };
        let stays_level = match down.support.surface().filter(is_followed) {
            Some(end) => self.holds_level(end, from.at),
            None => {
                down.support = Support::Nothing;
                true
            }
        };
        if stays_level {
            down.end = *from;
            down.stops = List::new();
        }
        down
    }

    /// Whether a flat foot at `feet` rests on the edge that the round one finds lower down.
    fn holds_level(&self, edge: &Surface, feet: DVec3) -> bool {
        self.config.flat_foot
            && edge.hold == Hold::Edge
            && edge.rise_to(feet, self.up) <= 2.0 * self.slack()
    }

    /// How much of the height that `stride` gained from `surface` is due to a step.
    #[inline]
    pub fn step_height(&self, from: DVec3, surface: &Surface, stride: &Stride<Id>) -> f64 {
        let Some(end) = stride.down.support.surface() else {
            return 0.0;
        };
        let changes_level = surface.is_parallel_to(end.normal)
            && surface.rise_to(end.top(self.up), self.up).abs() > 2.0 * self.slack();
        let is_on_edge = surface.hold == Hold::Edge || end.hold == Hold::Edge;
        if changes_level || is_on_edge || stride.lift.is_some() {
            surface.rise_over(stride.down.end.at - from, self.up)
        } else {
            0.0
        }
    }
}
