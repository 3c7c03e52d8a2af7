use glam::Vec3;

use crate::character::{Anchor, Input};
use crate::error::{self, Error};
use crate::support::builders;

/// What the player or the game's AI does with a character. They hold until they are changed, but for
/// the parts that are marked "once", which a step clears.
///
/// A [`Motor`](crate::Motor) that you call yourself reads only `stick`, `jump`, `slide`, `grip` and `drive`.
///
/// ```
/// # use avoidance_core::{Controls, glam::{Quat, Vec3}};
/// // The player holds forward and jump, and the camera has turned left.
/// let camera = Quat::from_rotation_y(90_f32.to_radians());
/// let controls = Controls::new(camera * Vec3::NEG_Z).with_jump(true);
/// assert!(controls.stick.abs_diff_eq(Vec3::NEG_X, 1e-6));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// Where to go, in world space. A length of 1 or more is full speed. A walk takes its level part.
    pub stick: Vec3,
    /// Whether the jump button is down. Each press is one jump, and holding it jumps higher.
    ///
    /// Where frames are shorter than ticks, set it if the button was down on any of them.
    pub jump: bool,
    /// Whether to [slide](crate::Input::slide) in place of walking.
    pub slide: bool,
    /// Scales the acceleration and friction on the ground, on top of the surface's own grip. Default 1.
    ///
    /// The grip that is missing lets gravity pull it down a slope. At 0.1 it slides on more than 10°.
    #[doc(alias = "traction", alias = "ice")]
    pub grip: f32,
    /// Whether the stick moves it, or something else.
    pub drive: Drive,
    /// Whether it walks, flies or swims.
    pub mode: Mode,
    /// Once: a move on top of all else, which leaves the velocity alone. It is for a VR headset's own motion.
    pub nudge: Vec3,
    /// The height to have in place of its settings', for crouching. It grows back when there is room.
    pub height: Option<f32>,
    /// The same for its radius.
    pub radius: Option<f32>,
    /// What stays in place when its height changes in the air. `Head` makes a crouch jump.
    pub anchor: Anchor,
    /// Turns it to stand along this direction. It stays so.
    pub up: Option<Vec3>,
    /// Once: falls through the one-way platform that it stands on.
    pub drop_through: bool,
    /// Whether it follows ground that falls away. Default on. Without it, a crest launches it.
    pub snap: bool,
}

/// What sets a character's velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Drive {
    /// The stick, through the motor's acceleration and friction.
    #[default]
    Stick,
    /// This velocity, at once. A walk takes its level part, and keeps gravity, jumps and knock-backs.
    Velocity(Vec3),
    /// Once: the same for a displacement in this tick, as from an animation.
    RootMotion(Vec3),
    /// This input, with its own `dt` and with no motor. It is for a game that works out its own gravity.
    Input(Input),
}

/// How a character moves. It may change on any tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Mode {
    /// On the ground and under gravity.
    #[default]
    Walk,
    /// In any direction, with no gravity. It still lands, rides platforms and gets over steps.
    Fly,
    /// As a flight, but it floats up, and a jump leaps out of the water.
    Swim {
        /// The height of the water's surface along up. `None` in water that has none.
        surface: Option<f32>,
    },
    /// As a [`Mover`](crate::Mover), for drones and cameras. It knows no ground, platforms or surfaces, and
    /// blocks those that it would yield to.
    Free,
    /// The same, with the slip of [`Config::classic`](crate::Config::classic).
    Classic,
}

impl Mode {
    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) const fn has_ground(self) -> bool {
        !matches!(self, Self::Free | Self::Classic)
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn lower_water(&mut self, height: f32) {
        if let Self::Swim {
            surface: Some(surface),
        } = self
        {
            *surface -= height;
        }
    }
}

impl Default for Controls {
    fn default() -> Self {
        Self::new(Vec3::ZERO)
    }
}

impl Controls {
    /// A walk by `stick`, with no button down.
    pub const fn new(stick: Vec3) -> Self {
        Self {
            stick,
            jump: false,
            slide: false,
            grip: 1.0,
            drive: Drive::Stick,
            mode: Mode::Walk,
            nudge: Vec3::ZERO,
            height: None,
            radius: None,
            anchor: Anchor::Feet,
            up: None,
            drop_through: false,
            snap: true,
        }
    }

    /// A walk by [`Drive::Velocity`].
    pub const fn velocity(velocity: Vec3) -> Self {
        Self::new(Vec3::ZERO).with_drive(Drive::Velocity(velocity))
    }

    /// A walk by [`Drive::RootMotion`].
    pub const fn root_motion(displacement: Vec3) -> Self {
        Self::new(Vec3::ZERO).with_drive(Drive::RootMotion(displacement))
    }

    builders! {
        with_jump => jump: bool,
        with_slide => slide: bool,
        with_grip => grip: f32,
        with_drive => drive: Drive,
        with_mode => mode: Mode,
        with_nudge => nudge: Vec3,
        with_anchor => anchor: Anchor,
        with_drop_through => drop_through: bool,
        with_snap => snap: bool,
    }

    /// Sets [`height`](Self::height), to a number or an `Option`.
    #[must_use]
    #[doc(alias = "crouch")]
    pub fn with_height(mut self, height: impl Into<Option<f32>>) -> Self {
        self.height = height.into();
        self
    }

    /// Sets [`up`](Self::up).
    #[must_use]
    pub const fn with_up(mut self, up: Vec3) -> Self {
        self.up = Some(up);
        self
    }

    /// The velocity that takes the stick's place in a tick of `dt` seconds.
    #[inline]
    pub(super) fn given_velocity(&self, dt: f32) -> Option<Vec3> {
        match self.drive {
            Drive::Stick => None,
            Drive::Velocity(velocity) => Some(velocity),
            Drive::RootMotion(way) => Some(Input::displacement(way, dt).wished_velocity()),
            Drive::Input(input) => Some(input.wished_velocity()),
        }
    }

    /// The same controls with another stick, velocity or root motion.
    #[cfg(feature = "alloc")]
    pub(crate) fn map_motion(mut self, change: impl Fn(Vec3) -> Vec3) -> Self {
        self.stick = change(self.stick);
        if let Drive::Velocity(motion) | Drive::RootMotion(motion) = &mut self.drive {
            *motion = change(*motion);
        }
        self
    }

    #[inline]
    pub(crate) fn validate(&self) -> Result<(), Error> {
        match self.drive {
            Drive::Velocity(velocity) => error::finite_vector("velocity", velocity)?,
            Drive::RootMotion(way) => error::finite_vector("root motion", way)?,
            _ => {}
        }
        error::finite_vector("stick", self.stick)?;
        error::not_negative("grip", self.grip)
    }
}
