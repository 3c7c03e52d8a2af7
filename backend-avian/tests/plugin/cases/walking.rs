//! The input, the settings and the output.

use super::prelude::*;

#[test]
fn one_component_falls_and_stands() {
    let mut game = Game::empty();
    let floor = game.spawn(block([-5., -4., -5.], [5., -3., 5.]));
    let player = game.spawn(CharacterController::default());
    game.run(RATE / 4);
    assert_near(game.position(player), [0., -20. / 32., 0.], 1e-4);
    assert_eq!(game.output(player).ground(), Ground::Airborne);

    game.run(RATE);
    assert_near(game.feet(player), [0., -3., 0.], REST);
    let Ground::Walkable(ground) = game.output(player).ground() else {
        panic!("{:?}", game.output(player));
    };
    assert_eq!(ground.collider, floor);
    assert_near(ground.normal, [0., 1., 0.], 1e-4);
}

#[test]
fn slides_along_a_wall_and_says_so() {
    let (mut game, player) = Game::on_a_floor();
    let wall = game.wall(2.0);
    game.walk(player, vec3(3., 0., 3.), 2 * RATE);
    assert_near(game.feet(player), [1.6, 0., 6.], REST);

    let output = game.output(player);
    assert_eq!(output.status(), Status::Clear);
    let contact = output.contacts().iter().find(|c| c.collider == wall);
    assert_near(contact.unwrap().normal, [-1., 0., 0.], 1e-4);
    assert_near(output.velocity(), [0., 0., 3.], 1e-3);
    assert_near(game.get::<LinearVelocity>(player).0, [0., 0., 3.], 1e-3);
    assert_eq!(super::log::lines(), [""; 0]);
}

#[test]
fn a_changed_setting_counts_at_once() {
    let (mut game, player) = Game::on_a_floor();
    game.spawn(block([2., 0., -5.], [20., 0.5, 5.]));
    game.walk(player, Vec3::X * 3., RATE);
    assert_near(game.feet(player), [1.6, 0., 0.], REST);
    game.get_mut::<CharacterController>(player).max_step = 0.6;
    game.run(RATE);
    assert!((game.feet(player).y - 0.5).abs() <= REST);
}

#[test]
fn a_jump_peaks_where_gravity_says() {
    let (mut game, player) = Game::on_a_floor();
    game.input(player).jump = Some(10.0);
    game.run(RATE / 2);
    assert_near(game.feet(player), [0., 2.5, 0.], REST);
    game.run(RATE);
    assert_near(game.feet(player), [0., 0., 0.], REST);
}

#[test]
fn without_gravity_the_velocity_is_taken_whole() {
    let (mut game, player) = Game::on_a_floor();
    game.get_mut::<CharacterController>(player).gravity = 0.0;
    game.walk(player, vec3(1., 2., 0.), RATE);
    assert_near(game.feet(player), [1., 2., 0.], REST);
}

#[test]
fn up_is_the_entitys_own() {
    let mut game = Game::empty();
    game.wall(3.0);
    let lying = Quat::from_rotation_arc(Vec3::Y, Vec3::NEG_X);
    let place = Transform::from_xyz(0., 4., 0.).with_rotation(lying);
    let player = game.spawn((CharacterController::default(), place));
    game.walk(player, Vec3::Y, RATE);
    assert_near(game.position(player), [3. - HALF_HEIGHT, 5., 0.], REST);
    assert!(game.output(player).is_grounded());
}

#[test]
fn crouches_under_a_beam_and_stands_once_there_is_room() {
    for scale in [1.0, 2.0] {
        let mut game = Game::empty();
        game.floor();
        let beam = game.spawn(block([2., 1.2, -5.], [4., 3., 5.]));
        let player = game.spawn((
            CharacterController::default(),
            Collider::capsule(0.4 / scale, 1.0 / scale),
            standing_at(Vec3::ZERO).with_scale(Vec3::splat(scale)),
        ));
        let top = |game: &Game| {
            let capsule = game.get::<Collider>(player).shape_scaled().as_capsule();
            game.position(player).y + capsule.unwrap().local_aabb().maxs.y
        };
        game.input(player).height = Some(1.0);
        game.walk(player, Vec3::X * 3., RATE);
        assert_near(game.feet(player), [3., 0., 0.], REST);

        game.input(player).height = Some(1.8);
        game.run(1);
        assert_eq!(game.output(player).resize_blocker(), Some(beam));
        assert!((top(&game) - 1.0).abs() <= REST);

        game.run(RATE - 1);
        assert_eq!(game.output(player).resize_blocker(), None);
        assert!((top(&game) - 1.8).abs() <= REST);
        assert_near(game.feet(player), [6., 0., 0.], REST);
    }
}

#[test]
fn the_two_slips_differ_as_they_should() {
    // 10 degrees off head-on: the default keeps that share, and the classic takes half of all.
    let angle = 10_f32.to_radians();
    for (slip, along) in [(Slip::Default, 4. * angle.sin()), (Slip::Classic, 2.)] {
        let mut game = Game::empty();
        game.wall(0.4);
        let controller = CharacterController::free().with_slip(slip);
        let player = game.spawn((controller, standing_at(Vec3::Y * 3.)));
        game.walk(player, vec3(angle.cos(), 0., angle.sin()) * 4., RATE);
        assert_near(game.feet(player), [0., 3., along], 0.01 * along);
        assert!(!game.output(player).is_grounded());
    }
}

#[test]
fn switching_modes_keeps_the_place() {
    let (mut game, player) = Game::on_a_floor();
    game.entity(player).insert(CharacterController::free());
    game.walk(player, vec3(2., 3., 0.), RATE);
    assert_near(game.feet(player), [2., 3., 0.], REST);
    game.entity(player).insert(CharacterController::default());
    game.walk(player, Vec3::ZERO, RATE);
    assert_near(game.feet(player), [2., 0., 0.], REST);
}

#[test]
fn a_game_in_centimetres_needs_only_avians_length_unit() {
    let mut game = Game::with(|app| {
        let physics = PhysicsPlugins::default().with_length_unit(100.0);
        app.add_plugins((physics, AvoidancePlugin::default()))
    });
    game.spawn(block([-900., -100., -900.], [900., 0., 900.]));
    game.spawn(block([100., 0., -900.], [900., 25., 900.]));
    game.spawn(block([400., 0., -900.], [900., 900., 900.]));
    let player = game.spawn((
        CharacterController::default(),
        Collider::capsule(40., 100.),
        Transform::from_xyz(0., 150., 0.),
    ));
    game.walk(player, Vec3::X * 300., 2 * RATE);
    assert_near(game.position(player), [360., 115., 0.], 100. * REST);
}

#[test]
fn restoring_the_state_and_position_replays_the_same_bits() {
    let (mut game, player) = Game::on_a_floor();
    game.wall(2.0);
    game.input(player).jump = Some(7.0);
    game.walk(player, vec3(3., 0., 1.), 10);
    let saved = (
        *game.get::<ControllerState>(player),
        *game.get::<Position>(player),
    );
    let play = |game: &mut Game| -> Vec<_> {
        let step = |_| {
            game.run(1);
            game.position(player).to_array().map(f32::to_bits)
        };
        (0..RATE).map(step).collect()
    };
    let first = play(&mut game);
    game.entity(player).insert(saved);
    assert_eq!(play(&mut game), first);
}
