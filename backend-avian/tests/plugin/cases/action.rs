//! Surfaces, filters, sensors and questions.

use avoidance_avian::{Piece, Response};

use super::prelude::bevy::ecs::system::SystemState;
use super::prelude::*;

#[test]
fn it_jumps_up_through_a_one_way_platform_and_drops_back() {
    for (yields, steps_a_second) in [(false, 64.), (true, 64.), (false, 256.)] {
        let (mut game, player) = Game::on_a_floor();
        game.0
            .insert_resource(Time::<Fixed>::from_hz(steps_a_second));
        if yields {
            game.entity(player).insert(Yielding::default());
        }
        for height in [1., 2.] {
            game.spawn((
                OneWayPlatform,
                block([-2., height - 0.1, -2.], [2., height, 2.]),
            ));
        }
        game.input(player).jump = Some(10.0);
        for height in [2., 1., 0., 0.] {
            game.run(RATE);
            assert_near(game.feet(player), [0., height, 0.], REST);
            game.input(player).drop_through = true;
        }
        assert_eq!(super::log::lines(), [""; 0]);
    }
}

#[test]
fn a_filter_leaves_out_colliders_and_other_controllers() {
    let (mut game, player) = Game::on_a_floor();
    let passed = [game.wall(1.0), game.player(Vec3::X * 3.)];
    game.entity(passed[1])
        .insert(ControllerFilter::new(move |it| it != player));
    game.wall(6.0);
    game.entity(player)
        .insert(ControllerFilter::new(move |it| !passed.contains(&it)));
    game.walk(player, Vec3::X * 8., RATE);
    assert_near(game.feet(player), [5.6, 0., 0.], REST);
    assert_near(game.feet(passed[1]), [3., 0., 0.], REST);
}

#[test]
fn a_conveyor_carries_along_its_own_axes() {
    let mut game = Game::empty();
    let belt = game.floor();
    game.get_mut::<Transform>(belt)
        .rotate_y(std::f32::consts::FRAC_PI_2);
    let player = game.player(Vec3::ZERO);
    game.run(2);
    game.entity(belt)
        .insert(ControllerSurface::default().with_velocity(Vec3::X * 2.));
    game.run(RATE);
    assert_near(game.feet(player), [0., 0., -2.], 2. * DT + REST);
}

#[test]
fn a_surface_decides_what_is_climbed() {
    let plain = ControllerSurface::default();
    let ends = |surface: ControllerSurface, obstacle: (Collider, Transform)| {
        let (mut game, player) = Game::on_a_floor();
        let body = game.spawn((RigidBody::Static, surface, Transform::default()));
        game.spawn((ChildOf(body), obstacle));
        game.walk(player, Vec3::X * 3., RATE);
        game.feet(player).y > 0.15
    };
    let step = || block([1., 0., -2.], [9., 0.2, 2.]);
    assert!(ends(plain, step()));
    assert!(!ends(plain.with_steppable(false), step()));
    assert!(!ends(plain.with_is_character(true), step()));

    let tilted = |degrees: f32| {
        Transform::from_xyz(2., -0.5, 0.).with_rotation(Quat::from_rotation_z(degrees.to_radians()))
    };
    let ramp = |degrees| (Collider::cuboid(20., 0.2, 4.), tilted(degrees));
    assert!(ends(plain, ramp(40.)) && !ends(plain, ramp(60.)));
    assert!(!ends(plain.with_walkable(false), ramp(40.)));
    assert!(ends(plain.with_max_slope(Some(1.2)), ramp(60.)));
}

#[test]
fn rules_decide_by_the_contact_and_keep_what_components_say() {
    let mut game = Game::empty();
    let belt = game.floor();
    game.entity(belt)
        .insert(ControllerSurface::default().with_velocity(Vec3::X * 2.));
    game.0
        .insert_resource(ControllerRules::new(|contact, response| {
            match contact.point.x > 1.0 {
                true => Response::SOLID,
                false => response,
            }
        }));
    let [walker, yielder] = [0., 3.].map(|z| game.player(Vec3::Z * z));
    game.entity(yielder).insert(Yielding::default());
    game.run(2 * RATE);
    for rider in [walker, yielder] {
        assert_about(game.feet(rider).x, 1.0, 4. * DT);
    }
}

#[test]
fn a_motor_gets_its_air_jumps_back() {
    for (resets, jumps) in [(false, 1), (true, 3)] {
        let mut game = Game::empty();
        let player = game.player(Vec3::ZERO);
        game.entity(player)
            .insert(ControllerMotor::new(Motor::default().with_air_jumps(1)));
        let jumped = (0..6).filter(|step| {
            let mut motor = game.get_mut::<ControllerMotor>(player);
            motor.hold_jump(step % 2 == 0);
            if resets {
                motor.reset_air_jumps();
            }
            game.run(1);
            game.get::<ControllerState>(player).motor().jumped()
        });
        assert_eq!(jumped.count(), jumps);
    }
}

