//! Random walks over a level or over generated worlds, each move judged by the oracle.

mod action;
mod draw;
mod driver;
mod motor;
mod moving;
mod rates;
mod referee;
mod shrink;
mod soaked;
mod spawn;
mod trap;
mod vary;
mod walk;
mod worlds;

use fastrand::Rng;

pub use driver::{JUMP_SPEED, heading, ticks_in};
pub use rates::Rates;
pub use soaked::{Fault, FaultSpot, Soaked};
pub use spawn::Spawner;
pub use worlds::GeneratedWorld;

use crate::backend::Engine;
use crate::play::PlayError;
use crate::play::judge::Judge;
use crate::scene::{Scene, SceneError};
use shrink::Case;
use vary::Setup;
use walk::Walk;

/// How many faults of each kind are kept as scenes by default. The rest are counted.
pub const MAX_FAULTS: usize = 100;
/// How many moves are kept for a picture.
const SAMPLE_MOVES: u64 = 20_000;
/// One world and one draw of settings are walked for at least this many moves.
const ROUND_MOVES: u64 = 1_000;
/// And for a move to this many of the world's pieces, so that building it costs less than walking it.
const PIECES_PER_MOVE: usize = 4;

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
    let (mut level, mut run) = (level.at_rest(), Run::new(level, engine, options, progress));
    motor::fit(&mut level, options);
    let moves = if options.vary {
        round_moves(&level)
    } else {
        options.moves
    };
    for index in 0..options.seeds.max(1) {
        run.begin_seed(index);
        while run.moves_left() > 0 {
            run.round(&level, None, moves)?;
        }
    }
    Ok(run.finish())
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
    let (mut level, mut run) = (
        settings.at_rest(),
        Run::new(settings, engine, options, progress),
    );
    motor::fit(&mut level, options);
    for index in 0..options.seeds.max(1) {
        run.begin_seed(index);
        let mut turns = worlds.iter().copied().cycle();
        while run.moves_left() > 0 {
            let world =
                (turns.next()).ok_or_else(|| SceneError::new("there is no world to soak"))?;
            if GeneratedWorld::MOVING.contains(&world) {
                run.ride(world, &level)?;
                continue;
            }
            level.colliders = world.scene(run.random.u64(..)).colliders;
            run.add_surfaces(&mut level);
            run.round(&level, Some(world), round_moves(&level))?;
        }
    }
    Ok(run.finish())
}

fn round_moves(level: &Scene) -> u64 {
    ROUND_MOVES.max((shrink::count_pieces(level) / PIECES_PER_MOVE) as u64)
}

/// A soak that is under way.
struct Run<'a> {
    engine: Engine,
    options: &'a Options,
    progress: &'a mut dyn FnMut(u64),
    random: Rng,
    /// The count of moves at which the current seed has had its share.
    last_move: u64,
    soaked: Soaked,
    /// The faults to keep, not shrunk yet.
    cases: Vec<Case>,
    /// The free mover's stalls that a slope explains, which are faults only if there are too many.
    slides: Vec<Case>,
    /// The faults to keep from moving worlds and crowds.
    rides: Vec<moving::Case>,
}

impl<'a> Run<'a> {
    fn new(
        level: &Scene,
        engine: Engine,
        options: &'a Options,
        progress: &'a mut dyn FnMut(u64),
    ) -> Self {
        Self {
            engine,
            options,
            progress,
            random: Rng::with_seed(options.seed),
            last_move: 0,
            soaked: Soaked::new(level.mode),
            cases: Vec::new(),
            slides: Vec::new(),
            rides: Vec::new(),
        }
    }

    /// Each seed makes the same walks as it would alone.
    fn begin_seed(&mut self, index: u16) {
        let (options, seeds_left) = (self.options, self.options.seeds.max(1) - index);
        self.random = Rng::with_seed(options.seed.wrapping_add(index.into()));
        self.last_move += (options.moves - self.last_move) / u64::from(seeds_left);
    }

    fn moves_left(&self) -> u64 {
        self.last_move - self.soaked.moves
    }

    fn add_surfaces(&mut self, level: &mut Scene) {
        if self.options.action {
            action::add_surfaces(level, self.options.speed, &mut self.random);
        }
    }

    /// Walks `level` with one draw of settings, until a walk has passed `moves`.
    fn round(
        &mut self,
        level: &Scene,
        origin: Option<GeneratedWorld>,
        moves: u64,
    ) -> Result<(), PlayError> {
        // A capsule that was drawn may be too large for a level that is fine for its own.
        let is_ordinary = self.options.vary && self.draws_motor(level);
        if self.options.vary && !is_ordinary {
            let setup = Setup::varied(level.clone(), &mut self.random);
            if self.walk(&setup, origin, moves)? {
                return Ok(());
            }
        }
        let mut setup = Setup::plain(level.clone());
        setup.has_motor = is_ordinary;
        match self.walk(&setup, origin, moves)? {
            true => Ok(()),
            false => Err(no_room(level).into()),
        }
    }

    /// Tells whether there was room for every start.
    fn walk(
        &mut self,
        setup: &Setup,
        origin: Option<GeneratedWorld>,
        moves: u64,
    ) -> Result<bool, PlayError> {
        let (level, before) = (&setup.level, self.soaked.moves);
        let (mut world, mut judge) = (self.engine.build(level)?, Judge::new(level));
        let spawner = Spawner::new(level);
        if before == 0 {
            self.soaked.sample_level = level.clone();
        }
        while self.soaked.moves - before < moves && self.moves_left() > 0 {
            let Some(start) = spawner.pick(judge.oracle(), &mut self.random) else {
                return Ok(false);
            };
            let is_sampled = before == 0 && self.soaked.moves < SAMPLE_MOVES;
            let mut walk = Walk::new(setup, origin, start, self.options, self.random.fork())?;
            // With settings that do not vary, one round is the whole soak.
            if !self.options.vary && self.draws_motor(level) {
                walk.use_motor();
            }
            world.query(|world| walk.run(world, &mut judge, self))?;
            if is_sampled {
                self.soaked.sample.push(walk.into_played());
            }
            (self.progress)(self.soaked.moves);
        }
        Ok(true)
    }

    fn finish(mut self) -> Soaked {
        if self.soaked.stalls_too_often() {
            for case in self.slides.iter().filter(|it| it.world.is_none()) {
                (self.soaked).add_spot(case.failure.clause, case.position, &case.scene);
            }
            self.cases.append(&mut self.slides);
        }
        let shrunk = |case: Case| Fault {
            spot: (self.soaked).spot_at(case.failure.clause, case.position, &case.scene),
            ..case.shrunk(self.engine).into_fault()
        };
        self.soaked.faults = self.cases.into_iter().map(shrunk).collect();
        let rides = self.rides.into_iter();
        (self.soaked.faults).extend(rides.map(|case| case.into_fault(self.engine)));
        self.soaked
    }
}

fn no_room(level: &Scene) -> SceneError {
    SceneError::new(format!(
        "the level has no floor with room for a capsule {} high: is it in metres, with +Y up?",
        level.height
    ))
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
