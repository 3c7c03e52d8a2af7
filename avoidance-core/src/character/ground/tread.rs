//! Treads: finding the walkable top of a step, and telling whether it is within the step limit.

use core::fmt::Debug;

use glam::DVec3;

use super::probe::ProbeHit;
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface, Tread};
use crate::stages::Contact;
use crate::tolerances::{FACE_RANGE, MIN_SUPPORT_UP_DOT};

/// A ledge with a wall behind it is a tread from this share of the radius on. Without a least depth,
/// the character would run up the courses of a brick wall.
const MIN_TREAD_DEPTH: f64 = 0.2;

/// A riser under this share of the radius is a stair, and no wall behind a ledge.
const MIN_WALL_HEIGHT: f64 = 0.5;

/// Where a tread is looked for past a bevel or a sloped riser, as shares of the height that is left.
const BEVEL_DEPTHS: [f64; 2] = [1.0 / 3.0, 1.0];

/// Each place takes a cast down, one to see it from the axis, and two for its depth. A thin top is
/// one more place, and the first is probed twice.
pub(crate) const TREAD_QUERIES: usize = 4 * (2 + BEVEL_DEPTHS.len()) + 1;

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// The walkable top of what `contact` lies on, if that is at most `max_height` above it.
    pub fn tread(&self, contact: &Contact<Id>, max_height: f64) -> Option<Tread> {
        let inward = -self.outward(contact)?;
        let (point, padding) = (contact.point.as_dvec3(), self.mover.padding);
        let (above, below) = (max_height + FACE_RANGE * padding, FACE_RANGE * padding);
        let accept = |top: ProbeHit, height: f64| {
            let over_top = top.point + self.up * below;
            let is_tread = (-padding..=max_height).contains(&height)
                && self.is_in_view(contact, over_top)
                && self.is_deep_enough(&top, inward);
            let normal = top.normal;
            is_tread.then_some(Tread { height, normal })
        };
        let walkable_at =
            |spot: DVec3| (self.probe_down(spot, above, below)).filter(|hit| hit.is_walkable);

        // Most steps have a square edge, with the tread just behind it. A short probe finds that under
        // a low ceiling too.
        let near = point + inward * padding;
        let is_under_foot = self.height(contact.normal.as_dvec3()) > MIN_SUPPORT_UP_DOT;
        let behind = (is_under_foot
            .then(|| self.probe_down(near, below, below))
            .flatten())
        .filter(|hit| hit.normal != DVec3::ZERO)
        .or_else(|| self.probe_down(near, above, below));
        let found = match behind {
            Some(top) if top.is_walkable => accept(
                top,
                (top.point - point).dot(top.normal) / self.height(top.normal),
            ),
            Some(rising) if self.height(rising.point - point) > 0.0 => None,
            // It falls away behind the edge, as a rail, a sill or a ridge does.
            _ => walkable_at(point).and_then(|top| {
                let normal = self.up;
                accept(ProbeHit { normal, ..top }, self.height(top.point - point))
            }),
        };
        // A probe that started inside has shown that this is too tall to be a bevel.
        if behind.is_some_and(|hit| hit.normal == DVec3::ZERO) {
            return found;
        }
        found.or_else(|| {
            BEVEL_DEPTHS.into_iter().find_map(|share| {
                let top = walkable_at(near + inward * (share * max_height).min(self.mover.radius))?;
                accept(top, self.height(top.point - point))
            })
        })
    }

    /// Whether `spot` can be seen from the axis of the capsule at `contact`. A face that is hidden
    /// behind a wall of a mesh is no tread.
    fn is_in_view(&self, contact: &Contact<Id>, spot: DVec3) -> bool {
        let on_axis = contact.point.as_dvec3() + contact.normal.as_dvec3() * self.mover.radius;
        let eye = on_axis + self.up * self.height(spot - on_axis).max(0.0);
        self.probe(eye, spot - eye).is_none()
    }

    /// Whether the face at `top` has no wall close behind it, or else reaches far enough out from that wall.
    fn is_deep_enough(&self, top: &ProbeHit, inward: DVec3) -> bool {
        let min_depth = MIN_TREAD_DEPTH * self.mover.radius;
        // At this height the probe passes a pebble, and meets all that rises at over 45°.
        let lift = self.up * (min_depth / 2.0).max(self.mover.padding);
        let along = |side: DVec3| side - self.up * (side.dot(top.normal) / self.height(top.normal));
        let wall = self.probe(top.point + lift, along(inward) * min_depth);
        let Some(wall) = wall.filter(|wall| !wall.is_walkable) else {
            return true;
        };
        let rim = top.point + along(inward) * ((wall.point - top.point).dot(inward) - min_depth);
        let range = FACE_RANGE * self.mover.padding;
        (self.probe_down(rim, range, range)).is_some_and(|hit| hit.is_walkable)
    }

    /// How high above `point` a tread may be for a character that stands on `base`. On a rising
    /// slope this is hopeful, and [`is_within_reach`](Self::is_within_reach) has the last word.
    #[inline]
    pub fn reach_above(&self, point: DVec3, base: &Surface) -> f64 {
        let over_foot = self.height(point - base.point.as_dvec3());
        self.step_limit() - over_foot.min(base.rise_to(point, self.up))
    }

    /// Whether a character that stands on `base` may get onto `end` in one stride.
    ///
    /// Heights count from where the foot stands. A slope adds to the limit only as far as it really
    /// goes on, or a tilted pebble would put a table within reach.
    #[inline]
    pub fn is_within_reach(&self, base: &Surface, end: &Surface) -> bool {
        let way = end.top(self.up) - base.point.as_dvec3();
        // On a bevel, the tread that it belongs to is within reach too.
        let excess = self.height(way)
            - self
                .step_limit()
                .max(f64::from(base.tread_height) + self.slack());
        let is_same_face = || {
            base.is_parallel_to(end.normal)
                && base.rise_to(end.top(self.up), self.up).abs() <= self.slack()
        };
        excess <= 0.0
            || self.is_no_climb(base, end)
            || self.max_rise_over(self.horizontal(way).length()) >= excess
                && (end.feature != GroundFeature::Edge
                    || self.is_along_one_edge(base, end)
                    || is_same_face()
                    || self.slope_leads_to(base, end))
    }

    /// Whether `tread` is within reach of `feet` only by way of `base`, and that is a ledge too narrow to
    /// count. Under a high slope limit, the foot can roll onto such a ledge.
    pub fn is_above_narrow_ledge(&self, feet: DVec3, base: &Surface, tread: &Surface) -> bool {
        let top = tread.top(self.up);
        let depth = self.horizontal(top - base.point.as_dvec3()).length();
        base.feature == GroundFeature::Edge
            && base.tread_height == 0.0
            && depth < MIN_TREAD_DEPTH * self.mover.radius - 2.0 * self.slack()
            && self.height(top - base.point.as_dvec3()) >= MIN_WALL_HEIGHT * self.mover.radius
            && self.height(top - feet) > self.step_limit()
            && self.rests_at_walkable_angle(base)
    }

    /// Whether the foot is no higher on `end` than on `base`, and rests there at a walkable angle.
    fn is_no_climb(&self, base: &Surface, end: &Surface) -> bool {
        let foot =
            |it: &Surface| it.point.as_dvec3() + it.contact_normal.as_dvec3() * self.mover.radius;
        self.height(foot(end) - foot(base)) <= 0.0 && self.rests_at_walkable_angle(end)
    }

    /// Whether the foot's contact has slid from `base` to `end` along one straight edge.
    pub fn is_along_one_edge(&self, base: &Surface, end: &Surface) -> bool {
        let way = (end.point - base.point).as_dvec3();
        let doubt = self.slack() + self.mover.f32_ulp.length();
        [base, end]
            .iter()
            .all(|it| way.dot(it.contact_normal.as_dvec3()).abs() <= doubt)
    }

    /// Whether the floor in front of `edge` is within the step limit of it, and is either the slope of
    /// `base` or the face that ends at that edge.
    fn slope_leads_to(&self, base: &Surface, edge: &Surface) -> bool {
        let outward = self.horizontal(edge.contact_normal.as_dvec3());
        let (top, padding) = (edge.top(self.up), self.mover.padding);
        let front = top + outward.normalize_or_zero() * padding + self.up * padding;
        let lowest = self.height(top) - self.step_limit() - self.max_rise_over(padding);
        self.floor_under(front, lowest).is_some_and(|floor| {
            let is_on =
                |surface: &Surface| floor.distance_to(surface.top(self.up)) <= padding / 2.0;
            is_on(edge) || is_on(base) && base.rise_to(top, self.up) <= self.step_limit()
        })
    }
}
