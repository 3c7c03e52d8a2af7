//! Random walks over a level or over generated worlds, each move judged by the oracle.

mod action;
mod crew;
mod draw;
mod driver;
mod motor;
mod moving;
mod rates;
mod referee;
mod run;
mod shares;
mod shrink;
mod soaked;
mod spawn;
mod trap;
mod vary;
mod walk;
mod worlds;

use std::num::NonZero;

pub use crew::{Crew, threads_for};
pub use driver::{JUMP_SPEED, heading, ticks_in};
pub use rates::Rates;
pub use soaked::{Fault, FaultSpot, Soaked};
pub use spawn::Spawner;
pub use worlds::GeneratedWorld;

use crate::backend::Engine;
use crate::play::PlayError;
use crate::scene::Scene;
use run::{Run, round_moves};
use shares::Plan;
use vary::Setup;

/// How many faults of each kind are kept as scenes by default. The rest are counted.
pub const MAX_FAULTS: usize = 100;
/// The moves of a share on a level: five whole walks of a character.
const LEVEL_SHARE: u64 = 3_000;
/// Where settings vary: a round on each still world.
const VARIED_SHARE: u64 = 12_000;
/// Where worlds move: twice what the largest crowd takes.
const MOVING_SHARE: u64 = 40_000;

/// How much to walk, and how fast.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The moves of all walks together.
    pub moves: u64,
    /// The level speed, in the scene's lengths a second.
    pub speed: f32,
    /// The same seed makes the same walks.
    pub seed: u64,
    /// How many seeds share the moves, from `seed` on. One by default.
    pub seeds: u16,
    /// Changes some of the settings for every few walks, and a character's speed as it goes.
    /// Off by default.
    pub vary: bool,
    /// How many faults of each kind are shrunk and kept as scenes. [`MAX_FAULTS`] by default.
    pub keep: usize,
    /// A character also slides, is launched, crouches and turns its snap off, and generated worlds
    /// get conveyors and unwalkable surfaces. Off by default.
    pub action: bool,
    /// The take-off speed of a character's jumps, in the scene's lengths a second, or 0 for no jumps.
    /// By default it is 6 m/s.
    pub jump: Option<f32>,
    /// At most this many threads walk, and by default one for each core. It changes no result.
    pub threads: Option<NonZero<usize>>,
}

impl Options {
    /// Options from their first fields, and the defaults of the others.
    pub const fn new(moves: u64, speed: f32, seed: u64) -> Self {
        Self {
            moves,
            speed,
            seed,
            seeds: 1,
            vary: false,
            keep: MAX_FAULTS,
            action: false,
            jump: None,
            threads: None,
        }
    }
}

/// Walks at random over the colliders of `level`, with its mode, capsule, settings and frame. They
/// stand still, and the level's own inputs are not played. `progress` is told the moves made so far.
///
/// # Errors
/// If the level is not valid or has no room to stand, or the engine or the mover refuses it.
pub fn soak(
    level: &Scene,
    engine: Engine,
    options: &Options,
    progress: &mut dyn FnMut(u64),
) -> Result<Soaked, PlayError> {
    level.validate()?;
    let mut level = level.at_rest();
    motor::fit(&mut level, options);
    let (level, run) = (&level, |share| Run::new(engine, options, share));
    let plan = |share_moves| Plan {
        level,
        engine,
        options,
        share_moves,
    };
    if options.vary {
        let walk = |_: &mut Option<()>, share| run(share).on_varied_level(level);
        return plan(VARIED_SHARE.max(round_moves(level))).run(walk, progress);
    }
    let setup = &Setup::plain(level.clone());
    plan(LEVEL_SHARE).run(
        |kept, share| run(share).on_plain_level(setup, kept),
        progress,
    )
}

/// Like [`soak`], over each of `worlds` in turn and with a new seed of it each time. `settings` gives
/// the mode, capsule, settings and frame, and its colliders are not used.
///
/// # Errors
/// As [`soak`], if `worlds` is empty, and if one of [`GeneratedWorld::MOVING`] is given no character.
pub fn soak_worlds(
    worlds: &[GeneratedWorld],
    settings: &Scene,
    engine: Engine,
    options: &Options,
    progress: &mut dyn FnMut(u64),
) -> Result<Soaked, PlayError> {
    settings.validate()?;
    let mut level = settings.at_rest();
    motor::fit(&mut level, options);
    let share_moves = match worlds.iter().any(|it| GeneratedWorld::MOVING.contains(it)) {
        true => MOVING_SHARE,
        false => VARIED_SHARE,
    };
    let level = &level;
    let walk = |_: &mut Option<()>, share| {
        Run::new(engine, options, share).on_worlds(worlds, level.clone())
    };
    Plan {
        level,
        engine,
        options,
        share_moves,
    }
    .run(walk, progress)
}

impl Scene {
    /// The colliders as they are before the first tick, and nothing that happens.
    pub fn at_rest(&self) -> Self {
        let mut level = self.clone();
        for collider in &mut level.colliders {
            [collider.velocity, collider.spin, collider.sway] = Default::default();
        }
        Self {
            sweep: Default::default(),
            neighbours: Vec::new(),
            edits: Vec::new(),
            inputs: Vec::new(),
            probes: Vec::new(),
            expect: Vec::new(),
            ..level
        }
    }
}
