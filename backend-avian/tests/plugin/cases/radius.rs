//! Changes of radius, with frames at their own rate.

use super::log;
use super::prelude::*;

/// The radius and the height of the entity's own collider, as avian sees it.
fn size(game: &Game, entity: Entity) -> Vec3 {
    let capsule = game
        .get::<Collider>(entity)
        .shape_scaled()
        .as_capsule()
        .unwrap();
    vec3(capsule.radius, capsule.height() + 2. * capsule.radius, 0.)
}

#[test]
fn it_squeezes_through_a_gap_and_widens_once_there_is_room() {
    for (scale, frames_a_step, yields) in [(1., 1, false), (2., 3, false), (1., 2, true)] {
        let mut game = Game::empty();
        game.set_steps_a_frame(1. / frames_a_step as f32);
        game.floor();
        let sides =
            [(-9., -0.3), (0.3, 9.)].map(|(a, b)| game.spawn(block([2., 0., a], [4., 3., b])));
        let player = game.spawn((
            CharacterController::default(),
            Collider::capsule(0.4 / scale, 1.0 / scale),
            standing_at(Vec3::ZERO).with_scale(Vec3::splat(scale)),
        ));
        if yields {
            game.entity(player).insert(Yielding::default());
        }
        let second = RATE * frames_a_step;
        game.walk(player, Vec3::X * 3., second);
        assert_about(game.feet(player).x, 2. - 0.07_f32.sqrt(), REST);

        game.input(player).radius = Some(0.25);
        game.walk(player, Vec3::X, second);
        game.input(player).radius = Some(0.4);
        game.run(frames_a_step);
        assert!(sides.contains(&game.output(player).resize_blocker().unwrap()));
        assert_near(size(&game, player), [0.25, 1.8, 0.], 1e-5);

        game.run(2 * second);
        assert_eq!(game.output(player).resize_blocker(), None);
        assert_near(size(&game, player), [0.4, 1.8, 0.], 1e-5);
        assert!(game.feet(player).x > 4.6 && game.feet(player).y.abs() < REST);
        assert_eq!(log::lines(), [""; 0]);
    }
}

#[test]
fn it_makes_room_beside_a_wall_also_with_a_locked_axis() {
    for locks in [LockedAxes::new(), LockedAxes::new().lock_translation_z()] {
        let (mut game, player) = Game::on_a_floor();
        game.wall(0.45);
        game.entity(player).insert(locks);
        game.input(player).radius = Some(0.7);
        assert_eq!(game.collect::<ControllerLeftGround>(4), []);
        assert_near(game.feet(player), [-0.25, 0., 0.], REST);
        assert_near(size(&game, player), [0.7, 1.8, 0.], 1e-5);
        assert_eq!(log::lines(), [""; 0]);
    }
}

#[test]
fn it_curls_into_a_ball_and_unrolls_as_far_as_it_can() {
    let (mut game, player) = Game::on_a_floor();
    let roof = game.spawn(block([2., 0.6, -9.], [4., 3., 9.]));
    let wish = |game: &mut Game, radius: f32, height: f32| {
        let mut input = game.input(player);
        (input.radius, input.height) = (Some(radius), Some(height));
    };
    wish(&mut game, 0.25, 0.5);
    game.walk(player, Vec3::X * 3., RATE);
    wish(&mut game, 0.5, 2.0);
    game.run(1);
    assert_eq!(game.output(player).resize_blocker(), Some(roof));
    assert_near(size(&game, player), [0.25, 0.5, 0.], 1e-5);
    game.run(RATE);
    assert_near(size(&game, player), [0.5, 2.0, 0.], 1e-5);
    assert_about(game.feet(player).y, 0., REST);
    assert_eq!(log::lines(), [""; 0]);
}

#[test]
fn another_controller_blocks_the_growth_and_meets_the_new_size() {
    let (mut game, player) = Game::on_a_floor();
    game.wall(0.4);
    let other = game.player(Vec3::X * -0.85);
    game.input(player).radius = Some(0.8);
    game.run(2);
    assert!(game.output(player).resize_blocker().is_some());
    game.walk(other, Vec3::X * -2., RATE);
    game.walk(other, Vec3::X * 2., 2 * RATE);
    assert_near(game.feet(player), [-0.4, 0., 0.], REST);
    assert_near(game.feet(other), [-1.6, 0., 0.], 2. * REST);
}

#[test]
fn a_collider_that_the_game_replaces_keeps_its_radius() {
    let (mut game, player) = Game::on_a_floor();
    game.input(player).radius = Some(0.25);
    game.run(2);
    game.input(player).radius = None;
    game.entity(player).insert(Collider::capsule(0.5, 0.8));
    game.wall(2.0);
    game.walk(player, Vec3::X * 3., RATE);
    assert_near(game.feet(player), [1.5, 0., 0.], REST);
}

#[test]
fn a_bad_radius_is_named_and_changes_nothing() {
    for radius in [f32::NAN, -1., 0., 1., f32::INFINITY] {
        let (mut game, player) = Game::on_a_floor();
        game.input(player).radius = Some(radius);
        game.walk(player, Vec3::X, 4);
        log::assert_one_line(&["is not moved", "radius"]);
        assert_near(size(&game, player), [0.4, 1.8, 0.], 1e-5);
        game.input(player).radius = None;
        game.run(RATE);
        assert_near(game.feet(player), [1., 0., 0.], REST);
    }
}
