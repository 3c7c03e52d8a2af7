//! What the plugin needs of bevy_rapier. `schedule` orders the systems.
//!
//! `avoidance-rapier` does all that concerns rapier itself. Before rapier steps, `places` takes the game's edits
//! of a controller's `Transform`. After it, `capsules` reads the controllers' bodies and `step` moves them.

mod capsules;
mod places;
mod scenery;
mod schedule;
mod step;

// Bevy's derives look for this name.
use super::bevy::ecs as bevy_ecs;
use super::{CharacterController, ControllerOutput, bevy, plugin};

pub(super) use bevy_rapier3d::{parry, prelude::RigidBody};
pub(super) use capsules::{Capsules, OwnBody, add_default_capsule};
pub(super) use places::{Places, release};
pub(super) use scenery::{Level, Owners, Scenery};
pub(super) use schedule::{MISSING, add_systems, build, default_schedule, has_physics};

/// The kind of body that a `Transform` can animate.
pub(super) const ANIMATED: RigidBody = RigidBody::KinematicPositionBased;

/// The id of a collider.
pub(super) type Id = bevy_rapier3d::rapier::prelude::ColliderHandle;

/// Absent until bevy_rapier has made the entity's body.
pub(super) type Attachment = Option<avoidance_rapier::CharacterBody>;
