//! Flying and swimming. Both are slides whose acceleration steers toward a velocity in all three dimensions.
//! In the shallows, a swimmer wades.

use glam::Vec3;

use super::{ALONG_GROUND, Controls, Drive, Mode, Motor, MotorState, lift_speed};
use crate::character::{CharacterState, Gravity, Input};
use crate::error::{self, Error};
use crate::support::math::sqrt;

/// A swimmer at the surface has this share of its height under water.
const SUBMERGED: f32 = 0.75;
/// Within this share of its height from there, it is at the surface. Any higher, it falls.
const AT_THE_SURFACE: f32 = 0.2;
/// It closes this share of its distance from the surface in a second, at most.
const SURFACING_RATE: f32 = 4.0;
/// Water brakes in proportion to the speed, with up to this many times a swimmer's own acceleration.
const MAX_DRAG: f32 = 20.0;

/// How a character flies or swims.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Floating {
    /// The speed at full stick. Default 8 in the air, and 3 in water.
    pub speed: f32,
    /// How fast it gets to the stick's velocity. Default 30 in the air, and 20 in water.
    pub acceleration: f32,
    /// The speed at which it drifts up while the stick is level; negative to sink. Default 0 in the air, and
    /// 0.6 in water.
    #[doc(alias = "buoyancy")]
    pub drift: f32,
}

impl Floating {
    pub(crate) const FLYING: Self = Self {
        speed: 8.0,
        acceleration: 30.0,
        drift: 0.0,
    };
    pub(crate) const SWIMMING: Self = Self {
        speed: 3.0,
        acceleration: 20.0,
        drift: 0.6,
    };

    pub(crate) fn scaled(self, scale: f32) -> Self {
        Self {
            speed: self.speed * scale,
            acceleration: self.acceleration * scale,
            drift: self.drift * scale,
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        error::not_negative("the speed of a flight or a swim", self.speed)?;
        error::not_negative("the acceleration of a flight or a swim", self.acceleration)?;
        error::finite("the drift of a flight or a swim", self.drift)
    }

    /// The input for the next tick of `body`, as [`Motor::input`] gives one for a walk.
    pub(crate) fn input(
        &self,
        motor: &Motor,
        state: &mut MotorState,
        body: &mut CharacterState,
        controls: &Controls,
        dt: f32,
    ) -> Result<Input, Error> {
        controls.validate()?;
        state.validate()?;
        state.settle(body);
        let given = controls.given_velocity(dt);
        // Air and water stand still, so what it has from a platform is its own to lose. But an animation or a climb
        // up a ladder stays in that platform's frame.
        let keeps_frame = controls.mode == Mode::Fly
            && match controls.drive {
                Drive::RootMotion(_) => true,
                _ => given.is_some() && !body.is_in_the_open,
            };
        if !body.is_grounded() && !keeps_frame {
            body.velocity += core::mem::take(&mut body.inherited).reject_from_normalized(body.up);
        }
        let mut velocity = state.knock.take().unwrap_or(body.velocity);
        let mut goal = given.unwrap_or_else(|| self.goal(controls.stick, body.up));
        let depth = depth(body, controls.mode)?;
        let surface = AT_THE_SURFACE * body.height;
        if let Some(depth) = depth {
            let fastest = if body.is_grounded() {
                depth.max(0.0)
            } else {
                depth
            } * SURFACING_RATE;
            goal -= body.up * (goal.dot(body.up) - fastest).max(0.0);
        }
        state.read_button(motor, controls.jump, dt);
        (state.since_ground, state.air_jumps_used, state.cut_until) = (None, 0, None);
        let can_leap =
            depth.is_some_and(|it| it <= surface && (it >= -surface || body.is_grounded()));
        state.jumped = can_leap && !state.is_knocked_back() && state.since_press.take().is_some();
        if let Some(depth) = depth.filter(|_| state.jumped) {
            // It peaks a jump's height over the water, or it could get onto no bank.
            let height = motor.jump_height + (SUBMERGED * body.height + depth).max(0.0);
            let speed = sqrt(f64::from(2.0 * motor.gravity * height)) as f32;
            velocity += body.up * (speed - velocity.dot(body.up)).max(0.0);
        }
        let is_out = depth
            .is_some_and(|it| it < -surface || it <= surface && velocity.dot(body.up) > self.speed);
        let falls = is_out && (state.jumped || !body.is_grounded());
        let drag = match controls.mode {
            Mode::Swim { .. } if !falls => self.drag(velocity),
            _ => 1.0,
        };
        let mut acceleration = Vec3::ZERO;
        match given {
            _ if state.is_knocked_back() => {}
            Some(_) if falls => velocity += (goal - velocity).reject_from_normalized(body.up),
            Some(_) => velocity = goal + body.up * lift_speed(body, body.up.as_dvec3()) as f32,
            None if dt > 0.0 => {
                acceleration = ((goal - velocity) / dt).clamp_length_max(self.acceleration * drag)
            }
            None => {}
        }
        if falls {
            acceleration -= body.up * (acceleration.dot(body.up) + motor.gravity);
        }
        state.pass_time(dt);
        let mut input = match depth.is_some_and(|it| it < 0.0) && stays_down(body, velocity) {
            true => wade(body, velocity + acceleration * dt, motor.gravity, dt),
            false => Input::slide(velocity, acceleration, dt),
        };
        input.is_from_motor = true;
        Ok(input)
    }

    fn drag(&self, velocity: Vec3) -> f32 {
        (velocity.length() / self.speed.max(f32::MIN_POSITIVE)).clamp(1.0, MAX_DRAG)
    }

    fn goal(&self, stick: Vec3, up: Vec3) -> Vec3 {
        let stick = stick.clamp_length_max(1.0);
        stick * self.speed + up * self.drift * (1.0 - stick.dot(up).abs())
    }
}

/// Whether `body` stands, and `velocity` is no launch.
fn stays_down(body: &CharacterState, velocity: Vec3) -> bool {
    body.ground.is_some_and(|it| {
        velocity.dot(body.up).min(velocity.dot(it.normal))
            <= ALONG_GROUND as f32 * velocity.length()
    })
}

/// A walk at the level part of `velocity`, which keeps the ground down a beach or the steps of a pool.
fn wade(body: &CharacterState, velocity: Vec3, gravity: f32, dt: f32) -> Input {
    let mut standing = *body;
    standing.velocity = Vec3::ZERO;
    Gravity::new(gravity).input(
        &standing,
        velocity.reject_from_normalized(body.up),
        None,
        dt,
    )
}

/// How far a swimmer is under the height at which it floats.
fn depth(body: &CharacterState, mode: Mode) -> Result<Option<f32>, Error> {
    let Mode::Swim {
        surface: Some(surface),
    } = mode
    else {
        return Ok(None);
    };
    error::finite("the water's surface", surface)?;
    Ok(Some(
        surface - SUBMERGED * body.height - body.position.dot(body.up),
    ))
}
