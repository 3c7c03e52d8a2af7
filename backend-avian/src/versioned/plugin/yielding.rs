//! The component that lets controllers push each other aside.

use super::bevy::prelude::*;
use super::{bevy_ecs, bevy_reflect};

/// Add it beside a [`CharacterController`](super::CharacterController), and the controllers that have
/// it push each other aside by mass, so that they flow through doors and past each other.
///
/// They move as one [`YieldingCrowd`](avoidance_core::YieldingCrowd). A controller without it blocks
/// them and is blocked by them. It has no effect in the free mode.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{CharacterController, Yielding, bevy::prelude::*};
/// fn spawn_ogre(mut commands: Commands) {
///     commands.spawn((CharacterController::default(), Yielding::new(700.0)));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Debug, PartialEq)]
#[doc(alias = "crowd_separation", alias = "soft_collision")]
#[non_exhaustive]
pub struct Yielding {
    /// Above 0; 70 by default. Only the ratio between two controllers matters. It is not avian's `Mass`.
    pub mass: f32,
}

impl Yielding {
    /// Yields with this `mass`.
    pub const fn new(mass: f32) -> Self {
        Self { mass }
    }
}

impl Default for Yielding {
    fn default() -> Self {
        Self::new(70.0)
    }
}
