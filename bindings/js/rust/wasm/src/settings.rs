//! A character's settings, in the order of `src/settings.ts`.

use avoidance_parry::glam::Vec3;
use avoidance_parry::{Character, CharacterConfig, Controls, CrowdMember, Motor, MotorState};
use wasm_bindgen::prelude::*;

use crate::error::Failure;
use crate::exchange::{Reader, Writer};

#[derive(Clone, Copy)]
pub struct Settings {
    pub character: Character,
    pub motor: Motor,
    pub mass: f32,
    pub mask: u32,
    pub has_debug_lines: bool,
}

/// The settings that are plain numbers.
fn numbers<'a>(config: &'a mut CharacterConfig, motor: &'a mut Motor) -> [&'a mut f32; 24] {
    [
        &mut config.max_slope,
        &mut config.max_step,
        &mut config.snap,
        &mut config.max_lip,
        &mut config.steep_friction,
        &mut motor.speed,
        &mut motor.acceleration,
        &mut motor.friction,
        &mut motor.air_acceleration,
        &mut motor.air_friction,
        &mut motor.slide_acceleration,
        &mut motor.gravity,
        &mut motor.max_fall_speed,
        &mut motor.jump_height,
        &mut motor.min_jump_height,
        &mut motor.coyote_time,
        &mut motor.jump_buffer,
        &mut motor.uphill_speed_scale,
        &mut motor.downhill_speed_scale,
        &mut motor.crouch_speed_scale,
        &mut motor.crouch_height,
        &mut motor.air_strafe,
        &mut motor.fall_gravity_scale,
        &mut motor.slope_jump_share,
    ]
}

impl Settings {
    pub fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let (radius, height) = (reader.number(), reader.number());
        let (mut config, mut motor) = (CharacterConfig::default(), Motor::default());
        for number in numbers(&mut config, &mut motor) {
            *number = reader.number();
        }
        let mass = reader.number();
        config.flat_foot = reader.flag();
        config.constant_ground_speed = reader.flag();
        config.planar = reader.flag();
        config.inherit_platform_velocity = reader.flag();
        config.stay_with_platform = reader.flag();
        let has_debug_lines = reader.flag();
        config.max_drop = reader.optional(Reader::number);
        config.max_perch = reader.optional(Reader::number);
        motor.air_jumps = reader.integer() as u8;
        let mask = reader.integer();

        let character = Character::new(radius, height, config)?;
        // The motor checks its settings when it runs. A trial refuses them now, and not in a step.
        let (state, controls) = (character.spawn(Vec3::ZERO), Controls::default());
        motor.input(&mut MotorState::default(), &state, controls, 0.0)?;
        if mass <= 0.0 {
            return Err(format!("mass is {mass}, but must be above 0").into());
        }
        Ok(Self {
            character,
            motor,
            mass,
            mask,
            has_debug_lines,
        })
    }
}

/// Writes the library's defaults of the plain numbers, the mass last, so that they stand in one place.
#[wasm_bindgen]
pub fn write_default_numbers() {
    let (mut config, mut motor) = (CharacterConfig::default(), Motor::default());
    let mut writer = Writer::default();
    for number in numbers(&mut config, &mut motor) {
        writer.number(*number);
    }
    if let Ok(person) = Character::new(0.4, 1.8, config) {
        writer.number(CrowdMember::new(person, person.spawn(Vec3::ZERO)).mass);
    }
}
