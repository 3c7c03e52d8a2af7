//! `avoid compare`: this library beside the engines' own movers, on the same walks in one run.

#[cfg(feature = "avian")]
mod avian;
#[cfg(feature = "box3d")]
mod box3d;
mod course;
mod fall;
#[cfg(feature = "jolt")]
mod jolt;
mod judge;
mod losses;
mod markdown;
mod parry;
mod promise;
mod rapier;
mod report;
mod roster;
mod summary;
mod timing;
mod walks;
mod worlds;

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use avoidance_conformance::backend::Refused;
use avoidance_conformance::play::PlayError;
use avoidance_conformance::scene::SceneError;
use clap::{ValueEnum, value_parser};

use course::Course;
use promise::Faults;
use roster::Contender;
use timing::Time;
use walks::WALK_MOVES;
use worlds::{Arena, BuiltIn};

/// Every mover's every position is kept for the oracle: this many moves take about 600 MB.
const MAX_MOVES: i64 = 2_000_000;
const MAX_ROUNDS: i64 = 100;
/// Our movers promise never to end deeper than this.
const PROMISED_DEPTH_MM: f64 = 1.0;

/// Times this library beside the engines' own movers, and judges all of them by the oracle.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// Levels to walk after the built-in worlds, in metres with +Y up.
    #[arg(value_name = "LEVEL")]
    levels: Vec<PathBuf>,
    /// Write a row for each world and mover to this file.
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Add the 99.9th percentile and a character's faults to each row of that file.
    #[arg(long, requires = "csv")]
    all_columns: bool,
    /// The built-in worlds to walk, separated by commas [default: all]
    #[arg(long, value_delimiter = ',', value_name = "WORLD")]
    worlds: Vec<BuiltIn>,
    /// Walk only the levels that are given, and no built-in world.
    #[arg(long, requires = "levels", conflicts_with = "worlds")]
    only_levels: bool,
    /// The movers to run, separated by commas [default: all that are compiled in]
    #[arg(long, value_delimiter = ',', value_name = "MOVER")]
    movers: Vec<Contender>,
    /// Moves of each mover in each world, rounded up to whole walks of 60.
    #[arg(long, default_value_t = 18_000, value_parser = value_parser!(u32).range(1..=MAX_MOVES))]
    moves: u32,
    /// How often the walks are repeated. The best time counts.
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u32).range(1..=MAX_ROUNDS))]
    rounds: u32,
    /// Chooses the starts and the inputs.
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// Why a comparison cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A level cannot be read.
    #[error(transparent)]
    Level(#[from] SceneError),
    /// A level has nowhere to start a walk.
    #[error("{0}: found no floor with room for a capsule 1.8 high; is it in metres, with +Y up?")]
    NoFloor(String),
    /// A mover was asked for whose engine is not compiled in.
    #[error("the mover {0} is not compiled in: build with `--features {1}`")]
    NotCompiledIn(String, &'static str),
    /// The judge does not take a level.
    #[error("{0}: {1}")]
    Judge(String, PlayError),
    /// An engine does not take a level.
    #[error("{world}, for {mover}: {cause}; leave that mover out with --movers")]
    Refused {
        /// The level's name.
        world: String,
        /// The mover whose engine it is.
        mover: String,
        /// The engine's reason.
        cause: Refused,
    },
    /// The CSV file cannot be written.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Csv(PathBuf, io::Error),
    /// The tables cannot be printed.
    #[error("cannot print the results: {0}")]
    Print(#[from] io::Error),
}

/// How one mover did in one world.
#[derive(Clone, Copy, Debug)]
struct Score {
    mover: Contender,
    time: Time,
    max_depth_mm: f64,
    stall_percent: f64,
    /// Only a character has these.
    faults: Option<Faults>,
}

/// How all movers did in one world.
#[derive(Clone, Debug)]
struct Standings {
    world: String,
    scores: Vec<Score>,
}

/// Makes the comparison and prints it to `out` as Markdown. Returns whether this library's movers
/// all kept their promise of depth.
///
/// # Errors
/// Bad input, which is found before anything is timed where that is possible.
pub fn run(options: &Options, out: &mut dyn Write) -> Result<bool, Error> {
    let movers = options.movers()?;
    let arenas = options.arenas()?;
    let walk_count = (options.moves as usize).div_ceil(WALK_MOVES);
    let plan = |arena| Course::plan(arena, walk_count, options.seed);
    let courses = arenas.into_iter().map(plan);
    let courses = courses.collect::<Result<Vec<_>, _>>()?;
    // An empty table first, so that a bad path does not cost a whole run.
    options.write_csv(&[])?;

    let preamble = report::preamble(walk_count * WALK_MOVES, options.rounds);
    writeln!(out, "{preamble}")?;
    let mut worlds = Vec::new();
    for course in &courses {
        let standings = course.race(&movers, options.rounds as usize)?;
        writeln!(out, "{}", standings.to_markdown())?;
        worlds.push(standings);
        options.write_csv(&worlds)?;
    }
    write!(out, "{}", summary::to_markdown(&worlds))?;

    let mut scores = worlds.iter().flat_map(|world| &world.scores);
    Ok(!scores.any(Score::breaks_promise))
}

impl Options {
    fn movers(&self) -> Result<Vec<Contender>, Error> {
        if let Some(absent) = self.movers.iter().find(|mover| !mover.is_compiled_in()) {
            return Err(Error::NotCompiledIn(absent.to_string(), absent.feature()));
        }
        let mut movers = chosen(&self.movers);
        movers.retain(|mover| mover.is_compiled_in());
        Ok(movers)
    }

    fn arenas(&self) -> Result<Vec<Arena>, Error> {
        let built_in = chosen(&self.worlds).into_iter();
        let built_in = built_in.filter(|_| !self.only_levels);
        let levels = self.levels.iter().map(|path| Ok(Arena::load(path)?));
        (built_in.map(|world| Ok(world.arena())).chain(levels)).collect()
    }

    fn write_csv(&self, worlds: &[Standings]) -> Result<(), Error> {
        let Some(path) = &self.csv else {
            return Ok(());
        };
        let csv = report::to_csv(worlds, self.all_columns);
        fs::write(path, csv).map_err(|cause| Error::Csv(path.clone(), cause))
    }
}

/// Each of the `named` values once, in their usual order, or all if none is named.
fn chosen<T: ValueEnum + PartialEq>(named: &[T]) -> Vec<T> {
    let is_chosen = |value: &&T| named.is_empty() || named.contains(value);
    let all = T::value_variants().iter();
    all.filter(is_chosen).cloned().collect()
}

/// The name of a value on the command line, and in the results.
fn name_of(value: &impl ValueEnum) -> String {
    let name = value.to_possible_value();
    name.map_or_else(String::new, |name| name.get_name().to_owned())
}

impl Score {
    fn breaks_promise(&self) -> bool {
        self.mover.is_ours() && self.max_depth_mm > PROMISED_DEPTH_MM
    }
}

#[cfg(test)]
mod tests;
