//! How much of a stride's rise came from a step, for games that smooth their camera.

use core::fmt::Debug;

use glam::DVec3;

use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::stages::Contact;
use crate::tolerances::{NEARLY_LEVEL, SAME_CONTACT, SAME_CURVE, SAME_FACE, same_normal};

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// The part of the rise from `from` on `base` to `to` on `end` that no slope explains. `is_step`
    /// tells that it stepped up or dropped on the way.
    #[inline]
    pub fn step_height(
        &self,
        (from, base): (DVec3, &Surface),
        (to, end): (DVec3, &Surface),
        is_step: bool,
    ) -> f64 {
        let moved = to - from;
        let is_other_level = || {
            let way = (end.point - base.point).as_dvec3();
            same_normal(base.contact_normal, end.contact_normal, SAME_FACE)
                && way.dot(base.contact_normal.as_dvec3()).abs() > 2.0 * self.slack()
        };
        match (base.feature, end.feature) {
            _ if self.is_wedged_on_a_stair(base, end) => self.height(moved),
            (GroundFeature::Edge, GroundFeature::Edge) => {
                self.height(moved) - self.slope_rise_on_edges(to, moved, base, end)
            }
            (GroundFeature::Edge, _) => end.rise_over(moved, self.up),
            (_, GroundFeature::Edge) => base.rise_over(moved, self.up),
            _ if is_step || is_other_level() => base.rise_over(moved, self.up),
            _ => 0.0,
        }
    }

    /// Whether the way from `base` to `end` has led through a nearly level crease, as between a stair's edge
    /// and a wall. That has no slope. In a real gully, the foot's contact stays the same.
    fn is_wedged_on_a_stair(&self, base: &Surface, end: &Surface) -> bool {
        let is_crease = |it: &Surface| it.feature == GroundFeature::Crease;
        let is_level = |it: &Surface| {
            it.is_parallel_to(self.up.as_vec3())
                || is_crease(it) && same_normal(it.normal, self.up, NEARLY_LEVEL)
        };
        (is_crease(base) || is_crease(end))
            && is_level(base)
            && is_level(end)
            && !same_normal(base.contact_normal, end.contact_normal, SAME_CONTACT)
    }

    /// How much of `moved`, which led from one edge to another and ended at `feet`, is a slope's rise.
    fn slope_rise_on_edges(&self, feet: DVec3, moved: DVec3, base: &Surface, end: &Surface) -> f64 {
        // A flat foot stays level over a sloping edge.
        if self.height(moved).abs() <= self.mover.noise_along(self.up) {
            return 0.0;
        }
        // A foot whose contact slides on at one angle follows that edge, also at the rim of a slope.
        let edge_rise = self.height((end.point - base.point).as_dvec3());
        if same_normal(base.contact_normal, end.contact_normal, SAME_CONTACT)
            && self.is_along_one_edge(base, end)
        {
            return edge_rise;
        }
        if end.is_parallel_to(self.up.as_vec3()) {
            return 0.0;
        }
        let (foot, top) = (feet + self.up * self.mover.radius, end.point.as_dvec3());
        let lowest = self.height(top) - self.step_limit().max(self.mover.radius);
        let is_apart = |floor: &Contact<Id>| {
            (top - floor.point.as_dvec3())
                .dot(floor.normal.as_dvec3())
                .abs()
                > self.mover.padding
        };
        match self.floor_under(foot, lowest).filter(is_apart) {
            // A step in a slope: its tread and the floor below it are parallel.
            Some(floor) if same_normal(floor.normal, end.normal, SAME_CURVE) => {
                self.height(moved) - end.rise_over(moved, self.up)
            }
            // A tilted pebble on a level floor has no slope to speak of.
            Some(floor)
                if same_normal(floor.normal, self.up, SAME_CURVE)
                    && !same_normal(end.normal, end.contact_normal, SAME_CURVE) =>
            {
                0.0
            }
            // Along a ridge or the side of a ramp, the edge itself rises.
            _ if self.is_along_one_edge(base, end) => edge_rise,
            _ => 0.0,
        }
    }
}
