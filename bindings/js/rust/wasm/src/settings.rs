//! A character's settings and controls, in the order of `src/settings.ts` and `src/input.ts`.

use avoidance_parry::{Anchor, Controls, Drive, Input, Mode, Settings};
use wasm_bindgen::prelude::*;

use crate::exchange::{Reader, Writer};

pub const ANCHORS: [Anchor; 3] = [Anchor::Feet, Anchor::Center, Anchor::Head];

/// The settings that are plain numbers.
fn numbers(settings: &mut Settings) -> [&mut f32; 33] {
    let (config, motor) = (&mut settings.config, &mut settings.motor);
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
        &mut settings.flying.speed,
        &mut settings.flying.acceleration,
        &mut settings.flying.drift,
        &mut settings.swimming.speed,
        &mut settings.swimming.acceleration,
        &mut settings.swimming.drift,
        &mut settings.scale,
        &mut settings.mass,
        &mut settings.push_force,
    ]
}

fn flags(settings: &mut Settings) -> [&mut bool; 10] {
    let config = &mut settings.config;
    [
        &mut config.flat_foot,
        &mut config.constant_ground_speed,
        &mut config.planar,
        &mut config.inherit_platform_velocity,
        &mut config.stay_with_platform,
        &mut settings.detects_triggers,
        &mut settings.is_immovable,
        &mut settings.can_be_stood_on,
        &mut settings.has_weight,
        &mut settings.rounds_state,
    ]
}

pub fn read_settings(reader: &mut Reader) -> Settings {
    let mut settings = Settings::new(reader.number(), reader.number());
    for number in numbers(&mut settings) {
        *number = reader.number();
    }
    for flag in flags(&mut settings) {
        *flag = reader.flag();
    }
    settings.config.max_drop = reader.optional(Reader::number);
    settings.config.max_perch = reader.optional(Reader::number);
    settings.locked_axes = [(); 3].map(|()| reader.optional(Reader::vector));
    settings.motor.air_jumps = reader.integer() as u8;
    (settings.with_mask(reader.integer()))
        .with_team(reader.integer())
        .with_collides_with(reader.integer())
        .with_yields_to(reader.integer())
}

/// Writes the library's defaults of the plain numbers and flags, so that they stand in one place.
#[wasm_bindgen]
pub fn write_defaults() {
    let (mut settings, mut writer) = (Settings::default(), Writer::default());
    for number in numbers(&mut settings) {
        writer.number(*number);
    }
    for flag in flags(&mut settings) {
        writer.number(*flag);
    }
}

/// The controls, and the `dt` that comes before them.
pub fn read_controls(reader: &mut Reader) -> (Controls, f32) {
    let (dt, drive, vector) = (reader.number(), reader.integer(), reader.vector());
    let mut controls = match drive {
        0 => Controls::new(vector),
        1 => Controls::velocity(vector),
        2 => Controls::root_motion(vector),
        _ => Controls::default().with_drive(Drive::Input(Input::velocity(vector, dt))),
    };
    (controls.jump, controls.slide) = (reader.flag(), reader.flag());
    // Most steps use none of the rest.
    if reader.flag() {
        (controls.drop_through, controls.snap) = (reader.flag(), reader.flag());
        (controls.grip, controls.nudge) = (reader.number(), reader.vector());
        controls.anchor = ANCHORS[reader.integer() as usize];
        let (mode, surface) = (reader.integer() as usize, reader.optional(Reader::number));
        controls.mode = [
            Mode::Walk,
            Mode::Fly,
            Mode::Swim { surface },
            Mode::Free,
            Mode::Classic,
        ][mode];
        controls.up = reader.optional(Reader::vector);
        controls.height = reader.optional(Reader::number);
        controls.radius = reader.optional(Reader::number);
    }
    (controls, dt)
}
