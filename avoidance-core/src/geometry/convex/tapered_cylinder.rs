//! Cylinders and cones. GJK and EPA only approximate a curved side, so these are solved directly.

use glam::{DVec2, DVec3};

use super::circle::minimize_on_circle;
use super::separation::Convex;
use super::support::{Support, SupportPoint};
use crate::geometry::{Axis, Obstacle, Separation};
use crate::tolerances::convex::{PERPENDICULAR, TOUCHING};

/// At least every third step halves the range, so these take it below `f64` rounding.
const MAX_STEPS: usize = 160;

/// A solid cylinder or cone round the Y axis, with the origin halfway up it.
/// [`Placed`](crate::geometry::Placed) puts it elsewhere.
#[doc(alias = "Cone")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cylinder {
    half_height: f32,
    bottom_radius: f32,
    top_radius: f32,
}

impl Cylinder {
    /// A cylinder with its caps `half_height` above and below the origin.
    #[inline]
    pub fn new(half_height: f32, radius: f32) -> Self {
        Self::tapered(half_height, radius, radius)
    }

    /// Like [`new`](Self::new), with a radius for each cap. A `top_radius` of 0 makes a cone.
    #[inline]
    pub fn tapered(half_height: f32, bottom_radius: f32, top_radius: f32) -> Self {
        Self {
            half_height,
            bottom_radius,
            top_radius,
        }
    }

    /// The lower and the upper rim, each as a distance from the Y axis and a height.
    #[inline]
    fn rims(&self) -> (DVec2, DVec2) {
        let half_height = f64::from(self.half_height);
        (
            DVec2::new(self.bottom_radius.into(), -half_height),
            DVec2::new(self.top_radius.into(), half_height),
        )
    }

    /// The vector to `point` from the closest point of the shape, or zero if it is inside. The shape
    /// is symmetric about Y, so this is solved in 2D, by radius and height.
    fn gap_to(&self, point: DVec3) -> DVec3 {
        let (bottom, top) = self.rims();
        let profile = DVec2::new(DVec2::new(point.x, point.z).length(), point.y);
        if profile.y >= top.y && profile.x <= top.x {
            return DVec3::Y * (profile.y - top.y);
        }
        if profile.y <= bottom.y && profile.x <= bottom.x {
            return DVec3::Y * (profile.y - bottom.y);
        }
        let (side, offset) = (top - bottom, profile - bottom);
        if profile.y.abs() < top.y && side.perp_dot(offset) >= 0.0 {
            return DVec3::ZERO;
        }
        let along = offset.dot(side) / side.length_squared().max(f64::MIN_POSITIVE);
        let gap = offset - side * along.clamp(0.0, 1.0);
        let outward = gap.x / profile.x.max(f64::MIN_POSITIVE);
        DVec3::new(point.x * outward, gap.y, point.z * outward)
    }

    /// The point of the axis that is closest to the shape, and its [`gap_to`](Self::gap_to).
    ///
    /// The squared distance is convex along the axis, so its slope has one zero. The secant method
    /// finds it, with a bisection on every third step and whenever the secant leaves the bracket.
    fn closest_on_axis(&self, axis: &Axis, touching_squared: f64) -> (DVec3, DVec3) {
        let tolerance_squared = PERPENDICULAR * PERPENDICULAR * axis.half.length_squared();
        let is_closest = |gap: DVec3, slope: f64| {
            gap.length_squared() <= touching_squared
                || slope * slope <= tolerance_squared * gap.length_squared()
        };
        let gap = self.gap_to(axis.center);
        let slope = gap.dot(axis.half);
        if is_closest(gap, slope) {
            return (axis.center, gap);
        }
        let toward = axis.half * -slope.signum();
        let evaluate = |fraction: f64| {
            let point = axis.center + toward * fraction;
            (point, self.gap_to(point))
        };
        let mut closest = evaluate(1.0);
        // The ends of the bracket, each as a fraction of `toward` and the slope there.
        let (mut low, mut high) = ((0.0, -slope.abs()), (1.0, closest.1.dot(toward)));
        if high.1 < 0.0 || is_closest(closest.1, high.1) {
            return closest;
        }
        let (mut older, mut newer) = (low, high);
        for step in 1..=MAX_STEPS {
            let secant = newer.0 - newer.1 * (newer.0 - older.0) / (newer.1 - older.1);
            let use_secant = step % 3 != 0 && low.0 < secant && secant < high.0;
            let fraction = if use_secant {
                secant
            } else {
                0.5 * (low.0 + high.0)
            };
            closest = evaluate(fraction);
            (older, newer) = (newer, (fraction, closest.1.dot(toward)));
            if is_closest(closest.1, newer.1) || high.0 - low.0 <= f64::EPSILON {
                break;
            }
            *(if newer.1 < 0.0 { &mut low } else { &mut high }) = newer;
        }
        closest
    }
}

