use glam::Vec3;

use crate::error::{self, Error};
use crate::support::builders;

/// What the player does on one tick, for a [`Motor`](crate::Motor).
///
/// ```
/// # use avoidance_core::{Controls, glam::{Quat, Vec3}};
/// // The player holds forward and jump, and the camera has turned left.
/// let camera = Quat::from_rotation_y(90_f32.to_radians());
/// let controls = Controls::new(camera * Vec3::NEG_Z).with_jump(true);
/// assert!(controls.stick.abs_diff_eq(Vec3::NEG_X, 1e-6));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
#[non_exhaustive]
pub struct Controls {
    /// Where to go, in world space. Its level part counts, and a length of 1 or more is full speed.
    pub stick: Vec3,
    /// Whether the jump button is down. Each press is one jump, and holding it jumps higher.
    ///
    /// Where frames are shorter than ticks, set it if the button was down on any of them.
    pub jump: bool,
    /// Whether to [slide](crate::Input::slide) in place of walking.
    pub slide: bool,
    /// Scales the acceleration and friction on the ground. Default 1; ice is about 0.1.
    ///
    /// The grip that is missing lets gravity pull it down a slope. At 0.1 it slides on more than 10°.
    #[doc(alias = "traction", alias = "ice")]
    pub grip: f32,
}

impl Default for Controls {
    fn default() -> Self {
        Self::new(Vec3::ZERO)
    }
}

impl Controls {
    /// A stick, with no button down and full grip.
    pub const fn new(stick: Vec3) -> Self {
        Self {
            stick,
            jump: false,
            slide: false,
            grip: 1.0,
        }
    }

    builders! {
        with_jump => jump: bool,
        with_slide => slide: bool,
        with_grip => grip: f32,
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        error::finite_vector("stick", self.stick)?;
        error::not_negative("grip", self.grip)
    }
}
