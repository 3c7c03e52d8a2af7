//! The optional motor, which turns a stick and a jump button into a character's input.

mod controls;
#[cfg(feature = "alloc")]
mod floating;
mod jump;
#[cfg(feature = "serde")]
mod migrations;
mod run;
mod settings;
mod state;
#[cfg(feature = "serde")]
mod stored;

use glam::{DVec3, Vec3};

pub use self::controls::{Controls, Drive, Mode};
#[cfg(feature = "alloc")]
pub use self::floating::Floating;
use self::run::Run;
pub use self::settings::Motor;
pub use self::state::MotorState;
use crate::character::{CharacterState, Gravity, Input};
use crate::error::{self, Error};
use crate::tolerances::NO_RISE;

/// On the ground, a velocity within this sine of the surface runs along it, and is no launch.
const ALONG_GROUND: f64 = 0.01;

/// A character's velocity at the start of a tick.
struct Start {
    level: DVec3,
    /// Relative to its lift.
    rise: f64,
    /// The rise that a slide along the ground has, which is no part of `rise`.
    along_ground: f64,
    /// Whether a jump or a knock-back takes it off the ground.
    takes_off: bool,
}

impl Motor {
    /// The input for the next tick of `character`, which lasts `dt` seconds. It moves `state` on by
    /// that tick, so step the character with it once.
    ///
    /// A jump peaks `jump_height` above its take-off. It keeps a lift's speed if the character does, by
    /// [`inherit_platform_velocity`](crate::CharacterConfig::inherit_platform_velocity).
    ///
    /// # Errors
    ///
    /// A setting, control or time step that is negative or not finite. `state` is then as it was.
    pub fn input(
        &self,
        state: &mut MotorState,
        character: &CharacterState,
        controls: Controls,
        dt: f32,
    ) -> Result<Input, Error> {
        self.validate()?;
        self.checked_input(state, character, &controls, 1.0, dt)
    }

    /// [`input`](Self::input) for settings that are known to be valid, on ground with this `grip`.
    #[inline]
    pub(crate) fn checked_input(
        &self,
        state: &mut MotorState,
        character: &CharacterState,
        controls: &Controls,
        grip: f32,
        dt: f32,
    ) -> Result<Input, Error> {
        state.validate()?;
        controls.validate()?;
        error::not_negative("dt", dt)?;
        error::unit("up", character.up)?;
        character.interlude.unwrap_or_default().validate()?;
        let mut next = *state;
        let mut input = self.drive(&mut next, character, controls, controls.grip * grip, dt);
        input.is_from_motor = true;
        // This refuses a character's velocity that is not finite, and values that overflow together.
        input.validate()?;
        next.validate()?;
        *state = next;
        Ok(input)
    }

    fn drive(
        &self,
        state: &mut MotorState,
        character: &CharacterState,
        controls: &Controls,
        grip: f32,
        dt: f32,
    ) -> Input {
        let (up, seconds) = (character.up.as_dvec3().normalize(), f64::from(dt));
        let mut start = self.start(state, character, controls, up, seconds);
        state.read_button(self, controls.jump, dt);
        // In a pause the press waits, since a platform then shows no velocity to keep.
        let jump = (dt > 0.0).then(|| state.try_jump(self)).flatten();
        if let Some(slope_speed) = jump {
            // A jump never slows a faster rise, as off a spring or the lip of a ramp.
            // Of 0 and -0, `max` may give either. Adding 0 makes the stored bits the same everywhere.
            state.cut_until = Some(slope_speed.max(start.rise as f32) + 0.0);
            start.rise = (self.jump_speed() + f64::from(slope_speed)).max(start.rise);
            start.takes_off = character.is_grounded();
        }
        state.jumped = jump.is_some();
        state.cut_until = (state.cut_until)
            .filter(|&until| self.is_rise_of_a_jump(start.rise - f64::from(until)));

        let is_grounded = character.is_grounded() && start.rise <= 0.0;
        let given = controls
            .given_velocity(dt)
            .map(|it| level(it.as_dvec3(), up));
        let run = match given {
            Some(velocity) if !controls.slide && !state.is_knocked_back() => Run {
                mean: velocity,
                end: velocity,
            },
            _ => {
                let full_speed = f64::from(self.speed).max(f64::MIN_POSITIVE);
                let stick = given.map_or_else(
                    || level(controls.stick.as_dvec3(), up),
                    |it| (it / full_speed).clamp_length_max(1.0),
                );
                let goal = self.goal(
                    start.level,
                    stick,
                    (controls.slide, grip),
                    character,
                    is_grounded,
                );
                goal.approach(start.level, f64::from(state.stun), seconds)
            }
        };
        let cut_until = state.cut_until.filter(|_| !controls.jump);
        // A slide would gain energy from each dip.
        let fall_scale = if controls.slide {
            1.0
        } else {
            self.fall_gravity_scale
        };
        let lift = lift_speed(character, up);
        let gravity = self.mean_gravity(start.rise, lift, cut_until, fall_scale, seconds);
        let rise = start.rise + lift;
        state.pass_time(dt);

        if controls.slide {
            [state.mean_velocity, state.end_velocity] = Default::default();
            let push = (run.end - start.level) / seconds.max(f64::MIN_POSITIVE);
            let along_ground = if is_grounded { start.along_ground } else { 0.0 };
            let velocity = start.level + up * (rise + along_ground);
            return Input::slide(velocity.as_vec3(), (push - up * gravity).as_vec3(), dt);
        }
        (state.mean_velocity, state.end_velocity) = (run.mean.as_vec3(), run.end.as_vec3());
        // A take-off by name always leaves the ground, also where the ground rises faster.
        let mut rising = *character;
        let (jump, rise) = match start.takes_off {
            true => (Some(rise as f32), 0.0),
            false => (None, rise),
        };
        rising.set_velocity((up * rise).as_vec3());
        Gravity::new(gravity as f32).input(&rising, state.mean_velocity, jump, dt)
    }

