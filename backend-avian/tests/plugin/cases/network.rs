//! What rollback and replication crates need: outputs that come back, reflection, and quiet idlers.

use super::log;
use super::prelude::bevy::ecs::change_detection::Tick;
use super::prelude::bevy::reflect::{FromReflect, GetPath, PartialReflect};
use super::prelude::*;

/// A player who hops and turns back at walls by its output, on a belt with a sensor.
fn hopper() -> (Game, Entity) {
    fn steer(
        player: Single<(&mut ControllerInput, &ControllerOutput, &ControllerSensors)>,
        names: Query<&Name>,
    ) {
        let (mut input, output, sensors) = player.into_inner();
        let wall = output
            .contacts()
            .iter()
            .find(|it| names.contains(it.collider));
        let forward = wall.map_or(output.velocity().x, |it| it.normal.x).signum();
        input.velocity = Vec3::X * forward * (4. + sensors.inside().len() as f32);
        input.jump = output.is_grounded().then_some(3.);
        input.height = Some(if forward > 0. { 1.8 } else { 1.2 });
    }
    let (mut game, player) = Game::on_a_floor();
    for x in [-2.5, 1.5] {
        let wall = game.wall(x);
        game.entity(wall).insert(Name::new("Wall"));
    }
    game.spawn((Sensor, block([0.6, 0., -1.], [1., 3., 1.])));
    game.entity(player).insert(ControllerSensors::default());
    game.0.add_systems(FixedUpdate, steer);
    (game, player)
}

fn play(game: &mut Game, player: Entity) -> (ControllerState, Vec3, usize) {
    let landings = game.collect::<ControllerLanded>(1).len();
    (*game.get(player), game.position(player), landings)
}

#[test]
fn a_game_that_reads_the_output_replays_from_the_state_alone() {
    type Restore = fn(&mut Game, Entity, ControllerState);
    let ways: [Restore; 3] = [
        |game, player, saved| _ = game.entity(player).insert(saved),
        |game, player, saved| *game.get_mut(player) = saved,
        |game, player, saved| game.get_mut::<ControllerState>(player).apply(&saved),
    ];
    let (mut game, player) = hopper();
    let history: Vec<_> = (0..100).map(|_| play(&mut game, player)).collect();
    assert!(history.iter().filter(|it| it.2 > 0).count() >= 4);
    for index in 0..97 {
        let restored = index * 38 % 97;
        ways[index % 3](&mut game, player, history[restored].0);
        for expected in &history[restored + 1..restored + 3] {
            assert_eq!(play(&mut game, player), *expected, "from {restored}");
        }
    }
}

#[test]
fn a_state_from_another_app_finds_its_ground_here() {
    let (mut server, player) = Game::on_a_floor();
    server.walk(player, Vec3::X, RATE);
    let mut client = Game::empty();
    let (replica, floor) = (client.player(Vec3::Y * 9.), client.floor());
    client.run(1);
    client
        .entity(replica)
        .insert(*server.get::<ControllerState>(player));
    client.0.world_mut().run_schedule(FixedFirst);
    assert_eq!(
        client.output(replica).ground().contact().unwrap().collider,
        floor
    );
    assert_eq!(client.get::<Position>(replica), server.get(player));
}

#[test]
fn a_client_replays_exactly_from_packed_bytes() {
    let [(mut server, hero), (mut client, replica)] = [(); 2].map(|()| {
        let (mut game, player) = Game::on_a_floor();
        game.wall(2.);
        let mut motor = ControllerMotor::default();
        motor.stick = vec3(0.8, 0., 0.6);
        game.entity(player).insert((
            CharacterController::default().with_rounds_state(true),
            motor,
        ));
        (game, player)
    });
    for _ in 0..4 {
        server.run(7);
        let packed = server.get::<ControllerState>(hero).pack().unwrap();
        assert!(packed.len() <= 48);
        client
            .entity(replica)
            .insert(ControllerState::unpack(&packed).unwrap());
        for _ in 0..3 {
            assert_eq!(play(&mut client, replica), play(&mut server, hero));
        }
    }
    assert!(ControllerState::unpack(&[1, 2, 3]).is_err());
}

