//! Knock-backs, pushes, and ticks that the game drives itself.

use super::*;

#[test]
fn a_knock_back_overrides_the_controls_for_its_time() {
    on_a_floor(|player| {
        player.state.knock_back(Vec3::new(-8.0, 5.0, 0.0), 0.5);
        let end = player.hold(RUN.with_jump(true), 0.5);
        assert_at(end, [-4.0, 0.0, 0.0], 0.002);
        assert_near(player.highest, 0.5, APEX);
        assert_eq!(player.jumps, 0);
        assert_near(player.hold(IDLE, 1.0).x, -4.0 - 64.0 / 80.0, 0.002);
        assert!(!player.state.is_knocked_back());
    });
}

#[test]
fn a_knock_back_ends_on_its_last_tick() {
    let mut scene = Scene::default();
    scene.colliders.push(floor());
    each_rate(&scene, |player| {
        player.state.knock_back(Vec3::X * 20.0, 0.2);
        while player.state.is_knocked_back() {
            player.tick(IDLE);
        }
        assert_at(player.rig.position(), [4.0, 0.0, 0.0], 0.002);
    });
}

#[test]
fn a_push_in_a_crowd_moves_it_alike_at_any_tick_rate() {
    let mut scene = Scene::default();
    scene.colliders.push(floor());
    let pushed = |rate: f32| {
        let (mut rig, dt) = (Rig::new(&scene, ENGINES[0]), 1.0 / rate);
        let member = |x: f32| CrowdMember::new(rig.character, rig.character.spawn(Vec3::X * x));
        let mut members = [member(0.0).with_mass(280.0), member(-0.8)];
        let (mut crowd, mut state) = (YieldingCrowd::new(), MotorState::default());
        for _ in 0..rate as u32 {
            let [player, enemy] = &mut members;
            let heading = (player.state.position() - enemy.state.position()).normalize();
            player.input = (Motor::default().input(&mut state, &player.state, IDLE, dt)).unwrap();
            enemy.input = Gravity::new(25.0).input(&enemy.state, heading * 3.0, None, dt);
            rig.ask(|world, _, _| crowd.step(&mut members, |_, _| world));
        }
        members[0].state.position().length()
    };
    // By mass, the two go on at no more than a fifth of the enemy's 3 m/s.
    for rate in [30.0, 60.0, 240.0] {
        assert!(
            (0.1..0.61).contains(&pushed(rate)),
            "{} at {rate} Hz",
            pushed(rate)
        );
    }
}

#[test]
fn a_knock_back_wears_off_under_another_input() {
    on_a_floor(|player| {
        player.state.knock_back(Vec3::X, 0.5);
        player.hold(IDLE, 0.1);
        player.walk(Vec3::ZERO, 0.2);
        player.hold(IDLE, 0.1);
        assert!(player.state.is_knocked_back());
        player.hold(IDLE, 0.1);
        assert!(!player.state.is_knocked_back());

        // One that has yet to begin loses no time.
        player.walk(Vec3::ZERO, 1.0);
        player.state.knock_back(Vec3::X, 0.5);
        player.hold(IDLE, 0.4);
        assert!(player.state.is_knocked_back());
    });
}

#[test]
fn a_landing_under_another_input_gives_the_air_jumps_back() {
    each_rate(&cliff(), |player| {
        player.motor.air_jumps = 1;
        for controls in [JUMP, IDLE, JUMP, IDLE] {
            player.hold(controls, 0.1);
        }
        assert_eq!(player.state.air_jumps_used(), 1);
        player.walk(Vec3::X * 2.0, 2.2);
        assert!(player.rig.position().y < -1.0);
        player.tick(JUMP);
        assert_eq!((player.jumps, player.state.air_jumps_used()), (3, 1));
    });
}

#[test]
fn another_inputs_jump_or_a_fall_after_a_teleport_leaves_no_coyote_jump() {
    on_a_floor(|player| {
        player.tick(IDLE);
        player.rig.step(player.rig.walking(Vec3::ZERO, Some(5.0)));
        player.tick(JUMP);
        player.hold(IDLE, 1.0);
        player.rig.state.teleport(Vec3::Y * 9.0);
        player.walk(Vec3::ZERO, 0.3);
        player.tick(JUMP);
        assert_eq!(player.jumps, 0);
    });
}

#[test]
fn a_velocity_that_the_game_sets_in_a_turn_is_taken_as_it_is() {
    for velocity in [Vec3::ZERO, Vec3::X * 15.0] {
        on_a_floor(|player| {
            player.hold(RUN, 0.5);
            player.tick(Controls::new(Vec3::Z));
            player.rig.state.set_velocity(velocity);
            player.tick(IDLE.with_grip(0.0));
            assert_at(player.rig.state.velocity(), velocity, 1e-5);
        });
    }
}
