//! The optional motor, which turns a stick and a jump button into a character's input.

mod controls;
mod jump;
#[cfg(feature = "serde")]
mod migrations;
mod run;
mod settings;
mod state;
#[cfg(feature = "serde")]
mod stored;

use glam::{DVec3, Vec3};

pub use self::controls::Controls;
use self::run::approach;
pub use self::settings::Motor;
pub use self::state::MotorState;
use self::state::Phase;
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
    /// A jump adds to the speed at which the ground lifts the character, so it clears a rising slope
    /// and the floor of a lift as it does level ground.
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
        state.validate()?;
        controls.validate()?;
        error::not_negative("dt", dt)?;
        error::unit("up", character.up)?;
        let mut next = *state;
        let input = self.drive(&mut next, character, &controls, dt);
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
        dt: f32,
    ) -> Input {
        let (up, seconds) = (character.up.as_dvec3().normalize(), f64::from(dt));
        let mut start = state.start(character, up);
        state.read_button(self, controls.jump);
        let jump = state.try_jump(self);
        if let Some(slope_speed) = jump {
            // A jump never slows a faster rise, as off a spring or the lip of a ramp.
            // Of 0 and -0, `max` may give either. Adding 0 makes the stored bits the same everywhere.
            state.cut_until = Some(slope_speed.max(start.rise as f32) + 0.0);
            start.rise = (self.jump_speed() + f64::from(slope_speed)).max(start.rise);
            state.take_off(&mut start, character);
        }
        state.jumped = jump.is_some();
        state.cut_until = (state.cut_until).filter(|&until| start.rise > f64::from(until));

        let is_grounded = character.is_grounded() && start.rise <= 0.0;
        let stick = level(controls.stick.as_dvec3(), up);
        let goal = self.goal(start.level, stick, controls, is_grounded);
        let run = approach(start.level, goal, f64::from(state.stun), seconds);
        let cut_until = state.cut_until.filter(|_| !controls.jump);
        let gravity = self.mean_gravity(start.rise, cut_until, seconds);
        let rise = start.rise + state.frame_speed(character, up);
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
}

impl MotorState {
    /// Takes up the velocity that the last tick left, or that of a knock-back.
    fn start(&mut self, character: &CharacterState, up: DVec3) -> Start {
        let (velocity, knock) = (character.velocity.as_dvec3(), self.knock.take());
        let inherited = character.inherited.as_dvec3().dot(up);
        let mut start = Start {
            level: match knock {
                Some(knock) => level(knock.as_dvec3(), up),
                None => self.resume(level(velocity, up)),
            },
            rise: velocity.dot(up),
            along_ground: 0.0,
            takes_off: false,
        };
        if let Some(ground) = character.ground {
            let slope_speed = -ground.rise_over(start.level, up);
            (self.lift_speed, self.slope_speed) = (inherited as f32, slope_speed as f32);
            (self.phase, self.air_jumps_used, self.cut_until) = (Phase::Walking, 0, None);
            // After a slide, the velocity has the slope's rise in it.
            let off_ground = |normal: Vec3| velocity.dot(normal.as_dvec3());
            let leaving = off_ground(ground.normal).min(off_ground(ground.contact_normal));
            if start.rise <= 0.0 || leaving <= ALONG_GROUND * velocity.length() {
                start.along_ground = core::mem::take(&mut start.rise);
            }
            self.since_ground = Some(0.0);
        } else {
            // Without `inherit_platform_velocity` the character has dropped the lift's speed.
            if self.phase == Phase::TakingOff {
                start.rise += f64::from(self.lift_speed) - inherited;
                self.phase = Phase::Flying;
            }
            start.rise -= self.frame_speed(character, up);
        }
        if let Some(knock) = knock.map(|knock| knock.as_dvec3()) {
            (start.rise, start.along_ground, self.cut_until) = (knock.dot(up), 0.0, None);
            if start.rise > NO_RISE * knock.length() {
                if character.is_grounded() {
                    start.rise += f64::from(self.slope_speed.max(0.0));
                }
                self.since_ground = None;
                self.take_off(&mut start, character);
            } else if character.is_grounded() {
                start.rise = 0.0;
            }
        }
        start
    }

    fn take_off(&mut self, start: &mut Start, character: &CharacterState) {
        start.takes_off = character.is_grounded();
        self.phase = match start.takes_off {
            true => Phase::TakingOff,
            false => Phase::Flying,
        };
    }

    /// What must be added to a speed of rise to give the character's own.
    fn frame_speed(&self, character: &CharacterState, up: DVec3) -> f64 {
        match self.phase {
            _ if character.is_grounded() => 0.0,
            Phase::Flying => self.lift_speed.into(),
            _ => character.inherited.as_dvec3().dot(up),
        }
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
