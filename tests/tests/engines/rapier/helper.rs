//! What `RapierCharacter` does for its own body, and with rapier's rarer things.

use avoidance_rapier::glam::Vec3;
use avoidance_rapier::rapier3d::parry::utils::Array2;
use avoidance_rapier::rapier3d::prelude::*;
use avoidance_rapier::{
    Anchor, CharacterMass, Error, Gravity, Input, Push, RapierCharacter, RapierSets, Response,
    View, refresh,
};

use super::arena::Rapier;
use super::wall;
use crate::meeting::{Arena, Body, DT, GRAVITY, RADIUS, assert_near, on_a_floor};
use crate::probe::{assert_first, first};

fn game() -> Rapier {
    on_a_floor(CharacterMass::default())
}

/// The height of what a ray from above finds over the player.
fn top(game: &Rapier) -> f32 {
    let ray = Ray::new(game.feet() + Vec3::Y * 9.0, -Vec3::Y);
    let own = |handle, _: &Collider| handle == game.player.collider();
    let hit = (game.world).cast_ray(&ray, 99.0, true, QueryFilter::new().predicate(&own));
    game.feet().y + 9.0 - hit.unwrap().1
}

#[test]
fn rays_find_it_at_once_after_a_dash_a_crouch_and_a_teleport() {
    let mut game = game();
    game.run(Vec3::X * 20.0 / DT, 1);
    assert_near(top(&game), 1.8, 0.002);
    game.player.set_height(1.0, Anchor::Feet).unwrap();
    game.idle(1);
    assert_near(top(&game), 1.0, 0.002);
    assert_near(
        game.world.bodies[game.player.body()].translation().y,
        0.5,
        0.002,
    );
    game.player
        .teleport(&mut game.world, Vec3::splat(-9.0))
        .unwrap();
    assert_near(top(&game), -8.0, 0.002);
}

#[test]
fn it_stands_up_once_there_is_room() {
    let mut game = game();
    game.player.set_height(1.0, Anchor::Feet).unwrap();
    game.idle(1);
    let roof = game.add(Body::fixed([2.0, 1.0, 2.0], [0.0, 1.7, 0.0]));
    game.player.set_height(1.8, Anchor::Feet).unwrap();
    game.idle(2);
    assert_eq!(game.player.resize_blocker(), Some(roof));
    game.run(Vec3::X * 2.0, 60);
    assert_eq!(
        (game.player.resize_blocker(), game.player.state().height()),
        (None, 1.8)
    );
}

#[test]
fn fixed_and_kinematic_sensors_see_it() {
    for kind in [RigidBodyType::Fixed, RigidBodyType::KinematicPositionBased] {
        let mut game = game();
        let (_, sensor) = game
            .world
            .insert(RigidBodyBuilder::new(kind), wall(2.0).sensor(true));
        let mut seen_after = |ticks| {
            game.run(Vec3::X * 2.5, ticks);
            game.world
                .narrow_phase
                .intersection_pair(sensor, game.player.collider())
                == Some(true)
        };
        assert_eq!(
            [seen_after(30), seen_after(30), seen_after(60)],
            [false, true, false]
        );
    }
}

#[test]
fn an_attached_body_keeps_its_origin_at_the_feet() {
    let mut game = game();
    let body = RigidBodyBuilder::kinematic_position_based().translation(Vec3::new(5.0, 1.0, 0.0));
    let capsule = ColliderBuilder::capsule_y(0.5, 0.3).translation(Vec3::Y * 0.8);
    let (body, capsule) = game.world.insert(body, capsule);
    game.player = RapierCharacter::attach(&mut game.world, capsule, Default::default()).unwrap();
    game.idle(60);
    assert_near(top(&game), 1.6, 0.002);
    game.player.set_height(1.0, Anchor::Feet).unwrap();
    game.idle(2);
    assert_near(top(&game), 1.0, 0.002);
    assert_near(
        game.world.bodies[body]
            .translation()
            .distance(Vec3::X * 5.0),
        0.0,
        0.002,
    );
}

#[test]
fn its_body_follows_up_by_the_shortest_turn() {
    let mut game = game();
    game.player
        .teleport(&mut game.world, Vec3::Y * 9.0)
        .unwrap();
    let mut turn_to = |up: Vec3| {
        let input = Input::velocity(Vec3::ZERO, DT).with_up(up);
        game.player.step(&mut game.world, input).unwrap();
        let rotation = *game.world.bodies[game.player.body()].rotation();
        assert!((rotation * Vec3::Y).abs_diff_eq(up, 1e-5), "{up}");
        rotation
    };
    for up in [Vec3::new(0.6, 0.8, 0.0), Vec3::X, Vec3::NEG_Y] {
        assert!((turn_to(up) * Vec3::Z).abs_diff_eq(Vec3::Z, 1e-5), "{up}");
    }
    // Half a turn has no shortest axis, but must still end upright.
    turn_to(Vec3::Y);
}

