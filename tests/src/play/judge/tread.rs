//! What is a tread beyond doubt, and what is beyond doubt too shallow for one.

use avoidance_core::glam::DVec3;

use super::ground::{Ground, Support};
use crate::oracle::Pill;

/// The promise: a tread has room for a ball of this share of the radius over its edge.
pub(super) const MIN_TREAD: f64 = 0.2;
/// A tread this many times as deep as that is one beyond doubt.
const SURE_TREAD: f64 = 1.25;
/// A bevel is at most this share of the radius wide. A wider one is a steep slope.
const MAX_BEVEL: f64 = 0.5;
/// It is searched in this many parts, each much shorter than a tread.
const BEVEL_SAMPLES: u32 = 8;

impl Ground<'_> {
    /// The highest point of the tread that begins at or above the touch and lies under `top`, if it
    /// is a tread beyond doubt: flat, walkable, deep enough, and with room for the ball.
    pub fn tread(&self, support: &Support, top: f64) -> Option<f64> {
        let (inward, depth) = (self.inward(support), self.sure_depth());
        let floor = |depth: f64| {
            let bottom = self.height(support.point) - depth * self.max_slope.tan() - self.error;
            self.floor(support.point + inward * depth, top, bottom)
        };
        let (front, back) = (floor(self.beside().min(depth))?, floor(depth)?);
        let along = back.point - front.point;
        let edge = self.height(front.point) - self.rise_under(front.normal, inward * self.beside());
        let highest = edge.max(self.height(back.point));
        let is_tread = along.dot(front.normal).abs() < self.error
            && highest < top
            && self
                .ray(front.point + self.up * self.beside(), along)
                .is_none()
            && self.has_room_over(front.point, front.normal);
        is_tread.then_some(highest)
    }

    /// The same for a level tread behind a bevelled, round or sloped riser, which rises all the way.
    pub fn bevelled_tread(&self, riser: &Support, top: f64) -> Option<f64> {
        let spacing = self.inward(riser) * MAX_BEVEL * self.radius / f64::from(BEVEL_SAMPLES);
        let mut last = *riser;
        for _ in 0..BEVEL_SAMPLES {
            let bottom = self.height(last.point) - self.error;
            last = self
                .surface(last.point + spacing, top, bottom)
                .filter(|it| self.may_bear(it))?;
            if self.is_level(last.normal) {
                let normal = riser.normal;
                return self.tread(&Support { normal, ..last }, top);
            }
        }
        None
    }

    /// Whether the foot is on an edge that may be too shallow to step up from, in any direction.
    pub fn may_be_ledge(&self, support: &Support) -> bool {
        // With a wall that near, the foot cannot be farther over the edge.
        self.overhang(support) > self.radius - self.sure_depth()
            && !self.is_face(support)
            && !self.has_room_over(support.point, self.up)
    }

    /// Whether the touch is on the edge of a ledge that is, beyond doubt, too shallow for a tread.
    pub fn is_ledge(&self, support: &Support) -> bool {
        let depth = MIN_TREAD * self.radius / SURE_TREAD;
        self.overhang(support) > (1.0 - MIN_TREAD) * self.radius
            && self.has_wall_behind(support.point, self.inward(support), depth)
            && !self.is_face(support)
    }

    /// Whether a wall stands within `depth` behind `point`, both just above it and well above it.
    pub fn has_wall_behind(&self, point: DVec3, inward: DVec3, depth: f64) -> bool {
        [self.beside(), self.radius / 2.0]
            .into_iter()
            .all(|height| {
                let wall = self.ray(point + self.up * height, inward * depth);
                wall.is_some_and(|wall| wall.distance > 0.0 && self.is_steep(wall.face()))
            })
    }

    /// Whether the ball is clear over `point`, at every height from where it rests on a plane with this
    /// `normal` to where it would on the steepest walkable one.
    fn has_room_over(&self, point: DVec3, normal: DVec3) -> bool {
        let radius = self.sure_depth();
        let low = radius / normal.dot(self.up) + self.resting;
        let high = (radius / self.max_slope.cos()).clamp(low, low + self.radius);
        let balls = Pill {
            center: point + self.up * (low + high) / 2.0,
            half_axis: self.up * (high - low) / 2.0,
            radius,
        };
        self.oracle.deepest(&balls).is_none()
    }

    fn sure_depth(&self) -> f64 {
        SURE_TREAD * MIN_TREAD * self.radius
    }
}
