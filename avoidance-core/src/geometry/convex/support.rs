//! Support functions, which are all that GJK and EPA know of a shape.

use glam::DVec3;

use crate::geometry::Axis;

/// The support function of a convex shape, in `f64`. [`ConvexShape`](super::ConvexShape) makes an
/// obstacle of it.
#[doc(alias = "SupportMap")]
pub trait Support {
    /// A point of the shape that lies farthest along `direction`, which need not have unit length.
    fn support(&self, direction: DVec3) -> DVec3;
}

/// A support point of the Minkowski difference of a shape and a capsule's axis. That difference is
/// convex, and contains the origin exactly when the two touch.
#[derive(Clone, Copy)]
pub(super) struct SupportPoint {
    /// The point of the difference: `on_shape` minus one end of the axis.
    pub offset: DVec3,
    pub on_shape: DVec3,
}

impl SupportPoint {
    #[inline]
    pub fn toward(shape: &impl Support, axis: &Axis, direction: DVec3) -> Self {
        let on_shape = shape.support(direction);
        let end = if axis.half.dot(direction) > 0.0 {
            -axis.half
        } else {
            axis.half
        };
        Self {
            offset: on_shape - axis.center - end,
            on_shape,
        }
    }
}
