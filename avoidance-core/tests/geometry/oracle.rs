//! Distances by search alone. It shares no code and no method with the library.

use avoidance_core::glam::DVec3;

/// Every shape here is a convex image of a few parameters, grown by a radius.
#[derive(Clone, Debug)]
pub enum Body {
    Triangle([DVec3; 3]),
    /// A centre, and the ways to three faces.
    Cuboid(DVec3, [DVec3; 3]),
    Capsule(DVec3, DVec3, f64),
    /// A point of the plane and its unit normal.
    HalfSpace(DVec3, DVec3),
}

/// The least value of a convex function between 0 and 1, by golden sections.
pub fn least(f: impl Fn(f64) -> f64) -> f64 {
    const GOLDEN: f64 = 0.618_033_988_749_894_9;
    let (mut low, mut high) = (0.0, 1.0);
    let (mut left, mut right) = (f(1.0 - GOLDEN), f(GOLDEN));
    for _ in 0..52 {
        if left < right {
            high = low + (high - low) * GOLDEN;
            (left, right) = (f(high - (high - low) * GOLDEN), left);
        } else {
            low = high - (high - low) * GOLDEN;
            (left, right) = (right, f(low + (high - low) * GOLDEN));
        }
    }
    left.min(right)
}

pub fn to_segment(point: DVec3, a: DVec3, b: DVec3) -> f64 {
    let share = (point - a).dot(b - a) / a.distance_squared(b).max(1e-300);
    point.distance(a.lerp(b, share.clamp(0.0, 1.0)))
}

impl Body {
    /// How far `point` is outside the body's core, less the body's radius.
    pub fn distance(&self, point: DVec3) -> f64 {
        match *self {
            Self::Triangle([a, b, c]) => least(|s| to_segment(point, a.lerp(b, s), a.lerp(c, s))),
            Self::Cuboid(center, ways) => {
                let past = |way: DVec3| {
                    ((point - center).dot(way).abs() / way.length() - way.length()).max(0.0)
                };
                DVec3::from_array(ways.map(past)).length()
            }
            Self::Capsule(a, b, radius) => to_segment(point, a, b) - radius,
            Self::HalfSpace(origin, normal) => normal.dot(point - origin),
        }
    }

    pub fn axis_distance(&self, center: DVec3, half: DVec3) -> f64 {
        least(|s| self.distance(center + half * (2.0 * s - 1.0)))
    }

    /// Whether an axis at this distance is in the body's core, where distance no longer gives depth.
    pub fn is_deep(&self, distance: f64, tolerance: f64) -> bool {
        match *self {
            Self::Capsule(_, _, radius) => distance + radius < tolerance,
            Self::HalfSpace(..) => false,
            _ => distance < tolerance,
        }
    }

    /// How far the body reaches past `from` along the unit `direction`. A half-space must face that way.
    pub fn reach(&self, from: DVec3, direction: DVec3) -> f64 {
        let of = |point: DVec3| direction.dot(point - from);
        match *self {
            Self::Triangle(corners) => DVec3::from_array(corners.map(of)).max_element(),
            Self::Cuboid(center, ways) => {
                of(center) + ways.iter().map(|way| way.dot(direction).abs()).sum::<f64>()
            }
            Self::Capsule(a, b, radius) => of(a).max(of(b)) + radius,
            Self::HalfSpace(origin, _) => of(origin),
        }
    }
}
