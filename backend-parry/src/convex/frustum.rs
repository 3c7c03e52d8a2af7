use avoidance_core::geometry::{Axis, Separation};
use avoidance_core::glam::{DVec2, DVec3};

use super::{Corner, Solid, TOUCHING, circle};

/// The search along the axis ends when the normal is this near to a right angle with it, in radians.
const SQUARE: f64 = 1e-10;

/// At least every third step halves the range, so these take it below `f64` rounding.
const MAX_STEPS: usize = 160;

/// A cylinder or a cone round the Y axis: a disc below, a disc or a tip above, and all between.
#[derive(Clone, Copy)]
pub(crate) struct Frustum {
    pub half_height: f32,
    pub bottom_radius: f32,
    pub top_radius: f32,
}

impl Frustum {
    /// The lower and the upper rim, each as a distance from the Y axis and a height.
    #[inline]
    fn rims(&self) -> (DVec2, DVec2) {
        let half_height = f64::from(self.half_height);
        (
            DVec2::new(self.bottom_radius.into(), -half_height),
            DVec2::new(self.top_radius.into(), half_height),
        )
    }

    /// The way to `point` from the nearest point of the solid.
    fn gap_to(&self, point: DVec3) -> DVec3 {
        let (bottom, top) = self.rims();
        let flat = DVec2::new(DVec2::new(point.x, point.z).length(), point.y);
        if flat.y >= top.y && flat.x <= top.x {
            return DVec3::Y * (flat.y - top.y);
        }
        if flat.y <= bottom.y && flat.x <= bottom.x {
            return DVec3::Y * (flat.y - bottom.y);
        }
        let (side, offset) = (top - bottom, flat - bottom);
        if flat.y.abs() < top.y && side.perp_dot(offset) >= 0.0 {
            return DVec3::ZERO;
        }
        let along = offset.dot(side) / side.length_squared().max(f64::MIN_POSITIVE);
        let gap = offset - side * along.clamp(0.0, 1.0);
        let outward = gap.x / flat.x.max(f64::MIN_POSITIVE);
        DVec3::new(point.x * outward, gap.y, point.z * outward)
    }

    /// The point of the axis that is nearest to the solid, and its gap. The slope of the squared gap
    /// only grows along the axis, and its zero is found by secants, with halving where they stall.
    fn nearest_on(&self, axis: &Axis, touching_squared: f64) -> (DVec3, DVec3) {
        let square = SQUARE * SQUARE * axis.half.length_squared();
        let is_nearest = |gap: DVec3, slope: f64| {
            gap.length_squared() <= touching_squared
                || slope * slope <= square * gap.length_squared()
        };
        let gap = self.gap_to(axis.center);
        let slope = gap.dot(axis.half);
        if is_nearest(gap, slope) {
            return (axis.center, gap);
        }
        let toward = axis.half * -slope.signum();
        let probe = |share: f64| {
            let point = axis.center + toward * share;
            (point, self.gap_to(point))
        };
        let mut nearest = probe(1.0);
        let (mut low, mut high) = ((0.0, -slope.abs()), (1.0, nearest.1.dot(toward)));
        if high.1 < 0.0 || is_nearest(nearest.1, high.1) {
            return nearest;
        }
        let (mut older, mut newer) = (low, high);
        for step in 1..=MAX_STEPS {
            let secant = newer.0 - newer.1 * (newer.0 - older.0) / (newer.1 - older.1);
            let is_useful = step % 3 != 0 && low.0 < secant && secant < high.0;
            let share = if is_useful {
                secant
            } else {
                0.5 * (low.0 + high.0)
            };
            nearest = probe(share);
            (older, newer) = (newer, (share, nearest.1.dot(toward)));
            if is_nearest(nearest.1, newer.1) || high.0 - low.0 <= f64::EPSILON {
                break;
            }
            *(if newer.1 < 0.0 { &mut low } else { &mut high }) = newer;
        }
        nearest
    }
}

impl Solid for Frustum {
    fn farthest(&self, direction: DVec3) -> DVec3 {
        let level = DVec2::new(direction.x, direction.z);
        let flat = DVec2::new(level.length(), direction.y);
        let (bottom, top) = self.rims();
        let rim = if flat.dot(top - bottom) > 0.0 {
            top
        } else {
            bottom
        };
        let outward = level.normalize_or(DVec2::X) * rim.x;
        DVec3::new(outward.x, rim.y, outward.y)
    }

    /// The way out leads through a cap, through the side next to one end of the axis, or at right
    /// angles to the axis. A polytope would only approach the round side.
    fn way_out(&self, axis: &Axis) -> (f64, DVec3) {
        let (bottom, top) = self.rims();
        let slant = (bottom - top).perp().normalize_or(DVec2::X);
        let beside = |end: DVec3| {
            let outward = DVec2::new(end.x, end.z).normalize_or(DVec2::X) * slant.x;
            DVec3::new(outward.x, slant.y, outward.y)
        };
        let length = |way: DVec3| Corner::toward(self, axis, way).offset.dot(way);
        let across = (axis.half.try_normalize()).map(|pole| circle::least(pole, &length));
        let ends = [axis.center - axis.half, axis.center + axis.half];
        let others = ends.map(beside).into_iter().chain([DVec3::NEG_Y]);
        // The first of equally short ways wins.
        let tie = TOUCHING * (bottom.length() + axis.half.length());
        (others.chain(across).map(|way| (length(way), way))).fold(
            (length(DVec3::Y), DVec3::Y),
            |best, next| {
                if next.0 < best.0 - tie { next } else { best }
            },
        )
    }

    fn apart(&self, axis: &Axis) -> Option<Separation> {
        let size_squared = axis.center.length_squared() + axis.half.length_squared();
        let touching_squared = TOUCHING * TOUCHING * size_squared;
        let (nearest, gap) = self.nearest_on(axis, touching_squared);
        (gap.length_squared() > touching_squared).then(|| {
            let distance = gap.length();
            let is_cap = gap.x == 0.0 && gap.z == 0.0;
            Separation::new(distance, nearest - gap, gap / distance).with_face(is_cap)
        })
    }
}
