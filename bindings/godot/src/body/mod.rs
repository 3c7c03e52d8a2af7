//! A `CharacterBody3D` as one of the core's controllers.

// Each module uses only those listed before it: problem, form, crouch, touches, stand_ins, staging, mirror,
// options, lineage, walker, flight, rider, save, tick.
mod crouch;
mod flight;
mod form;
mod lineage;
mod mirror;
mod options;
mod problem;
mod rider;
mod save;
mod staging;
mod stand_ins;
mod tick;
mod touches;
mod walker;

pub use form::FormReader;
pub use mirror::frame_seconds;
pub use options::Options;
pub use problem::Problem;
pub use save::Memory;
pub use tick::tick;
pub use touches::{Kind, Touch};
pub use walker::Walker;
