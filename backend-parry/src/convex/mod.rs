//! Convex shapes beyond the core's closed forms, measured in `f64` and without allocating.

mod circle;
mod epa;
mod fence;
mod frame;
mod frustum;
mod gjk;

use avoidance_core::geometry::{Axis, Separation};
use avoidance_core::glam::DVec3;

pub(crate) use fence::{Fence, Fences};
pub(crate) use frame::Frame;
pub(crate) use frustum::Frustum;

/// A gap under this share of the sizes involved is mostly rounding, and has no usable direction.
const TOUCHING: f64 = 1e-9;

/// How far past touching a freed axis is put to find its contact point, as a share of the sizes.
const JUST_CLEAR: f64 = 1e-5;

/// A solid convex shape, known by its farthest point in any direction.
pub(crate) trait Solid: Sized {
    /// A point of the shape that lies farthest along `direction`, which need not have unit length.
    fn farthest(&self, direction: DVec3) -> DVec3;

    /// The separation from `axis`, or `None` if they touch.
    fn apart(&self, axis: &Axis) -> Option<Separation> {
        gjk::apart(self, axis)
    }

    /// The length and the unit direction of the shortest way out for an `axis` that touches it.
    fn way_out(&self, axis: &Axis) -> (f64, DVec3) {
        epa::way_out(&|direction| Corner::toward(self, axis, direction).offset)
    }

    /// The separation from `axis`, however deep it is.
    fn measure(&self, axis: &Axis) -> Separation {
        self.apart(axis).unwrap_or_else(|| penetration(self, axis))
    }
}

#[cold]
fn penetration(solid: &impl Solid, axis: &Axis) -> Separation {
    let (depth, normal) = solid.way_out(axis);
    let outermost = solid.farthest(normal);
    let size = outermost.distance(axis.center) + axis.half.length();
    let freed = Axis {
        center: axis.center + normal * (depth + JUST_CLEAR * size),
        half: axis.half,
    };
    let point = solid.apart(&freed).map_or(outermost, |found| found.point);
    Separation::new(-depth, point, normal)
}

/// A corner of the set of all ways from the axis to the solid. That set is convex, and holds the
/// origin exactly when the two touch.
#[derive(Clone, Copy)]
struct Corner {
    offset: DVec3,
    on_solid: DVec3,
}

impl Corner {
    #[inline]
    fn toward(solid: &impl Solid, axis: &Axis, direction: DVec3) -> Self {
        let on_solid = solid.farthest(direction);
        let end = if axis.half.dot(direction) > 0.0 {
            -axis.half
        } else {
            axis.half
        };
        Self {
            offset: on_solid - axis.center - end,
            on_solid,
        }
    }
}
