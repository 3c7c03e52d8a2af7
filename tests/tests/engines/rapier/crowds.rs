//! `RapierCharacters`: many characters, and what a game asks of them.

use avoidance_rapier::controller::Surface;
use avoidance_rapier::crowd::Rayon;
use avoidance_rapier::glam::{Quat, Vec3};
use avoidance_rapier::rapier3d::prelude::*;
use avoidance_rapier::{
    Character, Controls, CrowdId, Error, Gravity, MemberId, Piece, RapierCharacter,
    RapierCharacters, Ray, Response, Settings,
};

use super::{copy, wall, with_floor};
use crate::meeting::{DT, RADIUS, assert_near};

struct Game {
    world: PhysicsWorld,
    people: RapierCharacters,
}

impl Game {
    fn new(world: PhysicsWorld) -> Self {
        Self {
            world,
            people: RapierCharacters::new(),
        }
    }

    fn spawn(&mut self, settings: Settings, feet: [f32; 3]) -> MemberId {
        self.people
            .spawn(&mut self.world, settings, feet.into())
            .unwrap()
    }

    fn body(&mut self, id: MemberId) -> &mut RigidBody {
        &mut self.world.bodies[self.people.body(id).unwrap().body()]
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.world.step();
            self.people.step(&mut self.world).unwrap();
        }
    }

    fn hit(&self, ray: Ray) -> Option<(CrowdId<ColliderHandle>, Piece)> {
        (self.people.ray(&self.world, ray).unwrap()).map(|it| (it.collider, it.piece))
    }
}

#[test]
fn a_light_ball_hardly_moves_a_member_of_a_yielding_crowd() {
    let mut game = Game::new(with_floor());
    let ids = [0.0, 0.9, -0.9].map(|z| game.spawn(Settings::default().yielding(), [0.0, 0.0, z]));
    let ball = RigidBodyBuilder::dynamic().translation(Vec3::new(-3.0, 1.0, 0.0));
    let (ball, _) = (game.world).insert(
        ball.linvel(Vec3::X * 20.0),
        ColliderBuilder::ball(0.11).mass(0.4),
    );
    game.run(120);
    assert_near(game.people[ids[0]].position().length(), 0.0, 0.01);
    assert!(game.world.bodies[ball].translation().x < 0.0);
}

/// bevy_rapier does this when a game turns a `Transform`.
#[test]
fn a_rider_whose_next_pose_is_overwritten_shoves_no_neighbour() {
    for side in [-1.0, 1.0] {
        let mut game = Game::new(PhysicsWorld::new());
        let deck = RigidBodyBuilder::kinematic_velocity_based().linvel(Vec3::X * 15.0);
        let top = ColliderBuilder::cuboid(9.0, 0.5, 9.0).translation(Vec3::Y * -0.5);
        game.world.insert(deck, top);
        let [other, turner] =
            [0.81 * side, 0.0].map(|x| game.spawn(Settings::default(), [x, 0.0, 0.0]));
        game.run(10);
        let seat = game.people[other].position();
        for tick in 1..=60u8 {
            let (body, facing) = (
                game.body(turner),
                Quat::from_rotation_y(f32::from(tick) / 10.0),
            );
            body.set_next_kinematic_position(Pose::from_parts(body.translation(), facing));
            game.run(1);
            assert!(game.body(turner).rotation().abs_diff_eq(facing, 1e-6));
        }
        assert_near(
            game.people[other]
                .position()
                .distance(seat + Vec3::X * 15.0),
            0.0,
            0.002,
        );
    }
}

#[test]
fn a_single_character_that_walks_into_another_does_not_shove_it() {
    let (mut world, character) = (
        with_floor(),
        Character::new(RADIUS, 1.8, Default::default()).unwrap(),
    );
    let mut pair =
        [2.03, 0.0].map(|x| RapierCharacter::insert(&mut world, character, Vec3::X * x).unwrap());
    for _ in 0..60 {
        world.step();
        for (player, speed) in pair.iter_mut().zip([0.0, 6.0]) {
            let input = Gravity::new(20.0).input(player.state(), Vec3::X * speed, None, DT);
            player.step(&mut world, input).unwrap();
        }
    }
    assert_near(pair[0].state().position().x, 2.03, 0.001);
    assert_near(pair[1].state().position().x, 2.03 - 2.0 * RADIUS, 0.002);
}

