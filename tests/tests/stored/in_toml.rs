//! What a game has stored must open in every later release. Add to these texts; never change them.

use avoidance_core::glam::Vec3;
use avoidance_core::{Character, CharacterState, Input};

const CHARACTER: &str = "
radius = 0.5
height = 2.0

[config]
max_slope = 0.75
max_step = 0.25
snap = 0.5
max_drop = 1.0
flat_foot = true
constant_ground_speed = true
planar = false
inherit_platform_velocity = true
mover = { padding = 0.02, tolerance = 0.002, min_slip = 0.01, classic = false }
";

const STATE: &str = r#"
position = [1.0, 2.0, 3.0]
velocity = [4.0, 0.0, 0.0]
inherited = [0.0, 0.0, 0.0]
up = [0.0, 1.0, 0.0]
height = 1.5

[ground]
hold = "Face"
point = [1.0, 2.0, 3.0]
touch_normal = [0.0, 1.0, 0.0]
normal = [0.0, 1.0, 0.0]
tread_height = 0.0
"#;

const INPUT: &str = "
motion = { Velocity = [1.0, 0.0, 0.0] }
dt = 0.25
up = [0.0, 0.0, 1.0]
";

#[test]
fn a_stored_character_opens() {
    let character: Character = toml::from_str(CHARACTER).unwrap();
    let config = character.config();
    assert_eq!((character.radius(), character.height()), (0.5, 2.0));
    assert_eq!(
        [config.max_slope, config.max_step, config.snap],
        [0.75, 0.25, 0.5]
    );
    assert_eq!((config.max_drop, config.mover.padding), (Some(1.0), 0.02));
    assert!(config.flat_foot && config.constant_ground_speed && config.inherit_platform_velocity);
}

#[test]
fn a_stored_character_is_checked() {
    let too_short = CHARACTER.replace("height = 2.0", "height = 0.5");
    let refusal = toml::from_str::<Character>(&too_short).unwrap_err();
    assert!(refusal.to_string().contains("height is 0.5"), "{refusal}");
}

#[test]
fn a_stored_state_and_input_open() {
    let state: CharacterState = toml::from_str(STATE).unwrap();
    assert_eq!(state.position(), Vec3::new(1.0, 2.0, 3.0));
    assert_eq!((state.velocity(), state.up()), (Vec3::X * 4.0, Vec3::Y));
    assert_eq!((state.height(), state.is_grounded()), (1.5, true));
    let input: Input = toml::from_str(INPUT).unwrap();
    assert_eq!(input, Input::velocity(Vec3::X, 0.25).with_up(Vec3::Z));
}
