//! Characters get on with the rest of rapier: its narrow phase, bullets, joints, velocities and a moving origin.
//! Each case runs through both entry points.

use std::sync::mpsc;

use avoidance_rapier::controller::FloatingOrigin;
use avoidance_rapier::glam::Vec3;
use avoidance_rapier::rapier3d::prelude::*;
use avoidance_rapier::{
    Character, CharacterState, Controls, Drive, Gravity, Input, MassState, MemberId, Push,
    RapierCharacter, RapierCharacters, RapierSets, SensorEvent, Settings, Shove,
};

use super::{copy, wall, with_floor};
use crate::meeting::{DT, HEIGHT, RADIUS, assert_near};

#[allow(clippy::large_enum_variant, reason = "a test has one")]
enum Player {
    Single(RapierCharacter),
    Member(RapierCharacters, MemberId),
}

struct Game {
    world: PhysicsWorld,
    player: Player,
    body: RigidBodyHandle,
    capsule: ColliderHandle,
    touches: Vec<CollisionEvent>,
    forces: Vec<ContactForceEvent>,
}

/// Runs `test` with each kind of player, standing at the origin of a `world`.
fn with_each(world: impl Fn() -> PhysicsWorld, test: impl Fn(Game)) {
    for is_single in [true, false] {
        println!("single: {is_single}");
        let mut world = world();
        let (player, capsule) = if is_single {
            let character = Character::new(RADIUS, HEIGHT, Default::default()).unwrap();
            let mut player = RapierCharacter::insert(&mut world, character, Vec3::ZERO).unwrap();
            player.track_sensors(true);
            let capsule = player.collider();
            (Player::Single(player), capsule)
        } else {
            let mut people = RapierCharacters::new();
            let id = people
                .spawn(&mut world, Settings::default(), Vec3::ZERO)
                .unwrap();
            let capsule = people.body(id).unwrap().collider();
            (Player::Member(people, id), capsule)
        };
        let body = world.colliders[capsule].parent().unwrap();
        let (touches, forces) = Default::default();
        let mut game = Game {
            world,
            player,
            body,
            capsule,
            touches,
            forces,
        };
        game.run(Vec3::ZERO, 3);
        test(game);
    }
}

impl Game {
    fn run(&mut self, wish: Vec3, ticks: u32) {
        for _ in 0..ticks {
            self.step_world();
            match &mut self.player {
                Player::Single(player) => {
                    let input = Gravity::new(20.0).input(player.state(), wish, None, DT);
                    player.step(&mut self.world, input).unwrap();
                }
                Player::Member(people, id) => {
                    people[*id].controls = Controls::velocity(wish);
                    people.step(&mut self.world).unwrap();
                    assert_eq!(people.errors().next(), None);
                }
            }
        }
    }

    fn step_world(&mut self) {
        let (touches, forces) = (mpsc::channel(), mpsc::channel());
        let events = ChannelEventCollector::new(touches.0, forces.0, mpsc::channel().0);
        self.world.step_with_events(&(), &events);
        self.touches.extend(touches.1.try_iter());
        self.forces.extend(forces.1.try_iter());
    }

    fn state(&self) -> CharacterState {
        match &self.player {
            Player::Single(player) => *player.state(),
            Player::Member(people, id) => people[*id].state().character,
        }
    }

    fn feet(&self) -> Vec3 {
        self.state().position()
    }

    fn shove(&self) -> Option<Shove<ColliderHandle>> {
        match &self.player {
            Player::Single(player) => player.shove(),
            Player::Member(people, id) => people[*id].report().shove,
        }
    }

    fn triggers(&self) -> &[SensorEvent<ColliderHandle>] {
        match &self.player {
            Player::Single(player) => player.sensor_events(),
            Player::Member(people, id) => people[*id].report().trigger_events(),
        }
    }

