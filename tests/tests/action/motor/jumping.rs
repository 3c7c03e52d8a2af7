//! Jumps, their grace times, and flight.

use super::*;

#[test]
fn a_held_jump_is_full_and_comes_once() {
    on_a_floor(|player| {
        player.hold(JUMP, 3.0);
        assert_near(player.highest, 1.2, APEX);
        assert_eq!(player.jumps, 1);
    });
}

#[test]
fn a_short_press_jumps_lower() {
    on_a_floor(|player| {
        player.hold(JUMP, 0.1);
        player.hold(IDLE, 1.0);
        // After the release, gravity is 1.2 / 0.4 times as strong.
        let speed = 60.0_f32.sqrt();
        let expected = speed * 0.1 - 0.125 + (speed - 2.5).powi(2) / 150.0;
        assert_near(player.highest, expected, 3.0 * APEX);
    });
}

#[test]
fn air_jumps_are_counted_and_come_back_on_the_ground() {
    on_a_floor(|player| {
        player.motor = player.motor.with_air_jumps(1).with_min_jump_height(1.2);
        for round in 1..=2 {
            let first = player.hold(JUMP, 0.2).y;
            assert!(first > 1.0);
            let from = player.hold(IDLE, 0.1).y;
            player.hold(JUMP, 0.1);
            player.hold(IDLE, 0.1);
            player.hold(JUMP, 2.0);
            player.hold(IDLE, 0.1);
            assert_near(player.highest, from + 1.2, APEX);
            assert_eq!(player.jumps, 2 * round);
        }
    });
}

#[test]
fn it_jumps_within_the_coyote_time_and_no_later() {
    for (delay, jumps) in [(0.03, 1), (0.14, 0)] {
        each_rate(&cliff(), |player| {
            while !player.tick(RUN).left_ground() {}
            let from = player.hold(RUN, delay).y;
            let end = player.hold(RUN.with_jump(true), 0.3).y;
            assert_eq!((player.jumps, end > from + 1.1), (jumps, jumps == 1));
        });
    }
}

#[test]
fn a_pause_on_the_last_tick_of_the_coyote_time_loses_no_jump() {
    for (dt, ticks) in [(1.0 / 30.0, 3), (1.0 / 60.0, 6), (1.0 / 120.0, 12)] {
        on_a_floor(|player| {
            player.hold(IDLE, 0.1);
            let (motor, mut state) = (player.motor, MotorState::default());
            let mut body = player.rig.state;
            motor.input(&mut state, &body, IDLE, dt).unwrap();
            body.teleport(Vec3::Y * 5.0);
            for seconds in (1..ticks).map(|_| dt).chain([0.0]) {
                motor.input(&mut state, &body, IDLE, seconds).unwrap();
            }
            motor.input(&mut state, &body, JUMP, dt).unwrap();
            assert!(state.jumped(), "{dt}");
        });
    }
}

#[test]
fn an_early_press_waits_for_the_ground_but_not_for_ever() {
    // A drop of 2 m takes 0.4 s.
    for (press_at, jumps) in [(0.33, 1), (0.2, 0)] {
        on_a_floor(|player| {
            player.rig.state.teleport(Vec3::Y * 2.0);
            player.hold(IDLE, press_at);
            player.hold(JUMP, 1.0);
            assert_eq!(player.jumps, jumps);
        });
    }
}

/// A full jump lasts 2 v / g.
fn assert_full_flight(player: &mut Player, controls: Controls) {
    let (expected, dt) = (2.0 * 60.0_f32.sqrt() / 25.0, player.rig.dt);
    assert_near(
        player.flight(controls.with_jump(true)),
        expected + dt / 2.0,
        dt * 0.6,
    );
}

#[test]
fn with_all_of_the_slopes_rise_a_jump_lasts_as_long_as_on_the_level() {
    let mut scene = Scene::of([slope(44.0)]);
    scene.start = Vec3::Y;
    each_rate(&scene, |player| {
        player.motor.slope_jump_share = 1.0;
        player.hold(RUN, 0.5);
        assert_full_flight(player, RUN);
    });
}

fn lift(speed: f32, inherits: bool) -> Scene {
    let deck = Collider::cuboid([9.0, 1.0, 9.0]).at([0.0, -0.5, 0.0]);
    let mut scene = Scene::of([deck.named("lift")]);
    scene.inherit_platform_velocity = inherits;
    scene.edits.push(Edit::new(2, "lift", Action::Move));
    scene.edits[0].velocity = Some(Vec3::Y * speed);
    scene
}

#[test]
fn a_jump_in_a_lift_is_as_high_over_its_floor() {
    for speed in [5.0, -5.0, 9.0, 12.0, -70.0] {
        each_rate(&lift(speed, true), |player| {
            let start = player.hold(IDLE, 0.2).y;
            let height = player.hold(JUMP, 0.3).y - start - speed * 0.3;
            assert_near(height, 60.0_f32.sqrt() * 0.3 - 12.5 * 0.09, 0.002);
            player.hold(IDLE, 1.0);
            assert_full_flight(player, IDLE);
        });
    }
}

#[test]
fn in_a_lift_it_jumps_as_gravity_does() {
    for (speed, inherits) in [3.0, -3.0, 12.0]
        .into_iter()
        .flat_map(|it| [(it, true), (it, false)])
    {
        each_rate(&lift(speed, inherits), |player| {
            player.hold(IDLE, 0.2);
            let (mut twin, dt) = (player.rig.state, player.rig.dt);
            for tick in 0..player.rig.ticks(1.0) {
                player.tick(JUMP);
                let jump = (tick == 0).then_some(60.0_f32.sqrt());
                let input = Gravity::new(25.0).input(&twin, Vec3::ZERO, jump, dt);
                (player.rig)
                    .ask(|world, character, _| character.step(world, &mut twin, input).unwrap());
                assert_at(twin.position(), player.rig.position(), 0.001);
            }
        });
    }
}

#[test]
fn a_fall_stops_speeding_up_at_the_top_speed() {
    each_rate(&cliff(), |player| {
        player.motor.max_fall_speed = 11.0;
        player.rig.state.teleport(Vec3::X * 20.0);
        assert_near(player.hold(IDLE, 2.0).y, -22.0 + 121.0 / 50.0, APEX);
        assert_near(player.rig.state.velocity().y, -11.0, 1e-4);
    });
}

#[test]
fn the_stick_steers_a_flight_and_does_not_brake_it() {
    each_rate(&cliff(), |player| {
        player.rig.state.teleport(Vec3::X * 20.0);
        assert_near(player.hold(RUN, 1.0).x, 26.0 - 36.0 / 40.0, 0.001);
        player.rig.state.set_velocity(Vec3::X * 15.0);
        assert_near(player.hold(RUN, 1.0).x, 40.1, 0.002);
    });
}
