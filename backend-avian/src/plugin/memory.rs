//! Lets the scenes open that were saved with a `ControllerMemory`.

use super::bevy::prelude::*;
use super::{bevy_ecs, bevy_reflect};

/// Those scenes hold it with no fields, under this path.
#[derive(Component, Reflect, Default)]
#[reflect(Component, Default)]
pub(super) struct ControllerMemory {}
