//! Local frames, boxes and cull planes. They do not depend on the version of parry.

mod boxes;
mod cull_plane;
mod frame;
mod lanes;

pub(crate) use boxes::{BoxX4, bounds_of};
pub(crate) use cull_plane::{CullPlane, CullPlaneX4, misses_triangle};
pub(crate) use frame::Frame;
pub(crate) use lanes::lanes;