#[test]
fn bad_set_ups_and_values_are_errors() {
    let mut game = game();
    let kinematic = RigidBodyBuilder::kinematic_position_based;
    for (body, collider) in [
        (
            RigidBodyBuilder::dynamic(),
            ColliderBuilder::capsule_y(0.5, 0.4),
        ),
        (kinematic(), ColliderBuilder::capsule_x(0.5, 0.4)),
        (kinematic(), ColliderBuilder::cuboid(0.5, 0.5, 0.5)),
    ] {
        let (_, collider) = game.world.insert(body, collider);
        let attached = RapierCharacter::attach(&mut game.world, collider, Default::default());
        assert_eq!(attached.unwrap_err(), Error::BadCharacterBody);
    }
    assert!(game.player.teleport(&mut game.world, Vec3::NAN).is_err());
    assert!(game.player.set_height(0.1, Anchor::Feet).is_err());
    assert!(
        game.player
            .step(&mut game.world, Input::velocity(Vec3::NAN, DT))
            .is_err()
    );
    assert!(CharacterMass::new(0.0).is_err());
    game.world.remove_body(game.player.body());
    let stepped = game
        .player
        .step(&mut game.world, Input::velocity(Vec3::X, DT));
    assert_eq!(stepped.unwrap_err(), Error::BadCharacterBody);
}

#[test]
fn another_character_blocks_it_unless_their_groups_differ() {
    for (groups, end) in [
        (InteractionGroups::all(), 1.2),
        (InteractionGroups::none(), 4.0),
    ] {
        let mut game = game();
        let mut other = game.add_character(Vec3::X * 2.0);
        other.set_height(0.8, Anchor::Feet).unwrap();
        other
            .step(&mut game.world, Input::velocity(Vec3::ZERO, DT))
            .unwrap();
        game.world.colliders[other.collider()].set_collision_groups(groups);
        game.run(Vec3::X * 2.0, 120);
        assert_near(game.feet().distance(Vec3::X * end), 0.0, 0.002);
    }
}

#[test]
fn rules_read_the_collider() {
    let mut game = game();
    game.world.insert_collider(wall(1.0).user_data(7), None);
    let rules = |_: &_, collider: &Collider| match collider.user_data {
        7 => Response::IGNORED,
        _ => Response::SOLID.with_surface_velocity([3.0, 0.0, 0.0]),
    };
    for _ in 0..60 {
        game.world.step();
        let input = Gravity::new(GRAVITY).input(game.player.state(), Vec3::ZERO, None, DT);
        game.player
            .step_with_rules(&mut game.world, input, rules)
            .unwrap();
    }
    assert_near(game.feet().x, 3.0, 3.0 * DT + 0.002);
}

#[test]
fn a_door_on_a_multibody_joint_opens_as_on_an_impulse_joint() {
    let angles = [false, true].map(|is_multibody| {
        let mut game = game();
        let post = game
            .world
            .insert_body(RigidBodyBuilder::fixed().translation(Vec3::new(1.0, 1.1, -1.0)));
        let panel = game.add(Body::block(30.0, [0.1, 2.0, 1.6], [1.0, 1.1, -0.2]));
        let door = game.world.colliders[panel].parent().unwrap();
        let hinge = RevoluteJointBuilder::new(Vec3::Y).local_anchor2(Vec3::Z * -0.8);
        match is_multibody {
            true => _ = game.world.insert_multibody_joint(post, door, hinge),
            false => _ = game.world.insert_impulse_joint(post, door, hinge),
        }
        game.run(Vec3::X * 1.5, 60);
        assert!(game.feet().x > 1.2, "{}", game.feet());
        (game.pose(panel).1 * Vec3::Z).x.asin()
    });
    assert!(angles[0] > 0.5);
    assert_near(angles[1], angles[0], 0.15);
}

