//! Finds the places of a level that a player can enter and not leave, and those where it falls out.
//!
//! The floors are cut into cells, and the real character tries its moves from each. The moves that
//! arrive make a graph, in which a pit is a small part that is entered from a larger one and has no
//! way back.

mod falls;
mod graph;
mod moves;
mod survey;

use std::num::NonZero;
use std::ops::ControlFlow;

use avoidance_core::glam::Vec3;
use fastrand::Rng;

use avoidance_conformance::backend::{Engine, Refused, World};
use avoidance_conformance::oracle::Oracle;
use avoidance_conformance::play::PlayError;
use avoidance_conformance::scene::{Frame, Mode, Scene, SceneError};
use avoidance_conformance::soak::{Crew, JUMP_SPEED, Spawner, threads_for};
pub use falls::Fall;
use graph::{Graph, Search};
use moves::{Arrival, Rules};
use survey::{Survey, Task, survey};

/// Half a hectare of floor takes about a million ticks.
const DEFAULT_TICKS: u64 = 3_000_000;
/// The graph takes some hundred bytes for each cell.
const MAX_CELLS: usize = 500_000;
/// The random starts from which the floors are explored, if no start is given.
const STARTS: usize = 300;
/// The cells that are tried at once. The limits are tested between two such batches.
const BATCH: usize = 64;

/// Who the player is, and how long to search.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PitOptions {
    /// The level speed, in the scene's lengths a second.
    pub speed: f32,
    /// A jump's take-off speed, in the same unit, or 0 for no jump. By default it is 6 m/s.
    pub jump: Option<f32>,
    /// Where the player starts. With none, every floor is a start.
    pub start: Option<Vec3>,
    /// The search stops exploring after this many ticks, and takes as many again at most to confirm
    /// its pits.
    pub ticks: u64,
    /// At most this many threads search, and by default one for each core. It changes no result.
    pub threads: Option<NonZero<usize>>,
}

impl PitOptions {
    /// Options from their first field, and the defaults of the others.
    pub const fn new(speed: f32) -> Self {
        Self {
            speed,
            jump: None,
            start: None,
            ticks: DEFAULT_TICKS,
            threads: None,
        }
    }
}

/// A place that a player can enter and not leave, in the scene's coordinates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pit {
    /// Where a player can stand near its middle.
    pub position: Vec3,
    /// A place outside, from which a player gets in.
    pub entry: Vec3,
    /// Where a player can stand in it: one position for each cell.
    pub floor: Vec<Vec3>,
    /// Roughly the area of that floor.
    pub area: f32,
}

/// What came of a search for pits.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pits {
    /// The largest first.
    pub pits: Vec<Pit>,
    /// Where a player falls out of the level: on the largest floor first, and there the smallest.
    pub falls: Vec<Fall>,
    /// Roughly the area of all the floors that were searched.
    pub area: f32,
    /// False if the search ran out of ticks or cells, and so may have missed some.
    pub is_complete: bool,
}

/// Searches the colliders of `level`, held still, with a character that has the level's capsule and
/// settings, whatever its mode. To fall out of the level counts as a way to leave, and is listed.
///
/// # Errors
/// If the level is not valid or has no steady gravity, if there is no room to stand at the start, or
/// if the engine or the character refuses it.
pub fn find_pits(level: &Scene, engine: Engine, options: &PitOptions) -> Result<Pits, PlayError> {
    search(level, engine, options, &mut |_| {})
}

/// `progress` is told how many cells of floor have been found.
pub(crate) fn search(
    level: &Scene,
    engine: Engine,
    options: &PitOptions,
    progress: &mut dyn FnMut(usize),
) -> Result<Pits, PlayError> {
    let mut level = level.at_rest();
    (level.mode, level.frame, level.axis) = (Mode::Character, Frame::default(), None);
    level.validate()?;
    if level.planar || level.gravity <= 0.0 || level.up_from.is_some() {
        return Err(SceneError::new("a pit needs gravity with one direction").into());
    }
    let starts = (options.start).map_or_else(|| random_starts(&level), |start| vec![start]);
    let jump = options.jump.unwrap_or(JUMP_SPEED * level.length_unit);
    let (rules, graph) = (Rules::new(&level, options.speed, jump)?, Graph::new(&level));
    let grid = graph.grid();
    let work = |kept: &mut Option<Result<World, Refused>>, (task, from)| {
        let world = kept.get_or_insert_with(|| engine.build(&level));
        let world = world.as_mut().map_err(|refused| refused.clone())?;
        Ok(world.query(|world| survey(&rules, world, grid, task, from)))
    };
    Crew::hire(threads_for(&level, options.threads), work, |crew| {
        let mut explorer = Explorer {
            crew,
            progress,
            graph,
            ticks: 0,
            tick_limit: options.ticks,
            is_complete: true,
        };
        for start in starts {
            explorer.explore_from(start)?;
        }
        if options.start.is_some() && explorer.graph.len() == 0 {
            let cause = "the start is inside something, or has no floor below it";
            return Err(SceneError::new(cause).into());
        }
        explorer.tick_limit = explorer.ticks.saturating_add(options.ticks);
        Ok(explorer.confirmed_pits(options.start.is_some(), level.radius)?)
    })
}

