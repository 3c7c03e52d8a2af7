//! Local frames and cull planes. They do not depend on the version of parry.

mod cull_plane;
mod frame;

pub(crate) use cull_plane::{CullPlane, CullPlaneX4, misses_triangle};
pub(crate) use frame::Frame;
