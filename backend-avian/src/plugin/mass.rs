//! The component that gives a controller its mass.

use avoidance_core::Settings;

use super::bevy::prelude::*;
use super::{bevy_ecs, bevy_reflect};

/// A controller's mass, toward dynamic bodies and the controllers that it yields to. A much lighter body
/// bounces off it, and a heavier one shoves it. It is not the engine's own mass component.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{CharacterController, ControllerMass, bevy::prelude::*};
/// fn spawn_one_who_tips_see_saws(mut commands: Commands) {
///     commands.spawn((CharacterController::default(), ControllerMass::new(90.0).with_weight(true)));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default)
)]
#[non_exhaustive]
pub struct ControllerMass {
    /// In kilograms, above 0; 70 by default.
    pub mass: f32,
    /// Whether it presses the body that it stands on, under the engine's gravity. Off by default.
    pub weight: bool,
}

impl ControllerMass {
    /// This `mass`, with no weight.
    pub const fn new(mass: f32) -> Self {
        Self {
            mass,
            weight: false,
        }
    }

    setters! {
        with_weight sets weight: bool,
    }
}

impl Default for ControllerMass {
    fn default() -> Self {
        Self::new(Settings::default().mass)
    }
}
