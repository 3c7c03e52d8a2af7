//! What the plugin needs of avian. `schedule` orders the systems.
//!
//! Before avian steps, `transforms` keeps the game's edits, `poses` notes where platforms are, and `solver`
//! hides the controllers from avian's solver. After it, `advance` runs the rest: `trees` brings the child
//! colliders of the bodies that moved up to date, `capsules` reads the controllers' bodies, the core steps them
//! in the `level`, and `apply` writes the results to avian's components.

mod advance;
mod apply;
mod capsules;
mod default_capsule;
mod filter;
mod leaps;
mod level;
mod poses;
mod pushed;
mod scenery;
mod schedule;
mod solver;
mod transforms;
mod trees;
mod voxels;

// Bevy's derives look for this name.
use super::bevy::ecs as bevy_ecs;
use super::{CharacterController, ControllerOutput, avian3d, bevy, compat, easing, plugin};

pub(super) use apply::{Places, release};
pub(super) use avian3d::{parry, prelude::RigidBody};
pub(super) use capsules::{Capsules, OwnBody};
pub(super) use default_capsule::add_default_capsule;
pub use filter::ControllerFilter;
pub(super) use level::Level;
pub(super) use scenery::{Owners, Scenery};
pub(super) use schedule::{MISSING, add_systems, build, default_schedule, has_physics};

/// The kind of body that a `Transform` can animate.
pub(super) const ANIMATED: RigidBody = RigidBody::Kinematic;

/// The id of a collider.
pub(super) type Id = bevy::ecs::entity::Entity;

/// avian's own components hold all that it needs of a member.
pub(super) type Attachment = ();
