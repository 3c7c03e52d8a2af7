//! The smoothed position when no step has brought the controller where it is.

use super::prelude::*;

/// The rounding of a position within 100 m of the origin.
const ROUNDING: f32 = 1e-5;

#[test]
fn the_camera_rests_while_physics_is_paused() {
    let (mut game, player) = Game::on_a_floor();
    game.walk(player, Vec3::X * 6., 10);
    (game.0.world_mut().resource_mut::<Time<Physics>>()).pause();
    // avian takes one more step.
    game.run(2);
    for alpha in [0., 0.5, 1.] {
        let camera = game.output(player).smoothed_position(alpha);
        assert_near(camera, game.position(player).into(), 1e-5);
    }
}

#[test]
fn the_camera_is_at_a_controller_that_is_spawned_frozen() {
    let mut game = Game::empty();
    let player = game.player(vec3(5., 0., 7.));
    game.entity(player).insert(RigidBodyDisabled);
    game.run(2);
    let camera = game.output(player).smoothed_position(0.5);
    assert_near(camera, [5., HALF_HEIGHT, 7.], 1e-5);
}

#[track_caller]
fn assert_camera(game: &Game, player: Entity, feet: Vec3, tolerance: f32) {
    for alpha in [0., 1.] {
        let camera = game.output(player).smoothed_position(alpha);
        assert_near(camera, (feet + Vec3::Y * HALF_HEIGHT).into(), tolerance);
    }
}

#[test]
fn the_camera_is_at_a_controller_from_its_spawn_on() {
    let mut game = Game::empty();
    game.floor();
    game.set_steps_a_frame(0.25);
    let parent = game.spawn(Transform::from_xyz(0., 0., 20.));
    let place = (standing_at(Vec3::X * 30.), ChildOf(parent));
    let player = game.spawn((CharacterController::default(), place));
    for _ in 0..8 {
        assert_camera(&game, player, vec3(30., 0., 20.), REST);
        game.run(1);
    }
}

#[test]
fn the_camera_follows_teleports_in_any_pause() {
    for (is_virtual, is_eased) in [(false, false), (false, true), (true, false), (true, true)] {
        let (mut game, player) = Game::on_a_floor();
        if is_eased {
            game.entity(player).insert(TransformInterpolation);
        }
        game.set_steps_a_frame(0.4);
        game.walk(player, Vec3::X * 6., 10);
        let world = game.0.world_mut();
        match is_virtual {
            true => world.resource_mut::<Time<Virtual>>().pause(),
            false => world.resource_mut::<Time<Physics>>().pause(),
        }
        game.run(6);
        for feet in [vec3(20., 1., 20.), vec3(-5., 2., 3.)] {
            *game.get_mut::<Transform>(player) = standing_at(feet);
            for _ in 0..4 {
                game.run(1);
                assert_camera(&game, player, feet, ROUNDING);
            }
        }
    }
}

#[test]
fn the_camera_follows_a_position_that_is_written_while_physics_is_paused() {
    let (mut game, player) = Game::on_a_floor();
    (game.0.world_mut().resource_mut::<Time<Physics>>()).pause();
    game.run(2);
    game.get_mut::<Position>(player).0 = vec3(20., HALF_HEIGHT, 20.);
    game.run(1);
    assert_camera(&game, player, vec3(20., 0., 20.), ROUNDING);
}

#[test]
fn the_camera_moves_evenly_between_steps_under_mouse_look() {
    let (mut game, player) = Game::on_a_floor();
    game.entity(player).insert(TransformInterpolation);
    game.set_steps_a_frame(0.25);
    game.walk(player, Vec3::X * 4., 8);
    let camera = |game: &Game| {
        let alpha = game.0.world().resource::<Time<Fixed>>().overstep_fraction();
        game.output(player).smoothed_position(alpha)
    };
    for _ in 0..RATE {
        let before = camera(&game);
        game.get_mut::<Transform>(player).rotate_y(0.01);
        game.run(1);
        assert_near(camera(&game) - before, [DT, 0., 0.], ROUNDING);
    }
}
