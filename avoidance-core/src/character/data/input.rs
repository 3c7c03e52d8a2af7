use glam::{DVec3, Vec3};

use super::state::CharacterState;
use super::surface::{GroundFeature, Surface};
use crate::error::{self, Error};
use crate::tolerances::{NO_RISE, NOISE_SLOPE, NOISE_SPEED};

/// What is asked of a character for one tick.
///
/// The part along up is taken as given: upward motion leaves the ground, unless it is only noise, and
/// none is needed to stay on it. [`Gravity`] works that part out for you.
///
/// ```
/// # use avoidance_parry::{glam::Vec3, parry3d::shape::SharedShape, *};
/// # let mut world = World::new();
/// # world.insert(SharedShape::halfspace(Vec3::Y))?;
/// # let character = Character::new(0.4, 1.8, CharacterConfig::default())?;
/// # let mut state = character.spawn(Vec3::ZERO);
/// let dt = 0.1;
/// character.step(&world, &mut state, Input::velocity(Vec3::X * 3.0, dt))?;
/// character.step(&world, &mut state, Input::displacement(Vec3::Z * 0.5, dt))?; // root motion
/// assert!(state.position().distance(Vec3::new(0.3, 0.0, 0.5)) < 0.002);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input {
    pub(super) motion: Asked,
    pub(crate) dt: f32,
    pub(super) up: Option<Vec3>,
    pub(super) snaps: bool,
    pub(crate) is_from_motor: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Asked {
    Velocity(Vec3),
    Displacement(Vec3),
    UnderGravity {
        wish: Vec3,
        rise_speed: f32,
        gravity: f32,
        jump: Option<f32>,
    },
    Slide(Momentum),
}

/// What moves a character that slides.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Momentum {
    pub velocity: Vec3,
    pub acceleration: Vec3,
}

/// A rise of which the ground's slope explains all but this share is no launch.
const ALONG_GROUND: f64 = 0.05;

/// A displacement in fewer seconds than this is instant, and leaves no velocity behind.
const INSTANT: f64 = 1e-6;

/// An input, split along up.
#[derive(Clone, Copy)]
pub(crate) struct Wish {
    /// The horizontal displacement.
    pub stride: DVec3,
    /// The displacement along up.
    pub rise: f64,
    /// The horizontal velocity.
    pub velocity: DVec3,
    /// The speed along up at the tick's end.
    pub rise_speed: f64,
    /// Zero where the game applies its own.
    pub gravity: f64,
    /// Whether this is the take-off of a jump that was asked for by name.
    pub is_jump: bool,
    /// Whether the next tick starts from the level velocity that this one leaves, as the motor's does.
    pub keeps_momentum: bool,
}

impl Input {
    /// Moves at `velocity` for `dt` seconds.
    pub const fn velocity(velocity: Vec3, dt: f32) -> Self {
        Self::new(Asked::Velocity(velocity), dt)
    }

    /// Moves by `displacement`, for root motion and dashes. Platforms carry it for `dt` seconds.
    pub const fn displacement(displacement: Vec3, dt: f32) -> Self {
        Self::new(Asked::Displacement(displacement), dt)
    }

    /// Slides from `velocity` under `acceleration` for `dt` seconds, with no friction, on any slope.
    ///
    /// Pass the state's velocity and gravity, and the character keeps its momentum, as on skis. Add
    /// steering, friction or a jump to either. Surfaces clip the velocity by their true normals, but
    /// a bend of up to 16° counts as a smooth curve and costs no speed. It climbs a step if it has the
    /// speed for that height, and never snaps down. Any tick may slide, or walk.
    #[doc(alias = "momentum", alias = "ski", alias = "surf", alias = "skate")]
    pub const fn slide(velocity: Vec3, acceleration: Vec3, dt: f32) -> Self {
        Self::new(
            Asked::Slide(Momentum {
                velocity,
                acceleration,
            }),
            dt,
        )
    }

    const fn new(motion: Asked, dt: f32) -> Self {
        Self {
            motion,
            dt,
            up: None,
            snaps: true,
            is_from_motor: false,
        }
    }