#[test]
fn a_member_blocks_unless_its_groups_differ_or_it_is_disabled_or_gone() {
    type Change = fn(&mut Game, MemberId);
    let cases: [(Change, f32); 5] = [
        (|_, _| (), 2.0 - 2.0 * RADIUS),
        (|game, id| game.body(id).set_enabled(false), 4.0),
        (
            |game, id| assert!(game.people.remove(&mut game.world, id)),
            4.0,
        ),
        (
            |game, id| _ = game.world.remove_body(game.people.body(id).unwrap().body()),
            4.0,
        ),
        (
            |game, id| {
                let capsule = game.people.body(id).unwrap().collider();
                game.world.colliders[capsule].set_collision_groups(InteractionGroups::none());
                game.people[id].controls =
                    Controls::default().with_mode(avoidance_rapier::Mode::Fly);
            },
            4.0,
        ),
    ];
    for (change, end) in cases {
        let mut game = Game::new(with_floor());
        let [hero, other] = [0.0, 2.0].map(|x| game.spawn(Settings::default(), [x, 0.0, 0.0]));
        game.run(2);
        change(&mut game, other);
        game.people[hero].controls = Controls::velocity(Vec3::X * 4.0);
        game.run(60);
        assert_near(game.people[hero].position().x, end, 0.002);
    }
}

#[test]
fn bad_values_are_errors_that_stop_nobody_else() {
    let mut game = Game::new(with_floor());
    let [hero, lost, broken] =
        [0.0, 2.0, 4.0].map(|z| game.spawn(Settings::default(), [0.0, 0.0, z]));
    let (world, people) = (&mut game.world, &mut game.people);
    assert!(
        people
            .spawn(&mut *world, Settings::default(), Vec3::NAN)
            .is_err()
    );
    assert!(people.teleport(&mut *world, hero, Vec3::NAN).is_err());
    assert!(people.shift_origin(&mut *world, Vec3::NAN).is_err());
    assert!(people.step_by(&mut *world, -1.0).is_err());
    let capsule = people.body(hero).unwrap().collider();
    assert_eq!(
        people.attach(&mut *world, capsule, Settings::default()),
        Err(Error::BadCharacterBody)
    );
    people.set_surface(ColliderHandle::invalid(), Response::IGNORED);
    assert_eq!((people.len(), world.bodies.len()), (3, 3));

    world.remove_body(people.body(lost).unwrap().body());
    people[broken].state_mut().character.set_position(Vec3::NAN);
    people[hero].controls = Controls::velocity(Vec3::X);
    game.run(60);
    let errors: Vec<_> = game.people.errors().collect();
    assert_eq!(
        (errors[0], errors[1].0, errors.len()),
        ((lost, Error::BadCharacterBody), broken, 2)
    );
    assert_near(game.body(broken).translation().z, 4.0, 0.0);
    assert_near(game.people[hero].position().x, 1.0, 0.002);
    assert!(
        game.people.remove(&mut game.world, lost) && !game.people.remove(&mut game.world, lost)
    );
    assert_eq!(
        game.people.teleport(&mut game.world, lost, Vec3::ZERO),
        Err(Error::UnknownMember)
    );
}

