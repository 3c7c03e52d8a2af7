//! Entities as scenes and editors make them.

use super::log;
use super::prelude::*;

const SLIM: ColliderConstructor = ColliderConstructor::Capsule {
    radius: 0.25,
    height: 1.0,
};

fn before_a_wall() -> Game {
    let mut game = Game::empty();
    game.floor();
    game.wall(3.0);
    game
}

#[test]
fn it_walks_and_crouches_at_any_heading_after_a_change_of_parent() {
    let mut game = Game::empty();
    game.floor();
    let turned = Transform::from_rotation(Quat::from_rotation_y(0.7));
    let parent = game.spawn(turned);
    let players: Vec<_> = (0..36u8)
        .map(|index| {
            let heading = Quat::from_rotation_y(f32::from(index * 5).to_radians() * 2.);
            let place = standing_at(Vec3::Z * f32::from(index)).with_rotation(heading);
            let local = GlobalTransform::from(place).reparented_to(&turned.into());
            let mut input = ControllerInput::new(Vec3::X * 4.);
            input.height = Some(1.0);
            game.spawn((
                CharacterController::default(),
                input,
                local,
                ChildOf(parent),
            ))
        })
        .collect();
    let is_uneven = |scale: Vec3| scale.max_element() != scale.min_element();
    assert!(
        players
            .iter()
            .any(|&it| is_uneven(game.get::<Transform>(it).scale))
    );
    game.run(RATE / 4);
    for (z, player) in players.into_iter().enumerate() {
        assert_near(game.feet(player), [1., 0., z as f32], REST);
        assert_eq!(
            game.get::<ControllerState>(player)
                .character()
                .unwrap()
                .height(),
            1.0
        );
    }
    assert_eq!(log::lines(), [""; 0]);
}

#[test]
fn a_collider_constructor_gives_the_capsule_in_either_order() {
    for is_added_later in [false, true] {
        let mut game = before_a_wall();
        let player = match is_added_later {
            true => game.player(Vec3::ZERO),
            false => game.spawn((
                CharacterController::default(),
                SLIM,
                standing_at(Vec3::ZERO),
            )),
        };
        game.entity(player).insert_if_new(SLIM);
        game.walk(player, Vec3::X * 4., RATE);
        assert_near(game.position(player), [2.75, 0.75, 0.], REST);
        assert_eq!(log::lines(), [""; 0]);
    }
}

#[test]
fn a_capsule_on_a_child_leaves_the_root_at_the_feet() {
    for (is_constructed, scale) in [(false, 1.0), (true, 1.0), (false, 2.0)] {
        let mut game = before_a_wall();
        game.spawn(block([2., 1.1 * scale, -5.], [3., 9., 5.]));
        let root = game.spawn((
            CharacterController::default(),
            Transform::from_scale(Vec3::splat(scale)),
        ));
        let child = game.spawn((ChildOf(root), Transform::from_xyz(0., 0.75, 0.)));
        match is_constructed {
            true => game.entity(child).insert(SLIM),
            false => game.entity(child).insert(Collider::capsule(0.25, 1.0)),
        };
        game.walk(root, Vec3::X * 4., RATE);
        assert_near(game.position(root), [2. - 0.25 * scale, 0., 0.], REST);
        assert!(!game.entity(root).contains::<Collider>());

        game.input(root).height = Some(scale);
        game.run(RATE / 2);
        assert_near(game.position(root), [3. - 0.25 * scale, 0., 0.], REST);
        assert_about(game.get::<ColliderAabb>(child).max.y, scale, 0.025);
    }
}

#[test]
fn a_sword_on_a_child_is_not_its_capsule() {
    let mut game = before_a_wall();
    let player = game.player(Vec3::ZERO);
    game.spawn((
        ChildOf(player),
        Collider::capsule(0.05, 1.0),
        Transform::from_xyz(0., 0., 0.5),
    ));
    game.walk(player, Vec3::X * 4., RATE);
    assert_near(game.feet(player), [2.6, 0., 0.], REST);
}

