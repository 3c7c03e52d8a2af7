//! The motor, with its defaults: 6 m/s, 50 m/s² up and 40 down, gravity 25 and a jump of 1.2 m.

use avoidance_conformance::Scene;
use avoidance_conformance::scene::{Action, Collider, Edit};
use avoidance_core::glam::Vec3;
use avoidance_core::{
    Character, CharacterConfig, Controls, CrowdMember, Error, Gravity, Motor, MotorState, Stepped,
    YieldingCrowd,
};

use crate::engines::ENGINES;
use crate::rig::{GRAVITY, Rig, assert_at, assert_near, floor, slope, wall};

const IDLE: Controls = Controls::new(Vec3::ZERO);
const RUN: Controls = Controls::new(Vec3::X);
const JUMP: Controls = IDLE.with_jump(true);

/// A tick at 30 Hz can miss the top of a jump by g dt² / 8.
const APEX: f32 = 0.005;

struct Player<'a> {
    rig: Rig<'a>,
    motor: Motor,
    state: MotorState,
    highest: f32,
    jumps: u32,
}

impl Player<'_> {
    fn tick(&mut self, controls: Controls) -> Stepped<usize> {
        let input = (self.motor).input(&mut self.state, &self.rig.state, controls, self.rig.dt);
        let stepped = self.rig.step(input.unwrap());
        self.highest = self.highest.max(self.rig.position().y);
        self.jumps += u32::from(self.state.jumped());
        stepped
    }

    fn hold(&mut self, controls: Controls, seconds: f32) -> Vec3 {
        for _ in 0..self.rig.ticks(seconds) {
            self.tick(controls);
        }
        self.rig.position()
    }

    /// The seconds until it lands.
    fn flight(&mut self, controls: Controls) -> f32 {
        let ticks = (1..10_000).find(|_| self.tick(controls).landed()).unwrap();
        ticks as f32 * self.rig.dt
    }
}

/// Runs `test` on each backend at 30, 60 and 240 Hz, with the player standing.
fn each_rate(scene: &Scene, test: impl Fn(&mut Player)) {
    for (&engine, rate) in ENGINES
        .iter()
        .flat_map(|it| [30.0, 60.0, 240.0].map(|rate| (it, rate)))
    {
        println!("{} at {rate} Hz", engine.name());
        let mut scene = scene.clone();
        scene.tick_rate = rate;
        test(&mut Player {
            rig: Rig::new(&scene, engine).settled(),
            motor: Motor::default(),
            state: MotorState::default(),
            highest: f32::MIN,
            jumps: 0,
        });
    }
}

fn on_a_floor(test: impl Fn(&mut Player)) {
    each_rate(&Scene::of([floor()]), test);
}

/// A floor that ends at x = 3, over a long drop.
fn cliff() -> Scene {
    Scene::of([Collider::cuboid([10.0, 1.0, 10.0]).at([-2.0, -0.5, 0.0])])
}

#[test]
fn it_starts_stops_and_turns_over_the_distances_of_mechanics() {
    on_a_floor(|player| {
        // v t − v² / 2a, and then v² / 2f.
        assert_at(player.hold(RUN, 1.0), [5.64, 0.0, 0.0], 0.001);
        assert_at(player.hold(IDLE, 1.0), [6.09, 0.0, 0.0], 0.001);
        player.hold(RUN, 1.0);
        // The turn takes 6√2 / 50 s, at a mean of half of each velocity.
        let lag = 3.0 * 72.0_f32.sqrt() / 50.0;
        let end = player.hold(Controls::new(Vec3::new(0.0, 5.0, 9.0)), 1.0);
        assert_at(end, [11.73 + lag, 0.0, 6.0 - lag], 0.001);
    });
}

#[test]
fn half_a_stick_is_half_the_speed_and_ice_takes_longer() {
    on_a_floor(|player| {
        let start = player.hold(Controls::new(Vec3::X * 0.5), 1.0);
        assert_at(player.rig.state.velocity(), [3.0, 0.0, 0.0], 1e-4);
        let end = player.hold(IDLE.with_grip(0.1), 2.0);
        assert_near(end.x - start.x, 9.0 / 8.0, 0.001);
    });
}

#[test]
fn a_wall_takes_its_speed_and_gives_none_back() {
    each_rate(&Scene::of([floor(), wall(1.0)]), |player| {
        assert_at(player.hold(RUN, 1.0), [0.6, 0.0, 0.0], 0.001);
        assert_at(player.hold(IDLE, 0.5), [0.6, 0.0, 0.0], 0.001);
        player.hold(RUN, 0.5);
        let end = player.hold(Controls::new(Vec3::NEG_X), 1.0);
        assert_near(end.x, 0.6 - 5.64, 0.001);
    });
}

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
fn it_slides_down_a_slope_jumps_off_it_and_walks_again() {
    let mut scene = Scene::of([slope(30.0)]);
    scene.start = Vec3::Y;
    each_rate(&scene, |player| {
        let (start, slide) = (player.rig.position(), IDLE.with_slide(true));
        assert_near(player.hold(slide, 1.0).distance(start), 12.5 / 2.0, 0.01);
        assert!(player.tick(slide.with_jump(true)).left_ground());
        player.flight(slide);
        let end = player.hold(IDLE, 2.0);
        assert_eq!(player.hold(IDLE, 0.1), end);
    });
}

