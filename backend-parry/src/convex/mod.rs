//! Convex geometry that the core has no closed form for. It allocates nothing, and does not depend
//! on the version of parry.

mod circle;
mod cull_plane;
mod epa;
mod frame;
mod gjk;
mod separation;
mod support;
mod tapered_cylinder;

pub(crate) use cull_plane::{CullPlane, CullPlaneX4};
pub(crate) use frame::Frame;
pub(crate) use separation::Convex;
pub(crate) use support::Support;
pub(crate) use tapered_cylinder::TaperedCylinder;
