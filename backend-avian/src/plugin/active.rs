//! The order in which the controllers move.

use super::bevy::prelude::*;
use super::{bevy_ecs, bevy_reflect};

/// When a controller moves among the others: the lowest first, and those without one last.
///
/// Equals move in the order of their entities, which differs between apps. So in a networked game, give
/// each controller a number that all peers share.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default, Debug, PartialEq)]
pub struct ControllerOrder(pub u64);
