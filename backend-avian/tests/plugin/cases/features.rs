//! Flying, swimming, root motion, teams, and the outputs for animation and cameras.

use super::log;
use super::prelude::*;

#[test]
fn root_motion_moves_a_motor_by_just_that() {
    for (stick, steps_a_frame) in [(Vec3::ZERO, 1), (Vec3::ZERO, 2), (Vec3::Z, 2)] {
        let (mut game, player) = Game::on_a_floor();
        game.entity(player).insert(ControllerMotor::default());
        game.get_mut::<ControllerMotor>(player).stick = stick;
        game.set_steps_a_frame(steps_a_frame as f32);
        for _ in 0..20 {
            game.input(player).displacement = Vec3::X * 0.1;
            game.run(1);
        }
        game.run(RATE);
        assert_near(game.feet(player).with_z(0.), [2., 0., 0.], REST);
    }
}

#[test]
fn a_nudge_moves_it_and_leaves_its_velocity() {
    let (mut game, player) = Game::on_a_floor();
    game.wall(1.0);
    game.input(player).nudge = Vec3::X * 3.;
    game.walk(player, Vec3::Z * 2., 1);
    assert_near(game.output(player).velocity(), [0., 0., 2.], 1e-4);
    game.run(RATE - 1);
    assert_near(game.feet(player), [0.6, 0., 2.], REST);
}

#[test]
fn it_flies_by_a_velocity_or_a_stick_and_falls_when_it_walks_again() {
    for has_motor in [false, true] {
        let (mut game, player) = Game::on_a_floor();
        game.get_mut::<CharacterController>(player).mode = ControllerMode::Fly;
        let mut motor = ControllerMotor::default();
        (motor.stick, motor.flying.speed, motor.flying.acceleration) = (Vec3::Y, 2., 8.);
        if has_motor {
            game.entity(player).insert(motor);
        }
        game.walk(player, Vec3::Y * 2., RATE);
        let lag = if has_motor { 2. * 2. / (2. * 8.) } else { 0. };
        assert_near(game.feet(player), [0., 2. - lag, 0.], 0.01);
        game.get_mut::<CharacterController>(player).mode = ControllerMode::Character;
        game.run(RATE);
        assert_near(game.feet(player), [0., 0., 0.], REST);
    }
}

#[test]
fn a_swimmer_floats_with_its_head_out() {
    let (mut game, player) = Game::on_a_floor();
    let swimmer = CharacterController::default().with_mode(ControllerMode::Swim);
    game.entity(player)
        .insert((swimmer, ControllerMotor::default()));
    game.input(player).water_surface = Some(2.);
    game.run(3 * RATE);
    assert_about(game.feet(player).y, 2. - 0.75 * 1.8, 0.01);
}

#[test]
fn players_who_pass_each_other_all_push_npcs() {
    let mut game = Game::empty();
    game.floor();
    let npcs = [0., 3., 6., 9.].map(|z| {
        let (player, npc) = (game.player(Vec3::Z * z), game.player(vec3(1., 0., z)));
        let walk = ControllerInput::new(Vec3::X * 2.);
        game.entity(player)
            .insert((Yielding::default(), CollisionLayers::new(2, 1), walk));
        game.entity(npc).insert(Yielding::default());
        (npc, vec3(1., 0., z))
    });
    game.run(RATE);
    for (npc, start) in npcs {
        assert!(game.feet(npc).distance(start) > 0.2, "{start}");
    }
}

#[test]
fn an_immovable_one_and_another_team_are_not_pushed() {
    let immovable = CharacterController::default().with_immovable(true);
    let [all, own_team] = [u32::MAX, 2].map(|it| Yielding::default().with_layers(it));
    for guard in [(immovable, all), (CharacterController::default(), own_team)] {
        let (mut game, player) = Game::on_a_floor();
        game.entity(player).insert(Yielding::new(700.));
        let guard = game.spawn((guard, standing_at(Vec3::X)));
        game.walk(player, Vec3::X * 3., RATE);
        assert_near(game.feet(guard), [1., 0., 0.], REST);
    }
}

#[test]
fn one_mass_holds_toward_bodies_too() {
    let shoved = |mass: f32| {
        let (mut game, player) = Game::on_a_floor();
        game.entity(player).insert(Yielding::new(mass));
        let ram = (
            RigidBody::Dynamic,
            Mass(100.),
            GravityScale(0.),
            LockedAxes::ROTATION_LOCKED,
        );
        game.spawn((
            ram,
            LinearVelocity(Vec3::X * 6.),
            block([-2., 0.2, -1.], [-1., 1.6, 1.]),
        ));
        game.run(RATE);
        game.feet(player).x
    };
    assert!(shoved(20.) > 4. * shoved(2000.) + 0.2);
}

