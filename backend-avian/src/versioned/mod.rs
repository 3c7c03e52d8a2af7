//! The source that every avian version shares.
//!
//! Nothing in here names a version: `avian3d` and `bevy` come from the module that includes it, so
//! paths start at `super`, never at `crate`. Bevy's derives cannot find a renamed dependency, and
//! need `bevy::ecs` in scope as `bevy_ecs`, and `bevy::reflect` as `bevy_reflect`.

use super::bevy;

mod convert;

pub use convert::{ToBevy, ToCore};
