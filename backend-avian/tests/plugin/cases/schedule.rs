//! When the plugin runs.

use super::prelude::*;

#[test]
fn the_frame_rate_changes_nothing() {
    let ends = [0.25, 1.0, 4.0].map(|steps_a_frame| {
        let (mut game, player) = Game::on_a_floor();
        game.set_steps_a_frame(steps_a_frame);
        game.input(player).jump = Some(10.0);
        game.input(player).displacement = Vec3::Z;
        game.walk(player, Vec3::X * 2., (32.0 / steps_a_frame) as usize);
        game.feet(player)
    });
    assert_near(ends[0], [1., 2.5, 1.], REST);
    assert_eq!(ends, [ends[0]; 3]);
}

#[test]
fn the_sets_stand_between_avians() {
    let mut game = Game::with(|app| {
        let steer = |mut input: Single<&mut ControllerInput>| input.velocity = Vec3::X / DT;
        let expect = |position: f32, transform: f32| {
            move |body: Single<(&Position, &Transform), With<CharacterController>>,
                  mut seen: Single<&mut Name>| {
                assert_eq!((body.0.x, body.1.translation.x), (position, transform));
                seen.mutate(|name| name.push('+'));
            }
        };
        let probes = (
            expect(0., 0.)
                .after(PhysicsSystems::StepSimulation)
                .before(AvoidanceSystems::Move),
            expect(1., 0.)
                .after(AvoidanceSystems::Move)
                .before(PhysicsSystems::Writeback),
            expect(1., 1.).in_set(AvoidanceSystems::Report),
        );
        app.add_plugins((PhysicsPlugins::default(), AvoidancePlugin::default()))
            .add_systems(FixedUpdate, steer)
            .add_systems(FixedPostUpdate, probes)
    });
    let player = game.spawn((CharacterController::free(), Name::new("")));
    game.run(1);
    assert_eq!(game.get::<Name>(player).as_str(), "+++");
}

#[test]
fn runs_in_any_schedule_and_may_be_added_before_avian() {
    let mut game = Game::with(|app| {
        app.add_plugins(AvoidancePlugin::new(PostUpdate))
            .add_plugins(PhysicsPlugins::new(PostUpdate))
    });
    game.floor();
    let player = game.player(Vec3::ZERO);
    game.set_steps_a_frame(0.5);
    game.walk(player, Vec3::X * 2., RATE);
    assert_near(game.feet(player), [1., 0., 0.], REST);
}

#[test]
fn follows_avians_pause_and_slow_motion() {
    let (mut game, player) = Game::on_a_floor();
    let world = game.0.world_mut();
    world.resource_mut::<Time<Physics>>().pause();
    // avian takes one more step after being paused.
    game.run(1);
    game.walk(player, Vec3::X * 2., RATE);
    assert_near(game.feet(player), [0., 0., 0.], REST);

    let mut clock = game.0.world_mut().resource_mut::<Time<Physics>>();
    clock.unpause();
    clock.set_relative_speed(0.25);
    game.run(RATE);
    assert_near(game.feet(player), [0.5, 0., 0.], REST);
}

#[test]
fn avians_own_queries_find_it_right_after_a_dash() {
    let (mut game, player) = Game::on_a_floor();
    game.input(player).displacement = Vec3::X * 20.;
    game.run(1);
    let look = |space: SpatialQuery| {
        let filter = SpatialQueryFilter::default();
        space.cast_ray(vec3(20., 5., 0.), Dir3::NEG_Y, 10., true, &filter)
    };
    let hit = game.0.world_mut().run_system_cached(look).unwrap();
    assert_eq!(hit.unwrap().entity, player);
}

#[test]
fn without_avian_it_says_so_and_does_not_panic() {
    let mut game = Game::with(|app| app.add_plugins(AvoidancePlugin::default()));
    let player = game.player(Vec3::ZERO);
    game.walk(player, Vec3::X, 3);
    assert_near(game.feet(player), [0., 0., 0.], 0.0);
    super::log::assert_one_line(&["PhysicsPlugins"]);
}

#[test]
fn follows_avian_to_another_schedule() {
    let mut game = Game::with(|app| {
        app.add_plugins((PhysicsPlugins::new(PostUpdate), AvoidancePlugin::default()))
    });
    game.floor();
    let player = game.player(Vec3::ZERO);
    game.walk(player, Vec3::X * 2., RATE);
    assert_near(game.feet(player), [2., 0., 0.], REST);
}

#[test]
fn it_visits_no_collider_that_has_not_moved() {
    // A visit would see this edit, and make a new box for the collider.
    fn mark(mut colliders: Query<(&mut Position, &mut ColliderAabb), With<Name>>) {
        for (mut position, mut aabb) in &mut colliders {
            position.set_changed();
            aabb.max = Vec3::splat(99.);
        }
    }
    let (mut game, player) = Game::on_a_floor();
    let mark = mark
        .after(PhysicsSystems::StepSimulation)
        .before(AvoidanceSystems::Move);
    game.0.add_systems(FixedPostUpdate, mark);
    let parts = [RigidBody::Static, RigidBody::Kinematic].map(|kind| {
        let body = game.spawn((kind, Transform::default()));
        game.spawn((
            ChildOf(body),
            Name::new("Part"),
            block([5., 0., 5.], [6., 1., 6.]),
        ))
    });
    game.walk(player, Vec3::X, 4);
    for part in parts {
        assert_eq!(game.get::<ColliderAabb>(part).max, Vec3::splat(99.));
    }
}

#[test]
fn it_never_sleeps() {
    let (mut game, player) = Game::on_a_floor();
    for velocity in [Vec3::X, Vec3::ZERO] {
        for _ in 0..2 * RATE {
            game.walk(player, velocity, 1);
            assert!(!game.entity(player).contains::<Sleeping>());
        }
    }
}
