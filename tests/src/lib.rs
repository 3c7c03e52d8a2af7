//! Scenes, an independent oracle and a suite that certify any backend of the avoidance capsule
//! mover.

pub mod backend;
pub mod oracle;
pub mod scene;

pub use avoidance_core;
pub use backend::{Ability, Backend};
pub use scene::Scene;