    fn add_crate(&mut self, mass: f32, position: Vec3) -> RigidBodyHandle {
        let collider = ColliderBuilder::cuboid(0.3, 0.3, 0.3).mass(mass);
        self.world
            .insert(RigidBodyBuilder::dynamic().translation(position), collider)
            .0
    }

    /// Fires a bullet along +X, and checks that the player stops it and that everyone hears of that.
    fn take_a_bullet(&mut self, from: Vec3, speed: f32) {
        const MASS: f32 = 0.01;
        let body = RigidBodyBuilder::dynamic()
            .ccd_enabled(true)
            .gravity_scale(0.0);
        let ball = ColliderBuilder::ball(0.02)
            .mass(MASS)
            .active_events(ActiveEvents::all());
        let body = body.translation(self.feet() + from).linvel(Vec3::X * speed);
        let (body, ball) = self.world.insert(body, ball);
        let mut impulse = 0.0;
        for _ in 0..5 + (-from.x / speed / DT) as u32 {
            self.run(Vec3::ZERO, 1);
            impulse += self
                .shove()
                .filter(|it| it.collider == ball)
                .map_or(0.0, |it| it.impulse);
        }
        let (shot, pair) = (format!("from {from} at {speed}"), [ball, self.capsule]);
        let is_pair = |a, b| pair.contains(&a) && pair.contains(&b);
        assert!(
            self.world.bodies[body].translation().x < self.feet().x,
            "{shot}: passed"
        );
        let is_touch =
            |it: &CollisionEvent| it.started() && is_pair(it.collider1(), it.collider2());
        assert!(
            self.touches.iter().any(is_touch),
            "{shot}: no collision event"
        );
        assert!(
            self.forces
                .iter()
                .any(|it| is_pair(it.collider1, it.collider2)),
            "{shot}: no force event"
        );
        assert!(
            (impulse / (MASS * speed) - 1.0).abs() < 0.05,
            "{shot}: a shove of {impulse}"
        );
        self.world.remove_body(body);
    }
}

#[test]
fn rapier_builds_no_contacts_with_the_level() {
    let world = || {
        let mut world = with_floor();
        world.insert_collider(ColliderBuilder::ball(50.0).sensor(true), None);
        world
    };
    with_each(world, |mut game| {
        game.run(Vec3::X * 3.0, 30);
        assert_eq!(game.world.narrow_phase.contact_pairs().count(), 0);
        let sensed = game
            .world
            .narrow_phase
            .intersection_pairs_with(game.capsule);
        assert_eq!(sensed.filter(|it| it.2).count(), 1);
    });
}

#[test]
fn a_sensor_that_appears_round_an_idle_character_detects_it() {
    with_each(with_floor, |mut game| {
        game.run(Vec3::ZERO, 200);
        let sensor = game.world.insert_collider(wall(-0.5).sensor(true), None);
        game.run(Vec3::ZERO, 2);
        assert_eq!(
            game.world
                .narrow_phase
                .intersection_pair(sensor, game.capsule),
            Some(true)
        );
    });
}

#[test]
fn bullets_stop_from_any_distance_and_send_their_events() {
    with_each(with_floor, |mut game| {
        for speed in [30.0, 150.0, 300.0] {
            for shot in 0..40u8 {
                game.take_a_bullet(Vec3::new(-0.6 - 0.31 * f32::from(shot), 1.0, 0.0), speed);
            }
        }
        assert_near(game.feet().length(), 0.0, 0.002);
    });
}

#[test]
fn bullets_stop_while_it_touches_a_crate_that_it_cannot_move() {
    with_each(with_floor, |mut game| {
        let load = game.add_crate(1000.0, Vec3::new(0.0, 0.3, 1.0));
        game.run(Vec3::Z * 3.0, 60);
        // The crate springs back a little, which is a harder shove than the bullet's.
        game.run(Vec3::ZERO, 5);
        game.take_a_bullet(Vec3::new(-2.0, 1.0, 0.0), 300.0);
        game.run(Vec3::Z * 3.0, 60);
        assert_near(game.world.bodies[load].translation().z, 1.0, 0.005);
    });
}

