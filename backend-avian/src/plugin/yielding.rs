//! The component that lets controllers push each other aside.

use super::bevy::prelude::*;
use super::{bevy_ecs, bevy_reflect};

/// Add it beside a [`CharacterController`](super::CharacterController), and the controllers that have
/// it push each other aside by mass, so that they flow through doors and past each other.
///
/// A controller without it blocks them and is blocked by them. It has no effect in the free mode.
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
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default)
)]
#[non_exhaustive]
pub struct Yielding {
    /// The controller's mass in kilograms, unless it has a [`ControllerMass`](super::ControllerMass); 70 by
    /// default.
    pub mass: f32,
    /// The collision layers, or groups, that it yields to; all by default. Two controllers block each other
    /// unless each has a layer of the other here.
    #[doc(alias = "teams")]
    pub layers: u32,
}

impl Yielding {
    /// Yields to all, with this `mass`.
    pub const fn new(mass: f32) -> Self {
        Self {
            mass,
            layers: u32::MAX,
        }
    }

    setters! {
        with_layers sets layers: u32,
    }
}

impl Default for Yielding {
    fn default() -> Self {
        Self::new(super::ControllerMass::default().mass)
    }
}
