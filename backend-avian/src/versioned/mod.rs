//! The source that every avian version shares.
//!
//! Nothing in here names a version: `avian3d` and `bevy` come from the module that includes it, so
//! paths start at `super`, never at `crate`. Bevy's derives cannot find a renamed dependency, and
//! need `bevy::ecs` in scope as `bevy_ecs`, and `bevy::reflect` as `bevy_reflect`.
//!
//! Bevy scenes store a reflected type by its module path and its field names, private ones included.
//! Moving or renaming a type that derives `Reflect`, or a module that holds one, breaks saved scenes.

use super::{avian3d, bevy, compat, easing, parry_query};

mod bodies;
mod convert;
mod native;
mod plugin;
mod refresh;
mod view;
mod world;

pub use avoidance_core::{
    Anchor, CharacterConfig, Config, Crossing, Crowd, CrowdId, Error, Filtered, Fit, MemberId,
    Motor, Piece, Push, Response, Status,
};
pub use bodies::AvianBodies;
pub use convert::{ToBevy, ToCore};
pub use native::{
    CapsuleShape, Character, CharacterState, Contact, Gravity, Ground, Input, Moved, Mover,
    PushedBy, Stepped,
};
pub use plugin::*;
pub use refresh::refresh;
pub use view::View;
pub use view::pieces::Pieces;
pub use world::AvianWorld;
