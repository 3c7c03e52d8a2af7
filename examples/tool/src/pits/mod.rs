//! Finds the places of a level that a player can enter and not leave, and those where it falls out.
//!
//! The floors are cut into cells, and the real character tries its moves from each. The moves that
//! arrive make a graph, in which a pit is a small part that is entered from a larger one and has no
//! way back.

mod falls;
mod graph;
mod moves;

use avoidance_core::glam::Vec3;
use fastrand::Rng;

use avoidance_conformance::backend::Engine;
use avoidance_conformance::oracle::Oracle;
use avoidance_conformance::play::PlayError;
use avoidance_conformance::scene::{Frame, Mode, Scene, SceneError};
use avoidance_conformance::soak::{JUMP_SPEED, Spawner};
pub use falls::Fall;
use graph::{Graph, Search};
use moves::{Arrival, Attempt, Player};

/// Half a hectare of floor takes about a million ticks.
const DEFAULT_TICKS: u64 = 3_000_000;
/// The graph takes some hundred bytes for each cell.
const MAX_CELLS: usize = 500_000;
/// The random starts from which the floors are explored, if no start is given.
const STARTS: usize = 300;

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
}

impl PitOptions {
    /// Options from their first field, and the defaults of the others.
    pub const fn new(speed: f32) -> Self {
        Self {
            speed,
            jump: None,
            start: None,
            ticks: DEFAULT_TICKS,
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
    let mut level = level.at_rest();
    (level.mode, level.frame, level.axis) = (Mode::Character, Frame::default(), None);
    level.validate()?;
    if level.planar || level.gravity <= 0.0 || level.up_from.is_some() {
        return Err(SceneError::new("a pit needs gravity with one direction").into());
    }
    let starts = (options.start).map_or_else(|| random_starts(&level), |start| vec![start]);
    let jump = options.jump.unwrap_or(JUMP_SPEED * level.length_unit);
    engine.build(&level)?.query(|world| {
        let mut explorer = Explorer {
            player: Player::new(&level, world, options.speed, jump)?,
            graph: Graph::new(&level),
            tick_limit: options.ticks,
            is_complete: true,
        };
        for start in starts {
            explorer.explore_from(start);
        }
        if options.start.is_some() && explorer.graph.len() == 0 {
            let cause = "the start is inside something, or has no floor below it";
            return Err(SceneError::new(cause).into());
        }
        explorer.tick_limit = explorer.player.ticks.saturating_add(options.ticks);
        Ok(explorer.confirmed_pits(options.start.is_some(), level.radius))
    })
}

fn random_starts(level: &Scene) -> Vec<Vec3> {
    let (spawner, oracle) = (Spawner::new(level), Oracle::new(level));
    let mut random = Rng::with_seed(0);
    let picks = std::iter::from_fn(|| spawner.pick(&oracle, &mut random));
    picks.take(STARTS).collect()
}

struct Explorer<'a> {
    player: Player<'a>,
    graph: Graph,
    tick_limit: u64,
    is_complete: bool,
}

impl Explorer<'_> {
    fn can_go_on(&mut self) -> bool {
        let can = self.player.ticks < self.tick_limit && self.graph.len() < MAX_CELLS;
        self.is_complete &= can;
        can
    }

    fn explore_from(&mut self, start: Vec3) {
        if self.can_go_on()
            && let Arrival::At(position) = self.player.drop_from(start)
        {
            let known = self.graph.len();
            self.graph.cell_at(position);
            self.explore_cells_from(known);
        }
    }

    /// Tries the few moves that cross open ground, from this cell and all that are found after it.
    fn explore_cells_from(&mut self, mut cell: usize) {
        while cell < self.graph.len() && self.can_go_on() {
            let mut search = Search::Open;
            for walk in Attempt::along_axes() {
                if !self.try_move(cell, walk) {
                    search = Search::Rim;
                    self.try_move(cell, walk.with_jump());
                }
            }
            self.graph.set_search(cell, search);
            cell += 1;
        }
    }

    /// Tells whether the move was a plain walk to another cell.
    fn try_move(&mut self, cell: usize, attempt: Attempt) -> bool {
        let (from, graph) = (self.graph.position(cell), &mut self.graph);
        let has_left = |position| !graph.is_in(cell, position);
        let (arrival, is_plain) = self.player.attempt(from, attempt, has_left);
        match arrival {
            Arrival::At(position) => graph.link(cell, position) && is_plain,
            Arrival::Fell(brink) => {
                graph.add_fall(cell, brink);
                false
            }
            Arrival::Gone => {
                graph.add_exit(cell);
                false
            }
        }
    }

    /// Tries many more moves from the rim of each seeming pit, until no new rim is left.
    fn confirmed_pits(mut self, is_first_home: bool, radius: f32) -> Pits {
        loop {
            let pits = self.graph.pits(is_first_home);
            let is_untried = |&cell: &usize| self.graph.search(cell) == Search::Rim;
            let cells = pits.iter().flat_map(|pit| &pit.cells).copied();
            let untried: Vec<_> = cells.filter(is_untried).collect();
            if untried.is_empty() {
                let mut pits: Vec<_> = pits.iter().map(|it| self.graph.describe(it)).collect();
                pits.sort_by(|a, b| b.area.total_cmp(&a.area));
                return Pits {
                    pits,
                    falls: falls::places(&self.graph.brinks(is_first_home), radius),
                    area: self.graph.area(0..self.graph.len()),
                    is_complete: self.is_complete,
                };
            }
            let known = self.graph.len();
            untried
                .into_iter()
                .for_each(|cell| self.try_to_escape(cell));
            self.explore_cells_from(known);
        }
    }

    fn try_to_escape(&mut self, cell: usize) {
        if !self.can_go_on() {
            return self.graph.set_search(cell, Search::Untried);
        }
        for attempt in Attempt::to_escape() {
            self.try_move(cell, attempt);
        }
        self.graph.set_search(cell, Search::Exhausted);
    }
}