#[test]
fn a_heavy_body_with_ccd_still_shoves_it() {
    with_each(with_floor, |mut game| {
        let truck = RigidBodyBuilder::dynamic()
            .ccd_enabled(true)
            .gravity_scale(0.0);
        let truck = truck
            .translation(Vec3::new(-4.0, 1.1, 0.0))
            .linvel(Vec3::X * 5.0)
            .lock_rotations();
        game.world
            .insert(truck, ColliderBuilder::cuboid(1.0, 1.0, 1.0).mass(20_000.0));
        game.run(Vec3::ZERO, 120);
        // Its front would reach x = 7 with nothing in the way.
        assert_near(game.feet().x, 7.0 + RADIUS, 0.1);
    });
}

#[test]
fn a_crate_that_it_holds_with_contacts_off_is_not_in_its_way() {
    with_each(with_floor, |mut game| {
        let load = game.add_crate(5.0, Vec3::new(0.5, 0.9, 0.0));
        let grip = FixedJointBuilder::new()
            .local_anchor1(Vec3::X * 0.5)
            .contacts_enabled(false);
        game.world.insert_impulse_joint(game.body, load, grip);
        game.run(Vec3::X * 5.0, 120);
        assert_near(game.feet().distance(Vec3::X * 10.0), 0.0, 0.002);
        // rapier moves it a tick ahead or behind, at most.
        assert_near(game.world.bodies[load].translation().x, 10.5, 5.0 * DT);
    });
}

#[test]
fn its_body_has_its_velocity() {
    let world = || {
        let mut world = with_floor();
        world.insert_collider(wall(4.0), None);
        world
    };
    with_each(world, |mut game| {
        let linvel = |game: &Game| game.world.bodies[game.body].linvel();
        game.run(Vec3::X * 3.0, 30);
        assert_near(linvel(&game).distance(Vec3::X * 3.0), 0.0, 0.001);
        let center = game.feet() + Vec3::Y * HEIGHT / 2.0;
        assert_near(
            game.world.bodies[game.body].translation().distance(center),
            0.0,
            1e-5,
        );
        game.run(Vec3::X * 3.0, 60);
        assert_near(linvel(&game).length(), 0.0, 0.001);
    });
}

#[test]
fn it_rests_while_its_body_is_disabled() {
    with_each(with_floor, |mut game| {
        game.run(Vec3::X * 3.0, 20);
        let state = game.state();
        game.world.bodies[game.body].set_enabled(false);
        game.run(Vec3::X * 3.0, 20);
        assert_eq!(game.state(), state);
        game.world.bodies[game.body].set_enabled(true);
        game.run(Vec3::X * 3.0, 20);
        assert_near(game.feet().x, 2.0, 0.002);
    });
}

#[test]
fn a_new_origin_carries_nobody() {
    let world = || {
        let mut world = PhysicsWorld::new();
        world.insert_collider(
            ColliderBuilder::cuboid(9.0, 0.5, 9.0).translation(Vec3::Y * -0.5),
            None,
        );
        world
    };
    for (length, speed) in [
        (8.0, 0.0),
        (64.0, 0.0),
        (8.0, 2.0),
        (64.0, 2.0),
        (1000.0, 2.0),
    ] {
        with_each(world, |mut game| {
            let (origin, deck) = (
                Vec3::new(length, 0.0, -length),
                game.world.colliders.iter().next().unwrap().0,
            );
            // The deck has no body, so only its poses tell how it moves.
            let ride = |game: &mut Game| {
                for _ in 0..10 {
                    let deck = &mut game.world.colliders[deck];
                    deck.set_translation(deck.translation() + Vec3::X * speed * DT);
                    game.run(Vec3::ZERO, 1);
                }
            };
            ride(&mut game);
            match &mut game.player {
                Player::Single(player) => {
                    RapierSets::from(&mut game.world)
                        .shift_origin(origin)
                        .unwrap();
                    player.state_mut().shift_origin(origin);
                }
                Player::Member(people, _) => people.shift_origin(&mut game.world, origin).unwrap(),
            }
            ride(&mut game);
            assert_near(
                (game.feet() + origin).distance(Vec3::X * speed * 20.0 * DT),
                0.0,
                0.002,
            );
        });
    }
}

