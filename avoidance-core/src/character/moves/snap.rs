//! A stride on the ground: across, then straight down if the ground has fallen away, and then whether that
//! ground holds. Going down never changes where a free stride has got to.

use core::fmt::Debug;

use glam::DVec3;

use super::way::{Plane, Way};
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::Support;
use crate::stages::{Contact, NearContact};
use crate::tolerances::{SAME_FACE, SAME_PLANE, same_normal};

/// A foot rolls off an edge once it sinks by this share of its stride. Else it walks along that edge.
const MIN_SINK: f64 = 0.01;

/// A free stride may slip aside by this share of its length, which no eye can tell from straight.
const FREE_SLIP: f64 = 0.004;

/// The ball that looks for a floor under a leaning foot has this share of the radius, so that no crack hides one.
const AXIS_BALL: f64 = 0.15;

impl<'a, Id: Copy + Eq + Debug> Way<'a, Id> {
    /// Makes a stride from `ground` within `ledges`, and follows the ground down by `snap`. Where nothing holds it,
    /// it goes on at its height, with no support. False if it is long, and short strides must take its place.
    #[inline]
    pub(super) fn walk_within(
        &mut self,
        ground: &'a Surface,
        snap: f64,
        ledges: &[Plane<Id>],
    ) -> bool {
        let (context, slope) = (self.context, self.expected_slope(ground));
        (self.footing.ground, self.air) = (Some(ground), (slope, 0.0));
        self.max_drop =
            snap + context.slack() + (slope.dot(self.target) / context.height(slope)).max(0.0);
        if !self.stride_across(ledges) {
            return false;
        }
        let is_sunk = |it: &Surface| context.config.flat_foot && it.feature == GroundFeature::Edge;
        let stands = |it: &Surface| context.rests_at_walkable_angle(it) && !is_sunk(it);
        let is_held = self.stride.support.surface().is_some_and(stands) || self.snap(ground);
        if self.is_long() {
            return is_held && self.place.is_some();
        }
        let has_flown = matches!(self.stride.support, Support::Nothing)
            && self.rise().abs() <= context.mover.noise();
        if !is_held && !has_flown {
            self.fly_within(ledges);
        }
        true
    }

    /// The normal of the plane in which `ground` is likely to go on.
    #[inline]
    fn expected_slope(&self, ground: &Surface) -> DVec3 {
        let (up, is_flat) = (self.context.up, self.context.config.flat_foot);
        let is_level = same_normal(
            ground.contact_normal,
            up,
            if is_flat { SAME_FACE } else { SAME_PLANE },
        );
        match ground.feature {
            GroundFeature::Face if !is_level => ground.contact_normal.as_dvec3(),
            GroundFeature::Crease => ground.normal.as_dvec3(),
            _ => up,
        }
    }

    /// Finds the ground of a stride that has ended in the air or on something steep. False if there is none.
    #[inline(never)]
    fn snap(&mut self, ground: &Surface) -> bool {
        let (context, top) = (self.context, self.stride.end.at);
        let sinks = self.rise() < -MIN_SINK * self.target.length();
        let touch = match self.stride.support {
            Support::Firm(id, it) if sinks && it.feature != GroundFeature::Crease => {
                Contact::new(id, it.point, it.contact_normal)
            }
            Support::Firm(..) | Support::Steep(_) => return true,
            Support::Nothing => {
                if let Some((collider, edge)) = context.edge_under_flat_foot(top, ground) {
                    self.stride.support = Support::Firm(collider, edge);
                    return true;
                }
                let sink = f64::from(context.config.flat_foot) * context.mover.radius;
                let depth = self.rise() + self.max_drop + sink;
                let Some(hit) = context.drop_onto(&mut self.stride.end, depth) else {
                    return false;
                };
                self.stride.corner = Some(top);
                hit.contact()
            }
        };
        let holds =
            context.config.flat_foot && self.stand_level(ground) || self.lean(&touch, ground);
        let holds = holds && self.rise() >= -self.max_drop;
        if holds && self.is_propped(ground) {
            self.stay();
        }
        holds
    }

    /// Whether it has ended on what is no footing, by a climb out of reach or because a wall has lifted it there.
    fn is_propped(&self, ground: &Surface) -> bool {
        let (context, stride) = (self.context, &*self.stride);
        let reach = ground.footing(context.up) + context.step_limit();
        let is_held_back = self.moved().dot(self.target) < self.target.length_squared() / 2.0
            && self.rise() >= -context.mover.noise();
        let Support::Firm(collider, it) = stride.support else {
            return false;
        };
        // Atop a ramp, a step is measured from the floor before it, which is higher than the footing.
        let is_step = || {
            context.is_step(
                &Contact::new(collider, it.point, it.contact_normal),
                self.from.at,
                ground,
            )
        };
        let has_climbed = || {
            self.rise() > context.mover.noise()
                && context.height(it.point.as_dvec3()) > reach
                && !is_step()
        };
        it.above_footing > 0.0 && (is_held_back && !stride.walls.is_empty() || has_climbed())
    }

