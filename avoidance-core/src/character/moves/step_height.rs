//! How much of a stride's rise came from a step, for games that smooth their camera.

use core::fmt::Debug;

use glam::DVec3;

use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::stages::Contact;
use crate::tolerances::{SAME_CONTACT, SAME_CURVE, SAME_FACE, same_normal};

/// What is under this share of the radius high has no slope to speak of.
const PEBBLE: f64 = 0.3;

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
            (GroundFeature::Crease, _) | (_, GroundFeature::Crease)
                if self.is_wedged_on_a_stair(base, end) =>
            {
                self.height(moved)
            }
            (GroundFeature::Edge, GroundFeature::Edge) => {
                // Far out, the rounding of two points can be more than a creep's whole way.
                let most = self
                    .max_rise_over(self.horizontal(moved).length())
                    .max(self.height(moved).abs());
                self.height(moved)
                    - self
                        .slope_rise_on_edges(to, moved, base, end)
                        .min(most)
                        .max(-most)
            }
            (GroundFeature::Edge, _) => end.rise_over(moved, self.up),
            (_, GroundFeature::Edge) => base.rise_over(moved, self.up),
            _ if is_step || is_other_level() => base.rise_over(moved, self.up),
            _ => 0.0,
        }
    }

    /// Whether the way from `base` to `end` has led through a crease that has no slope, as between a stair's edge
    /// and a wall. A real gully keeps its normal.
    fn is_wedged_on_a_stair(&self, base: &Surface, end: &Surface) -> bool {
        let is_level = |it: &Surface| {
            it.feature == GroundFeature::Crease || it.is_parallel_to(self.up.as_vec3())
        };
        let is_gully =
            base.feature == end.feature && same_normal(base.normal, end.normal, SAME_CONTACT);
        is_level(base) && is_level(end) && !is_gully
    }

    /// How much of `moved`, which led from one edge to another and ended at `feet`, is a slope's rise.
    fn slope_rise_on_edges(&self, feet: DVec3, moved: DVec3, base: &Surface, end: &Surface) -> f64 {
        let (top, is_level) = (end.point.as_dvec3(), end.is_parallel_to(self.up.as_vec3()));
        let along_edge =
            match self.is_along_one_edge(base, &Contact::new((), end.point, end.contact_normal)) {
                true => self.height(top - base.point.as_dvec3()),
                false => 0.0,
            };
        // A flat foot stays level over a sloping edge.
        let noise = self.mover.noise_along(self.up);
        if is_level && along_edge.abs() <= noise || self.height(moved) == 0.0 {
            return 0.0;
        }
        let lowest = self.height(top) - self.step_limit().max(self.mover.radius);
        let Some(floor) = self.floor_under(self.foot(feet), lowest) else {
            return along_edge;
        };
        let over_floor = (top - floor.point.as_dvec3()).dot(floor.normal.as_dvec3());
        let is_step_in_a_slope =
            over_floor > self.mover.padding && same_normal(floor.normal, end.normal, SAME_CURVE);
        let is_pebble = over_floor < PEBBLE * self.mover.radius
            && same_normal(floor.normal, self.up, SAME_FACE);
        match (is_pebble, is_step_in_a_slope) {
            (true, _) => 0.0,
            (_, true) => self.height(moved) - end.rise_over(moved, self.up),
            // Along a ridge or the side of a ramp, the edge itself rises.
            _ => along_edge,
        }
    }
}
