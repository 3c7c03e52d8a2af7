//! What is refused, and how it is named.

use super::*;

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    on_a_floor(|player| {
        let (motor, mut knocked) = (player.motor, MotorState::default());
        knocked.knock_back(Vec3::NAN, 0.1);
        let cases = [
            (motor.with_gravity(-1.0), player.state, JUMP, 0.1, "gravity"),
            (
                motor.with_min_jump_height(0.0),
                player.state,
                JUMP,
                0.1,
                "min_jump_height",
            ),
            (
                motor,
                player.state,
                Controls::new(Vec3::INFINITY),
                0.1,
                "stick",
            ),
            (motor, player.state, JUMP.with_grip(f32::NAN), 0.1, "grip"),
            (motor, player.state, JUMP, -0.1, "dt"),
            (motor, knocked, JUMP, 0.1, "the knock-back"),
        ];
        for (motor, mut state, controls, dt, expected) in cases {
            let error = motor
                .input(&mut state, &player.rig.state, controls, dt)
                .unwrap_err();
            let (Error::NotFinite { name, .. } | Error::OutOfRange { name, .. }) = error else {
                panic!("{error}");
            };
            assert_eq!((name, state.jumped()), (expected, false));
        }
        let instant = motor.input(&mut player.state, &player.rig.state, RUN, 0.0);
        player.rig.step(instant.unwrap());
        assert_at(player.rig.position(), Vec3::ZERO, 1e-4);
    });
}

#[test]
fn each_bad_setting_is_named() {
    let (motor, config) = (Motor::default(), CharacterConfig::default());
    let state = Character::new(0.4, 1.8, config).unwrap().spawn(Vec3::ZERO);
    let of_motor = |it: Motor| {
        it.input(&mut MotorState::default(), &state, IDLE, 0.1)
            .err()
    };
    let of_config = |it| Character::new(0.4, 1.8, it).err();
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        let errors = [
            (
                "uphill_speed_scale",
                of_motor(motor.with_uphill_speed_scale(bad)),
            ),
            (
                "downhill_speed_scale",
                of_motor(motor.with_downhill_speed_scale(bad)),
            ),
            (
                "crouch_speed_scale",
                of_motor(motor.with_crouch_speed_scale(bad)),
            ),
            ("crouch_height", of_motor(motor.with_crouch_height(bad))),
            ("air_strafe", of_motor(motor.with_air_strafe(bad))),
            (
                "fall_gravity_scale",
                of_motor(motor.with_fall_gravity_scale(bad)),
            ),
            (
                "slope_jump_share",
                of_motor(motor.with_slope_jump_share(bad)),
            ),
            ("max_perch", of_config(config.with_max_perch(Some(bad)))),
            ("max_lip", of_config(config.with_max_lip(bad))),
            ("steep_friction", of_config(config.with_steep_friction(bad))),
        ];
        for (name, error) in errors {
            assert!(error.expect(name).to_string().starts_with(name), "{name}");
        }
    }
}
