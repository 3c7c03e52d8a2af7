//! What the game asks of a controller.

use avoidance_core::Anchor;

use super::bevy::prelude::*;
use super::reflected::ReflectedAnchor;
use super::{bevy_ecs, bevy_reflect};

/// What a [`CharacterController`](super::CharacterController) is asked to do, in world space and
/// world units.
///
/// It may be written in any schedule: nothing is lost on a frame without a physics step, and nothing
/// happens twice on a frame with two.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{ControllerInput, bevy::prelude::*};
/// fn crouch_jump(mut input: Single<&mut ControllerInput>) {
///     input.velocity = Vec3::X * 5.0;
///     input.jump = Some(7.0);
///     input.height = Some(1.0);
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default)
)]
#[non_exhaustive]
pub struct ControllerInput {
    /// The wished velocity, which holds until it is changed. Under gravity, only its horizontal part counts.
    pub velocity: Vec3,
    /// A take-off speed along up. The next step clears it, and jumps if it starts on the ground
    /// and under gravity.
    pub jump: Option<f32>,
    /// An extra displacement, for root motion and dashes. The next step adds it to what the velocity
    /// asks for, and clears it. Under gravity, only its horizontal part counts.
    #[doc(alias = "root_motion")]
    pub displacement: Vec3,
    /// A move on top of all else that leaves the velocity alone, such as a VR headset's. The next step
    /// clears it.
    pub nudge: Vec3,
    /// The wished height from tip to tip, for crouching, which holds until it is changed. As soon as
    /// there is room, the `Collider` is resized with its feet planted. Not for the free mode.
    pub height: Option<f32>,
    /// The wished radius, at most half the height, which holds until it is changed. As soon as there is
    /// room, the `Collider` is resized. To grow beside a wall, it moves away. Not for the free mode.
    #[doc(alias = "set_radius")]
    pub radius: Option<f32>,
    /// What stays where it is when the height changes in the air. `Head` makes a crouch jump. On the
    /// ground the feet always stay.
    #[reflect(remote = ReflectedAnchor)]
    pub anchor: Anchor,
    /// A velocity that replaces its own, on the ground or in the air: for springs and double jumps. The
    /// next step clears it. A walk keeps only the part along up; a slide and a motor keep all of it.
    #[doc(alias = "air_jump", alias = "double_jump")]
    pub launch: Option<Vec3>,
    /// Falls through the [`OneWayPlatform`](super::OneWayPlatform) that it stands on. The next step
    /// clears it.
    pub drop_through: bool,
    /// While this is set it keeps its momentum on any slope, as on skis, and ignores `velocity`. The
    /// vector is an acceleration on top of gravity, for steering and friction.
    pub slide: Option<Vec3>,
    /// While this is set it does not follow ground that falls away, so that a crest can launch it.
    pub no_snap: bool,
    /// The height of the water's surface along up, for [`ControllerMode::Swim`](super::ControllerMode::Swim).
    /// `None` in water that has none.
    pub water_surface: Option<f32>,
}

impl ControllerInput {
    /// An input that wishes for `velocity` and nothing else.
    pub fn new(velocity: Vec3) -> Self {
        Self {
            velocity,
            ..default()
        }
    }

    /// The wished velocity, plus the velocity that covers the displacement in `dt` seconds.
    pub(super) fn wished_velocity(&self, dt: f32) -> Vec3 {
        self.velocity + self.displacement / dt
    }

    /// What is left of it after a step.
    pub(super) fn spent(mut self) -> Self {
        (self.jump, self.launch, self.drop_through) = (None, None, false);
        (self.displacement, self.nudge) = (Vec3::ZERO, Vec3::ZERO);
        self
    }
}
