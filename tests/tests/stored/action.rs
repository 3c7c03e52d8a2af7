//! The motor, the memory of dynamic bodies, and the inputs that slide or do not snap.

use avoidance_core::glam::{Vec3, vec3};
use avoidance_core::{Anchor, Controls, Input, MassState, Motor, MotorState};

use crate::{assert_stored, open};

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
