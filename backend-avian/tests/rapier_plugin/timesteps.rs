//! Every `TimestepMode` and a fixed schedule, at several frame rates.

use super::log;
use super::prelude::*;

fn cases() -> impl Iterator<Item = (Timestep, u32, usize)> {
    let timesteps = [
        Timestep::Variable,
        Timestep::Fixed,
        Timestep::Interpolated,
        Timestep::FixedSchedule,
    ];
    timesteps
        .into_iter()
        .flat_map(|it| [(it, 30, 1), (it, 60, 2), (it, 144, 1)])
}

/// A deck at y = 1 that rapier moves along X, which also tells how much time that has simulated.
fn ferry(game: &mut Game) -> Entity {
    let body = (
        RigidBody::KinematicVelocityBased,
        Velocity::zero(),
        TransformInterpolation::default(),
    );
    game.spawn((body, block([-4., 0.5, 8.], [4., 1., 12.])))
}

#[test]
fn it_walks_rides_and_pushes_for_as_long_as_rapier_has_stepped() {
    for case @ (timestep, rate, substeps) in cases() {
        let mut game = Game::new(timestep, rate, substeps);
        let [walker, pusher, rider] =
            [Vec3::ZERO, Vec3::Z * 4., vec3(0., 1., 10.)].map(|it| game.player(it));
        let crate_body = (
            RigidBody::Dynamic,
            ColliderMassProperties::Mass(20.),
            Velocity::zero(),
        );
        let (load, deck) = (
            game.spawn((crate_body, block([1., 0., 3.], [3., 1., 5.]))),
            ferry(&mut game),
        );
        game.run(rate / 8);
        game.get_mut::<Velocity>(deck).linear.x = 2.;
        game.walk(walker, Vec3::X * 2., 0);
        game.walk(pusher, Vec3::X * 2., 2 * rate);
        let (way, walked) = (game.position(deck).x, game.feet(walker).x);
        assert!(
            way > 1.8 && (walked - way).abs() <= REST,
            "{case:?}: {walked} of {way}"
        );
        assert_near(game.feet(rider), [way, 1., 10.], REST);
        // It is 0.6 from the crate, which needs a moment to get up to speed.
        let pushed = game.position(load).x - 2.;
        assert!(
            (way - 1.0..way - 0.5).contains(&pushed),
            "{case:?}: {pushed} of {way}"
        );
        assert_eq!(log::lines(), [""; 0]);
    }
}

#[test]
fn turning_a_fast_rider_shoves_no_neighbour_and_loses_no_turn() {
    for case @ (timestep, rate, substeps) in cases() {
        let mut game = Game::new(timestep, rate, substeps);
        let deck = ferry(&mut game);
        let riders = [-0.82, 0., 0.82].map(|x| (game.player(vec3(x, 1., 10.)), x));
        game.run(rate / 8);
        game.get_mut::<Velocity>(deck).linear.x = 15.;
        for _ in 0..rate {
            game.get_mut::<Transform>(riders[1].0)
                .rotate_y(1. / rate as f32);
            game.run(1);
        }
        for (rider, x) in riders {
            let seat = game.feet(rider) - game.position(deck);
            assert!(
                seat.abs_diff_eq(vec3(x, 0.25, 0.), REST),
                "{case:?}: {seat}"
            );
        }
        let facing = game.get::<Transform>(riders[1].0).rotation * Vec3::Z;
        assert_near(facing, [1_f32.sin(), 0., 1_f32.cos()], 1e-3);
    }
}

#[test]
fn it_is_drawn_smoothly_under_interpolation_and_mouse_look() {
    for rate in [30, 144] {
        let mut game = Game::new(Timestep::Interpolated, rate, 1);
        let player = game.player(Vec3::ZERO);
        game.walk(player, Vec3::X * 4., 8);
        for _ in 0..30 {
            let before = game.position(player);
            game.get_mut::<Transform>(player).rotate_y(0.01);
            game.run(1);
            assert_near(
                game.position(player) - before,
                [4. / rate as f32, 0., 0.],
                1e-4,
            );
        }
    }
}

#[test]
fn no_teleport_is_lost_and_step_heights_add_up() {
    for case @ (timestep, rate, substeps) in cases() {
        let mut game = Game::new(timestep, rate, substeps);
        let player = game.player(Vec3::ZERO);
        game.spawn(block([-9., 0., 2.], [9., 9., 3.]));
        game.spawn(block([1., 0., 4.], [30., 0.25, 9.]));
        game.walk(player, Vec3::X, 5);
        game.get_mut::<Transform>(player).translation.z = 6.;
        let climb = |_| {
            game.walk(player, Vec3::X * 4., 1);
            game.get::<ControllerOutput>(player).step_height()
        };
        let climbed: f32 = (0..rate).map(climb).sum();
        assert!((climbed - 0.25).abs() <= REST, "{case:?}: {climbed}");
        assert_near(game.feet(player).with_x(0.), [0., 0.25, 6.], REST);
    }
}

#[test]
fn it_pauses_and_slows_down_with_rapier() {
    let mut game = Game::new(Timestep::Interpolated, 64, 1);
    let player = game.player(Vec3::ZERO);
    game.run(2);
    let set_active = |game: &mut Game, is_active| {
        let world = game.0.world_mut();
        world
            .query::<&mut RapierConfiguration>()
            .single_mut(world)
            .unwrap()
            .physics_pipeline_active = is_active;
    };
    set_active(&mut game, false);
    game.walk(player, Vec3::X * 2., 64);
    assert_near(game.feet(player), [0., 0., 0.], REST);
    set_active(&mut game, true);
    game.0.insert_resource(TimestepMode::Interpolated {
        dt: DT,
        time_scale: 0.25,
        substeps: 1,
    });
    game.run(64);
    assert_near(game.feet(player), [0.5, 0., 0.], REST);
}