    /// Takes up the velocity that the last tick left, or that of a knock-back.
    fn start(
        &self,
        state: &mut MotorState,
        character: &CharacterState,
        controls: &Controls,
        up: DVec3,
        dt: f64,
    ) -> Start {
        let velocity = character.velocity.as_dvec3();
        let rise = velocity.dot(up) - lift_speed(character, up);
        // Gravity takes this before it lifts the character, so rounding is no launch.
        let no_rise = f64::from(self.gravity) * dt / 2.0;
        if let Some(interlude) = character.interlude.filter(|it| it.seconds > 0.0) {
            state.catch_up(interlude, rise > no_rise);
        }
        let knock = state.knock.take().map(|it| it.as_dvec3());
        let mut start = Start {
            level: knock.map_or_else(|| state.resume(character, up), |it| level(it, up)),
            rise,
            along_ground: 0.0,
            takes_off: false,
        };
        if let Some(ground) = character.ground {
            // A slide's rise is momentum. Downhill, a jump that went with the slope would not seem to rise.
            let share = if controls.slide {
                1.0
            } else {
                self.slope_jump_share
            };
            state.slope_speed = share * (-ground.rise_over(start.level, up) as f32).max(0.0) + 0.0;
            (state.since_ground, state.air_jumps_used, state.cut_until) = (Some(0.0), 0, None);
            // After a slide, the velocity has the slope's rise in it.
            let off_ground = |normal: Vec3| velocity.dot(normal.as_dvec3());
            let leaving = off_ground(ground.normal).min(off_ground(ground.contact_normal));
            if rise <= no_rise || leaving <= no_rise.max(ALONG_GROUND * velocity.length()) {
                start.along_ground = core::mem::take(&mut start.rise);
            }
        }
        if let Some(knock) = knock {
            start.throw(
                state,
                knock.dot(up),
                knock.length(),
                character.is_grounded(),
            );
        }
        start
    }
}

#[cfg(feature = "alloc")]
impl MotorState {
    /// Puts into the velocity of `character` what the motor would add to it at its next start, and takes in the
    /// ticks of other inputs. Neither then has to be remembered.
    pub(crate) fn settle(&mut self, character: &mut CharacterState) {
        let (up, velocity) = (
            character.up.as_dvec3().normalize(),
            character.velocity.as_dvec3(),
        );
        if let Some(interlude) = character.interlude.filter(|it| it.seconds > 0.0) {
            self.catch_up(interlude, velocity.dot(up) > lift_speed(character, up));
            character.interlude = Some(Default::default());
        }
        if self.mean_velocity != self.end_velocity {
            character.velocity =
                (velocity - level(velocity, up) + self.resume(character, up)).as_vec3();
        }
        [self.mean_velocity, self.end_velocity] = Default::default();
    }
}

impl Start {
    /// Takes the `rise` of a knock-back at `speed`.
    fn throw(&mut self, state: &mut MotorState, rise: f64, speed: f64, is_grounded: bool) {
        let lifts = rise > NO_RISE * speed;
        self.rise = match (is_grounded, lifts) {
            (true, true) => rise + f64::from(state.slope_speed),
            (true, false) => 0.0,
            (false, _) => rise,
        };
        (self.along_ground, self.takes_off) = (0.0, is_grounded && lifts);
        (state.cut_until, state.since_ground) = (None, state.since_ground.filter(|_| !lifts));
    }
}

/// The rise of the lift that `character` has left, which is part of its velocity.
fn lift_speed(character: &CharacterState, up: DVec3) -> f64 {
    match character.is_grounded() {
        true => 0.0,
        false => character.inherited.as_dvec3().dot(up),
    }
}

/// `vector` without its part along `up`. What only rounding leaves of a vertical one is nothing.
fn level(vector: DVec3, up: DVec3) -> DVec3 {
    let level = vector.reject_from_normalized(up);
    match level.length() > NO_RISE * vector.length() {
        true => level,
        false => DVec3::ZERO,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Character, CharacterConfig};

    #[test]
    fn a_jump_stores_no_negative_zero() {
        let character = Character::new(0.4, 1.8, CharacterConfig::default()).unwrap();
        for (slope_speed, rise) in [(0.0, -0.0), (-0.0, 0.0), (-0.0, -0.0)] {
            let mut body = character.spawn(Vec3::ZERO);
            body.set_velocity(Vec3::splat(rise));
            let mut state = MotorState {
                slope_speed,
                since_ground: Some(0.0),
                ..MotorState::default()
            };
            let jump = Controls::default().with_jump(true);
            (Motor::default().input(&mut state, &body, jump, 0.01)).unwrap();
            assert_eq!(state.cut_until.map(f32::to_bits), Some(0));
        }
    }
}