#[test]
fn a_replay_beside_a_crate_is_exact_without_warm_starts_and_else_gets_one_line() {
    for warm_starts in [false, true] {
        let (mut game, player) = Game::on_a_floor();
        let mut config = game.0.world_mut().resource_mut::<NarrowPhaseConfig>();
        config.match_contacts = warm_starts;
        // Only avian 0.8 has it.
        if let Ok(distance) = config.path_mut::<f32>("recycle_distance") {
            *distance = 0.;
        }
        let load = game.spawn((
            RigidBody::Dynamic,
            Mass(10.),
            block([0.5, 0., -1.], [2., 1., 1.]),
        ));
        game.walk(player, Vec3::X * 2., RATE / 2);
        let saved = *game.get::<ControllerState>(player);
        let body: (Position, Rotation, LinearVelocity, AngularVelocity) = (
            *game.get(load),
            *game.get(load),
            *game.get(load),
            *game.get(load),
        );
        let run = |game: &mut Game| Vec::from_iter((0..RATE / 2).map(|_| play(game, player)));
        let first = run(&mut game);
        game.entity(player).insert(saved);
        game.entity(load).insert(body);
        let replay = run(&mut game);
        match warm_starts {
            true => log::assert_one_line(&["WARN", "rolled back", "match_contacts"]),
            false => assert!(replay == first && log::lines().is_empty()),
        }
    }
}

#[test]
fn reflection_copies_all_that_peers_share() {
    fn assert_copied<T: FromReflect + Default + PartialEq + std::fmt::Debug>(value: T) {
        let mut applied = T::default();
        assert_ne!(applied, value);
        applied.apply(&value);
        assert_eq!(applied, value);
        assert_eq!(T::from_reflect(&value), Some(value));
    }
    let (game, player) = Game::on_a_floor();
    assert_copied(*game.get::<ControllerState>(player));
    // Another length unit changes most of its fields.
    let mut motor = ControllerMotor::new(Motor::default().with_air_jumps(2).with_length_unit(3.));
    motor.swimming.drift = -1.;
    motor.knock_back(Vec3::X, 0.5);
    assert_copied(motor);
    let mut input = ControllerInput::new(Vec3::X);
    input.anchor = Anchor::Head;
    assert_copied(input);
    assert_copied(CharacterController::free().with_immovable(true));
    assert_copied(ControllerMass::new(90.));
    assert_copied(Yielding::default().with_layers(4));
    assert_copied(ControllerOrder(7));
}

#[test]
fn an_idle_controller_is_not_marked_as_changed() {
    fn ticks(game: &mut Game, entity: Entity) -> [Option<Tick>; 6] {
        let entity = game.entity(entity);
        let all = [
            entity.get_change_ticks::<CharacterController>(),
            entity.get_change_ticks::<ControllerInput>(),
            entity.get_change_ticks::<ControllerMotor>(),
            entity.get_change_ticks::<ControllerOutput>(),
            entity.get_change_ticks::<ControllerState>(),
            entity.get_change_ticks::<ControllerSensors>(),
        ];
        all.map(|it| Some(it?.changed))
    }
    let (mut game, plain) = Game::on_a_floor();
    let [busy, free] = [2., 4.].map(|x| game.player(Vec3::X * x));
    game.entity(busy).insert((
        ControllerMotor::default(),
        ControllerSensors::default(),
        Yielding::default(),
    ));
    game.entity(free).insert(CharacterController::free());
    game.spawn((Sensor, block([1.5, 0., -1.], [2.5, 3., 1.])));
    game.walk(plain, Vec3::Z, 4);
    game.walk(plain, Vec3::ZERO, 4);
    let before = [plain, busy, free].map(|it| ticks(&mut game, it));
    game.run(RATE / 2);
    assert_eq!([plain, busy, free].map(|it| ticks(&mut game, it)), before);
    game.walk(plain, Vec3::Z, 1);
    assert_ne!(ticks(&mut game, plain)[4], before[0][4]);
}
