//! A stride on the ground: across, then straight down if the ground has fallen away, and then whether that
//! ground holds. Going down never changes where the stride has got to.

use core::fmt::Debug;

use glam::DVec3;

use super::across::Way;
use super::planes::Plane;
use super::stride::{Stance, Stride};
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::{Footing, Support};
use crate::stages::NearContact;
use crate::tolerances::{SAME_FACE, SAME_PLANE, same_normal};

/// A foot rolls off an edge once it sinks by this share of its stride. Else it walks along that edge.
const MIN_SINK: f64 = 0.01;

/// The ball that looks for a floor under a leaning foot has this share of the radius, so that no crack hides one.
const AXIS_BALL: f64 = 0.15;

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// A stride by `target` from `ground`, which follows the ground down by `snap`. Where nothing holds it, it
    /// goes on at its height, with no support.
    #[inline]
    pub(super) fn stride_on(
        &self,
        stride: &mut Stride<Id>,
        stance: Stance<Id>,
        ground: &Surface,
        target: DVec3,
        snap: f64,
        ledges: &[Plane<Id>],
    ) {
        let slope = self.expected_slope(ground);
        let max_drop = snap + (slope.dot(target) / self.height(slope)).max(0.0) + self.slack();
        let footing = Footing {
            feet: stance.here.at,
            ground: Some(ground),
        };
        let way = Way {
            footing,
            target,
            slope,
            max_drop,
            rise: 0.0,
            is_long: self.is_over_a_stride(target),
            ledges,
        };
        self.stride_across(stride, stance, &way);
        if way.is_long && !stride.is_plain {
            return;
        }
        let is_sunk = |it: &Surface| self.config.flat_foot && it.feature == GroundFeature::Edge;
        let stands = |it: &Surface| self.rests_at_walkable_angle(it) && !is_sunk(it);
        if !stride.support.surface().is_some_and(stands) && !self.snap(stride, stance, &way, ground)
        {
            match way.is_long {
                true => stride.is_plain = false,
                false => self.level_stride(stride, stance, target, ledges),
            }
        }
    }

    /// The normal of the plane in which `ground` is likely to go on.
    #[inline]
    fn expected_slope(&self, ground: &Surface) -> DVec3 {
        let level = if self.config.flat_foot {
            SAME_FACE
        } else {
            SAME_PLANE
        };
        match ground.feature {
            GroundFeature::Face if !same_normal(ground.contact_normal, self.up, level) => {
                ground.contact_normal.as_dvec3()
            }
            GroundFeature::Crease => ground.normal.as_dvec3(),
            _ => self.up,
        }
    }

    /// Finds the ground of a `stride` that has ended in the air or on something steep. False if there is none.
    #[inline(never)]
    fn snap(
        &self,
        stride: &mut Stride<Id>,
        stance: Stance<Id>,
        way: &Way<Id>,
        ground: &Surface,
    ) -> bool {
        let (start, top) = (stance.here.at, stride.end.at);
        let sinks = self.height(top - start) < -MIN_SINK * way.target.length();
        match stride.support {
            Support::Firm(_, it) if sinks && it.feature != GroundFeature::Crease => {}
            Support::Firm(..) | Support::Steep(_) => return true,
            Support::Nothing => {
                if let Some((collider, edge)) = self.edge_under_flat_foot(top, ground) {
                    stride.support = Support::Firm(collider, edge);
                    return true;
                }
                let sink = if self.config.flat_foot {
                    self.mover.radius
                } else {
                    0.0
                };
                let Some(hit) = self.drop_onto(
                    &mut stride.end,
                    self.height(top - start) + way.max_drop + sink,
                ) else {
                    return false;
                };
                (stride.support, stride.corner) = (Support::Steep(hit.contact()), Some(top));
            }
        }
        let holds = self.config.flat_foot && self.stand_level(stride, ground, start)
            || self.lean(stride, way, ground);
        let holds = holds && self.height(stride.end.at - start) >= -way.max_drop;
        // It must not end on an edge that is out of reach, by a climb or because a wall has lifted it off its floor.
        let (moved, reach) = (
            stride.end.at - start,
            ground.footing(self.up) + self.step_limit(),
        );
        let is_propped = |it: &Surface| {
            it.above_footing > 0.0
                && (self.height(moved) > self.mover.noise()
                    && self.height(it.point.as_dvec3()) > reach
                    || !stride.walls.is_empty()
                        && moved.dot(way.target) < way.target.length_squared() / 2.0)
        };
        if holds && stride.support.surface().is_some_and(is_propped) {
            stride.stay(stance, way.target);
        }
        holds
    }

    /// Whether what a `stride` has come down on holds it. Something steep does if a fall from there would land
    /// within a step or the snap. To slide there would bend a free stride, and to fall would make the ground flicker.
    fn lean(&self, stride: &mut Stride<Id>, way: &Way<Id>, ground: &Surface) -> bool {
        let Some(touch) = stride.support.ground().contact() else {
            return false;
        };
        let (start, feet) = (way.footing.feet, stride.end.at);
        let stood = self
            .height(touch.point.as_dvec3())
            .min(ground.footing(self.up));
        let under_touch = stood - self.step_limit().max(way.max_drop);
        let lowest = under_touch.min(self.height(start) - way.max_drop);
        let fall = self.descend(
            &stride.end,
            2.0 * (self.height(feet) - lowest).max(0.0),
            Some(ground),
        );
        let landing = fall
            .support
            .surface()
            .filter(|it| self.height(it.point.as_dvec3()) >= lowest);
        let (slid, wished) = (fall.end.at - start, way.target);
        let keeps_pace = self
            .horizontal(slid)
            .distance(wished)
            .max(self.horizontal(slid).length())
            <= wished.length();
        let slides = fall.end.at == feet
            || !stride.walls.is_empty() && keeps_pace && self.height(slid) >= -way.max_drop;
        if let (Support::Firm(collider, mut surface), true) =
            (fall.support, slides && landing.is_some())
        {
            let is_too_high =
                self.height(surface.point.as_dvec3()) > ground.footing(self.up) + self.step_limit();
            if is_too_high && surface.feature == GroundFeature::Edge {
                surface = self.without_footing(surface, fall.end.at, Some(ground));
            }
            (stride.end, stride.support) = (fall.end, Support::Firm(collider, surface));
            return true;
        }
        if let Support::Steep(_) = stride.support {
            let surface = Surface::new(
                GroundFeature::Edge,
                &touch,
                landing.unwrap_or(ground).normal,
            );
            stride.support = Support::Firm(
                touch.collider,
                self.without_footing(surface, feet, Some(ground)),
            );
        }
        let has_floor = || {
            self.floor_within(self.foot(feet), AXIS_BALL * self.mover.radius, lowest)
                .is_some()
        };
        !self.is_character(&touch) && (landing.is_some() || has_floor())
    }

    /// Lifts a flat foot that has come down from `top` onto an edge, until it is level with that.
    fn stand_level(&self, stride: &mut Stride<Id>, ground: &Surface, top: DVec3) -> bool {
        let feet = stride.end.at;
        let highest =
            self.height(ground.point.as_dvec3()).max(self.height(top)) + self.mover.padding;
        let is_edge = |near: &&NearContact<Id>| {
            let (contact, point) = (near.contact(), self.exact_point(feet, near));
            let rises_gently = self.is_walkable(&contact)
                && self.is_along_one_edge(
                    ground,
                    &Surface::new(ground.feature, &contact, ground.normal),
                );
            !near.is_face
                && (self.height(point) <= highest || rises_gently)
                && self.has_tread(&contact, point)
        };
        let Some(near) = self.underfoot(&stride.end).find(is_edge).copied() else {
            return false;
        };
        let mut edge = self.surface_at(&near, feet, Some(ground));
        if edge.feature != GroundFeature::Edge {
            return false;
        }
        let lift = self
            .height(self.exact_point(feet, &near) - feet)
            .min(self.height(top - feet));
        let end = self.mover.contacts_at(feet + self.up * lift.max(0.0));
        if end.depth() <= self.mover.allowed_depth(stride.end.depth()) {
            edge.contact_normal = (self.foot(end.at) - edge.point.as_dvec3())
                .normalize_or(self.up)
                .as_vec3();
            stride.end = end;
        }
        stride.support = Support::Firm(near.collider, edge);
        true
    }
}
