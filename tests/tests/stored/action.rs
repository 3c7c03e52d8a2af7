//! The motor, the memory of dynamic bodies, and the inputs that slide or do not snap.

use avoidance_core::glam::{Vec3, vec3};
use avoidance_core::{Anchor, Controls, Input, MassState, Motor, MotorState};

use crate::{assert_stored, assert_written, open};

#[test]
fn a_motor_and_its_controls() {
    let motor = (Motor::default().with_speed(1.0).with_acceleration(2.0))
        .with_friction(3.0)
        .with_air_acceleration(4.0)
        .with_air_friction(5.0)
        .with_slide_acceleration(6.0)
        .with_gravity(7.0)
        .with_max_fall_speed(8.0)
        .with_jump_height(1.5)
        .with_min_jump_height(0.5)
        .with_air_jumps(2)
        .with_coyote_time(0.125)
        .with_jump_buffer(0.25);
    assert_stored("motor", motor);
    let motor = (motor
        .with_uphill_speed_scale(0.75)
        .with_downhill_speed_scale(1.25))
    .with_crouch_speed_scale(0.375)
    .with_crouch_height(1.125)
    .with_air_strafe(9.0)
    .with_fall_gravity_scale(2.5)
    .with_slope_jump_share(0.625);
    assert_written("motor_v2", motor);
    let controls = Controls::new(vec3(1.0, 0.0, -0.5));
    assert_stored("controls", controls.with_jump(true).with_grip(0.25));
    assert_stored("anchors", [Anchor::Feet, Anchor::Center, Anchor::Head]);
}

#[test]
fn a_motors_states() {
    assert_stored("fresh_motor_state", MotorState::default());
    assert!(open::<MotorState>("motor_state_taking_off").jumped());
    let state: MotorState = open("motor_state");
    assert_eq!(state.air_jumps_used(), 2);
    assert!(state.is_knocked_back() && !state.jumped());
    assert_written("motor_state_v2", state);
}

#[test]
fn a_motors_settings_that_are_left_out_take_their_defaults() {
    let motor: Motor = toml::from_str("air_strafe = 3\nspeed = 4\nunknown = 1").unwrap();
    assert_eq!(motor, Motor::default().with_speed(4.0).with_air_strafe(3.0));
}

#[test]
fn a_motor_can_be_flattened_into_a_games_settings() {
    #[derive(serde::Deserialize)]
    struct Hero {
        lives: u8,
        #[serde(flatten)]
        motor: Motor,
    }
    let hero: Hero = serde_json::from_str(r#"{"air_strafe":3,"lives":2}"#).unwrap();
    assert_eq!(
        (hero.lives, hero.motor),
        (2, Motor::default().with_air_strafe(3.0))
    );
}

#[test]
fn a_motors_input() {
    let (state, controls) = (open("spawned_state"), Controls::default());
    let motor = Motor::default().with_air_friction(0.0).with_gravity(8.0);
    let input = motor.input(&mut MotorState::default(), &state, controls, 0.25);
    assert_written("motor_input", input.unwrap());
}

#[test]
fn mass_states() {
    assert_stored("fresh_mass_state", MassState::default());
    let state: MassState = open("mass_state");
    assert_eq!(state.shove_velocity(), vec3(1.0, 2.0, 3.0));
}

#[test]
fn inputs_that_slide_or_do_not_snap() {
    let slide = Input::slide(vec3(1.0, -2.0, 3.0), Vec3::NEG_Y * 9.5, 0.25);
    assert_stored("slide_input", slide);
    for name in ["velocity_input", "displacement_input", "jump_input"] {
        let input = open::<Input>(name).without_snap();
        assert_stored(&format!("{name}_without_snap"), input);
    }
}
