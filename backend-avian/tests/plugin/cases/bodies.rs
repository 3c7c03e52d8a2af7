//! Platforms and dynamic bodies, with avian stepping them.

use super::prelude::*;

#[test]
fn a_lift_carries_it_with_no_lag() {
    let mut game = Game::empty();
    let lift = game.spawn((RigidBody::Kinematic, block([-2., -1., -2.], [2., 0., 2.])));
    let player = game.player(Vec3::ZERO);
    game.run(2);
    for step in 0..4 * RATE {
        let velocity = vec3(1., 6. * (3. * step as f32 * DT).sin(), 0.);
        game.get_mut::<LinearVelocity>(lift).0 = velocity;
        game.run(1);
        assert_near(game.feet(player) - game.position(lift), [0., 0.5, 0.], REST);
        assert!(game.output(player).is_grounded());
        assert_near(game.output(player).carried(), (velocity * DT).into(), REST);
    }
    assert_eq!(super::log::lines(), [""; 0]);
}

#[test]
fn a_turntable_made_of_child_colliders_carries_it_round() {
    let mut game = Game::empty();
    let table = game.spawn((
        RigidBody::Kinematic,
        Transform::default(),
        NoAutoCenterOfMass,
    ));
    game.spawn((ChildOf(table), block([2., -1., -1.], [4., 0., 1.])));
    let player = game.player(Vec3::X * 3.);
    game.run(2);
    game.get_mut::<AngularVelocity>(table).y = std::f32::consts::FRAC_PI_2;
    let mut facing = Vec3::X;
    for _ in 0..RATE {
        game.run(1);
        facing = game.output(player).turn() * facing;
    }
    assert_near(game.feet(player), [0., 0., -3.], REST);
    assert_near(facing, [0., 0., -1.], 1e-3);
}

#[test]
fn a_moving_wall_pushes_it_without_a_warning() {
    let (mut game, player) = Game::on_a_floor();
    let cube = block([-3., 0., -1.], [-1., 2., 1.]);
    game.spawn((RigidBody::Kinematic, LinearVelocity(Vec3::X), cube));
    game.run(2 * RATE);
    assert_near(game.feet(player), [1.4, 0., 0.], REST);
    assert_eq!(super::log::lines(), [""; 0]);
}

/// How far a crate has moved after being walked into for two seconds.
fn pushed(mass: f32, push_force: f32) -> f32 {
    let (mut game, player) = Game::on_a_floor();
    game.get_mut::<CharacterController>(player).push_force = push_force;
    let shape = block([1., 0., -1.], [3., 1., 1.]);
    let body = game.spawn((RigidBody::Dynamic, Mass(mass), shape));
    game.walk(player, Vec3::X * 2., 2 * RATE);
    let gap = game.position(body).x - 1.0 - (game.position(player).x + 0.4);
    assert!(gap >= -0.001, "{gap}");
    game.position(body).x - 2.0
}

#[test]
fn a_light_crate_is_pushed_and_a_heavy_one_blocks() {
    // It walks 4 m, of which 0.6 m is the way to the crate.
    let light = pushed(10.0, 500.0);
    assert!((3.0..=3.45).contains(&light), "{light}");
    // Friction holds a tonne up to 4.9 kN.
    for (mass, force) in [(1000.0, 500.0), (10.0, 0.0)] {
        let moved = pushed(mass, force);
        assert!(moved.abs() < 0.005, "{mass} kg under {force} N: {moved}");
    }
}

#[test]
fn walking_on_a_crate_does_not_drag_it() {
    let mut game = Game::empty();
    game.floor();
    let shape = block([-2., 0., -1.], [2., 1., 1.]);
    let body = game.spawn((RigidBody::Dynamic, Mass(10.0), shape));
    let player = game.player(vec3(-1., 1.1, 0.));
    game.run(RATE);
    game.walk(player, Vec3::X * 2., RATE);
    assert_near(game.position(body), [0., 0.5, 0.], 0.005);
    assert_near(game.feet(player), [1., 1., 0.], 0.005);
}

#[test]
fn the_output_names_what_pushes_and_then_crushes_it() {
    for yields in [false, true] {
        let (mut game, player) = Game::on_a_floor();
        if yields {
            game.entity(player).insert(Yielding::default());
        }
        game.wall(1.0);
        let cube = block([-3., 0., -9.], [-1., 9., 9.]);
        let piston = game.spawn((RigidBody::Kinematic, LinearVelocity(Vec3::X), cube));
        game.run(RATE / 2);
        assert_eq!(game.output(player).pushed_by(), None);

        game.run(RATE / 2);
        let push = game.output(player).pushed_by().unwrap();
        assert_eq!(push.collider, piston);
        assert!((push.depth - DT).abs() <= REST, "{push:?}");
        assert_near(push.normal, [1., 0., 0.], 1e-3);

        // The gap is then 0.5 wide, for a capsule of 0.8.
        game.run(RATE / 2);
        let crush = game.output(player).pushed_by().unwrap();
        assert!(game.output(player).status().is_stuck());
        assert_eq!(crush.collider, piston);
        assert!((crush.depth - 0.3).abs() <= DT + REST, "{crush:?}");
    }
}

