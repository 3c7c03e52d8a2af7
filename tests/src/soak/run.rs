//! One share of a soak: its rounds, each with one world and one draw of settings.

use fastrand::Rng;

use super::shares::{Findings, Share};
use super::shrink::count_pieces;
use super::vary::Setup;
use super::walk::Walk;
use super::{GeneratedWorld, Options, Spawner, action};
use crate::backend::{Engine, World};
use crate::play::PlayError;
use crate::play::judge::Judge;
use crate::scene::{Scene, SceneError};

/// How many moves are kept for a picture.
const SAMPLE_MOVES: u64 = 20_000;
/// One world and one draw of settings are walked for at least this many moves.
const ROUND_MOVES: u64 = 1_000;
/// And for a move to this many of the world's pieces, so that building it costs less than walking it.
const PIECES_PER_MOVE: usize = 4;

pub(super) fn round_moves(level: &Scene) -> u64 {
    ROUND_MOVES.max((count_pieces(level) / PIECES_PER_MOVE) as u64)
}

/// A level that is built for walks.
pub(super) struct Arena<'a> {
    world: World,
    judge: Judge<'a>,
    spawner: Spawner<'a>,
}

impl<'a> Arena<'a> {
    fn new(level: &'a Scene, engine: Engine) -> Result<Self, PlayError> {
        Ok(Self {
            world: engine.build(level)?,
            judge: Judge::new(level),
            spawner: Spawner::new(level),
        })
    }
}

/// A share that is under way.
pub(super) struct Run<'a> {
    pub engine: Engine,
    pub options: &'a Options,
    pub share: Share,
    pub random: Rng,
    pub found: Findings,
}

impl<'a> Run<'a> {
    pub fn new(engine: Engine, options: &'a Options, share: Share) -> Self {
        Self {
            engine,
            options,
            share,
            random: Rng::with_seed(share.seed),
            found: Findings::default(),
        }
    }

    pub fn moves_left(&self) -> u64 {
        self.share.moves - self.found.soaked.moves
    }

    /// The moves of the whole soak before the next one.
    pub fn moves_made(&self) -> u64 {
        self.share.before + self.found.soaked.moves
    }

    /// With settings that do not vary, a thread builds the level once and `kept` holds it.
    pub fn on_plain_level<'s>(
        mut self,
        setup: &'s Setup,
        kept: &mut Option<Arena<'s>>,
    ) -> Result<Findings, PlayError> {
        let arena = match kept.take() {
            Some(arena) => Arena {
                judge: arena.judge.renewed(),
                ..arena
            },
            None => Arena::new(&setup.level, self.engine)?,
        };
        let arena = kept.insert(arena);
        match self.walk_in(arena, setup, None, self.share.moves, true)? {
            true => Ok(self.found),
            false => Err(no_room(&setup.level).into()),
        }
    }

    pub fn on_varied_level(mut self, level: &Scene) -> Result<Findings, PlayError> {
        while self.moves_left() > 0 {
            self.round(level, None)?;
        }
        Ok(self.found)
    }

    /// Each share begins with the next world, so that none is cut short more often than another.
    pub fn on_worlds(
        mut self,
        worlds: &[GeneratedWorld],
        mut level: Scene,
    ) -> Result<Findings, PlayError> {
        let mut turns = worlds.iter().copied().cycle().skip(self.share.number);
        while self.moves_left() > 0 {
            let world =
                (turns.next()).ok_or_else(|| SceneError::new("there is no world to soak"))?;
            if GeneratedWorld::MOVING.contains(&world) {
                self.ride(world, &level)?;
                continue;
            }
            level.colliders = world.scene(self.random.u64(..)).colliders;
            self.add_surfaces(&mut level);
            self.round(&level, Some(world))?;
        }
        Ok(self.found)
    }

    pub fn add_surfaces(&mut self, level: &mut Scene) {
        if self.options.action {
            action::add_surfaces(level, self.options.speed, &mut self.random);
        }
    }

    /// Walks `level` with one draw of settings.
    fn round(&mut self, level: &Scene, origin: Option<GeneratedWorld>) -> Result<(), PlayError> {
        // A capsule that was drawn may be too large for a level that is fine for its own.
        let is_ordinary = self.options.vary && self.draws_motor(level);
        if self.options.vary && !is_ordinary {
            let setup = Setup::varied(level.clone(), &mut self.random);
            if self.walk(&setup, origin)? {
                return Ok(());
            }
        }
        let mut setup = Setup::plain(level.clone());
        setup.has_motor = is_ordinary;
        match self.walk(&setup, origin)? {
            true => Ok(()),
            false => Err(no_room(level).into()),
        }
    }

    fn walk(&mut self, setup: &Setup, origin: Option<GeneratedWorld>) -> Result<bool, PlayError> {
        let arena = &mut Arena::new(&setup.level, self.engine)?;
        let (moves, is_first) = (round_moves(&setup.level), self.moves_made() == 0);
        self.walk_in(arena, setup, origin, moves, is_first)
    }

    /// Walks until a walk has passed `moves`, and tells whether there was room for every start. The
    /// picture shows only the world and the settings that are the soak's first.
    fn walk_in(
        &mut self,
        arena: &mut Arena,
        setup: &Setup,
        origin: Option<GeneratedWorld>,
        moves: u64,
        is_first: bool,
    ) -> Result<bool, PlayError> {
        let (level, before) = (&setup.level, self.moves_made());
        if before == 0 {
            self.found.soaked.sample_level = level.clone();
        }
        while self.moves_made() - before < moves && self.moves_left() > 0 {
            let Some(start) = arena.spawner.pick(arena.judge.oracle(), &mut self.random) else {
                return Ok(false);
            };
            let is_sampled = is_first && self.moves_made() < SAMPLE_MOVES;
            let mut walk = Walk::new(setup, origin, start, self.options, self.random.fork())?;
            if !self.options.vary && self.draws_motor(level) {
                walk.use_motor();
            }
            (arena.world).query(|world| walk.run(world, &mut arena.judge, self))?;
            if is_sampled {
                self.found.soaked.sample.push(walk.into_played());
            }
        }
        Ok(true)
    }
}

fn no_room(level: &Scene) -> SceneError {
    SceneError::new(format!(
        "the level has no floor with room for a capsule {} high: is it in metres, with +Y up?",
        level.height
    ))
}
