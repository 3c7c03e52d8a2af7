//! The layouts and names of older stored motors, their states and controls. They are read, and never written.

use glam::Vec3;
use serde::Deserialize;
use serde::de::SeqAccess;

use super::{Controls, Motor, MotorState};
use crate::support::stored::{Rest, layout};

pub(super) fn motor_v1<'de, A: SeqAccess<'de>>(
    speed: f32,
    mut rest: Rest<A>,
) -> Result<Motor, A::Error> {
    Ok(Motor {
        speed,
        acceleration: rest.field()?,
        friction: rest.field()?,
        air_acceleration: rest.field()?,
        air_friction: rest.field()?,
        slide_acceleration: rest.field()?,
        gravity: rest.field()?,
        max_fall_speed: rest.field()?,
        jump_height: rest.field()?,
        min_jump_height: rest.field()?,
        air_jumps: rest.field()?,
        coyote_time: rest.field()?,
        jump_buffer: rest.field()?,
        ..Motor::default()
    })
}

pub(super) fn controls_v1<'de, A: SeqAccess<'de>>(
    stick: Vec3,
    mut rest: Rest<A>,
) -> Result<Controls, A::Error> {
    Ok(Controls {
        jump: rest.field()?,
        slide: rest.field()?,
        grip: rest.field()?,
        ..Controls::new(stick)
    })
}

layout! {
    #[derive(Deserialize)]
    #[allow(dead_code, reason = "the speed of a lift is now the character's alone")]
    pub(super) struct StateV1 {
        mean_velocity: Vec3,
        end_velocity: Vec3,
        was_jump_down: bool,
        since_press: Option<f32>,
        since_ground: Option<f32>,
        air_jumps_used: u8,
        lift_speed: f32,
        slope_speed: f32,
        phase: Phase,
        cut_until: Option<f32>,
        knock: Option<Vec3>,
        stun: f32,
        jumped: bool,
    }
}

#[derive(Deserialize)]
enum Phase {
    Walking,
    TakingOff,
    Flying,
}

impl StateV1 {
    pub fn by_position<'de, A: SeqAccess<'de>>(
        mean_velocity: Vec3,
        mut rest: Rest<A>,
    ) -> Result<Self, A::Error> {
        Ok(Self {
            mean_velocity,
            end_velocity: rest.field()?,
            was_jump_down: rest.field()?,
            since_press: rest.field()?,
            since_ground: rest.field()?,
            air_jumps_used: rest.field()?,
            lift_speed: rest.field()?,
            slope_speed: rest.field()?,
            phase: rest.field()?,
            cut_until: rest.field()?,
            knock: rest.field()?,
            stun: rest.field()?,
            jumped: rest.field()?,
        })
    }

    pub fn migrate(self) -> MotorState {
        MotorState {
            mean_velocity: self.mean_velocity,
            end_velocity: self.end_velocity,
            was_jump_down: self.was_jump_down,
            since_press: self.since_press,
            since_ground: self.since_ground,
            air_jumps_used: self.air_jumps_used,
            slope_speed: self.slope_speed,
            cut_until: self.cut_until,
            knock: self.knock,
            stun: self.stun,
            jumped: self.jumped,
        }
    }
}