#[test]
fn it_walks_a_level_from_a_constructor_hierarchy() {
    for has_body in [false, true] {
        let mut game = Game::empty();
        let cube = ColliderConstructor::Cuboid {
            x_length: 1.,
            y_length: 1.,
            z_length: 1.,
        };
        let level = game.spawn((
            ColliderConstructorHierarchy::new(cube),
            Transform::from_scale(Vec3::splat(2.)),
        ));
        if has_body {
            game.entity(level).insert(RigidBody::Static);
        }
        for (place, size) in [
            ([0., -0.5, 0.], [20., 1., 20.]),
            ([2., 0., 0.], [1., 4., 20.]),
        ] {
            game.spawn((
                ChildOf(level),
                Transform::from_translation(place.into()).with_scale(size.into()),
            ));
        }
        let player = game.player(vec3(-4., 0., 5.));
        game.walk(player, Vec3::X * 8., RATE);
        assert_near(game.feet(player), [2.6, 0., 5.], REST);
    }
}

#[test]
fn the_default_capsule_is_in_avians_length_unit() {
    let physics = PhysicsPlugins::default().with_length_unit(100.0);
    let mut game = Game::with(|app| app.add_plugins((physics, AvoidancePlugin::default())));
    game.spawn(block([-900., -100., -900.], [900., 0., 900.]));
    let player = game.spawn((
        CharacterController::default(),
        Transform::from_xyz(0., 150., 0.),
    ));
    game.walk(player, Vec3::X * 300., RATE);
    assert_near(game.position(player), [300., 90., 0.], 100. * REST);
}

#[test]
fn a_locked_axis_holds_against_input_walls_and_slopes() {
    for controller in [CharacterController::default(), CharacterController::free()] {
        let (mut game, player) = Game::on_a_floor();
        game.entity(player)
            .insert((controller, LockedAxes::new().lock_translation_z()));
        // Its face runs through (5, 0) at 45°, and would turn the walk along Z.
        let slanted = Transform::from_xyz(5. + 0.5_f32.sqrt(), 0., 0.)
            .with_rotation(Quat::from_rotation_y(45_f32.to_radians()));
        game.spawn((Collider::cuboid(1., 9., 9.), slanted));
        game.walk(player, vec3(4., 0., 3.), RATE / 2);
        assert_near(game.feet(player), [2., 0., 0.], REST);
        assert!(game.output(player).contacts().is_empty());
        game.run(RATE);
        assert_near(
            game.feet(player),
            [5. - 0.4 * 2_f32.sqrt(), 0., 0.],
            2. * REST,
        );
        assert_eq!(game.feet(player).z, 0.0);
        assert_eq!(log::lines(), [""; 0]);
    }
}

#[test]
fn a_side_scroller_climbs_steps_and_jumps() {
    let (mut game, player) = Game::on_a_floor();
    game.entity(player)
        .insert(LockedAxes::ROTATION_LOCKED.lock_translation_z());
    game.spawn(block([1., 0., -1.], [9., 0.25, 1.]));
    game.walk(player, Vec3::X * 3., RATE);
    assert_near(game.feet(player), [3., 0.25, 0.], 0.03);
    game.input(player).jump = Some(6.0);
    assert_about(game.peak(player, RATE), 0.25 + 0.9, 0.005);
}

#[test]
fn a_lock_along_up_keeps_its_height() {
    let mut game = Game::empty();
    let player = game.player(Vec3::Y * 3.);
    game.entity(player)
        .insert(LockedAxes::new().lock_translation_y());
    game.walk(player, Vec3::ONE, RATE);
    assert_near(game.feet(player), [1., 3., 1.], REST);
}

#[test]
fn a_disabled_body_reports_no_velocity() {
    let (mut game, player) = Game::on_a_floor();
    game.walk(player, Vec3::X * 2., 4);
    game.entity(player).insert(RigidBodyDisabled);
    game.run(1);
    assert_eq!(
        [
            game.output(player).velocity(),
            game.get::<LinearVelocity>(player).0
        ],
        [Vec3::ZERO; 2]
    );
    assert!(game.output(player).is_grounded());
}

#[test]
fn scaled_voxels_hold_or_get_one_line() {
    let mut game = Game::empty();
    let cells: Vec<_> = (0..400)
        .map(|index| IVec3::new(index % 20, -1, index / 20))
        .collect();
    let scaled = Transform::from_scale(Vec3::splat(4.));
    game.spawn((
        Name::new("Cave"),
        RigidBody::Static,
        Collider::voxels(Vec3::ONE, &cells),
        scaled,
    ));
    let player = game.player(vec3(70., 0.5, 70.));
    game.run(RATE);
    match module_path!().contains("v0_7") {
        true => log::assert_one_line(&["\"Cave\"", "voxel size"]),
        false => assert_near(game.feet(player), [70., 0., 70.], REST),
    }
}