#[test]
fn it_rides_on_a_head() {
    let (mut game, mule) = Game::on_a_floor();
    game.get_mut::<CharacterController>(mule).can_be_stood_on = true;
    let rider = game.player(Vec3::Y * 1.85);
    game.run(RATE / 4);
    game.walk(mule, Vec3::X * 2., RATE);
    assert_near(game.feet(rider), [2., 1.8, 0.], 0.01);
    assert_eq!(
        game.output(rider).ground().contact().unwrap().collider,
        mule
    );
}

#[test]
fn the_output_has_the_true_velocity_the_wall_and_the_ledge() {
    let mut game = Game::empty();
    let (roof, wall) = (
        game.spawn(block([-9., -1., -9.], [9., 0., 1.])),
        game.wall(0.4),
    );
    let player = game.player(Vec3::ZERO);
    game.walk(player, vec3(3., 0., 1.1), RATE);
    let output = game.output(player);
    assert_near(output.true_velocity().with_y(0.), [0., 0., 1.1], 1e-3);
    assert_eq!(output.wall().unwrap().collider, wall);
    let ledge = output.ledge().unwrap();
    assert_eq!(ledge.collider, roof);
    assert_near(ledge.outward * ledge.overhang, [0., 0., 0.1], REST);
}

#[test]
fn the_smoothed_position_lags_a_step_and_catches_up() {
    let (mut game, player) = Game::on_a_floor();
    game.spawn(block([1., 0., -2.], [20., 0.25, 2.]));
    let [mut sharp, mut smooth] = [0_f32; 2];
    for _ in 0..RATE {
        let before = game.position(player).y;
        game.walk(player, Vec3::X * 8., 1);
        let [start, end] = [0., 1.].map(|it| game.output(player).smoothed_position(it).y);
        (sharp, smooth) = (
            sharp.max(game.position(player).y - before),
            smooth.max(end - start),
        );
    }
    assert!(smooth < sharp / 2., "{smooth} and {sharp}");
    assert_near(
        game.output(player).smoothed_position(1.),
        [8., 1.15, 0.],
        REST,
    );
}

#[test]
fn a_ray_hits_another_controller_and_not_its_own() {
    let (mut game, player) = Game::on_a_floor();
    let other = game.player(Vec3::X * 3.);
    game.run(1);
    let shoot = move |queries: ControllerQueries| queries.ray(player, Vec3::Y, Vec3::X, 9.);
    let hit = bevy::ecs::system::RunSystemOnce::run_system_once(game.0.world_mut(), shoot);
    let hit: Result<_, avoidance_avian::Error> = hit.unwrap();
    let (contact, distance) = hit.unwrap().unwrap();
    assert_eq!(contact.collider, other);
    assert_about(distance, 2.6, REST);
}

#[test]
fn a_shrunken_controller_walks_and_takes_shrunken_steps() {
    let mut game = Game::empty();
    game.floor();
    game.spawn(block([0.5, 0., -2.], [9., 0.025, 2.]));
    game.spawn(block([1., 0., -2.], [9., 0.125, 2.]));
    let place = Transform::from_xyz(0., 0.09, 0.).with_scale(Vec3::splat(0.1));
    let mouse = game.spawn((CharacterController::default(), place));
    game.walk(mouse, Vec3::X, 2 * RATE);
    assert_near(game.position(mouse), [0.96, 0.115, 0.], REST);
    assert_eq!(log::lines(), [""; 0]);
}

#[test]
fn a_scale_that_converts_a_models_units_leaves_the_step_height() {
    let mut game = Game::empty();
    game.floor();
    game.spawn(block([1., 0., -2.], [9., 0.25, 2.]));
    let place = standing_at(Vec3::ZERO).with_scale(Vec3::splat(0.01));
    let player = game.spawn((
        CharacterController::default(),
        Collider::capsule(40., 100.),
        place,
    ));
    game.walk(player, Vec3::X * 3., RATE);
    assert_about(game.feet(player).y, 0.25, REST);
}

#[test]
fn a_sensor_stops_no_ball() {
    let (mut game, ghost) = Game::on_a_floor();
    game.entity(ghost).insert(Sensor);
    let thrown = (
        RigidBody::Dynamic,
        GravityScale(0.),
        LinearVelocity(Vec3::X * 4.),
    );
    let ball = game.spawn((
        thrown,
        Collider::sphere(0.1),
        Transform::from_xyz(-2., 1., 0.),
    ));
    game.run(RATE);
    assert_near(game.position(ball), [2., 1., 0.], REST);
}