    /// First turns the character to stand along `up`, of any length but zero. It stays so.
    ///
    /// A slight turn pivots on the foot, and a sharp one on the capsule's centre.
    #[must_use]
    pub const fn with_up(mut self, up: Vec3) -> Self {
        self.up = Some(up);
        self
    }

    /// Does not follow ground that falls away. A crest then launches the character, which keeps the
    /// rise that the slope gave it.
    #[must_use]
    pub const fn without_snap(mut self) -> Self {
        self.snaps = false;
        self
    }

    /// The tick's length in seconds.
    pub const fn dt(&self) -> f32 {
        self.dt
    }

    /// The up that it turns to, if it has one.
    pub const fn up(&self) -> Option<Vec3> {
        self.up
    }

    /// The velocity that was passed in. For a displacement, the one that covers it in the tick.
    pub fn wished_velocity(&self) -> Vec3 {
        match self.motion {
            Asked::Velocity(velocity)
            | Asked::UnderGravity { wish: velocity, .. }
            | Asked::Slide(Momentum { velocity, .. }) => velocity,
            Asked::Displacement(way) if f64::from(self.dt) > INSTANT => way / self.dt,
            Asked::Displacement(_) => Vec3::ZERO,
        }
    }

    /// The take-off speed of the jump that it asks for.
    pub const fn jump(&self) -> Option<f32> {
        match self.motion {
            Asked::UnderGravity { jump, .. } => jump,
            _ => None,
        }
    }

    /// Whether it came from [`slide`](Self::slide).
    pub const fn is_sliding(&self) -> bool {
        self.momentum().is_some()
    }

    /// False after [`without_snap`](Self::without_snap).
    pub const fn snaps(&self) -> bool {
        self.snaps
    }

    pub(crate) const fn momentum(&self) -> Option<Momentum> {
        match self.motion {
            Asked::Slide(momentum) => Some(momentum),
            _ => None,
        }
    }

    /// The same input, with the velocity that it slides from changed.
    pub(crate) fn map_momentum(mut self, change: impl FnOnce(Vec3) -> Vec3) -> Self {
        if let Asked::Slide(momentum) = &mut self.motion {
            momentum.velocity = change(momentum.velocity);
        }
        self
    }

    /// The same input for a character whose rise along `up` has just gained `speed`.
    pub(crate) fn lifted(mut self, up: DVec3, speed: f64) -> Self {
        if let Asked::UnderGravity { rise_speed, .. } = &mut self.motion {
            *rise_speed += speed as f32;
        }
        self.map_momentum(|it| it + (up * speed).as_vec3())
    }

    /// The same input, but with its snap if `state` stands in a crease. That is no crest, and without
    /// the snap a walk would creep up its side and fall back, for ever.
    #[inline]
    pub(crate) fn with_snap_in_crease(mut self, state: &CharacterState) -> Self {
        self.snaps |= (state.ground).is_some_and(|it| it.feature == GroundFeature::Crease);
        self
    }

