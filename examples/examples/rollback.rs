//! Eight players block each other on a moving deck. A client predicts them all, rolls back whenever the server
//! knows better, and ends on the server's exact states.
//!
//! The client knows only its own keys. It takes the others to hold theirs, so each of their changes is a rollback.

use std::collections::{BTreeMap, VecDeque};
use std::error::Error;

use avoidance_parry::controller::{PackedState, State};
use avoidance_parry::glam::{Quat, Vec3};
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::{Characters, ColliderHandle, Controls, CrowdId, Settings, World};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Keys = [Controls; PLAYERS];

const DT: f32 = 1.0 / 60.0;
const PLAYERS: usize = 8;
const TICKS: u32 = 900;
/// How many ticks a message takes, each way.
const LATENCY: u32 = 6;
/// Each player changes keys this often, and nobody does in the last such stretch.
const HOLD: u32 = 90;

/// What the server sends after each tick.
struct Snapshot {
    tick: u32,
    keys: Keys,
    states: Vec<PackedState>,
}

/// The simulation that both sides run.
struct Game {
    world: World,
    deck: ColliderHandle,
    players: Characters<ColliderHandle>,
}

impl Game {
    fn new() -> Result<Self> {
        let (mut world, mut players) = (World::new(), Characters::new());
        let deck = world.insert(SharedShape::cuboid(40.0, 0.5, 40.0))?;
        // Both sides round each state to what its packed form holds, so they go on from the same bits.
        let settings = Settings::default().with_rounds_state(true);
        for place in 0..PLAYERS {
            players.spawn(settings, Vec3::new(place as f32 - 3.5, 0.5, 0.0))?;
        }
        Ok(Self {
            world,
            deck,
            players,
        })
    }

    /// The deck is a function of the tick, so only the players need rolling back.
    fn simulate(&mut self, tick: u32, keys: &Keys) -> Result<Vec<PackedState>> {
        self.world
            .set_position(self.deck, deck_position(tick - 1))?;
        (self.world).move_to(self.deck, deck_position(tick), Quat::IDENTITY, DT)?;
        for ((_, player), &controls) in self.players.iter_mut().zip(keys) {
            player.controls = controls;
        }
        self.players.step(&self.world, DT)?;
        Ok(self
            .players
            .iter()
            .map(|(_, it)| it.state().pack())
            .collect())
    }

    fn restore(&mut self, states: &[PackedState]) -> Result<()> {
        for ((_, player), bytes) in self.players.iter_mut().zip(states) {
            player.restore(State::unpack(bytes)?)?;
        }
        Ok(())
    }

    fn has_collision(&self) -> bool {
        let mut contacts = self
            .players
            .iter()
            .flat_map(|(_, it)| it.report().stepped.contacts());
        contacts.any(|it| matches!(it.collider, CrowdId::Member(_)))
    }
}

/// It sails at 5 m/s, and heaves by a metre.
fn deck_position(tick: u32) -> Vec3 {
    Vec3::new(
        5.0 * DT * tick as f32,
        1.0 - (tick % 240).abs_diff(120) as f32 / 120.0,
        0.0,
    )
}

fn keys_of(player: usize, tick: u32) -> Controls {
    let round = (tick.min(TICKS - HOLD) + 11 * player as u32) / HOLD;
    let mut random = fastrand::Rng::with_seed(u64::from(round) << 8 | player as u64);
    let stick = Vec3::new(random.f32() - 0.5, 0.0, (random.f32() - 0.5) / 4.0);
    (Controls::new(stick).with_jump(random.bool())).with_height(random.bool().then_some(1.2))
}

/// The client of player 0.
struct Client {
    game: Game,
    /// The last keys that the server has told of.
    known: Keys,
    /// Its own keys and the predicted states, for each tick that the server has not confirmed.
    pending: BTreeMap<u32, (Controls, Vec<PackedState>)>,
    rollbacks: u32,
}

impl Client {
    fn predict(&mut self, tick: u32, own: Controls) -> Result<()> {
        self.known[0] = own;
        let states = self.game.simulate(tick, &self.known)?;
        self.pending.insert(tick, (own, states));
        Ok(())
    }

    /// Replays from the server's states if the prediction differs from them at all.
    fn reconcile(&mut self, snapshot: &Snapshot) -> Result<()> {
        let predicted = self.pending.remove(&snapshot.tick);
        let has_same_keys = snapshot.keys[1..] == self.known[1..];
        if has_same_keys && predicted.is_some_and(|(_, states)| states == snapshot.states) {
            return Ok(());
        }
        (self.known, self.rollbacks) = (snapshot.keys, self.rollbacks + 1);
        self.game.restore(&snapshot.states)?;
        let mut pending = std::mem::take(&mut self.pending).into_iter();
        pending.try_for_each(|(tick, (own, _))| self.predict(tick, own))
    }
}

fn main() -> Result<()> {
    let mut server = Game::new()?;
    let mut client = Client {
        game: Game::new()?,
        known: Keys::default(),
        pending: BTreeMap::new(),
        rollbacks: 0,
    };
    let (mut downlink, mut bytes, mut collisions) = (VecDeque::new(), 0, 0);
    for now in 1..=TICKS + LATENCY {
        if now <= TICKS {
            client.predict(now, keys_of(0, now))?;
        }
        // The server runs as far behind as the players' keys take to reach it.
        if let Some(tick) = now.checked_sub(LATENCY).filter(|&tick| tick > 0) {
            let keys = std::array::from_fn(|player| keys_of(player, tick));
            let states = server.simulate(tick, &keys)?;
            bytes += states.iter().map(|it| it.len()).sum::<usize>();
            collisions += u32::from(server.has_collision());
            downlink.push_back((now, Snapshot { tick, keys, states }));
        }
        if let Some((_, snapshot)) = downlink.pop_front_if(|(sent, _)| *sent + LATENCY <= now) {
            client.reconcile(&snapshot)?;
        }
    }

    let mean = bytes as f32 / (PLAYERS as f32 * TICKS as f32);
    println!(
        "{} rollbacks, {collisions} ticks with a collision, {mean:.1} bytes a state",
        client.rollbacks
    );
    // The last snapshots are still on their way, so the client's end is its own prediction.
    let states = |game: &Game| {
        game.players
            .iter()
            .map(|(_, it)| *it.state())
            .collect::<Vec<_>>()
    };
    assert_eq!(states(&client.game), states(&server));
    // A replay is exact, so only the first keys and each change of another's keys cost a rollback.
    let changes = (1..TICKS)
        .filter(|&tick| (1..PLAYERS).any(|it| keys_of(it, tick) != keys_of(it, tick + 1)));
    assert_eq!(client.rollbacks as usize, 1 + changes.count());
    assert!(collisions > 0);
    Ok(())
}

#[test]
fn the_client_ends_on_the_servers_states() -> Result<()> {
    main()
}
