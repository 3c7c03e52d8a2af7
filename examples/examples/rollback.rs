//! A headless server and a client that predicts, rolls back, and ends on the server's exact position.
//!
//! The link is slow and loses inputs, and the server deals a blow that the client cannot foresee.

use std::collections::{BTreeMap, VecDeque};
use std::error::Error;

use avoidance_parry::glam::Vec3;
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::{
    Character, CharacterConfig, CharacterState, Collider, ColliderHandle, Gravity, World,
};
use serde::{Deserialize, Serialize};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const DT: f32 = 1.0 / 60.0;
const TICKS: u32 = 900;
/// How many ticks a message takes, each way.
const LATENCY: u32 = 6;
/// The input of every tick that is a multiple of this is lost.
const LOSS_PERIOD: u32 = 45;
const BLOW_TICK: u32 = 500;

#[derive(Clone, Copy, Default)]
struct Keys {
    wish: Vec3,
    jump: bool,
}

/// What the server sends. Any format will do that keeps an `f32` exact.
#[derive(Serialize, Deserialize)]
struct Snapshot {
    tick: u32,
    state: CharacterState,
}

/// The simulation that both sides run.
struct Game {
    world: World,
    lift: ColliderHandle,
    character: Character,
    state: CharacterState,
}

impl Game {
    /// The two sides build their worlds in different orders, which changes nothing.
    fn new(reversed: bool) -> Result<Self> {
        let block = |half: [f32; 3], position: Vec3| {
            Collider::new(SharedShape::cuboid(half[0], half[1], half[2])).with_position(position)
        };
        let mut level = vec![
            block([30.0, 0.5, 30.0], Vec3::new(0.0, -0.5, 0.0)),
            block([30.0, 3.0, 0.5], Vec3::new(0.0, 3.0, 2.0)),
        ];
        for stair in 0..6 {
            let place = Vec3::new(4.0, -0.3, 0.0) + Vec3::new(0.4, 0.2, 0.0) * stair as f32;
            level.push(block([0.2, 0.5, 4.0], place));
        }
        if reversed {
            level.reverse();
        }
        let mut world = World::new();
        for collider in level {
            world.insert(collider)?;
        }
        let lift = world.insert(block([2.0, 1.0, 4.0], lift_position(0)))?;
        let character = Character::new(0.4, 1.8, CharacterConfig::default())?;
        Ok(Self {
            world,
            lift,
            character,
            state: character.spawn(Vec3::ZERO),
        })
    }

    /// The world is a function of the tick, so only the character's state needs rolling back.
    fn simulate(&mut self, tick: u32, keys: Keys) -> Result<()> {
        let position = lift_position(tick);
        let velocity = (position - lift_position(tick - 1)) / DT;
        self.world.set_position(self.lift, position)?;
        self.world.set_velocity(self.lift, velocity, Vec3::ZERO)?;
        let input = Gravity::new(20.0).input(&self.state, keys.wish, keys.jump.then_some(6.0), DT);
        self.character.step(&self.world, &mut self.state, input)?;
        Ok(())
    }
}

fn lift_position(tick: u32) -> Vec3 {
    let height = (tick % 240).abs_diff(120) as f32 / 120.0;
    Vec3::new(8.2, height - 0.9, 0.0)
}

fn player_keys(tick: u32) -> Keys {
    let wishes = [[3.0, 1.0], [2.5, -0.5], [0.0, 0.0], [1.5, 2.0], [-3.0, 0.5]];
    let [x, z] = wishes[(tick / 90) as usize % wishes.len()];
    Keys {
        wish: Vec3::new(x, 0.0, z),
        jump: tick.is_multiple_of(135),
    }
}

struct Server {
    game: Game,
    last_keys: Keys,
}

impl Server {
    /// Plays one tick, on the last keys again if this one's were lost, and gives the snapshot.
    fn tick(&mut self, tick: u32, keys: Option<Keys>) -> Result<String> {
        self.last_keys = keys.unwrap_or(self.last_keys);
        if tick == BLOW_TICK {
            self.game.state.set_velocity(Vec3::Y * 8.0);
        }
        self.game.simulate(tick, self.last_keys)?;
        let state = self.game.state;
        Ok(toml::to_string(&Snapshot { tick, state })?)
    }
}

struct Client {
    game: Game,
    /// The keys and the predicted state of each tick that the server has not confirmed.
    pending: BTreeMap<u32, (Keys, CharacterState)>,
    rollbacks: u32,
}

impl Client {
    fn predict(&mut self, tick: u32, keys: Keys) -> Result<()> {
        self.game.simulate(tick, keys)?;
        self.pending.insert(tick, (keys, self.game.state));
        Ok(())
    }

    /// Replays from the server's state if the prediction differs from it at all.
    fn reconcile(&mut self, message: &str) -> Result<()> {
        let snapshot: Snapshot = toml::from_str(message)?;
        let predicted = self.pending.remove(&snapshot.tick);
        if predicted.is_some_and(|(_, state)| state == snapshot.state) {
            return Ok(());
        }
        self.rollbacks += 1;
        self.game.state = snapshot.state;
        for (tick, (keys, _)) in std::mem::take(&mut self.pending) {
            self.predict(tick, keys)?;
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let mut server = Server {
        game: Game::new(false)?,
        last_keys: Keys::default(),
    };
    let mut client = Client {
        game: Game::new(true)?,
        pending: BTreeMap::new(),
        rollbacks: 0,
    };
    let (mut uplink, mut downlink) = (VecDeque::new(), VecDeque::new());
    for now in 1..=TICKS + LATENCY {
        if now <= TICKS {
            let keys = player_keys(now);
            client.predict(now, keys)?;
            let is_lost = now.is_multiple_of(LOSS_PERIOD) && now < TICKS;
            uplink.push_back((now, (!is_lost).then_some(keys)));
        }
        if let Some((tick, keys)) = uplink.pop_front_if(|(sent, _)| *sent + LATENCY <= now) {
            downlink.push_back((now, server.tick(tick, keys)?));
        }
        if let Some((_, message)) = downlink.pop_front_if(|(sent, _)| *sent + LATENCY <= now) {
            client.reconcile(&message)?;
        }
    }

    // The last snapshots are still on their way, so the client's end is its own prediction.
    let (truth, predicted) = (server.game.state, client.game.state);
    println!("server: {}", truth.position());
    println!(
        "client: {}, after {} rollbacks",
        predicted.position(),
        client.rollbacks
    );
    assert_eq!(predicted, truth);
    // Six lost inputs were jumps and six more were turns. With the blow, nothing else may differ.
    assert!((1..=13).contains(&client.rollbacks));
    Ok(())
}

#[test]
fn the_client_ends_on_the_servers_position() -> Result<()> {
    main()
}
