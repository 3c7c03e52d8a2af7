//! Convex shapes that have no closed form: hulls, cylinders, cones and any support function.

mod buffer;
mod circle;
mod epa;
mod gjk;
mod separation;
mod shapes;
mod support;
mod tapered_cylinder;

pub use shapes::{ConvexShape, Hull};
pub use support::Support;
pub use tapered_cylinder::Cylinder;
