//! Events, the fail-safe's warning and the debug lines.

use std::sync::{Arc, Mutex};

use super::log;
use super::prelude::*;

/// What an observer on the entity saw, and what a message reader did.
struct Received<E>([Arc<Mutex<Vec<E>>>; 2]);

impl<E: EntityEvent + Message + Copy + PartialEq + std::fmt::Debug> Received<E> {
    fn on(game: &mut Game, entity: Entity) -> Self {
        let received = Self(default());
        let [observed, read] = received.0.clone();
        game.entity(entity)
            .observe(move |event: On<E>| observed.lock().unwrap().push(*event));
        game.0
            .add_systems(Update, move |mut reader: MessageReader<E>| {
                read.lock().unwrap().extend(reader.read());
            });
        received
    }

    #[track_caller]
    fn take(&self) -> Vec<E> {
        let [observed, read] = [0, 1].map(|i| std::mem::take(&mut *self.0[i].lock().unwrap()));
        assert_eq!(observed, read);
        observed
    }

    #[track_caller]
    fn take_one(&self) -> E {
        let events = self.take();
        assert_eq!(events.len(), 1, "{events:#?}");
        events[0]
    }
}

#[test]
fn a_hit_is_sent_once_for_each_meeting() {
    let (mut game, player) = Game::on_a_floor();
    let hits = Received::<ControllerHit>::on(&mut game, player);
    let wall = game.wall(2.0);
    for _ in 0..2 {
        game.walk(player, vec3(3., 0., 1.), RATE);
        let hit = hits.take_one();
        assert_eq!((hit.entity, hit.contact.collider), (player, wall));
        assert!((hit.contact.point.x - 2.0).abs() < 1e-3);
        game.walk(player, Vec3::NEG_X, RATE);
    }
}

#[test]
fn a_jump_leaves_the_ground_once_and_lands_once() {
    let (mut game, player) = Game::on_a_floor();
    let departures = Received::<ControllerLeftGround>::on(&mut game, player);
    let landings = Received::<ControllerLanded>::on(&mut game, player);
    game.input(player).jump = Some(6.0);
    game.walk(player, Vec3::X, 2 * RATE);
    assert_eq!(departures.take_one().entity, player);
    let landing = landings.take_one();
    assert_near(landing.ground.normal, [0., 1., 0.], 1e-4);
    assert_near(landing.velocity, [1., -6., 0.], 20. * DT);
}

#[test]
fn an_observer_may_teleport_or_despawn_it() {
    let mut game = Game::empty();
    game.floor();
    let (moved, doomed) = (game.player(Vec3::Y), game.player(vec3(0., 1., 5.)));
    game.entity(moved).observe(
        |landing: On<ControllerLanded>, mut places: Query<&mut Transform>| {
            places.get_mut(landing.entity).unwrap().translation.x = 7.0;
        },
    );
    game.entity(doomed)
        .observe(|hit: On<ControllerHit>, mut commands: Commands| {
            commands.entity(hit.entity).despawn();
        });
    game.run(RATE);
    assert_near(game.feet(moved), [7., 0., 0.], REST);
    assert!(game.0.world().get_entity(doomed).is_err());
}

#[test]
fn stuck_is_sent_once_until_it_has_been_free() {
    let (mut game, player) = Game::on_a_floor();
    let stuck = Received::<ControllerStuck>::on(&mut game, player);
    let rock = game.spawn(block([10., 0., -5.], [20., 10., 5.]));
    for _ in 0..2 {
        game.entity(player).insert(standing_at(vec3(15., 4., 0.)));
        game.run(10);
        assert_eq!(stuck.take_one().collider, rock);
        assert!(matches!(game.output(player).status(), Status::Stuck { .. }));
        game.entity(player).insert(standing_at(Vec3::ZERO));
        game.run(2);
    }
}

#[test]
fn the_fail_safe_names_each_obstacle_once() {
    let (mut game, player) = Game::on_a_floor();
    game.entity(player).insert(Name::new("Hero"));
    let rock = game.spawn((Name::new("Rock"), block([10., 0., -5.], [20., 10., 5.])));
    game.entity(player).insert(standing_at(vec3(15., 4., 0.)));
    game.run(RATE);
    log::assert_one_line(&["WARN", "\"Hero\"", "\"Rock\""]);

    game.entity(rock).despawn();
    let house = game.spawn((Name::new("House"), Transform::default()));
    game.spawn((ChildOf(house), block([10., 0., -5.], [20., 10., 5.])));
    game.run(RATE);
    log::assert_one_line(&["a part of \"House\""]);
}

#[test]
fn the_debug_lines_show_the_block_and_the_slip_for_three_seconds() {
    let mut game = Game::empty();
    game.0.init_resource::<DebugLines>();
    game.wall(1.4);
    let player = game.spawn((CharacterController::free(), Transform::from_xyz(0., 3., 0.)));
    game.input(player).displacement = vec3(2., 0., 2.);
    game.run(3 * RATE);
    let lines: Vec<_> = game.0.world().resource::<DebugLines>().iter().collect();
    let [yellow, red] = lines[..] else {
        panic!("{lines:#?}");
    };
    assert_eq!(yellow.kind, DebugLineKind::Blocked);
    assert_near(yellow.start, [0., 3., 0.], 0.0);
    assert_near(yellow.end, [1., 3., 1.], 0.011);
    assert_eq!(red.kind, DebugLineKind::Slipped);
    assert_near(red.end, [1., 3., 2.], REST);

    game.run(1);
    assert_eq!(game.0.world().resource::<DebugLines>().iter().count(), 0);
}