fn random_starts(level: &Scene) -> Vec<Vec3> {
    let (spawner, oracle) = (Spawner::new(level), Oracle::new(level));
    let mut random = Rng::with_seed(0);
    let picks = std::iter::from_fn(|| spawner.pick(&oracle, &mut random));
    picks.take(STARTS).collect()
}

struct Explorer<'a> {
    crew: &'a mut Crew<(Task, Vec3), Result<Survey, Refused>>,
    progress: &'a mut dyn FnMut(usize),
    graph: Graph,
    /// How many have been played.
    ticks: u64,
    tick_limit: u64,
    is_complete: bool,
}

impl Explorer<'_> {
    fn can_go_on(&mut self) -> bool {
        let can = self.ticks < self.tick_limit && self.graph.len() < MAX_CELLS;
        self.is_complete &= can;
        can
    }

    /// Does `task` from each of the places, on all threads.
    fn surveys(&mut self, task: Task, places: Vec<Vec3>) -> Result<Vec<Survey>, Refused> {
        let mut surveys = Vec::new();
        let jobs = places.into_iter().map(|from| (task, from));
        _ = self.crew.each(jobs, |survey| {
            surveys.push(survey);
            ControlFlow::<()>::Continue(())
        });
        self.ticks += surveys.iter().flatten().map(|it| it.ticks).sum::<u64>();
        surveys.into_iter().collect()
    }

    fn explore_from(&mut self, start: Vec3) -> Result<(), Refused> {
        let known = self.graph.len();
        if self.can_go_on() {
            for survey in self.surveys(Task::Drop, vec![start])? {
                if let [Arrival::At(position)] = survey.arrivals[..] {
                    self.graph.cell_at(position);
                }
            }
        }
        self.explore_cells_from(known)
    }

    /// Tries the few moves that cross open ground, from this cell and all that are found after it.
    fn explore_cells_from(&mut self, mut first: usize) -> Result<(), Refused> {
        while first < self.graph.len() && self.can_go_on() {
            let cells = Vec::from_iter((first..self.graph.len()).take(BATCH));
            self.try_from(&cells, Task::Cross)?;
            first += cells.len();
        }
        Ok(())
    }

    fn try_from(&mut self, cells: &[usize], task: Task) -> Result<(), Refused> {
        let places = cells.iter().map(|&it| self.graph.position(it)).collect();
        for (&cell, survey) in cells.iter().zip(self.surveys(task, places)?) {
            for arrival in survey.arrivals {
                match arrival {
                    Arrival::At(position) => self.graph.link(cell, position),
                    Arrival::Fell(brink) => self.graph.add_fall(cell, brink),
                    Arrival::Gone => self.graph.add_exit(cell),
                }
            }
            self.graph.set_search(cell, survey.search);
        }
        (self.progress)(self.graph.len());
        Ok(())
    }

    /// Tries many more moves from the rim of each seeming pit, until no new rim is left.
    fn confirmed_pits(mut self, is_first_home: bool, radius: f32) -> Result<Pits, Refused> {
        loop {
            let pits = self.graph.pits(is_first_home);
            let is_untried = |&cell: &usize| self.graph.search(cell) == Search::Rim;
            let cells = pits.iter().flat_map(|pit| &pit.cells).copied();
            let untried: Vec<_> = cells.filter(is_untried).collect();
            if untried.is_empty() {
                let mut pits: Vec<_> = pits.iter().map(|it| self.graph.describe(it)).collect();
                pits.sort_by(|a, b| b.area.total_cmp(&a.area));
                return Ok(Pits {
                    pits,
                    falls: falls::places(&self.graph.brinks(is_first_home), radius),
                    area: self.graph.area(0..self.graph.len()),
                    is_complete: self.is_complete,
                });
            }
            let known = self.graph.len();
            for cells in untried.chunks(BATCH) {
                match self.can_go_on() {
                    true => self.try_from(cells, Task::Escape)?,
                    false => {
                        (cells.iter()).for_each(|&it| self.graph.set_search(it, Search::Untried))
                    }
                }
            }
            self.explore_cells_from(known)?;
        }
    }
}