    /// Whether the two are walks that differ at most in where they want to go.
    #[cfg(feature = "alloc")]
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let motion = other.motion;
        !self.is_sliding() && !other.is_sliding() && Self { motion, ..*self } == *other
    }

    /// The unit up for this tick.
    #[inline]
    pub(crate) fn up_for(&self, state: &CharacterState) -> Result<Vec3, Error> {
        match self.up {
            Some(up) if up != state.up => error::direction("up", up),
            _ => Ok(state.up),
        }
    }

    #[inline]
    pub(crate) fn validate(&self) -> Result<(), Error> {
        error::not_negative("dt", self.dt)?;
        match self.motion {
            Asked::Velocity(velocity) => error::finite_vector("velocity", velocity),
            Asked::Displacement(displacement) => error::finite_vector("displacement", displacement),
            Asked::UnderGravity {
                wish,
                rise_speed,
                gravity,
                jump,
            } => {
                error::finite_vector("velocity", wish)?;
                error::finite("the state's velocity", rise_speed)?;
                error::not_negative("gravity", gravity)?;
                error::not_negative("jump", jump.unwrap_or(0.0))
            }
            Asked::Slide(momentum) => {
                error::finite_vector("velocity", momentum.velocity)?;
                error::finite_vector("acceleration", momentum.acceleration)
            }
        }
    }

    /// The input along and across `up`. A character on the ground passes its `tolerance`: it can jump,
    /// and a rise that is only noise does not lift it. Its rise is taken relative to a frame that rises at
    /// the speed `frame_rise`.
    #[inline]
    pub(crate) fn split(&self, up: DVec3, on_ground: Option<f64>, frame_rise: f64) -> Wish {
        let dt = f64::from(self.dt);
        let mut wish = match self.motion {
            Asked::Velocity(velocity) => {
                Wish::steady(velocity.as_dvec3(), up, dt, 1.0).slower_by(frame_rise, dt)
            }
            Asked::Displacement(displacement) => {
                let rate = if dt > INSTANT { dt.recip() } else { 0.0 };
                Wish::steady(displacement.as_dvec3(), up, 1.0, rate).slower_by(frame_rise, dt)
            }
            Asked::UnderGravity {
                wish,
                rise_speed,
                gravity,
                jump,
            } => {
                let rise_speed = f64::from(rise_speed) - frame_rise;
                let is_resting = |tolerance| rise_speed <= NOISE_SPEED * tolerance;
                let jump = jump.filter(|_| on_ground.is_some_and(is_resting));
                let (speed, gravity) = (jump.map_or(rise_speed, f64::from), f64::from(gravity));
                Wish {
                    // The mean speed, so that a jump is as high at any tick rate.
                    rise: (speed - gravity * dt / 2.0) * dt,
                    rise_speed: speed - gravity * dt,
                    gravity,
                    is_jump: jump.is_some(),
                    keeps_momentum: self.is_from_motor,
                    ..Wish::steady(wish.as_dvec3(), up, dt, 1.0)
                }
            }
            Asked::Slide(momentum) => momentum.wish(up, dt).slower_by(frame_rise, dt),
        };
        if wish.rises() && on_ground.is_some_and(|tolerance| wish.is_noise(tolerance)) {
            (wish.rise, wish.rise_speed) = (0.0, 0.0);
        }
        wish
    }

    /// Whether it is a slide that follows the face with this `normal`, and so rises only as that does.
    pub(crate) fn slides_along(&self, normal: Vec3) -> bool {
        /// The sine of 5°, which covers the last bend of a mesh and is far less than a jump.
        const MAX_INCIDENCE: f32 = 0.087;
        matches!(self.motion, Asked::Slide(it) if it.velocity.dot(normal) < MAX_INCIDENCE * it.velocity.length())
    }
}

impl Momentum {
    /// The tick of a free flight.
    fn wish(&self, up: DVec3, dt: f64) -> Wish {
        let (velocity, acceleration) = (self.velocity.as_dvec3(), self.acceleration.as_dvec3());
        let mean = Wish::steady(velocity + acceleration * (dt / 2.0), up, dt, 1.0);
        Wish {
            stride: mean.stride,
            rise: mean.rise,
            gravity: -acceleration.dot(up),
            ..Wish::steady(velocity + acceleration * dt, up, dt, 1.0)
        }
    }
}

impl Wish {
    #[inline]
    fn steady(vector: DVec3, up: DVec3, to_length: f64, to_speed: f64) -> Self {
        let along = vector.dot(up);
        let horizontal = vector - up * along;
        let is_horizontal = along.abs() <= NO_RISE * vector.abs().max_element();
        let along = if is_horizontal { 0.0 } else { along };
        Self {
            stride: horizontal * to_length,
            rise: along * to_length,
            velocity: horizontal * to_speed,
            rise_speed: along * to_speed,
            gravity: 0.0,
            is_jump: false,
            keeps_momentum: false,
        }
    }

    #[inline]
    fn slower_by(mut self, rise_speed: f64, dt: f64) -> Self {
        self.rise -= rise_speed * dt;
        self.rise_speed -= rise_speed;
        self
    }

    /// Whether its rise is only noise, as baked root motion has: tiny, and either slow or nearly level.
    fn is_noise(&self, tolerance: f64) -> bool {
        let is_slow = self.rise_speed <= NOISE_SPEED * tolerance;
        let is_level = self.rise < NOISE_SLOPE * self.stride.length();
        !self.is_jump && self.rise <= tolerance && (is_slow || is_level)
    }

