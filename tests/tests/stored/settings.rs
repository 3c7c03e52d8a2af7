//! Settings and inputs, each against the same value built in code.

use avoidance_core::glam::{Vec3, vec3};
use avoidance_core::{CapsuleShape, Character, CharacterConfig, Config, Gravity, Input};

use crate::{assert_stored, assert_written, forms};

fn tuned(mut config: Config) -> Config {
    (config.padding, config.tolerance, config.min_slip) = (0.02, 0.002, 0.03);
    config
}

/// No two fields have the same value in both `walker` and `top_down`.
fn walker() -> CharacterConfig {
    let mut config = CharacterConfig::default();
    config.mover = tuned(Config::default());
    (config.max_slope, config.max_step, config.snap) = (0.75, 0.25, 0.5);
    (config.max_drop, config.inherit_platform_velocity) = (Some(1.5), false);
    (config.flat_foot, config.constant_ground_speed) = (true, true);
    config
}

fn top_down() -> CharacterConfig {
    let mut config = walker();
    (config.max_drop, config.constant_ground_speed) = (None, false);
    config.planar = true;
    config
}

#[test]
fn the_movers_settings() {
    assert_stored("config", tuned(Config::default()));
    assert_stored("classic_config", tuned(Config::classic()));
    let shape = CapsuleShape::new(0.25, 1.5).with_axis(Vec3::NEG_Z);
    assert_stored("capsule_shape", shape.with_offset(vec3(1.0, 2.0, 3.0)));
}

#[test]
fn a_characters_settings() {
    let mut rider = top_down();
    rider.inherit_platform_velocity = true;
    assert_stored("walker_config", walker());
    assert_stored("top_down_config", top_down());
    assert_stored("rider_config", rider);
    assert_stored("character", Character::new(0.5, 2.0, walker()).unwrap());
    assert_stored("gravity", Gravity::new(9.5));
}

#[test]
fn a_characters_latest_settings() {
    let config = (walker().with_max_perch(Some(0.125)).with_max_lip(0.1875))
        .with_steep_friction(0.625)
        .with_stay_with_platform(true);
    assert_written("walker_config_v2", config);
    assert_written("character_v2", Character::new(0.5, 2.0, config).unwrap());
}

#[test]
fn settings_that_are_left_out_take_their_defaults() {
    let mut config = CharacterConfig::default();
    (config.snap, config.mover.padding) = (0.5, 0.02);
    let json = r#"{"snap":0.5,"mover":{"padding":0.02}}"#;
    assert_eq!(
        serde_json::from_str::<CharacterConfig>(json).unwrap(),
        config
    );
}

#[test]
fn a_stored_character_is_checked() {
    let (mut bytes, json) = forms("character");
    let too_wide = json.replace(r#""radius":0.5"#, r#""radius":1.5"#);
    assert!(serde_json::from_str::<Character>(&too_wide).is_err());
    bytes[..4].copy_from_slice(&1.5_f32.to_le_bytes());
    assert!(postcard::from_bytes::<Character>(&bytes).is_err());
}

#[test]
fn each_kind_of_input() {
    let (motion, up, dt) = (vec3(1.0, -2.0, 3.0), vec3(0.0, 0.5, 2.0), 0.25);
    let mut state = Character::new(0.5, 2.0, walker())
        .unwrap()
        .spawn(Vec3::ZERO);
    state.set_velocity(vec3(0.0, -4.0, 0.0));
    let gravity = Gravity::new(9.5);
    let inputs = [
        ("velocity_input", Input::velocity(motion, dt)),
        ("displacement_input", Input::displacement(motion, dt)),
        ("gravity_input", gravity.input(&state, motion, None, dt)),
        ("jump_input", gravity.input(&state, motion, Some(6.0), dt)),
    ];
    for (name, input) in inputs {
        assert_stored(name, input);
        assert_stored(&format!("{name}_with_up"), input.with_up(up));
    }
}
