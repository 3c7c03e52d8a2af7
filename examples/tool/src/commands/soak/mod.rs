//! `avoid soak`.

mod contents;
mod landmarks;
mod level;
mod numbers;
mod places;
mod report;
mod settings;

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use avoidance_conformance::Scene;
use avoidance_conformance::backend::Engine;
use avoidance_conformance::play::PlayError;
use avoidance_conformance::scene::{Collider, Mode};
use avoidance_conformance::soak::{self, GeneratedWorld, MAX_FAULTS, Rates, Soaked};
use avoidance_core::glam::Vec3;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ValueEnum, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::engines::Backend;
use super::output::{check_writable, in_file, say, write};
use super::{Error, Outcome};
use crate::picture;
use crate::picture::Mark;
use crate::pits::{self, PitOptions, Pits};
use contents::{Contents, Inventory};
use landmarks::Landmarks;
use level::Coordinates;
use numbers::{speed, vector};
use places::Places;
use settings::Settings;

/// Some hours of walking.
const MAX_MOVES: u64 = 1_000_000_000;
/// A tick of the search for pits is not judged, so this many cost about as much as a soak's move.
const PIT_TICKS_PER_MOVE: u64 = 30;
/// Each kept fault holds its walk in memory until it is shrunk.
const MAX_KEPT: i64 = 1_000;
/// More than any machine has cores, and few enough for any system to start.
const MAX_THREADS: i64 = 1_024;

/// Walks a level at random, judges every move by the oracle, and writes each fault as a small scene.
///
/// It lists where each fault was, and each place where a player is caught or falls out. With no level,
/// a character walks the built-in worlds with varied settings.
#[derive(Debug, clap::Args)]
pub struct Options {
    /// The level, as .glb, .gltf or .obj. A .toml scene gives its colliders and settings instead.
    #[arg(value_name = "LEVEL")]
    level: Option<PathBuf>,
    /// Walk only this built-in world, with many seeds.
    #[arg(long, value_name = "NAME", value_parser = world(), conflicts_with = "level")]
    world: Option<GeneratedWorld>,
    /// Ride the built-in worlds that move or hold crowds, in place of the still ones.
    #[arg(long, conflicts_with_all = ["level", "world"])]
    moving: bool,
    /// Also slide, launch, crouch and skip snapping; built-in worlds get conveyors and unwalkable parts.
    #[arg(long)]
    action: bool,
    /// Change some settings for every few walks, as the built-in worlds always do.
    #[arg(long)]
    vary: bool,
    /// The engine that answers the queries.
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    backend: Backend,
    /// The mover [default: the scene's; character if the settings vary; else free]
    #[arg(long, value_enum, ignore_case = true)]
    mode: Option<ModeName>,
    /// The moves of all walks together.
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    #[arg(value_parser = value_parser!(u64).range(1..=MAX_MOVES))]
    moves: u64,
    /// The level speed, in metres a second.
    #[arg(long, value_name = "V", default_value_t = 5.0)]
    #[arg(value_parser = speed, allow_negative_numbers = true)]
    speed: f32,
    /// The same seed makes the same walks.
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Share the moves among this many seeds, from --seed on, and count them together.
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    seeds: u16,
    /// Use at most this many threads, which changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = threads())]
    threads: Option<NonZero<usize>>,
    /// Pass or fail a character by its faults in a million moves, such as snags=0.1,others=3,losses=100.
    #[arg(long, value_name = "KIND=RATE,...")]
    rates: Option<Rates>,
    /// The capsule's radius [default: 0.4, or the scene's]
    #[arg(long, allow_negative_numbers = true)]
    radius: Option<f32>,
    /// The capsule's height, tip to tip [default: 1.8, or the scene's]
    #[arg(long, allow_negative_numbers = true)]
    height: Option<f32>,
    /// Turn the level, and up with it, by these degrees about X, then Y, then Z.
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    rotation: Option<Vec3>,
    /// Then move it this far, such as 5000,0,0.
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    offset: Option<Vec3>,
    /// Write a picture of the first walks and the listed places to this file.
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The folder for the faults' scenes, which is made if there are any.
    #[arg(long, value_name = "FOLDER", default_value = "avoid-faults")]
    faults: PathBuf,
    /// How many faults of each kind are shrunk and written.
    #[arg(long, value_name = "N", default_value_t = MAX_FAULTS as u16)]
    #[arg(value_parser = value_parser!(u16).range(..=MAX_KEPT))]
    keep: u16,
    /// Where the player starts, in the level's coordinates: look for places with no way back to here.
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    #[arg(requires = "level")]
    start: Option<Vec3>,
    /// Do not look for places that a player can enter and not leave, or where it falls out.
    #[arg(long, conflicts_with = "start")]
    no_pits: bool,
    #[command(flatten)]
    coordinates: Coordinates,
    #[command(flatten)]
    contents: Contents,
    #[command(flatten)]
    settings: Settings,
}