#[test]
fn a_dash_reports_its_sensors_in_order() {
    use Crossing::{Entered, Left};
    for kind in 0..3 {
        let (mut game, player) = Game::on_a_floor();
        let mut entity = game.entity(player);
        entity.insert(ControllerSensors::default());
        match kind {
            0 => &mut entity,
            1 => entity.insert(Yielding::default()),
            _ => entity.insert(CharacterController::free()),
        };
        let [far, near] =
            [9.5, 3.].map(|x| game.spawn((Sensor, block([x, 0., -2.], [x + 1., 3., 2.]))));
        game.input(player).displacement = Vec3::X * 10.;
        let events = game.collect::<ControllerCrossedSensor>(2);
        let crossed: Vec<_> = events.iter().map(|it| (it.sensor, it.crossing)).collect();
        assert_eq!(crossed, [(near, Entered), (near, Left), (far, Entered)]);
        assert_about(events[0].position.x, 2.6, REST);
        assert_eq!(game.get::<ControllerSensors>(player).inside(), [far]);
    }
}

#[test]
fn a_sensor_is_left_once_whatever_goes_or_is_disabled_meanwhile() {
    use bevy::ecs::entity_disabling::Disabled;
    fn suspend<C: Component + Default>(game: &mut Game, player: Entity, _: Entity) {
        game.entity(player).insert(C::default());
        game.run(1);
        game.entity(player).remove::<C>();
    }
    let edits: [fn(&mut Game, Entity, Entity); 7] = [
        |game, _, sensor| game.entity(sensor).despawn(),
        |game, _, sensor| _ = game.entity(sensor).insert(Disabled),
        |game, _, sensor| _ = game.entity(sensor).insert(ColliderDisabled),
        |game, player, _| _ = game.entity(player).remove::<ControllerSensors>(),
        |game, player, _| {
            let controller = game.entity(player).take::<CharacterController>();
            game.entity(player).insert(controller.unwrap());
        },
        suspend::<Disabled>,
        suspend::<RigidBodyDisabled>,
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        let (mut game, player) = Game::on_a_floor();
        game.entity(player).insert(ControllerSensors::default());
        let sensor = game.spawn((Sensor, block([-1., 0., -1.], [1., 3., 1.])));
        assert_eq!(game.collect::<ControllerCrossedSensor>(2).len(), 1);
        edit(&mut game, player, sensor);
        game.input(player).velocity = Vec3::X * 4.;
        let events = game.collect::<ControllerCrossedSensor>(RATE);
        let crossed: Vec<_> = events.iter().map(|it| (it.sensor, it.crossing)).collect();
        assert_eq!(crossed, [(sensor, Crossing::Left)], "edit {index}");
    }
}

#[test]
fn a_rollback_crosses_no_sensor() {
    let (mut game, player) = Game::on_a_floor();
    game.entity(player).insert(ControllerSensors::default());
    game.spawn((Sensor, block([2., 0., -2.], [9., 3., 2.])));
    let saved = (
        *game.get::<ControllerState>(player),
        *game.get::<Position>(player),
    );
    game.walk(player, Vec3::X * 4., RATE);
    game.entity(player).insert(saved);
    assert_eq!(game.collect::<ControllerCrossedSensor>(4), []);
    assert_eq!(game.collect::<ControllerCrossedSensor>(RATE).len(), 1);
}

#[test]
fn queries_answer_for_its_capsule() {
    let mut game = Game::empty();
    let corners = vec![
        vec3(-9., 0., -9.),
        vec3(9., 0., -9.),
        vec3(9., 0., 9.),
        vec3(-9., 0., 9.),
    ];
    let floor = game.spawn(Collider::trimesh(corners, vec![[0, 2, 1], [0, 3, 2]]));
    let (wall, player) = (game.wall(0.5), game.player(vec3(0., 2., 3.)));
    let mut state = SystemState::<ControllerQueries>::new(game.0.world_mut());
    let queries = state.get(game.0.world()).unwrap();

    let (ground, distance) = queries.ground_below(player, 5.).unwrap().unwrap();
    assert!(matches!(ground, Ground::Walkable(it) if it.collider == floor));
    assert_about(distance, 2., REST);
    assert_eq!(
        queries.piece_below(player, 5.),
        Ok(Some((floor, Piece::Triangle(1))))
    );
    for (z, triangle) in [(-0.002, 0), (0.002, 1)] {
        let mut contact = ground.contact().unwrap();
        contact.point = Vec3::Z * z;
        assert_eq!(queries.piece_at(&contact), Some(Piece::Triangle(triangle)));
        contact.point.y = 1.0;
        assert_eq!(queries.piece_at(&contact), None);
    }
    assert_eq!(queries.touching(player, 0.05).unwrap(), []);
    assert_eq!(queries.touching(player, 0.15).unwrap()[0].collider, wall);
    let fit = queries.nearest_fit(player, vec3(0.6, 3., 0.), 2.).unwrap();
    assert_near(fit.unwrap(), [0.1, 3., 0.], REST);
    let (stop, hit) = queries
        .sweep(player, vec3(-5., 3., 0.), Vec3::X * 9.)
        .unwrap();
    assert_near(stop, [0.1, 3., 0.], REST);
    assert_eq!(hit.unwrap().collider, wall);
    assert!(queries.touching(wall, 0.).is_err() && queries.touching(player, f32::NAN).is_err());
}
