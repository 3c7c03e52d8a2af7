//! The character's public face.

mod queries;
mod resize;
mod views;

use glam::{DVec3, Vec3};

pub use self::queries::GroundBelow;
pub use self::resize::{Anchor, Fit};
use self::views::SolidParts;
use super::budget::{Budget, MAX_QUERIES};
use super::context::CharacterContext;
use super::data::{
    CharacterConfig, CharacterState, ContactRules, Input, Interlude, Stepped, Surface,
};
use super::ride::Movers;
use super::rules::Rules;
use super::tick::Tick;
use crate::contract::PhysicsQuery;
use crate::error::Error;
use crate::geometry::Capsule;
use crate::mover::CapsuleShape;
use crate::stages::{MoveContext, Observer, focused};
use crate::support::math::sin_cos;
use crate::tolerances::NO_RISE;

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
    radius: f32,
    height: f32,
    config: CharacterConfig,
    cos_max_slope: f64,
}

impl Character {
    /// The most casts and overlaps that a step makes, stuck or not. If they run out, the character stays at
    /// its last verified place. A walk on open ground makes two.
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
        self.rounded_capsule(state).translated(state.remainder)
    }

    /// The capsule at the position that is reported, which is the origin of a step's queries.
    #[inline]
    fn rounded_capsule(&self, state: &CharacterState) -> Capsule {
        let half_height = state.height / 2.0;
        let half_axis = state.up * (half_height - self.radius);
        Capsule::new(state.position, half_axis, self.radius).translated(state.up * half_height)
    }

    /// The velocity of `state` with the rise or fall of the slope that it walks on, for animation and for
    /// launching it. Off the ground, and when it slides, this is the state's own velocity.
    pub fn velocity_along_ground(&self, state: &CharacterState) -> Vec3 {
        self.along_ground(state, state.velocity)
    }

    /// The true velocity of a walk at `velocity`, if that is level and `state` stands.
    fn along_ground(&self, state: &CharacterState, velocity: Vec3) -> Vec3 {
        let (up, level) = (state.up.as_dvec3(), velocity.as_dvec3());
        let is_level = level.dot(up).abs() <= NO_RISE * level.length();
        let slope = (state.ground).filter(|it| is_level && !it.is_tangent(level));
        slope.map_or(velocity, |ground| {
            let share = match self.config.constant_ground_speed {
                true => ground.level_share(level, up),
                false => 1.0,
            };
            ground.along(level * share, up).as_vec3()
        })
    }

    /// Moves `state` through one tick of `input`. Move the world's platforms first.
    ///
    /// # Errors
    ///
    /// As [`step_with`](Self::step_with).
    #[inline]
    pub fn step<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &mut CharacterState,
        input: Input,
    ) -> Result<Stepped<W::ColliderId>, Error> {
        self.step_with(world, state, input, &mut ())
    }

    /// Makes a [`step`](Self::step), and shows it to `observer`.
    ///
    /// # Errors
    ///
    /// A value that is not finite, a negative time step, gravity or jump, an up of no length, or a
    /// start or target out of range. `state` is then as it was.
    pub fn step_with<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &mut CharacterState,
        input: Input,
        observer: &mut (impl Observer<W::ColliderId> + ?Sized),
    ) -> Result<Stepped<W::ColliderId>, Error> {
        let budget = Budget::default();
        self.run(&budget.meter(world), state, input, None, &budget, observer)
    }

    /// Makes a [`step`](Self::step) in which `rules` say what each surface is. Pass `&mut ()` for no
    /// observer.
    ///
    /// # Errors
    ///
    /// As [`step_with`](Self::step_with), or a response whose slope limit or velocity is out of range.
    pub fn step_with_rules<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &mut CharacterState,
        input: Input,
        rules: &impl ContactRules<W::ColliderId>,
        observer: &mut (impl Observer<W::ColliderId> + ?Sized),
    ) -> Result<Stepped<W::ColliderId>, Error> {
        let budget = Budget::default();
        let solids = SolidParts::new(self, budget.meter(world), state, &input, rules);
        self.run(
            &solids,
            state,
            input,
            Some(&solids.rules()),
            &budget,
            observer,
        )
    }

    #[inline]
    fn run<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &mut CharacterState,
        input: Input,
        rules: Option<&Rules<W::ColliderId>>,
        budget: &Budget,
        observer: &mut (impl Observer<W::ColliderId> + ?Sized),
    ) -> Result<Stepped<W::ColliderId>, Error> {
        self.validate(state)?;
        input.validate()?;
        let start = self.turned(state, input.up_for(state)?);
        let input = input.map_momentum(|velocity| self.along_ground(&start, velocity));
        let input = input.with_snap_in_crease(&start);
        let config = self.config_for(&input);
        let up = start.up.as_dvec3().normalize();
        let travel = self.travel(&start, &input, up)?;
        let capsule = self.rounded_capsule(&start);
        let mut stepped = Stepped::new(state.is_grounded());
        let before = core::mem::replace(state, start);
        // On the web, size counts: one copy of the tick then serves every type of observer.
        #[cfg(target_family = "wasm")]
        let observer: &mut dyn Observer<_> = &mut crate::stages::BorrowedObserver(observer);
        let is_still = world.is_still();
        focused(world, &capsule, &self.config.mover, travel, &mut |world| {
            let mover = MoveContext::new(world, capsule, &self.config.mover);
            let mut context = CharacterContext::new(mover, up, &config, self.cos_max_slope);
            (context.rules, context.budget) = (rules, Some(budget));
            let mut movers = Movers::none(state, input.dt);
            if !is_still {
                context.find_movers(&mut movers, state);
            }
            Tick::new(&context, &mut stepped, observer, movers.start).run(state, &input, &movers);
        });
        // A platform or a way out can take it past the range, where the next step would refuse it.
        let in_range = (self.config.mover).check_range("the new position", state.position);
        let refused = rules.and_then(|rules| rules.notes.error());
        refused
            .map_or(in_range, Err)
            .inspect_err(|_| *state = before)?;
        state.interlude = Interlude::after(before.interlude, &input, before.is_grounded());
        Ok(stepped)
    }

    /// The settings that hold on the tick of `input`.
    #[inline]
    fn config_for(&self, input: &Input) -> CharacterConfig {
        let mut config = self.config;
        if input.is_sliding() {
            (config.max_drop, config.flat_foot) = (None, false);
        } else if !input.snaps() {
            // So little still follows an even slope down.
            config.snap = config.snap.min(config.mover.tolerance);
        }
        config
    }

    #[inline]
    fn validate(&self, state: &CharacterState) -> Result<(), Error> {
        state.validate(&self.config.mover)?;
        if state.height == self.height {
            return Ok(());
        }
        CapsuleShape::new(self.radius, state.height).validate(&self.config.mover)
    }

    /// `state` standing along `up`.
    #[inline]
    fn turned(&self, state: &CharacterState, up: Vec3) -> CharacterState {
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

    /// Where the tick is likely to take `state`. Refuses one that could leave the range.
    #[inline]
    fn travel(&self, state: &CharacterState, input: &Input, up: DVec3) -> Result<Vec3, Error> {
        let frame = state.inherited.as_dvec3();
        let frame_rise = if state.is_grounded() {
            0.0
        } else {
            frame.dot(up)
        };
        let wish = input.split(up, Some(self.config.mover.tolerance.into()), frame_rise);
        let stride = wish.stride + frame * f64::from(input.dt);
        let travel = (stride + up * wish.rise).as_vec3();
        let target = state.position + travel;
        (self.config.mover).check_range("position + displacement", target)?;
        let stays_down = state.is_grounded() && !wish.rises() && !input.is_sliding();
        Ok(if stays_down { stride.as_vec3() } else { travel })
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
