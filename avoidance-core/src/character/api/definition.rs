//! A character's size and settings.

use core::fmt::Debug;

use glam::Vec3;

use crate::character::budget::MAX_QUERIES;
use crate::character::context::CharacterContext;
use crate::character::data::{CharacterConfig, CharacterState, Surface};
use crate::contract::PhysicsQuery;
use crate::error::Error;
use crate::geometry::Capsule;
use crate::mover::CapsuleShape;
use crate::stages::MoveContext;
use crate::support::math::sin_cos;

/// A capsule that walks: it knows ground, slopes, steps, ledges and platforms.
///
/// It holds only a size and settings, so one serves any number of characters, on any thread. Each of
/// them is a [`CharacterState`] that you own.
///
/// ```
/// # use avoidance_parry::{glam::Vec3, parry3d::shape::SharedShape, *};
/// # let mut world = World::new();
/// # world.insert(SharedShape::halfspace(Vec3::Y))?;
/// let character = Character::new(0.4, 1.8, CharacterConfig::default())?; // radius, height
/// let mut state = character.spawn(Vec3::ZERO);
///
/// for _ in 0..60 {
///     let input = Gravity::new(20.0).input(&state, Vec3::X * 3.0, None, 1.0 / 60.0);
///     character.step(&world, &mut state, input)?;
/// }
/// assert!(state.is_grounded());
/// assert!(state.position().distance(Vec3::X * 3.0) < 0.002);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Settings", into = "Settings"))]
#[doc(
    alias = "CharacterController",
    alias = "KinematicCharacterController",
    alias = "CharacterVirtual"
)]
pub struct Character {
    pub(super) radius: f32,
    pub(super) height: f32,
    pub(super) config: CharacterConfig,
    pub(super) cos_max_slope: f64,
}

impl Character {
    /// The most casts and overlaps that a step makes, stuck or not. If they run out, the character stays at
    /// its last verified place. A walk on open ground makes one.
    pub const MAX_QUERIES: usize = MAX_QUERIES;

    /// A character of `radius` that spawns `height` tall, from tip to tip.
    ///
    /// # Errors
    ///
    /// A size that [`Mover::new`](crate::Mover::new) refuses, or a setting out of its range.
    pub fn new(radius: f32, height: f32, config: CharacterConfig) -> Result<Self, Error> {
        config.mover.validate()?;
        CapsuleShape::new(radius, height).validate(&config.mover)?;
        config.validate(height)?;
        Ok(Self {
            radius,
            height,
            config,
            cos_max_slope: sin_cos(config.max_slope.into()).1,
        })
    }

    /// The distance from the axis to the surface.
    pub const fn radius(&self) -> f32 {
        self.radius
    }

    /// The height that it spawns with.
    pub const fn height(&self) -> f32 {
        self.height
    }

    /// Its settings.
    pub const fn config(&self) -> &CharacterConfig {
        &self.config
    }

    /// A character at rest with its feet at `position`, standing along +Y.
    pub const fn spawn(&self, position: Vec3) -> CharacterState {
        CharacterState::new(position, self.height)
    }

    /// The space that `state` takes up in the world.
    #[inline]
    pub fn capsule(&self, state: &CharacterState) -> Capsule {
        state.capsule(self.radius)
    }

    #[inline]
    pub(crate) fn validate(&self, state: &CharacterState) -> Result<(), Error> {
        state.validate(&self.config.mover)?;
        if state.height == self.height {
            return Ok(());
        }
        CapsuleShape::new(self.radius, state.height).validate(&self.config.mover)
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn is_within_slope_limit(&self, normal: Vec3, up: Vec3) -> bool {
        f64::from(normal.dot(up)) >= self.cos_max_slope
    }

    /// The character of the sound `state` in `world`, for a question between steps.
    pub(super) fn context<'a, Id: Copy + Eq + Debug>(
        &'a self,
        world: &'a dyn PhysicsQuery<ColliderId = Id>,
        state: &CharacterState,
    ) -> CharacterContext<'a, Id> {
        let mover = MoveContext::new(
            world,
            state.rounded_capsule(self.radius),
            &self.config.mover,
        );
        CharacterContext::new(
            mover,
            state.up.as_dvec3().normalize(),
            &self.config,
            self.cos_max_slope,
        )
    }

    /// Checks a size by the rules of [`new`](Self::new).
    pub(super) fn check_size(&self, radius: f32, height: f32) -> Result<(), Error> {
        CapsuleShape::new(radius, height).validate(&self.config.mover)?;
        self.config.validate(height)
    }

    /// `state` standing along `up`.
    #[inline]
    pub(crate) fn turned(&self, state: &CharacterState, up: Vec3) -> CharacterState {
        let mut turned = CharacterState { up, ..*state };
        if up == state.up {
            return turned;
        }
        let swing = (state.up - up).as_dvec3();
        let (radius, half_height) = (f64::from(self.radius), f64::from(state.height) / 2.0);
        // About the foot, a sharp turn could swing the centre through a wall.
        let is_slight = swing.length() * (half_height - radius) < radius / 2.0;
        let pivot_height = if is_slight { radius } else { half_height };
        turned.set_exact_position(state.exact_position() + swing * pivot_height);
        let keeps_ground = |ground: &Surface| is_slight && ground.normal.dot(up) > 0.0;
        if state.ground.is_some_and(|ground| !keeps_ground(&ground)) {
            turned.leave_ground();
        }
        turned
    }
}

/// What is stored of a [`Character`], and checked again when it is read.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct Settings {
    radius: f32,
    height: f32,
    config: CharacterConfig,
}

#[cfg(feature = "serde")]
impl From<Character> for Settings {
    fn from(character: Character) -> Self {
        Self {
            radius: character.radius,
            height: character.height,
            config: character.config,
        }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Settings> for Character {
    type Error = Error;

    fn try_from(settings: Settings) -> Result<Self, Error> {
        Self::new(settings.radius, settings.height, settings.config)
    }
}
