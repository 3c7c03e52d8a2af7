//! Teleports, parents and interpolation.

use super::prelude::*;

#[test]
fn teleports_by_transform_or_position_pass_walls() {
    let (mut game, player) = Game::on_a_floor();
    game.wall(2.0);
    game.walk(player, Vec3::Z, RATE);
    game.get_mut::<Transform>(player).translation.x = 10.0;
    game.run(RATE);
    assert_near(game.feet(player), [10., 0., 2.], REST);
    game.get_mut::<Position>(player).x = -10.0;
    game.run(RATE);
    assert_near(game.feet(player), [-10., 0., 3.], REST);
}

#[test]
fn turning_the_transform_keeps_both_the_turn_and_the_walk() {
    let (mut game, player) = Game::on_a_floor();
    for _ in 0..RATE {
        game.get_mut::<Transform>(player).rotate_y(DT);
        game.walk(player, Vec3::X, 1);
        assert!(game.output(player).is_grounded());
    }
    assert_near(game.feet(player), [1., 0., 0.], REST);
    let facing = game.get::<Rotation>(player).0 * Vec3::Z;
    assert_near(facing, [1_f32.sin(), 0., 1_f32.cos()], 1e-3);
}

#[test]
fn interpolation_fills_the_frames_between_steps() {
    let (mut game, player) = Game::on_a_floor();
    game.entity(player).insert(TransformInterpolation);
    game.set_steps_a_frame(0.25);
    game.walk(player, Vec3::X * 4., 8);
    for _ in 0..RATE {
        let before = game.position(player);
        game.run(1);
        assert_near(game.position(player) - before, [DT, 0., 0.], 1e-5);
    }
    // 72 frames are 18 steps, whatever was drawn in between.
    assert!((game.get::<Position>(player).x - 18. * 4. * DT).abs() < 1e-5);
}

#[test]
fn an_interpolated_teleport_is_not_smeared() {
    let (mut game, player) = Game::on_a_floor();
    game.entity(player).insert(TransformInterpolation);
    game.set_steps_a_frame(0.25);
    game.walk(player, Vec3::Z, 9);
    game.get_mut::<Transform>(player).translation.x = 30.0;
    for _ in 0..12 {
        game.run(1);
        assert_eq!(game.position(player).x, 30.0);
    }
}

#[test]
fn under_a_turned_and_scaled_parent_it_still_moves_in_world_space() {
    let mut game = Game::empty();
    game.floor();
    game.wall(22.0);
    let parent = game.spawn(
        Transform::from_xyz(20., 3., 0.)
            .with_rotation(Quat::from_rotation_y(1.0))
            .with_scale(Vec3::splat(2.0)),
    );
    let player = game.spawn((CharacterController::default(), ChildOf(parent)));
    game.walk(player, vec3(3., 0., 1.), 2 * RATE);
    assert_near(game.position(player), [22. - 0.8, 1.8, 2.], REST);
}

#[test]
fn a_parent_that_moves_on_every_frame_takes_it_along() {
    let (mut game, player) = Game::on_a_floor();
    let parent = game.spawn(Transform::default());
    game.entity(player).insert(ChildOf(parent));
    game.input(player).jump = Some(10.0);
    for _ in 0..RATE / 2 {
        game.get_mut::<Transform>(parent).translation.z += 4. * DT;
        game.walk(player, Vec3::X * 2., 1);
    }
    assert_near(game.feet(player), [1., 2.5, 2.], REST);
}

#[test]
fn the_child_of_a_platform_stands_on_it_and_is_carried_once() {
    // Far out, the way through the parent's transform rounds the position on every step.
    for x in [0., 700.] {
        let mut game = Game::empty();
        let place = Transform::from_xyz(x, -0.5, 0.).with_rotation(Quat::from_rotation_y(1.0));
        let ship = game.spawn((RigidBody::Kinematic, Collider::cuboid(10., 1., 10.), place));
        let player = game.player(vec3(1., 0.5, 2.));
        game.entity(player).insert(ChildOf(ship));
        game.run(2);
        let start = game.feet(player);
        game.get_mut::<LinearVelocity>(ship).x = 2.0;
        game.run(RATE);
        assert_near(game.feet(player) - start, [2., 0., 0.], REST);
    }
}