#[test]
fn a_stored_state_replays_to_the_bit() {
    each_rate(&Scene::of([floor(), wall(3.0)]), |player| {
        player.motor.air_jumps = 1;
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let stick = Vec3::new(random.f32() - 0.3, 0.0, random.f32() - 0.5) * 2.0;
            let controls = Controls::new(stick)
                .with_jump(random.bool())
                .with_slide(random.u8(..5) == 0);
            if random.u8(..8) == 0 {
                player.state.knock_back(-stick * 5.0 + Vec3::Y, 0.1);
            }
            let mut buffer = [0; 512];
            let all = (player.motor, player.state, player.rig.state, controls);
            let bytes = postcard::to_slice(&all, &mut buffer).unwrap();
            player.hold(controls, 0.1);
            let stored;
            let first = (player.state, player.rig.state);
            (player.motor, player.state, player.rig.state, stored) =
                postcard::from_bytes(bytes).unwrap();
            player.hold(stored, 0.1);
            assert_eq!((player.state, player.rig.state), first);
        }
        assert!(player.jumps > 4);
    });
}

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
fn with_no_snap_it_leaves_a_crest_wherever_the_ticks_fall() {
    // Two slopes of 1 in 4 meet at a height of 1.
    let angle = 0.25_f32.atan();
    let side = |sign: f32| {
        let along = Vec3::new(sign * angle.cos(), -angle.sin(), 0.0);
        let down = Vec3::new(-sign * angle.sin(), -angle.cos(), 0.0);
        let center = Vec3::Y + along * 4.0 + down * 0.1;
        (Collider::cuboid([8.0, 0.2, 4.0]).at(center.to_array())).turned([
            0.0,
            0.0,
            -sign * angle.to_degrees(),
        ])
    };
    for phase in 0..12 {
        let mut scene = Scene::default();
        scene.colliders = vec![floor(), side(-1.0), side(1.0)];
        (scene.start.x, scene.tick_rate) = (-5.0 - 0.04 * phase as f32, 30.0);
        let mut rig = Rig::new(&scene, ENGINES[0]).settled();
        let heights = (0..25).map(|_| {
            rig.step(rig.walking(Vec3::X * 14.0, None).without_snap());
            rig.position().y
        });
        // It rises at 3.5 m/s, and may take off a tick late, in which it would have risen by 0.12.
        assert_near(
            heights.fold(0.0, f32::max),
            1.0 + 3.5 * 3.5 / (2.0 * GRAVITY),
            0.12,
        );
    }
}

impl Player<'_> {
    /// Lets another input drive it.
    fn walk(&mut self, wish: Vec3, seconds: f32) {
        for _ in 0..self.rig.ticks(seconds) {
            self.rig.walk(wish);
        }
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
fn the_state_of_one_at_rest_stays_the_same() {
    on_a_floor(|player| {
        let rest = player.rig.state;
        player.walk(Vec3::ZERO, 0.1);
        assert_eq!(player.rig.state, rest);
        player.tick(IDLE);
        let rest = (player.rig.state, player.state);
        player.hold(IDLE, 0.1);
        assert_eq!((player.rig.state, player.state), rest);
    });
}

#[test]
fn a_rounded_velocity_changes_the_path_by_as_little() {
    // A turn in the air takes some of the error for speed, and turns that too.
    assert_rounding_grows_by(1.5, &Scene::of([floor()]));
    // The error also blurs how much of the last tick a wall has blocked, and in which direction.
    assert_rounding_grows_by(3.0, &Scene::of([floor(), wall(1.2)]));
}

/// On any tick, an error of 1 cm/s changes the next 0.1 s by at most `factor` times its own way.
fn assert_rounding_grows_by(factor: f32, scene: &Scene) {
    let diagonal = Controls::new(Vec3::new(1.0, 0.0, 1.0));
    let back = Controls::new(Vec3::NEG_X);
    // It starts, turns, reverses, stops and jumps.
    let script = [
        RUN,
        diagonal,
        back,
        IDLE,
        diagonal.with_jump(true),
        back,
        RUN,
        diagonal,
        diagonal,
        IDLE,
    ];
    each_rate(scene, |player| {
        let (ticks, seconds) = (player.rig.ticks(0.2), 0.1);
        for controls in script
            .into_iter()
            .flat_map(|it| std::iter::repeat_n(it, ticks))
        {
            let before = (player.rig.state, player.state);
            let exact = player.hold(controls, seconds);
            // In the air, the least error along up can decide on which of two ticks it lands.
            let is_fair = |it: &Vec3| it.y == 0.0 || before.0.is_grounded();
            for error in Vec3::AXES
                .into_iter()
                .filter(is_fair)
                .flat_map(|it| [it * 0.01, it * -0.01])
            {
                (player.rig.state, player.state) = before;
                player.rig.state.set_velocity(before.0.velocity() + error);
                assert_at(
                    player.hold(controls, seconds),
                    exact,
                    factor * 0.01 * seconds,
                );
            }
            (player.rig.state, player.state) = before;
            player.tick(controls);
        }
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

#[test]
fn the_stick_steers_a_slide_at_its_speed() {
    on_a_floor(|player| {
        player.rig.state.set_velocity(Vec3::X * 20.0);
        player.hold(Controls::new(Vec3::Z).with_slide(true), 1.0);
        let velocity = player.rig.state.velocity();
        assert_near(velocity.length(), 20.0, 0.01);
        // The turn is at 8 m/s² × cos(θ / 2), where θ is still to go: 17.4° in a second.
        assert_near(velocity.z, 5.97, 0.05);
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
