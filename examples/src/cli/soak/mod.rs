//! `avoid soak`.

mod report;

use std::path::{Path, PathBuf};

use avoidance_conformance::backend::Engine;
use avoidance_conformance::play::PlayError;
use avoidance_conformance::scene::{Collider, Mesh, Mode};
use avoidance_conformance::soak::{self, GeneratedWorld, MAX_FAULTS, Soaked};
use avoidance_conformance::{Scene, picture};
use avoidance_core::glam::Vec3;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ValueEnum, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::engines::Backend;
use super::output::{check_writable, in_file, write};
use super::{Error, Outcome};

/// Some hours of walking.
const MAX_MOVES: u64 = 1_000_000_000;
/// A tick at this speed stays well within the mover's range.
const MAX_SPEED: f32 = 100_000.0;
/// Each kept fault holds its walk in memory until it is shrunk.
const MAX_KEPT: i64 = 1_000;

/// Walks a level at random, judges every move by the oracle, and writes each fault as a small scene.
///
/// With no level, a character walks the built-in worlds with varied settings.
#[derive(Debug, clap::Args)]
pub(super) struct Options {
    /// The level, in metres with +Y up. A .toml scene gives its colliders and settings instead.
    #[arg(value_name = "LEVEL.obj")]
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
    /// Change one or two settings for every few walks, as the built-in worlds always do.
    #[arg(long)]
    vary: bool,
    /// The engine that answers the queries.
    #[arg(long, value_enum, default_value_t)]
    backend: Backend,
    /// The mover [default: the scene's; character if the settings vary; else free]
    #[arg(long, value_enum)]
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
    /// Write a picture of the first walks to this file.
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The folder for the faults' scenes, which is made if there are any.
    #[arg(long, value_name = "FOLDER", default_value = "avoid-faults")]
    faults: PathBuf,
    /// How many faults of each kind are shrunk and written.
    #[arg(long, value_name = "N", default_value_t = MAX_FAULTS as u16)]
    #[arg(value_parser = value_parser!(u16).range(..=MAX_KEPT))]
    keep: u16,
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
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum ModeName {
    Free,
    Classic,
    Character,
}

pub(super) fn execute(options: &Options) -> Result<Outcome, Error> {
    execute_on(options.backend.engine()?, options)
}

fn execute_on(engine: Engine, options: &Options) -> Result<Outcome, Error> {
    let (level, path) = (load(options)?, options.level.as_deref());
    if let Some(file) = &options.svg {
        check_writable(file, path.unwrap_or(Path::new("")))?;
    }
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} moves, {eta}")?;
    let bar = ProgressBar::new(options.moves).with_style(style);
    let soaked = walk(&level, engine, options, &mut |moves| {
        bar.set_position(moves)
    });
    bar.finish_and_clear();
    let mut soaked = soaked.map_err(|error| match path {
        Some(path) => in_file(path, error),
        None => error.into(),
    })?;

    let (name, backend, mode) = (options.name(), engine.name(), level.mode);
    let (speed, seed) = (options.speed, options.seed);
    let (varied, tag) = match options.varies() {
        true => (", varied settings", "-varied"),
        false => ("", ""),
    };
    let (action, tag) = match options.action {
        true => (", action", format!("{tag}-action")),
        false => ("", tag.to_owned()),
    };
    let title =
        format!("{name} on {backend}, {mode} mode, {speed} m/s, seed {seed}{varied}{action}");
    report::counts(&title, &soaked, level.world_unit());
    let prefix = format!("{name}-{backend}-{mode}-{speed}-seed{seed}{tag}");
    report::faults(&soaked, &options.faults, &prefix, options.keep)?;
    if let Some(file) = &options.svg {
        soaked.sample_level.about = title;
        write(
            file,
            &picture::svg_of_walks(&soaked.sample_level, &soaked.sample),
        )?;
    }
    Ok(Outcome::of(soaked.held()))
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
    walks.action = options.action;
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

/// The level with the settings that were asked for. For the built-in worlds it has no colliders.
fn load(options: &Options) -> Result<Scene, Error> {
    let is_scene =
        |path: &Path| (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    let mut level = match options.level.as_deref() {
        Some(path) if is_scene(path) => Scene::load(path)?,
        path => {
            let mut level = Scene::of(path.map(Mesh::load).transpose()?.map(Collider::new));
            if options.varies() || options.action {
                level.mode = Mode::Character;
            }
            level
        }
    };
    level.mode = match options.mode {
        None => level.mode,
        Some(ModeName::Free) => Mode::Free,
        Some(ModeName::Classic) => Mode::Classic,
        Some(ModeName::Character) => Mode::Character,
    };
    if options.action && level.mode != Mode::Character {
        return Err("--action needs the mode `character`".into());
    }
    level.radius = options.radius.unwrap_or(level.radius);
    level.height = options.height.unwrap_or(level.height);
    level.frame.rotation = options.rotation.unwrap_or(level.frame.rotation);
    level.frame.offset = options.offset.unwrap_or(level.frame.offset);
    Ok(level)
}

fn world() -> impl TypedValueParser<Value = GeneratedWorld> {
    let worlds = || (GeneratedWorld::ACTION.iter().chain(GeneratedWorld::MOVING)).copied();
    PossibleValuesParser::new(worlds().map(GeneratedWorld::name)).try_map(move |name| {
        worlds()
            .find(|it| it.name() == name)
            .ok_or("there is no such world")
    })
}

fn speed(text: &str) -> Result<f32, String> {
    let is_usable = |speed: &f32| *speed > 0.0 && *speed <= MAX_SPEED;
    let speed = text.parse().ok().filter(is_usable);
    speed.ok_or(format!("give a number above 0 and at most {MAX_SPEED}"))
}

fn vector(text: &str) -> Result<Vec3, &'static str> {
    let finite = |word: &str| word.trim().parse().ok().filter(|it: &f32| it.is_finite());
    match text.split(',').map(finite).collect::<Vec<_>>()[..] {
        [Some(x), Some(y), Some(z)] => Ok(Vec3::new(x, y, z)),
        _ => Err("give three numbers with commas between them, such as 0,30,0"),
    }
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

    use super::super::{Arguments, Command};
    use super::*;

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
        let [level, faults] = ["floor.obj", "faults"].map(|name| folder.path().join(name));
        fs::write(&level, "v -9 0 -9\nv 0 0 9\nv 9 0 -9\nf 1 2 3").unwrap();
        let paths = [&level, &faults].map(|path| path.to_str().unwrap());
        let words = [
            "avoid", "soak", paths[0], "--faults", paths[1], "--moves", "200",
        ];
        let Some(Command::Soak(options)) = Arguments::parse_from(words).command else {
            panic!("{words:?} is no soak");
        };
        let engine = Engine::of::<Forgetful>();
        assert_eq!(execute_on(engine, &options).unwrap(), Outcome::Failed);

        assert!(faults.join("floor-forgetful-free-5-seed1-1.toml").exists());
        for file in fs::read_dir(&faults).unwrap() {
            let scene = Scene::load(file.unwrap().path()).unwrap();
            assert_eq!(
                play(&scene, engine).unwrap().failures[0].to_string(),
                scene.about
            );
        }
    }
}