#[test]
fn a_platform_that_is_animated_by_its_transform_carries_it() {
    let mut game = Game::empty();
    let deck = game.spawn((RigidBody::Kinematic, block([-4., -1., -4.], [4., 0., 4.])));
    let player = game.player(Vec3::X * 2.);
    // Long enough for the deck to fall asleep.
    game.run(2 * RATE);
    for _ in 0..2 * RATE {
        let mut place = game.get_mut::<Transform>(deck);
        place.translation += vec3(2., 1., 0.) * DT;
        place.rotate_y(std::f32::consts::FRAC_PI_4 * DT);
        game.run(1);
    }
    assert_near(game.feet(player), [4., 2., -2.], 0.005);
}

#[test]
fn a_shove_is_reported_and_avians_own_event_still_comes() {
    for controller in [CharacterController::default(), CharacterController::free()] {
        let (mut game, player) = Game::on_a_floor();
        game.entity(player).insert(controller);
        let thrown = (
            LinearVelocity(Vec3::X * 10.),
            GravityScale(0.),
            Restitution::new(0.5),
        );
        let ball = (
            RigidBody::Dynamic,
            Collider::sphere(0.1),
            Mass(0.4),
            Transform::from_xyz(-2., 1., 0.),
        );
        let ball = game.spawn((ball, thrown, CollisionEventsEnabled));
        let (mut shoves, mut starts) = (Vec::new(), Vec::new());
        for _ in 0..RATE / 2 {
            shoves.extend(game.collect::<ControllerShoved>(1));
            starts.extend(game.take::<CollisionStart>());
        }
        assert!(
            shoves
                .iter()
                .all(|it| (it.entity, it.contact.collider) == (player, ball))
        );
        assert_about(shoves.iter().map(|it| it.impulse).sum(), 0.4 * 15., 0.05);
        assert_about(shoves[0].speed, 10., 0.01);
        assert!(
            starts
                .iter()
                .any(|it| [it.collider1, it.collider2].contains(&ball))
        );
        assert_near(game.feet(player), [0., 0., 0.], REST);
    }
}

#[test]
fn a_yielding_controller_and_a_free_one_meet_bodies_too() {
    for is_free in [false, true] {
        let (mut game, player) = Game::on_a_floor();
        match is_free {
            true => game.entity(player).insert(CharacterController::free()),
            false => game.entity(player).insert(Yielding::default()),
        };
        let ram = (
            RigidBody::Dynamic,
            Mass(5000.),
            GravityScale(0.),
            LinearVelocity(Vec3::X * 3.),
        );
        let ram = game.spawn((
            ram,
            LockedAxes::ROTATION_LOCKED,
            block([-3., 0.2, -2.], [-1., 2., 2.]),
        ));
        game.run(RATE);
        assert!(game.position(ram).x > 0.8);
        assert_about(game.feet(player).x - game.position(ram).x, 1.4, 0.01);
    }
}

#[test]
fn a_joint_with_collision_disabled_lets_it_through_its_load() {
    let (mut game, player) = Game::on_a_floor();
    let load = game.spawn((
        RigidBody::Dynamic,
        Mass(1000.),
        block([1., 0., -1.], [2., 1., 1.]),
    ));
    game.spawn((
        DistanceJoint::new(player, load).with_limits(0., 9.),
        JointCollisionDisabled,
    ));
    game.walk(player, Vec3::X * 4., RATE);
    assert_near(game.feet(player), [4., 0., 0.], REST);
}

#[test]
fn it_does_not_hold_back_a_fast_truck_that_has_ccd() {
    let mut game = Game::empty();
    let rail = (
        RigidBody::Dynamic,
        Mass(2000.),
        GravityScale(0.),
        block([-0.65, 0., -3.], [-0.45, 2., 3.]),
    );
    let truck = game.spawn((rail, SweptCcd::default(), LockedAxes::ROTATION_LOCKED));
    game.spawn((ChildOf(truck), block([-3., -1.5, -3.], [3., -1., 3.])));
    let player = game.player(Vec3::ZERO);
    game.run(2);
    game.get_mut::<LinearVelocity>(truck).x = 20.0;
    game.run(RATE);
    assert_about(game.position(truck).x, 20. - 0.55, REST);
    assert_near(game.feet(player), [20., 0., 0.], REST);
}
