//! The source that every avian version shares.
//!
//! Nothing in here names a version: `avian3d` and `bevy` come from the module that includes it, so
//! paths start at `super`, never at `crate`. Bevy's derives cannot find a renamed dependency, and
//! need `bevy::ecs` in scope as `bevy_ecs`, and `bevy::reflect` as `bevy_reflect`.

use super::{CharacterState, avian3d, bevy, compat, easing, parry_query};

mod bodies;
mod engine;
#[path = "../plugin/mod.rs"]
mod plugin;
mod refresh;
mod view;
mod world;

pub use avoidance_core::{CharacterConfig, Config, Crowd, CrowdId, Filtered, Fit, MemberId, Push};
pub use bodies::AvianBodies;
pub use engine::ControllerFilter;
pub use plugin::*;
pub use refresh::refresh;
pub use view::View;
pub use view::pieces::Pieces;
pub use world::AvianWorld;