#[test]
fn surfaces_hold_for_steps_queries_and_rays_and_go_by_triangle() {
    let mut game = Game::new(PhysicsWorld::new());
    let corners =
        [[-9.0, -9.0], [9.0, -9.0], [9.0, 9.0], [-9.0, 9.0]].map(|[x, z]| Vec3::new(x, 0.0, z));
    let mesh = ColliderBuilder::trimesh(corners.into(), vec![[0, 2, 1], [0, 3, 2]]).unwrap();
    let [floor, curtain] = [mesh, wall(1.0)].map(|it| game.world.insert_collider(it, None));
    let belt = |piece| match piece {
        Piece::Triangle(0) => Response::SOLID.with_surface_velocity(Vec3::X * 3.0),
        _ => Response::SOLID,
    };
    game.people.set_surface(floor, Surface::by_piece(belt));
    game.people.set_surface(curtain, Response::IGNORED);
    let [rider, other] = [-1.0, 4.0].map(|z| game.spawn(Settings::default(), [0.0, 0.0, z]));
    game.run(60);
    assert_near(game.people[rider].position().x, 3.0, 3.0 * DT + 0.002);
    assert_near(game.people[other].position().x, 0.0, 0.002);

    let ground = game.people[other]
        .report()
        .stepped
        .ground()
        .contact()
        .unwrap();
    assert_eq!(
        game.people.piece_at(&game.world, &ground),
        Piece::Triangle(1)
    );
    let fit = game
        .people
        .query(&game.world, other, |it| it.fits(Vec3::X * 1.5, 1.8));
    assert_eq!(fit.unwrap().blocker(), None);
    let level = Ray::new(Vec3::new(0.0, 1.0, -1.0), Vec3::X, 9.0);
    assert_eq!(
        game.hit(level),
        Some((CrowdId::Member(rider), Piece::Whole))
    );
    let down = Ray::new(Vec3::new(0.0, 5.0, 4.0), Vec3::NEG_Y, 9.0).with_shooter(other);
    assert_eq!(
        game.hit(down),
        Some((CrowdId::World(floor), Piece::Triangle(1)))
    );
    (game
        .people
        .teleport(&mut game.world, rider, Vec3::new(5.0, 0.0, 5.0)))
    .unwrap();
    assert_eq!(game.hit(level), None);
}

#[test]
fn a_new_origin_disturbs_no_body() {
    let mut game = Game::new(with_floor());
    let block = || ColliderBuilder::cuboid(0.5, 0.5, 0.5);
    let at = |x: f32, y: f32| RigidBodyBuilder::dynamic().translation(Vec3::new(x, y, 0.0));
    let stack = [0.5, 1.5].map(|y| game.world.insert(at(3.0, y), block()).0);
    let (hook, _) = game.world.insert(
        RigidBodyBuilder::fixed().translation(Vec3::new(6.0, 5.0, 0.0)),
        block(),
    );
    let (lamp, _) = game.world.insert(at(6.0, 3.0), block());
    let hinge = RevoluteJointBuilder::new(Vec3::Z).local_anchor2(Vec3::Y * 2.0);
    game.world.insert_multibody_joint(hook, lamp, hinge);
    let jelly = SoftBodyBuilder::cuboid(Vec3::new(-3.0, 0.55, 0.0), Vec3::splat(0.5), 3, 3, 3);
    let jelly = game.world.insert_soft_body(jelly.mass(20.0));
    let hero = game.spawn(Settings::default(), [3.0, 2.0, 0.0]);
    let places = |game: &Game| {
        let [a, b, c] = [stack[0], stack[1], lamp].map(|it| game.world.bodies[it].translation());
        [
            a,
            b,
            c,
            game.world.soft_bodies[jelly].center_of_mass(),
            game.people[hero].position(),
        ]
    };
    for ticks in [20, 300] {
        game.run(ticks);
        let mut unshifted = Game {
            world: copy(&game.world),
            people: game.people.clone(),
        };
        let origin = Vec3::new(64.0, 8.0, -32.0);
        game.people.shift_origin(&mut game.world, origin).unwrap();
        game.run(60);
        unshifted.run(60);
        for (shifted, expected) in places(&game).into_iter().zip(places(&unshifted)) {
            assert_near((shifted + origin).distance(expected), 0.0, 0.005);
        }
    }
}

#[test]
fn threads_give_the_same_bits() {
    let mut game = Game::new(with_floor());
    for index in 0..40u8 {
        let (sin, cos) = (f32::from(index) * 0.157).sin_cos();
        let settings = Settings::default().with_yields_to(u32::from(index % 4 > 0));
        let id = game.spawn(settings, [7.0 * cos, 0.0, 7.0 * sin]);
        game.people[id].controls = Controls::new(Vec3::new(-cos, 0.0, -sin));
    }
    let load = RigidBodyBuilder::dynamic().translation(Vec3::new(2.0, 0.5, 0.0));
    let (load, _) = game
        .world
        .insert(load, ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(20.0));
    let (mut world, mut people) = (copy(&game.world), game.people.clone());
    for _ in 0..90 {
        game.run(1);
        world.step();
        people.step_on(&Rayon, &mut world, DT).unwrap();
    }
    assert!(
        people
            .iter()
            .all(|(id, it)| it.state() == game.people[id].state())
    );
    assert!(
        world.bodies[load].translation().x < 1.9,
        "nobody pushed the crate"
    );
}
