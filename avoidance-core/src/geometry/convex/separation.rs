//! The signed distance between a capsule's axis and a convex shape.

use glam::DVec3;

use super::epa::epa_penetration;
use super::gjk::gjk_distance;
use super::support::{Support, SupportPoint};
use crate::geometry::{Axis, Separation};
use crate::tolerances::convex::CONTACT_POINT_GAP;

/// A convex shape. It uses GJK and EPA unless it has a more exact method of its own.
pub(super) trait Convex: Support + Sized {
    /// The separation from `axis`, or `None` if they touch.
    fn distance(&self, axis: &Axis) -> Option<Separation> {
        gjk_distance(self, axis, f64::INFINITY)
    }

    /// The penetration depth and unit normal for an `axis` that touches the shape.
    fn penetration(&self, axis: &Axis) -> (f64, DVec3) {
        epa_penetration(&|direction| SupportPoint::toward(self, axis, direction).offset)
    }

    /// The separation from `axis`, whose distance is negative if they overlap.
    fn signed_distance(&self, axis: &Axis) -> Separation {
        (self.distance(axis)).unwrap_or_else(|| penetrating_separation(self, axis))
    }
}

/// `penetration` gives no contact point. To find one, this moves the axis just clear of the shape
/// and takes the closest point from there.
#[cold]
pub(super) fn penetrating_separation(shape: &impl Convex, axis: &Axis) -> Separation {
    let (depth, normal) = shape.penetration(axis);
    let outermost = shape.support(normal);
    let size = outermost.distance(axis.center) + axis.half.length();
    let moved_out = Axis {
        center: axis.center + normal * (depth + CONTACT_POINT_GAP * size),
        half: axis.half,
    };
    let closest = shape.distance(&moved_out);
    let point = closest.map_or(outermost, |found| found.point);
    Separation::new(-depth, point, normal)
}
