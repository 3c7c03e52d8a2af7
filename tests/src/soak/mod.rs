//! Random walks over a level, each move judged by the oracle.

mod spawn;
mod walk;

use fastrand::Rng;

pub use spawn::Spawner;

use crate::backend::Engine;
use crate::play::judge::Judge;
use crate::play::{Failure, PlayError, Played};
use crate::scene::{Mode, Scene, SceneError};
use walk::Walk;

/// The most faults of each kind that are kept as scenes. The rest are counted.
pub const MAX_FAULTS: usize = 100;
/// The share of the moves that may be stalled.
const STALL_ALLOWANCE: f64 = 1e-5;
/// A fall onto a slope can rightly undo a level motion. So that one such stall does not fail a short
/// soak, their share is taken of this many moves at least.
const MIN_MOVES_FOR_SHARE: u64 = 1_000_000;
/// How many moves are kept for a picture.
const SAMPLE_MOVES: u64 = 20_000;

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
}

impl Options {
    /// Options from their fields.
    pub const fn new(moves: u64, speed: f32, seed: u64) -> Self {
        Self { moves, speed, seed }
    }
}

/// A move that went wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// What went wrong, on the last tick of `scene`.
    pub failure: Failure,
    /// A scene that makes the same move, bit for bit.
    pub scene: Scene,
}

/// What came of a soak. The counts are of moves.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Soaked {
    /// All moves.
    pub moves: u64,
    /// Those that met a surface, or ended on the ground.
    pub touching: u64,
    /// Those that ended over 1 mm inside.
    pub inside: u64,
    /// Those whose axis crossed a surface.
    pub through: u64,
    /// Those that were stuck, silently or not.
    pub stuck: u64,
    /// Those that made under a tenth of a level motion that was free.
    pub stalled: u64,
    /// The stalled ones that no slope, platform, guarded ledge or classic slip explains.
    pub snagged: u64,
    /// Those that went farther than asked.
    pub too_fast: u64,
    /// The deepest that a move ended.
    pub max_depth: f64,
    /// The first [`MAX_FAULTS`] of each kind.
    pub faults: Vec<Fault>,
    /// The first walks, for a picture.
    pub sample: Vec<Played>,
    mode: Mode,
    /// The free mover's stalls that a slope explains, which are faults only if there are too many.
    slides: Vec<Fault>,
}

impl Soaked {
    /// Whether no move was inside, through, stuck or too fast, and at most 0.001% snagged. Of a
    /// million moves or more, at most that share of the free mover's may be stalled for any reason.
    pub fn held(&self) -> bool {
        self.inside + self.through + self.stuck + self.too_fast == 0
            && self.snagged as f64 <= STALL_ALLOWANCE * self.moves as f64
            && !self.stalls_too_often()
    }

    fn stalls_too_often(&self) -> bool {
        let moves = self.moves.max(MIN_MOVES_FOR_SHARE);
        self.mode == Mode::Free && self.stalled as f64 > STALL_ALLOWANCE * moves as f64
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
    let level = &level.at_rest();
    let (mut world, mut judge) = (engine.build(level)?, Judge::new(level));
    let (spawner, mut random) = (Spawner::new(level), Rng::with_seed(options.seed));
    let mut soaked = Soaked {
        mode: level.mode,
        ..Soaked::default()
    };
    while soaked.moves < options.moves {
        let start = (spawner.pick(judge.oracle(), &mut random)).ok_or_else(|| no_room(level))?;
        let is_sampled = soaked.moves < SAMPLE_MOVES;
        let mut walk = Walk::new(level, start, options.speed, random.fork())?;
        let moves = options.moves - soaked.moves;
        world.query(|world| walk.run(world, &mut judge, moves, &mut soaked))?;
        if is_sampled {
            soaked.sample.push(walk.into_played());
        }
        progress(soaked.moves);
    }
    if soaked.stalls_too_often() {
        soaked.faults.append(&mut soaked.slides);
    }
    Ok(soaked)
}

fn no_room(level: &Scene) -> SceneError {
    SceneError::new(format!(
        "the level has no floor with room for a capsule {} high: is it in metres, with +Y up?",
        level.height
    ))
}

impl Scene {
    /// The colliders as they are before the first tick, and nothing that happens.
    fn at_rest(&self) -> Self {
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