#[test]
fn a_soft_body_moves_only_by_the_push_limit() {
    for (mass, force, moves) in [
        (2000.0, 500.0, false),
        (20.0, 0.0, false),
        (20.0, 500.0, true),
    ] {
        let mut game: Rapier =
            on_a_floor(CharacterMass::default().with_push(Push::new(force).unwrap()));
        let cube =
            SoftBodyBuilder::cuboid(Vec3::new(2.5, 0.65, 0.0), Vec3::new(1.0, 0.6, 1.0), 3, 3, 3);
        let cube = game.world.insert_soft_body(cube.mass(mass));
        game.idle(60);
        let start = game.world.soft_bodies[cube].center_of_mass().x;
        game.run(Vec3::X * 2.0, 150);
        let moved = game.world.soft_bodies[cube].center_of_mass().x - start;
        assert!(
            if moves {
                moved > 2.0
            } else {
                moved.abs() < 0.02
            },
            "{mass} kg: {moved}"
        );
        game.run(Vec3::X * -3.0, 60);
        assert!(!game.world.colliders[game.player.collider()].is_sensor());
    }
}

#[test]
fn a_floor_with_a_negative_scale_holds() {
    let heights = || Array2::repeat(3, 3, 0.5);
    for sign in [
        Vec3::new(-1.0, 1.0, 1.0),
        Vec3::new(1.0, -1.0, 1.0),
        -Vec3::ONE,
    ] {
        let size = sign * Vec3::new(9.0, 1.0, 9.0);
        let floors = [
            ColliderBuilder::cuboid(size.x, size.y, size.z).translation(-Vec3::Y),
            ColliderBuilder::heightfield(heights(), size).translation(Vec3::Y * -0.5 * size.y),
        ];
        for (floor, is_there_first) in floors
            .into_iter()
            .flat_map(|it| [(it.clone(), true), (it, false)])
        {
            let mut game = Rapier::new(Vec3::new(-2.0, 1.0, 0.0), CharacterMass::default());
            game.world.insert_collider(floor, None);
            match is_there_first {
                true => game.player = game.add_character(Vec3::Y),
                false => refresh(&mut game.world),
            }
            game.run(Vec3::Z * 2.0, 90);
            assert_near(game.feet().y, 0.0, 0.002);
        }
    }
}

#[test]
fn separate_sets_refresh_only_the_named_bodies() {
    let mut world = PhysicsWorld::new();
    let far = || RigidBodyBuilder::fixed().translation(Vec3::Z * 50.0);
    let [near, named] = [2.0, 5.0].map(|x| world.insert(far(), wall(x)));
    world.step();
    for (body, _) in [near, named] {
        world.bodies[body].set_translation(Vec3::ZERO, true);
    }
    let (bodies, colliders, parameters) = (
        &mut world.bodies,
        &mut world.colliders,
        &world.integration_parameters,
    );
    let mut sets = RapierSets::new(
        bodies,
        colliders,
        &mut world.broad_phase,
        parameters,
        Vec3::ZERO,
    );
    assert_eq!(first(&View::from_pipeline(sets.query_pipeline())), None);
    sets.refresh_bodies([named.0, RigidBodyHandle::invalid()]);
    assert_first(&View::from_pipeline(sets.query_pipeline()), named.1, 5.0);
    sets.refresh();
    assert_first(&View::from_pipeline(sets.query_pipeline()), near.1, 2.0);
}

#[test]
fn a_correction_keeps_the_ground_and_the_body_follows() {
    let mut game = game();
    game.player
        .state_mut()
        .set_position(Vec3::new(RADIUS, 0.0004, 0.0));
    assert!(game.tick(Vec3::ZERO, Some(5.0)).velocity.y > 4.0);
    assert_eq!(
        game.world.bodies[game.player.body()].translation().x,
        RADIUS
    );
}

#[test]
fn a_dash_through_a_sensor_enters_and_leaves_it() {
    use avoidance_rapier::Crossing::{Entered, Left};
    let mut game = game();
    let sensor = game.world.insert_collider(wall(5.0).sensor(true), None);
    game.player.track_sensors(true);
    game.run(Vec3::X * 10.0 / DT, 1);
    let events = game
        .player
        .sensor_events()
        .iter()
        .map(|it| (it.sensor, it.crossing));
    assert_eq!(
        events.collect::<Vec<_>>(),
        [(sensor, Entered), (sensor, Left)]
    );
}

#[test]
fn its_view_leaves_out_its_own_body() {
    let mut game = game();
    game.player
        .teleport(&mut game.world, Vec3::Y * 2.0)
        .unwrap();
    let (player, view) = (&game.player, game.player.view(&game.world));
    let below = player
        .character()
        .ground_below(&view, player.state(), 9.0)
        .unwrap();
    assert_near(below.unwrap().distance, 2.0, 0.002);
}
