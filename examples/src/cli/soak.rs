//! `avoid soak`.

use std::fs;
use std::path::{Path, PathBuf};

use avoidance_conformance::backend::Engine;
use avoidance_conformance::scene::{Collider, Mesh, Mode};
use avoidance_conformance::soak::{self, MAX_FAULTS, Soaked};
use avoidance_conformance::{Scene, picture};
use avoidance_core::glam::Vec3;
use clap::{ValueEnum, value_parser};
use indicatif::{ProgressBar, ProgressStyle};

use super::engines::Backend;
use super::output::{check_writable, in_file, millimetres, say, unwritable, write};
use super::{Error, Outcome};

/// Some hours of walking.
const MAX_MOVES: u64 = 1_000_000_000;
/// A tick at this speed stays well within the mover's range.
const MAX_SPEED: f32 = 100_000.0;

/// Walks a level at random, judges every move by the oracle, and writes each fault as a scene.
#[derive(Debug, clap::Args)]
pub(super) struct Options {
    /// The level, in metres with +Y up. A .toml scene gives its colliders and settings instead.
    #[arg(value_name = "LEVEL.obj")]
    level: PathBuf,
    /// The engine that answers the queries.
    #[arg(long, value_enum, default_value_t)]
    backend: Backend,
    /// The mover [default: free, or the scene's]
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
    let path = &options.level;
    let mut level = load(options)?;
    if let Some(file) = &options.svg {
        check_writable(file, path)?;
    }
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} moves, {eta}")?;
    let bar = ProgressBar::new(options.moves).with_style(style);
    let walks = soak::Options::new(
        options.moves,
        options.speed * level.length_unit,
        options.seed,
    );
    let soaked = soak::soak(&level, engine, &walks, &mut |moves| bar.set_position(moves));
    bar.finish_and_clear();
    let soaked = soaked.map_err(|error| in_file(path, error))?;

    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let (backend, mode, speed, seed) = (engine.name(), level.mode, options.speed, options.seed);
    level.about = format!("{name} on {backend}, {mode} mode, {speed} m/s, seed {seed}");
    report(&level, &soaked);
    let prefix = format!("{name}-{backend}-{mode}-{speed}-seed{seed}");
    write_faults(&soaked, &options.faults, &prefix)?;
    if let Some(file) = &options.svg {
        write(file, &picture::svg_of_walks(&level, &soaked.sample))?;
    }
    Ok(Outcome::of(soaked.held()))
}

fn load(options: &Options) -> Result<Scene, Error> {
    let extension = options.level.extension().unwrap_or_default();
    let mut level = match extension.eq_ignore_ascii_case("toml") {
        true => Scene::load(&options.level)?,
        false => Scene::of([Collider::new(Mesh::load(&options.level)?)]),
    };
    level.mode = match options.mode {
        None => level.mode,
        Some(ModeName::Free) => Mode::Free,
        Some(ModeName::Classic) => Mode::Classic,
        Some(ModeName::Character) => Mode::Character,
    };
    level.radius = options.radius.unwrap_or(level.radius);
    level.height = options.height.unwrap_or(level.height);
    level.frame.rotation = options.rotation.unwrap_or(level.frame.rotation);
    level.frame.offset = options.offset.unwrap_or(level.frame.offset);
    Ok(level)
}

fn report(level: &Scene, soaked: &Soaked) {
    let percent = |count: u64| 100.0 * count as f64 / soaked.moves as f64;
    let verdict = if soaked.held() { "all held" } else { "FAILED" };
    let deepest = millimetres(soaked.max_depth, level.world_unit());
    let (touching, stalled) = (percent(soaked.touching), percent(soaked.stalled));
    say(format_args!("{}: {verdict}", level.about));
    say(format_args!(
        "  moves     {} ({touching:.0}% on a surface)",
        soaked.moves
    ));
    say(format_args!(
        "  inside    {} (deepest {deepest})",
        soaked.inside
    ));
    say(format_args!("  through   {}", soaked.through));
    say(format_args!("  stuck     {}", soaked.stuck));
    say(format_args!(
        "  stalled   {} ({stalled:.4}%), of which {} snagged",
        soaked.stalled, soaked.snagged
    ));
    say(format_args!("  too fast  {}", soaked.too_fast));
}

fn write_faults(soaked: &Soaked, folder: &Path, prefix: &str) -> Result<(), Error> {
    /// More would push the counts off the screen.
    const LISTED: usize = 10;
    if soaked.faults.is_empty() {
        return Ok(());
    }
    fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
    for (number, fault) in (1..).zip(&soaked.faults) {
        let file = folder.join(format!("{prefix}-{number}.toml"));
        write(&file, &fault.scene.to_toml()?)?;
        if number <= LISTED {
            say(format_args!("{}\n  {}", file.display(), fault.failure));
        }
    }
    let (count, folder) = (soaked.faults.len(), folder.display());
    say(format_args!(
        "Scenes for `avoid run` in {folder}: {count} (at most {MAX_FAULTS} of each kind)"
    ));
    Ok(())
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
        let folder = std::env::temp_dir().join(format!("avoid-faults-{}", std::process::id()));
        let (level, faults) = (folder.join("floor.obj"), folder.join("faults"));
        fs::create_dir_all(&folder).unwrap();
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
        fs::remove_dir_all(folder).unwrap();
    }
}