    /// Whether `touch`, which it has come down on, holds it. Something steep does if a fall from there would land
    /// within a step or the snap. To slide there would bend a free stride, and to fall would make the ground flicker.
    fn lean(&mut self, touch: &Contact<Id>, ground: &Surface) -> bool {
        let (context, feet) = (self.context, self.stride.end.at);
        let height = |it: &Surface| context.height(it.point.as_dvec3());
        let stood = context
            .height(touch.point.as_dvec3())
            .min(ground.footing(context.up));
        let lowest = stood - context.step_limit().max(self.max_drop);
        let lowest = lowest.min(context.height(self.from.at) - self.max_drop);
        let fall = context.descend(
            &self.stride.end,
            2.0 * (context.height(feet) - lowest),
            Some(ground),
        );
        let landing = fall.support.surface().filter(|it| height(it) >= lowest);
        let slides = fall.end.at == feet || self.may_slide_to(fall.end.at);
        if let Support::Firm(collider, mut it) = fall.support
            && landing.is_some()
            && slides
        {
            self.stride.end = fall.end;
            if it.feature == GroundFeature::Edge
                && height(&it) > ground.footing(context.up) + context.step_limit()
            {
                it = self.without_footing(it, f64::MIN);
            }
            self.stride.support = Support::Firm(collider, it);
            return true;
        }
        if self.stride.support.surface().is_none() {
            let touch = &self.slip_down_face(touch).unwrap_or(*touch);
            let edge = Surface::new(GroundFeature::Edge, touch, landing.unwrap_or(ground).normal);
            self.stride.support =
                Support::Firm(touch.collider, self.without_footing(edge, f64::MIN));
        }
        let floor =
            || context.floor_within(context.foot(feet), AXIS_BALL * context.mover.radius, lowest);
        !context.is_character(touch)
            && (landing.is_some() || self.heads_for_rim(touch) || floor().is_some())
    }

    /// Whether `touch` is the edge of a tread that the stride leads along or toward, as across a gap or an inner
    /// corner. The foot rolls off only an edge that it is leaving.
    fn heads_for_rim(&self, touch: &Contact<Id>) -> bool {
        let (context, normal) = (self.context, touch.normal.as_dvec3());
        normal.dot(self.target) < MIN_SINK * context.height(normal) * self.target.length()
            && !context.is_past_perch(touch, self.stride.end.at)
            && context.has_tread(touch, touch.point.as_dvec3())
    }

    /// A stride along a steep face slips down it as far as its pace allows, or it would keep its height there.
    /// Gives the new touch.
    fn slip_down_face(&mut self, touch: &Contact<Id>) -> Option<Contact<Id>> {
        let (context, normal, wished) =
            (self.context, touch.normal.as_dvec3(), self.target.length());
        let is_face = |it: &NearContact<Id>| it.is_face && it.normal == touch.normal;
        if self.rise() < -MIN_SINK * wished || !self.stride.end.contacts.iter().any(is_face) {
            return None;
        }
        let level = context.horizontal(self.moved());
        let spare = (wished - level.length()).max(FREE_SLIP * wished);
        let aside = spare.min(wished - level.distance(self.target)).max(0.0);
        let fall = aside / (context.height(normal) * context.horizontal(normal).length());
        let down = context.descend(
            &self.stride.end,
            fall.min(self.max_drop + self.rise()),
            None,
        );
        let Support::Steep(touch) = down.support else {
            return None;
        };
        let is_near = context
            .horizontal(down.end.at - self.stride.end.at)
            .length()
            <= aside + context.mover.noise();
        is_near.then(|| {
            self.stride.end = down.end;
            touch
        })
    }

    /// Whether a stride may end at `feet` after a slide: it owes no straight way, and keeps a walk's pace.
    fn may_slide_to(&self, feet: DVec3) -> bool {
        let (way, wished) = (feet - self.from.at, self.target);
        let level = self.context.horizontal(way);
        !self.stride.walls.is_empty()
            && level.distance(wished).max(level.length()) <= wished.length()
            && self.context.height(way) >= -self.max_drop
    }

    /// Lifts a flat foot that has come down onto an edge, until it is level with that or as high as it was.
    fn stand_level(&mut self, ground: &Surface) -> bool {
        let (context, feet) = (self.context, self.stride.end.at);
        let highest = context
            .height(ground.point.as_dvec3())
            .max(context.height(self.from.at));
        let is_edge = |near: &&NearContact<Id>| {
            let (contact, point) = (near.contact(), context.exact_point(feet, near));
            let goes_on =
                context.is_walkable(&contact) && context.is_along_one_edge(ground, &contact);
            let is_low = context.height(point) <= highest + context.mover.padding;
            !near.is_face
                && (is_low || goes_on)
                && context.has_tread(&contact, point)
                && !context.is_past_perch(&contact, feet)
        };
        let Some(&near) = context.underfoot(&self.stride.end).find(is_edge) else {
            return false;
        };
        let mut edge = context.surface_at(&near, feet, Some(ground));
        if edge.feature != GroundFeature::Edge {
            return false;
        }
        let lift = context
            .height(context.exact_point(feet, &near) - feet)
            .min(-self.rise());
        let end = context.mover.contacts_at(feet + context.up * lift.max(0.0));
        if end.depth() <= context.mover.allowed_depth(self.stride.end.depth()) {
            let arm = context.foot(end.at) - edge.point.as_dvec3();
            (edge.contact_normal, self.stride.end) = (arm.normalize_or(context.up).as_vec3(), end);
        }
        self.stride.support = Support::Firm(near.collider, edge);
        true
    }
}
