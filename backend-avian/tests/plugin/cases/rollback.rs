//! A server, and a client that has other entity ids and rolls back to what the server sends.

use super::prelude::*;

const TICKS: usize = 200;
const PLAYERS: usize = 3;

struct Peer {
    game: Game,
    players: [Entity; PLAYERS],
    ferry: Entity,
}

/// The bits of one tick, and the events of each player by kind.
#[derive(Debug, PartialEq)]
struct Tick {
    positions: [[u32; 3]; PLAYERS],
    saved: [ControllerState; PLAYERS],
    events: Vec<(usize, &'static str)>,
}

impl Peer {
    /// Two who will meet under a beam, and one who rides a ferry into a wall and jumps.
    fn new(order: [usize; PLAYERS], yields: bool) -> Self {
        let mut game = Game::empty();
        game.floor();
        game.spawn(block([-1.5, 1.2, -3.], [1.5, 3., 3.]));
        game.spawn(block([3., 1.05, 8.], [4., 5., 12.]));
        let ferry = (
            RigidBody::Kinematic,
            LinearVelocity(Vec3::X * 1.5),
            block([-4., 0.5, 8.], [4., 1., 12.]),
        );
        let (ferry, mut players) = (game.spawn(ferry), [Entity::PLACEHOLDER; PLAYERS]);
        for index in order {
            players[index] =
                game.player([vec3(-3., 0., 0.), vec3(3.1, 0., 0.1), vec3(0., 1., 10.)][index]);
            let mut player = game.entity(players[index]);
            player.insert(ControllerOrder(index as u64));
            if yields {
                player.insert(Yielding::default());
            }
        }
        game.entity(players[2]).insert(ControllerMotor::default());
        Self {
            game,
            players,
            ferry,
        }
    }

    fn play(&mut self, tick: usize) -> Tick {
        for (index, &player) in self.players[..2].iter().enumerate() {
            let mut input = self.game.input(player);
            input.velocity = Vec3::X * [2.3, -2.1][index];
            // They ask to stand up while they are still under the beam.
            input.height = Some(if (20..70).contains(&tick) { 1.1 } else { 1.8 });
            input.radius = Some(if (10..100).contains(&tick) { 0.3 } else { 0.45 });
            input.jump = (tick == 185).then_some(5.0);
        }
        self.game
            .get_mut::<ControllerMotor>(self.players[2])
            .hold_jump(tick % 70 > 60);
        self.game.run(1);
        let mut events = Vec::new();
        self.note::<ControllerHit>("hit", &mut events);
        self.note::<ControllerLanded>("landed", &mut events);
        self.note::<ControllerLeftGround>("left", &mut events);
        self.note::<ControllerStuck>("stuck", &mut events);
        let (game, bits) = (&self.game, |it: Vec3| it.to_array().map(f32::to_bits));
        Tick {
            positions: self.players.map(|it| bits(game.position(it))),
            saved: self.players.map(|it| *game.get(it)),
            events,
        }
    }

    fn note<E: Message + EntityEvent>(
        &mut self,
        kind: &'static str,
        events: &mut Vec<(usize, &str)>,
    ) {
        let index = |it: E| {
            self.players
                .iter()
                .position(|&player| player == it.event_target())
        };
        events.extend(
            self.game
                .take::<E>()
                .into_iter()
                .map(|it| (index(it).unwrap(), kind)),
        );
    }
}

#[test]
fn a_client_replays_the_servers_bits_and_events() {
    for yields in [false, true] {
        let mut server = Peer::new([0, 1, 2], yields);
        let play = |tick| {
            (
                server.play(tick),
                *server.game.get::<Position>(server.ferry),
            )
        };
        let history: Vec<_> = (0..TICKS).map(play).collect();
        for event in [
            (0, "hit"),
            (1, "hit"),
            (2, "hit"),
            (2, "left"),
            (2, "landed"),
        ] {
            assert!(
                history[1..].iter().any(|it| it.0.events.contains(&event)),
                "no {event:?}"
            );
        }

        let mut client = Peer::new([2, 1, 0], yields);
        assert_ne!(client.players, server.players);
        // avian takes a new body's `Transform` over its `Position`.
        client.game.get_mut::<Transform>(client.ferry).translation = history[50].1.0;
        // It goes to and fro, so that it comes to each tick from a very different one. It has not stepped yet.
        for restored in (0..TICKS - 4).map(|index| (50 + index * 79) % (TICKS - 4)) {
            let (tick, ferry) = &history[restored];
            client.game.entity(client.ferry).insert(*ferry);
            for (&player, &saved) in client.players.iter().zip(&tick.saved) {
                client.game.entity(player).insert(saved);
            }
            for (tick, (expected, _)) in history.iter().enumerate().skip(restored + 1).take(3) {
                assert_eq!(client.play(tick), *expected, "tick {tick} from {restored}");
            }
        }
    }
}

#[test]
fn a_position_rounded_to_a_millimetre_loses_no_jump_and_no_ride() {
    let mut game = Game::empty();
    let slope = Transform::from_xyz(0., -0.5, 0.).with_rotation(Quat::from_rotation_z(0.2));
    let deck = (
        RigidBody::Kinematic,
        LinearVelocity(Vec3::Z * 2.),
        Collider::cuboid(40., 1., 40.),
        slope,
    );
    let (deck, player) = (game.spawn(deck), game.player(Vec3::Y * 0.1));
    game.walk(player, Vec3::X * 1.234, RATE / 2);
    let seat = game.position(player).z - game.position(deck).z;
    for step in 0..=RATE {
        let mut position = game.get_mut::<Position>(player);
        position.0 = (position.0 * 1000.).round() / 1000.;
        game.input(player).jump = (step == RATE).then_some(5.0);
        assert_eq!(game.collect::<ControllerLanded>(1), []);
        assert_eq!(game.output(player).is_grounded(), step < RATE);
    }
    assert_about(game.position(player).z - game.position(deck).z, seat, 0.02);
}

#[test]
fn a_new_origin_keeps_a_ride() {
    let mut game = Game::empty();
    let deck = game.spawn((
        RigidBody::Kinematic,
        LinearVelocity(Vec3::X * 8.),
        block([-4., -1., -4.], [4., 0., 4.]),
    ));
    let player = game.player(Vec3::ZERO);
    game.run(8);
    let (seat, origin) = (game.position(player) - game.position(deck), Vec3::X * 64.);
    for entity in [deck, player] {
        game.get_mut::<Transform>(entity).translation -= origin;
    }
    game.get_mut::<ControllerState>(player).shift_origin(origin);
    assert_eq!(game.collect::<ControllerLanded>(8), []);
    assert_near(
        game.position(player) - game.position(deck),
        seat.into(),
        REST,
    );
}