impl Obstacle for Cylinder {
    fn separation(&self, axis: &Axis) -> Separation {
        self.signed_distance(axis)
    }
}

impl Support for Cylinder {
    fn support(&self, direction: DVec3) -> DVec3 {
        let radial = DVec2::new(direction.x, direction.z);
        let profile = DVec2::new(radial.length(), direction.y);
        let (bottom, top) = self.rims();
        let rim = if profile.dot(top - bottom) > 0.0 {
            top
        } else {
            bottom
        };
        let outward = radial.normalize_or(DVec2::X) * rim.x;
        DVec3::new(outward.x, rim.y, outward.y)
    }
}

impl Convex for Cylinder {
    /// The normal of least penetration is a cap's, the side's next to one end of the axis, or
    /// perpendicular to the axis. This tries them all and takes the shallowest.
    fn penetration(&self, axis: &Axis) -> (f64, DVec3) {
        let (bottom, top) = self.rims();
        let side_normal = (bottom - top).perp().normalize_or(DVec2::X);
        let side_normal_at = |end: DVec3| {
            let outward = DVec2::new(end.x, end.z).normalize_or(DVec2::X) * side_normal.x;
            DVec3::new(outward.x, side_normal.y, outward.y)
        };
        let depth = |normal: DVec3| SupportPoint::toward(self, axis, normal).offset.dot(normal);
        // For an axis that runs along a cylinder, the side's normal is the best perpendicular one.
        let is_along_side = side_normal.y == 0.0 && axis.half.x == 0.0 && axis.half.z == 0.0;
        let perpendicular = (axis.half.try_normalize().filter(|_| !is_along_side))
            .map(|direction| minimize_on_circle(direction, &depth));
        // Of equally deep candidates the first wins, so that rounding does not choose the normal.
        let tie = TOUCHING * (bottom.length() + axis.half.length());
        let mut best = (depth(DVec3::Y), DVec3::Y);
        let mut offer = |normal: DVec3| {
            let depth = depth(normal);
            if depth < best.0 - tie {
                best = (depth, normal);
            }
        };
        offer(side_normal_at(axis.center - axis.half));
        // An axis that runs along a cylinder has one such normal.
        if !is_along_side {
            offer(side_normal_at(axis.center + axis.half));
        }
        offer(DVec3::NEG_Y);
        perpendicular.into_iter().for_each(offer);
        best
    }

    fn distance(&self, axis: &Axis) -> Option<Separation> {
        let size_squared = axis.center.length_squared() + axis.half.length_squared();
        let touching_squared = TOUCHING * TOUCHING * size_squared;
        let (closest, gap) = self.closest_on_axis(axis, touching_squared);
        (gap.length_squared() > touching_squared).then(|| {
            let distance = gap.length();
            let is_cap = gap.x == 0.0 && gap.z == 0.0;
            Separation::new(distance, closest - gap, gap / distance).with_face(is_cap)
        })
    }
}
