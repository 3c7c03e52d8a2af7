//! Sizes, groups, queries and rollbacks, which go through bevy_rapier's own components.

use avoidance_avian::rapier::{ControllerCrossedSensor, ControllerSensors, Crossing};

use super::log;
use super::prelude::bevy::ecs::system::SystemState;
use super::prelude::*;

#[test]
fn it_crouches_under_a_beam_with_its_feet_planted() {
    let from_feet = Collider::capsule(Vec3::Y * 0.4, Vec3::Y * 1.4, 0.4);
    for (collider, origin, scale) in [
        (Collider::capsule_y(0.25, 0.2), 0.9, 2.),
        (from_feet, 0., 1.),
    ] {
        let mut game = Game::new(Timestep::Fixed, 64, 1);
        let beam = game.spawn(block([2., 1.2, -5.], [4., 3., 5.]));
        let place = Transform::from_xyz(0., origin, 0.).with_scale(Vec3::splat(scale));
        let player = game.spawn((CharacterController::default(), collider, place));
        game.get_mut::<ControllerInput>(player).height = Some(1.);
        game.walk(player, Vec3::X * 3., 64);
        assert_near(game.position(player), [3., origin, 0.], REST);
        game.get_mut::<ControllerInput>(player).height = Some(1.8);
        game.run(1);
        assert_eq!(
            game.get::<ControllerOutput>(player).resize_blocker(),
            Some(beam)
        );
        game.run(63);
        assert_eq!(
            game.get::<ControllerState>(player)
                .character()
                .unwrap()
                .height(),
            1.8
        );
        assert_near(game.position(player), [6., origin, 0.], REST);
    }
}

#[test]
fn groups_sensors_and_locks_hold() {
    let (mut game, player) = Game::with_a_player();
    let groups = CollisionGroups::new(Group::GROUP_1, Group::GROUP_1);
    game.entity(player)
        .insert((groups, LockedAxes::TRANSLATION_LOCKED_Z));
    let wall = |x| block([x, 0., -9.], [x + 1., 9., 9.]);
    game.spawn((Sensor, wall(1.)));
    game.spawn((CollisionGroups::new(Group::GROUP_2, Group::ALL), wall(3.)));
    let other = game.player(Vec3::X * 6.);
    game.walk(player, vec3(8., 0., 1.), 64);
    assert_near(game.feet(player), [5.2, 0., 0.], REST);
    assert_eq!(
        game.get::<ControllerOutput>(player).contacts()[0].collider,
        other
    );
}

#[test]
fn a_despawned_sensor_is_left_by_its_name() {
    let (mut game, player) = Game::with_a_player();
    game.entity(player).insert(ControllerSensors::default());
    let sensor = game.spawn((Sensor, block([-1., 0., -1.], [1., 3., 1.])));
    game.run(4);
    game.entity(sensor).despawn();
    game.run(2);
    let mut events = (game.0.world_mut()).resource_mut::<Messages<ControllerCrossedSensor>>();
    let last = events.drain().last().map(|it| (it.sensor, it.crossing));
    assert_eq!(last, Some((sensor, Crossing::Left)));
}

#[test]
fn it_stops_when_it_is_disabled_or_no_longer_a_controller() {
    let (mut game, player) = Game::with_a_player();
    game.walk(player, Vec3::X, 64);
    game.entity(player).insert(RigidBodyDisabled);
    game.run(8);
    assert_eq!(game.get::<ControllerOutput>(player).velocity(), Vec3::ZERO);
    game.entity(player).remove::<RigidBodyDisabled>();
    game.run(64);
    game.entity(player).remove::<CharacterController>();
    game.run(8);
    assert_near(game.feet(player), [2., 0., 0.], REST);
}

#[test]
fn a_bad_set_up_gets_one_line_and_holds_up_no_one() {
    type Spoil = fn(&mut EntityWorldMut);
    let cases: [(&str, Spoil); 3] = [
        ("is a Cuboid", |it| {
            _ = it.insert(Collider::cuboid(1., 1., 1.))
        }),
        ("KinematicPositionBased", |it| {
            _ = it.insert(RigidBody::Fixed)
        }),
        ("NaN", |it| _ = it.insert(ControllerInput::new(Vec3::NAN))),
    ];
    for (cause, spoil) in cases {
        let (mut game, player) = Game::with_a_player();
        let broken = game.player(vec3(0., 5., 5.));
        spoil(game.entity(broken).insert(Name::new("Broken")));
        game.walk(player, Vec3::X, 64);
        log::assert_one_line(&["ERROR", "\"Broken\"", cause]);
        assert_near(game.feet(broken), [0., 5., 5.], 1e-6);
        assert_near(game.feet(player), [1., 0., 0.], REST);
    }
}

#[test]
fn queries_answer_for_its_present_capsule() {
    let (mut game, player) = Game::with_a_player();
    let beam = game.spawn(block([2., 1.2, -5.], [4., 3., 5.]));
    for (height, stop) in [(1.8, 1.6), (1., 9.)] {
        game.get_mut::<ControllerInput>(player).height = Some(height);
        game.run(1);
        let mut state = SystemState::<ControllerQueries>::new(game.0.world_mut());
        let queries = state.get(game.0.world()).unwrap();
        let (end, _) = queries.sweep(player, Vec3::Y * 0.95, Vec3::X * 9.).unwrap();
        assert_near(end, [stop, 0.95, 0.], REST);
        let (contact, _) = queries
            .ray(player, Vec3::Y * 1.3, Vec3::X, 9.)
            .unwrap()
            .unwrap();
        assert_eq!(contact.collider, beam);
    }
}

#[test]
fn a_restored_state_replays_the_same_bits() {
    let (mut game, player) = Game::with_a_player();
    game.spawn(block([2., 0., -9.], [3., 9., 9.]));
    game.get_mut::<ControllerInput>(player).jump = Some(7.);
    game.walk(player, vec3(3., 0., 1.), 10);
    let saved = *game.get::<ControllerState>(player);
    let play = |game: &mut Game| {
        Vec::from_iter((0..64).map(|_| {
            game.run(1);
            *game.get::<ControllerState>(player)
        }))
    };
    let first = play(&mut game);
    game.entity(player).insert(saved);
    assert!(play(&mut game) == first);
    assert_near(game.feet(player), [1.6, 0., 74. * DT], REST);
}
