//! Launches, slides and the motor.

use super::prelude::*;

/// A ramp of 30° that rises along X from the origin to x = 4.
fn add_ramp(game: &mut Game) {
    let tilt = Quat::from_rotation_z(30_f32.to_radians());
    let length = 4. / 30_f32.to_radians().cos();
    let place = Transform::from_translation(tilt * vec3(length / 2., -0.5, 0.));
    game.spawn((Collider::cuboid(length, 1., 4.), place.with_rotation(tilt)));
}

#[test]
fn a_launch_works_on_the_ground_and_in_the_air() {
    let (mut game, player) = Game::on_a_floor();
    game.input(player).launch = Some(Vec3::Y * 10.);
    assert_about(game.peak(player, RATE / 2), 2.5, REST);
    game.input(player).launch = Some(Vec3::Y * 10.);
    assert_about(game.peak(player, RATE / 2), 5.0, REST);

    let [landing] = game.collect::<ControllerLanded>(RATE)[..] else {
        panic!("it must land once");
    };
    assert_about(landing.impact_speed, (2. * 20. * 5_f32).sqrt(), 20. * DT);
}

#[test]
fn a_slide_keeps_its_momentum_and_comes_back_down_a_ramp() {
    let mut game = Game::empty();
    let tilt = Quat::from_rotation_z(30_f32.to_radians());
    game.spawn((
        Collider::cuboid(80., 1., 9.),
        Transform::from_translation(tilt * Vec3::Y * -0.5).with_rotation(tilt),
    ));
    let player = game.player(Vec3::Y * 0.1);
    game.run(RATE / 4);
    let start = game.feet(player).y;
    game.input(player).slide = Some(Vec3::ZERO);
    game.input(player).launch = Some(tilt * Vec3::X * 10.);
    assert_about(
        game.peak(player, 2 * RATE) - start,
        10. * 10. / (2. * 20.),
        0.05,
    );
    assert_near(
        game.output(player).velocity(),
        (tilt * Vec3::X * -10.).into(),
        0.2,
    );
}

#[test]
fn the_velocity_along_the_ground_has_the_slopes_rise() {
    let (mut game, player) = Game::on_a_floor();
    add_ramp(&mut game);
    game.walk(player, Vec3::X * 3., RATE / 2);
    let rise = 3. * 30_f32.to_radians().tan();
    assert_near(
        game.output(player).velocity_along_ground(),
        [3., rise, 0.],
        0.01,
    );
}

#[test]
fn without_snap_it_leaves_ground_that_falls_away() {
    for no_snap in [false, true] {
        let mut game = Game::empty();
        game.floor();
        game.spawn(block([-1., 0., -1.], [1., 0.25, 1.]));
        let player = game.player(Vec3::Y * 0.25);
        game.input(player).no_snap = no_snap;
        game.walk(player, Vec3::Z * 8., 2);
        let departures = game.collect::<ControllerLeftGround>(RATE);
        assert_eq!(departures.len(), usize::from(no_snap));
    }
}

#[test]
fn a_crouch_in_the_air_can_pull_the_feet_up() {
    let (mut game, player) = Game::on_a_floor();
    game.input(player).anchor = Anchor::Head;
    game.input(player).jump = Some(6.0);
    game.run(4);
    game.input(player).height = Some(1.0);
    assert_about(game.peak(player, RATE), 0.9 + 0.8, 0.005);
    game.input(player).height = Some(1.8);
    game.run(1);
    assert_eq!(
        game.get::<ControllerState>(player)
            .character()
            .unwrap()
            .height(),
        1.8
    );
    assert_near(game.feet(player), [0., 0., 0.], REST);
}

#[test]
fn it_stands_up_in_a_rising_lift() {
    let mut game = Game::empty();
    let lift = game.spawn((RigidBody::Kinematic, block([-2., -1., -2.], [2., 0., 2.])));
    let player = game.player(Vec3::ZERO);
    game.run(2);
    game.get_mut::<LinearVelocity>(lift).y = 6.0;
    for height in [1.0, 1.8] {
        game.input(player).height = Some(height);
        game.run(1);
        assert_eq!(
            game.get::<ControllerState>(player)
                .character()
                .unwrap()
                .height(),
            height
        );
    }
    assert_near(game.output(player).inherited_velocity(), [0., 6., 0.], 1e-4);
}

fn with_a_motor(settings: Motor) -> (Game, Entity) {
    let (mut game, player) = Game::on_a_floor();
    game.entity(player).insert(ControllerMotor::new(settings));
    (game, player)
}

#[test]
fn a_motor_speeds_up_by_the_grip_of_its_ground() {
    for (grip, yields) in [(1.0, false), (0.2, false), (0.2, true)] {
        let (mut game, player) = with_a_motor(Motor::default());
        game.spawn((
            ControllerSurface::default().with_grip(grip),
            block([-9., 0., -9.], [9., 0.1, 9.]),
        ));
        game.entity(player).insert(standing_at(Vec3::Y * 0.1));
        if yields {
            game.entity(player).insert(Yielding::default());
        }
        game.run(2);
        game.get_mut::<ControllerMotor>(player).stick = Vec3::X;
        game.run(RATE);
        assert_about(game.feet(player).x, 6. - 6. * 6. / (2. * 50. * grip), 0.01);
    }
}

#[test]
fn a_motor_jumps_twice_and_misses_no_short_press() {
    let (mut game, player) =
        with_a_motor(Motor::default().with_air_jumps(1).with_min_jump_height(1.2));
    for expected in [1.2, 2.4] {
        for is_down in [true, false] {
            game.get_mut::<ControllerMotor>(player).hold_jump(is_down);
        }
        assert_about(game.peak(player, 20), expected, 0.01);
    }
    assert_eq!(
        game.get::<ControllerState>(player).motor().air_jumps_used(),
        1
    );
}

#[test]
fn a_motor_misses_no_short_release() {
    // The button is held, or tapped for the step before.
    for first in [&[true][..], &[true, false]] {
        let (mut game, player) =
            with_a_motor(Motor::default().with_air_jumps(1).with_min_jump_height(1.2));
        let mut jumps = 0;
        for (states, steps) in [(first, 1), (&[false, true], 2)] {
            for &is_down in states {
                game.get_mut::<ControllerMotor>(player).hold_jump(is_down);
            }
            for _ in 0..steps {
                game.run(1);
                jumps += u8::from(game.output(player).jumped());
            }
        }
        assert_eq!(jumps, 2, "{first:?}");
    }
}

#[test]
fn a_knock_back_overrides_the_stick() {
    let (mut game, player) = with_a_motor(Motor::default());
    let mut motor = game.get_mut::<ControllerMotor>(player);
    motor.stick = Vec3::X;
    motor.knock_back(Vec3::X * -8., 0.5);
    game.run(RATE / 2);
    assert_near(game.feet(player), [-4., 0., 0.], 0.01);
}

#[test]
fn a_motor_pushes_a_crate_at_speed() {
    let (mut game, player) = with_a_motor(Motor::default().with_speed(3.0));
    let load = game.spawn((
        RigidBody::Dynamic,
        Mass(40.),
        block([1., 0., -1.], [3., 1., 1.]),
    ));
    game.get_mut::<ControllerMotor>(player).stick = Vec3::X;
    game.run(3 * RATE);
    assert!(game.position(load).x - 2. > 6.5, "{}", game.position(load));
}