    /// Whether it asks to leave the ground.
    pub fn rises(&self) -> bool {
        self.rise > 0.0 || self.rise_speed > 0.0
    }
}

/// Gravity and jumps, for games that do not work out the vertical velocity themselves.
///
/// ```
/// # use avoidance_parry::{glam::Vec3, parry3d::shape::SharedShape, *};
/// # let mut world = World::new();
/// # world.insert(SharedShape::halfspace(Vec3::Y))?;
/// # let character = Character::new(0.4, 1.8, CharacterConfig::default())?;
/// # let mut state = character.spawn(Vec3::ZERO);
/// let gravity = Gravity::new(20.0);
/// for tick in 0..40 {
///     let jump = (tick == 10).then_some(10.0); // the take-off speed
///     let input = gravity.input(&state, Vec3::ZERO, jump, 1.0 / 60.0);
///     character.step(&world, &mut state, input)?;
/// }
/// // Half a second later it is at the top of its jump.
/// assert!((state.position().y - 2.5).abs() < 0.002);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Gravity {
    acceleration: f32,
}

impl Gravity {
    /// Pulls against up with `acceleration`, in lengths a second squared. Games often take 20.
    pub const fn new(acceleration: f32) -> Self {
        Self { acceleration }
    }

    /// The input for a tick of `dt` seconds: the level part of `wish`, and the fall or rise that
    /// `state` is in.
    ///
    /// `jump` is a take-off speed, used if the tick starts on the ground. The jump is
    /// `jump² / (2 × acceleration)` high at any tick rate.
    pub fn input(&self, state: &CharacterState, wish: Vec3, jump: Option<f32>, dt: f32) -> Input {
        let up = state.up.as_dvec3().normalize_or_zero();
        let rise_speed = Wish::steady(state.velocity.as_dvec3(), up, 0.0, 1.0).rise_speed;
        // After a slide, the velocity rises with the slope.
        let is_along_ground = |ground: Surface| {
            let off_ground = |normal: Vec3| f64::from(state.velocity.dot(normal).abs());
            off_ground(ground.normal).min(off_ground(ground.contact_normal))
                < ALONG_GROUND * rise_speed.abs()
        };
        let stays_down = rise_speed != 0.0 && state.ground.is_some_and(is_along_ground);
        let under_gravity = Asked::UnderGravity {
            wish,
            rise_speed: if stays_down { 0.0 } else { rise_speed as f32 },
            gravity: self.acceleration,
            jump,
        };
        Input::new(under_gravity, dt)
    }
}

#[cfg(feature = "alloc")]
impl Input {
    /// The velocity at the end of a tick in which nothing is in the way.
    pub(crate) fn end_velocity(&self) -> Vec3 {
        self.wished_velocity()
            + self
                .momentum()
                .map_or(Vec3::ZERO, |it| it.acceleration * self.dt)
    }

    /// The way that such a tick goes, for a mover that knows no gravity.
    pub(crate) fn free_travel(&self) -> Vec3 {
        match self.motion {
            Asked::Displacement(way) => way,
            _ => self.wished_velocity().midpoint(self.end_velocity()) * self.dt,
        }
    }

    /// The same input with another displacement across `up`, and with `rise` along it if one is given.
    pub(crate) fn redirected(mut self, up: Vec3, stride: Vec3, rise: Option<f32>) -> Self {
        let (up, dt) = (up.as_dvec3().normalize(), f64::from(self.dt));
        let stride = stride.as_dvec3().reject_from_normalized(up);
        let is_instant = dt <= INSTANT;
        match &mut self.motion {
            Asked::UnderGravity { wish, .. } if rise.is_none() && !is_instant => {
                *wish = (stride / dt).as_vec3();
            }
            Asked::Slide(momentum) if rise.is_none() && !is_instant => {
                momentum.velocity += ((stride - momentum.wish(up, dt).stride) / dt).as_vec3();
            }
            // With no time to move in, it must not lose its velocity.
            Asked::Velocity(_) | Asked::UnderGravity { .. } | Asked::Slide(_) if is_instant => {}
            _ => {
                let rise = rise.map_or_else(|| self.split(up, None, 0.0).rise, f64::from);
                self.motion = Asked::Displacement((stride + up * rise).as_vec3());
            }
        }
        self
    }
}