impl Options {
    fn varies(&self) -> bool {
        self.vary || self.level.is_none()
    }

    /// What is soaked, for the report and the faults' files.
    fn name(&self) -> String {
        match (&self.level, self.world) {
            (Some(path), _) => path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
            (None, Some(world)) => world.name().into(),
            (None, None) if self.moving => "moving".into(),
            (None, None) => "worlds".into(),
        }
    }

    fn title_and_file_prefix(&self, engine: Engine, level: &Scene) -> (String, String) {
        let (name, backend, mode) = (self.name(), engine.name(), level.mode);
        let (speed, seed) = (self.speed, self.seed);
        let mut title = format!("{name} on {backend}, {mode} mode, {speed} m/s, seed {seed}");
        let mut prefix = format!("{name}-{backend}-{mode}-{speed}-seed{seed}");
        if self.seeds > 1 {
            let last = seed.wrapping_add(u64::from(self.seeds) - 1);
            (title, prefix) = (format!("{title} to {last}"), format!("{prefix}to{last}"));
        }
        if self.varies() {
            (title, prefix) = (title + ", varied settings", prefix + "-varied");
        }
        if self.action {
            (title, prefix) = (title + ", action", prefix + "-action");
        }
        (title, prefix)
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum ModeName {
    Free,
    Classic,
    Character,
}

/// Carries out the command, and prints its report.
///
/// # Errors
/// If its input is bad, or a file cannot be written.
pub fn execute(options: &Options) -> Result<Outcome, Error> {
    execute_on(options.backend.engine()?, options)
}

fn execute_on(engine: Engine, options: &Options) -> Result<Outcome, Error> {
    let ((level, inventory), path) = (load(options)?, options.level.as_deref());
    if let Some(file) = &options.svg {
        check_writable(file, path.unwrap_or(Path::new("")))?;
    }
    let seeks_pits = path.is_some() && !options.no_pits;
    let pits = seeks_pits.then(|| find_pits(&level, engine, options));
    if let (Some(Err(error)), Some(_)) = (&pits, options.start) {
        return Err(format!("--start: {error}").into());
    }
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} moves, {eta} {msg}")?;
    let bar = ProgressBar::new(options.moves).with_style(style);
    bar.enable_steady_tick(Duration::from_millis(200));
    let soaked = walk(&level, engine, options, &mut |moves| {
        bar.set_position(moves);
        if moves == options.moves {
            bar.set_message("(shrinking faults)");
        }
    });
    bar.finish_and_clear();
    let mut soaked = soaked.map_err(|error| match path {
        Some(path) => in_file(path, error),
        None => error.into(),
    })?;

    let (title, prefix) = options.title_and_file_prefix(engine, &level);
    let held = (options.rates).map_or(soaked.held(), |rates| soaked.is_within(&rates));
    report::counts(&title, held, &soaked, &level);
    if level.mode == Mode::Character {
        report::totals(&soaked, options.rates);
    }
    let files = report::faults(&soaked, &options.faults, &prefix, options.keep)?;
    inventory.iter().for_each(|it| say(&it.summary));
    let landmarks = Landmarks::new(&level, inventory.as_ref());
    let mut places = Places::new(options.coordinates, level.length_unit, landmarks);
    pits.iter().for_each(|search| places.list_pits(search));
    places.list_faults(&soaked, &files);
    soaked.sample_level.about = title;
    draw(&soaked, &places.into_marks(), options)?;
    Ok(Outcome::of(held))
}

fn draw(soaked: &Soaked, marks: &[Mark], options: &Options) -> Result<(), Error> {
    let Some(file) = &options.svg else {
        if !marks.is_empty() {
            say("Add --svg FILE for a picture with these places marked.");
        }
        return Ok(());
    };
    let (level, walks) = (&soaked.sample_level, &soaked.sample);
    let svg = match options.level {
        Some(_) => picture::svg_of_level(level, walks, marks, options.coordinates.z_up),
        None => picture::svg_of_walks(level, walks),
    };
    write(file, &svg)
}

fn find_pits(level: &Scene, engine: Engine, options: &Options) -> Result<Pits, PlayError> {
    let mut search = PitOptions::new(options.speed * level.length_unit);
    search.jump = options.settings.jump(level);
    search.start = options.start.map(|it| options.coordinates.to_scene(it));
    search.ticks = search.ticks.max(PIT_TICKS_PER_MOVE * options.moves);
    search.threads = options.threads;
    const TASK: &str = "Looking for places with no way out";
    let spinner = ProgressBar::new_spinner().with_message(TASK);
    spinner.enable_steady_tick(Duration::from_millis(200));
    let found = pits::search(level, engine, &search, &mut |cells| {
        spinner.set_message(format!("{TASK}: {cells} places to stand so far"));
    });
    spinner.finish_and_clear();
    found
}

fn walk(
    level: &Scene,
    engine: Engine,
    options: &Options,
    progress: &mut dyn FnMut(u64),
) -> Result<Soaked, PlayError> {
    let speed = options.speed * level.length_unit;
    let mut walks = soak::Options::new(options.moves, speed, options.seed);
    (walks.vary, walks.keep) = (options.varies(), options.keep.into());
    (walks.seeds, walks.threads) = (options.seeds, options.threads);
    (walks.action, walks.jump) = (options.action, options.settings.jump(level));
    match (&options.level, options.world) {
        (Some(_), _) => soak::soak(level, engine, &walks, progress),
        (None, Some(world)) => soak::soak_worlds(&[world], level, engine, &walks, progress),
        (None, None) if options.moving => {
            soak::soak_worlds(GeneratedWorld::MOVING, level, engine, &walks, progress)
        }
        (None, None) if options.action => {
            soak::soak_worlds(GeneratedWorld::ACTION, level, engine, &walks, progress)
        }
        (None, None) => soak::soak_worlds(GeneratedWorld::ALL, level, engine, &walks, progress),
    }
}

/// The level with the settings that were asked for, and what its file held. For the built-in worlds it
/// has no colliders.
fn load(options: &Options) -> Result<(Scene, Option<Inventory>), Error> {
    let mut inventory = None;
    let mut level = match options.level.as_deref() {
        Some(path) if is_scene(path) && options.coordinates.are_given() => {
            let cause =
                "is a scene, which takes `length_unit` and `up` in place of --scale and --z-up";
            return Err(in_file(path, cause));
        }
        Some(path) if is_scene(path) && options.contents.skips() => {
            return Err(in_file(
                path,
                "is a scene, and --skip is for .glb, .gltf and .obj files",
            ));
        }
        Some(path) if is_scene(path) => crate::level::load_scene(path)?,
        path => {
            let mut level = Scene::default();
            if let Some(path) = path {
                let (mesh, read) = options.contents.load(path, options.coordinates)?;
                (level.colliders, inventory) = (vec![Collider::new(mesh)], Some(read));
            }
            if options.varies() || options.action {
                level.mode = Mode::Character;
            }
            level
        }
    };
    options.settings.apply(&mut level);
    level.mode = match options.mode {
        None if options.settings.are_given() => Mode::Character,
        None => level.mode,
        Some(ModeName::Free) => Mode::Free,
        Some(ModeName::Classic) => Mode::Classic,
        Some(ModeName::Character) => Mode::Character,
    };
    if options.action && level.mode != Mode::Character {
        return Err("--action needs the mode `character`".into());
    }
    if options.rates.is_some() && level.mode != Mode::Character {
        return Err("--rates needs the mode `character`".into());
    }
    level.radius = options.radius.unwrap_or(level.radius);
    level.height = options.height.unwrap_or(level.height);
    level.frame.rotation = options.rotation.unwrap_or(level.frame.rotation);
    level.frame.offset = options.offset.unwrap_or(level.frame.offset);
    Ok((level, inventory))
}

fn is_scene(path: &Path) -> bool {
    (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

fn threads() -> impl TypedValueParser<Value = NonZero<usize>> {
    (value_parser!(u16).range(1..=MAX_THREADS))
        .try_map(|count| NonZero::try_from(usize::from(count)))
}

fn world() -> impl TypedValueParser<Value = GeneratedWorld> {
    let worlds = || (GeneratedWorld::ACTION.iter().chain(GeneratedWorld::MOVING)).copied();
    PossibleValuesParser::new(worlds().map(GeneratedWorld::name)).try_map(move |name| {
        worlds()
            .find(|it| it.name() == name)
            .ok_or("there is no such world")
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use avoidance_conformance::backend::{Backend, Borrower};
    use avoidance_conformance::backends::Parry;
    use avoidance_conformance::play::play;
    use avoidance_conformance::scene::{Body, Pose};
    use avoidance_core::Motion;
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Arguments {
        #[command(flatten)]
        options: Options,
    }

    /// An engine that loses every collider.
    struct Forgetful(Parry);

    impl Backend for Forgetful {
        type Id = <Parry as Backend>::Id;
        const NAME: &'static str = "forgetful";

        fn new(scene: &Scene) -> Self {
            Self(Parry::new(scene))
        }

        fn insert(&mut self, _: usize, _: &Body) -> Result<(), String> {
            Ok(())
        }

        fn place(&mut self, _: usize, _: Pose, _: Option<Motion>) {}

        fn remove(&mut self, _: usize) {}

        fn lend(&mut self, borrower: &mut Borrower<Self::Id>) {
            self.0.lend(borrower);
        }
    }

    #[test]
    fn each_fault_is_a_file_that_fails_again() {
        let folder = tempfile::tempdir().unwrap();
        let [level, faults, svg] =
            ["floor.obj", "faults", "floor.svg"].map(|name| folder.path().join(name));
        fs::write(&level, "v -9 0 -9\nv 0 0 9\nv 9 0 -9\nf 1 2 3").unwrap();
        let paths = [&level, &faults, &svg].map(|path| path.to_str().unwrap());
        let words = [
            "soak", paths[0], "--faults", paths[1], "--moves", "200", "--svg", paths[2],
        ];
        let options = Arguments::parse_from(words).options;
        let engine = Engine::of::<Forgetful>();
        assert_eq!(execute_on(engine, &options).unwrap(), Outcome::Failed);

        assert!(faults.join("floor-forgetful-free-5-seed1-1.toml").exists());
        // Every walk falls through the floor, so the marks lie on it.
        let picture = fs::read_to_string(&svg).unwrap();
        assert!(picture.contains("<circle class=\"spot\""));
        let mut keys = picture.lines().filter_map(|line| line.split_once(" at ("));
        let height = |(_, rest): (&str, &str)| rest.split(", ").nth(1).unwrap().parse::<f32>();
        assert!(keys.clone().count() > 0 && keys.all(|key| height(key).unwrap().abs() < 0.2));
        for file in fs::read_dir(&faults).unwrap() {
            let scene = Scene::load(file.unwrap().path()).unwrap();
            assert_eq!(
                play(&scene, engine).unwrap().failures[0].to_string(),
                scene.about
            );
        }
    }
}
