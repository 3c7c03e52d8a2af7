//! What an entity's components mean, and what is said when they are wrong.

use super::log;
use super::prelude::bevy::reflect::GetPath;
use super::prelude::*;

#[test]
fn the_capsule_is_the_entitys_collider() {
    let from_feet = Collider::capsule_endpoints(0.25, Vec3::Y * 0.25, Vec3::Y * 1.5);
    let aside = Collider::capsule_endpoints(0.25, vec3(0.5, -1., 0.), vec3(0.5, 1., 0.));
    for (collider, scale, rest) in [
        (Collider::capsule(0.3, 0.4), 1.0, [2.7, 0.5, 0.]),
        (Collider::capsule(0.3, 0.4), 2.0, [2.4, 1.0, 0.]),
        (Collider::sphere(0.5), 1.0, [2.5, 0.5, 0.]),
        (from_feet, 1.0, [2.75, 0., 0.]),
        (aside, 1.0, [2.25, 1.25, 0.]),
    ] {
        for controller in [CharacterController::default(), CharacterController::free()] {
            let mut game = Game::empty();
            game.floor();
            game.wall(3.0);
            let place = Transform::from_xyz(0., 2., 0.).with_scale(Vec3::splat(scale));
            let player = game.spawn((controller, collider.clone(), place));
            game.walk(player, vec3(4., -4., 0.), RATE);
            assert_near(game.position(player), rest, REST);
        }
    }
}

#[test]
fn a_replaced_collider_counts_at_once() {
    let (mut game, player) = Game::on_a_floor();
    game.entity(player).insert(Collider::sphere(0.2));
    game.run(RATE);
    assert_near(game.position(player), [0., 0.2, 0.], REST);
}

#[test]
fn passes_its_own_parts_sensors_and_other_layers() {
    let (mut game, player) = Game::on_a_floor();
    game.entity(player).insert(CollisionLayers::new(1, 1));
    game.spawn((Collider::sphere(0.6), ChildOf(player)));
    let (sensor, masked) = (game.wall(2.0), game.wall(4.0));
    game.entity(sensor).insert(Sensor);
    game.entity(masked).insert(CollisionLayers::new(2, 1));
    game.wall(6.0);
    game.walk(player, Vec3::X * 8., RATE);
    assert_near(game.feet(player), [5.6, 0., 0.], REST);
}

#[test]
fn a_replica_is_left_alone_and_is_an_obstacle() {
    let (mut game, player) = Game::on_a_floor();
    let replica = game.spawn((
        RigidBody::Kinematic,
        Collider::capsule(0.4, 1.0),
        ControllerInput::new(Vec3::Z),
        standing_at(vec3(2., 0.25, 0.)),
    ));
    game.walk(player, Vec3::X * 3., RATE);
    assert_near(game.feet(replica), [2., 0.25, 0.], 1e-6);
    assert_near(game.feet(player), [1.2, 0., 0.], REST);
}

#[test]
fn it_stops_when_the_component_goes_or_the_body_is_disabled() {
    let (mut game, player) = Game::on_a_floor();
    game.walk(player, Vec3::X, RATE);
    game.entity(player).insert(RigidBodyDisabled);
    game.run(RATE);
    assert_near(game.feet(player), [1., 0., 0.], REST);
    game.entity(player).remove::<RigidBodyDisabled>();
    game.run(RATE);
    game.entity(player).remove::<CharacterController>();
    game.run(RATE);
    assert_near(game.feet(player), [2., 0., 0.], REST);
}

#[test]
fn each_bad_set_up_gets_one_line_and_holds_up_no_one() {
    type Spoil = fn(&mut EntityWorldMut);
    fn put(entity: &mut EntityWorldMut, bundle: impl Bundle) {
        entity.insert(bundle);
    }
    let cases: [(&str, Spoil); 13] = [
        ("is a Cuboid", |e| put(e, Collider::cuboid(1., 1., 1.))),
        ("RigidBody::Static", |e| put(e, RigidBody::Static)),
        ("no `Collider`", |e| _ = e.remove::<Collider>()),
        ("no `ControllerInput`", |e| {
            _ = e.remove::<ControllerInput>()
        }),
        ("same on every axis", |e| {
            e.get_mut::<Transform>().unwrap().scale.y = 0.5;
        }),
        ("Y axis", |e| {
            put(e, Collider::capsule_endpoints(0.4, Vec3::ZERO, Vec3::X));
        }),
        ("radius", |e| put(e, Collider::capsule(0.005, 1.0))),
        ("max_slope", |e| {
            put(e, CharacterController::default().with_max_slope(45.0));
        }),
        ("gravity", |e| {
            put(e, CharacterController::default().with_gravity(f32::NAN));
        }),
        ("push_force", |e| {
            put(e, CharacterController::default().with_push_force(-1.0));
        }),
        ("mass", |e| put(e, ControllerMass::new(0.0))),
        ("height", |e| {
            e.get_mut::<ControllerInput>().unwrap().height = Some(0.1);
        }),
        ("NaN", |e| put(e, ControllerInput::new(Vec3::NAN))),
    ];
    for (cause, spoil) in cases {
        let (mut game, player) = Game::on_a_floor();
        let broken = game.player(vec3(0., 5., 5.));
        game.input(broken).velocity = Vec3::X;
        spoil(game.entity(broken).insert(Name::new("Broken")));
        game.walk(player, Vec3::X, RATE);
        log::assert_one_line(&["ERROR", "\"Broken\"", cause]);
        assert_near(game.feet(broken), [0., 5., 5.], 1e-6);
        assert_near(game.feet(player), [1., 0., 0.], REST);
    }
}

#[test]
fn it_moves_again_once_it_is_mended() {
    let (mut game, player) = Game::on_a_floor();
    game.walk(player, Vec3::INFINITY, 3);
    game.walk(player, Vec3::X, RATE);
    assert_near(game.feet(player), [1., 0., 0.], REST);
}

#[test]
fn an_inspector_can_edit_the_settings_and_read_the_output() {
    let (mut game, player) = Game::on_a_floor();
    let registry = game.0.world().resource::<AppTypeRegistry>().read();
    let [settings, input, output] = ["CharacterController", "ControllerInput", "ControllerOutput"]
        .map(|name| registry.get_with_short_type_path(name).unwrap())
        .map(|entry| entry.data::<ReflectComponent>().unwrap().clone());
    drop(registry);

    let mut entity = game.entity(player);
    let mut reflected = settings.reflect_mut(&mut entity).unwrap();
    *reflected.path_mut("gravity").unwrap() = 0_f32;
    let mut reflected = input.reflect_mut(&mut entity).unwrap();
    *reflected.path_mut("velocity.y").unwrap() = 2_f32;
    game.run(1);
    let reflected = output.reflect(game.0.world().entity(player)).unwrap();
    assert_eq!(reflected.path("velocity.y"), Ok(&2_f32));
}