#[test]
fn a_restore_crosses_no_sensor() {
    with_each(with_floor, |mut game| {
        game.world.insert_collider(wall(2.0).sensor(true), None);
        game.run(Vec3::ZERO, 1);
        let (world, state) = (copy(&game.world), game.state());
        game.run(Vec3::X * 2.5, 60);
        game.world = world;
        match &mut game.player {
            Player::Single(player) => player.restore(&mut game.world, state, MassState::default()),
            Player::Member(people, id) => {
                let mut whole = *people[*id].state();
                whole.character = state;
                people.restore(&mut game.world, *id, whole)
            }
        }
        .unwrap();
        let mut events = 0;
        for _ in 0..60 {
            game.run(Vec3::X * 2.5, 1);
            events += game.triggers().len();
        }
        assert_eq!(events, 1, "it has only walked in again");
    });
}

#[test]
fn a_move_that_takes_no_time_still_crosses_a_sensor() {
    with_each(with_floor, |mut game| {
        game.world.insert_collider(wall(10.0).sensor(true), None);
        game.step_world();
        let dash = Input::displacement(Vec3::X * 20.0, 0.0);
        match &mut game.player {
            Player::Single(player) => _ = player.step(&mut game.world, dash).unwrap(),
            Player::Member(people, id) => {
                people[*id].controls.drive = Drive::Input(dash);
                people.step(&mut game.world).unwrap();
            }
        }
        assert_eq!(game.triggers().len(), 2);
    });
}

/// However many bodies are awake, and although the pane is never near it at the end of a tick.
#[test]
fn a_fast_pane_takes_it_along_and_a_fast_sensor_is_noticed() {
    for (others, is_sensor) in [(0, false), (40, false), (0, true), (40, true)] {
        with_each(with_floor, |mut game| {
            let flier = |x: f32, z: f32| {
                let body = RigidBodyBuilder::kinematic_velocity_based();
                body.translation(Vec3::new(x, 2.1, z))
                    .linvel(Vec3::X * 120.0)
            };
            let pane = || ColliderBuilder::cuboid(0.01, 2.0, 2.0);
            for index in 0..others {
                game.world
                    .insert(flier(0.0, 50.0 + 5.0 * index as f32), pane());
            }
            game.world
                .insert(flier(-6.45, 0.0), pane().sensor(is_sensor));
            let mut events = 0;
            for _ in 0..4 {
                game.run(Vec3::ZERO, 1);
                events += game.triggers().len();
            }
            let (end, crossings) = if is_sensor {
                (0.0, 2)
            } else {
                (1.56 + RADIUS, 0)
            };
            assert_near(game.feet().x, end, 0.002);
            assert_eq!(events, crossings);
        });
    }
}

#[test]
fn a_light_crate_with_ccd_obeys_the_push_limit() {
    with_each(with_floor, |mut game| {
        let load = game.add_crate(3.0, Vec3::new(2.0, 0.3, 0.0));
        game.world.bodies[load].enable_ccd(true);
        match &mut game.player {
            Player::Single(player) => {
                player.set_mass(player.mass().with_push(Push::new(0.0).unwrap()))
            }
            Player::Member(people, id) => people[*id].settings_mut().push_force = 0.0,
        }
        game.run(Vec3::X * 3.0, 120);
        assert_near(game.world.bodies[load].translation().x, 2.0, 0.005);
    });
}
