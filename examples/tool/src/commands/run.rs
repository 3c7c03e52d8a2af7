//! `avoid run`.

use std::path::PathBuf;

use avoidance_conformance::Scene;
use avoidance_conformance::play::{Clause, PlayError, Played, Row, play};
use avoidance_conformance::scene::SceneError;

use super::engines::Backend;
use super::output::{check_writable, in_file, millimetres, say, write};
use super::{Error, Outcome};
use crate::picture;

/// Plays one scene, and holds it to the promise and to its own expectations.
#[derive(Debug, clap::Args)]
pub struct Options {
    /// The scene.
    #[arg(value_name = "SCENE.toml")]
    scene: PathBuf,
    /// The engine that answers the queries.
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    backend: Backend,
    /// Write a row for each tick to this file: tick,x,y,z,status,grounded.
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a picture to this file.
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Also play each variant in the scene's `sweep` table.
    #[arg(long)]
    sweep: bool,
}

/// Carries out the command, and prints its report.
///
/// # Errors
/// If its input is bad, or a file cannot be written.
pub fn execute(options: &Options) -> Result<Outcome, Error> {
    let (path, engine) = (&options.scene, options.backend.engine()?);
    let extension = path.extension().unwrap_or_default();
    if ["obj", "glb", "gltf"]
        .iter()
        .any(|it| extension.eq_ignore_ascii_case(it))
    {
        let advice = format!(
            "is a level and not a scene: try `avoid soak {}`",
            path.display()
        );
        return Err(in_file(path, advice));
    }
    let scene = crate::level::load_scene(path)?;
    if scene == Scene::default() {
        return Err(in_file(
            path,
            "is empty: a scene needs a [[collider]] or an [[input]]",
        ));
    }
    for output in options.csv.iter().chain(&options.svg) {
        check_writable(output, path)?;
    }
    let played =
        play(&scene, engine).map_err(|error| SceneError::about(path, blame(&error), error))?;
    if let Some(file) = &options.csv {
        write(file, &csv(&played.rows))?;
    }
    if let Some(file) = &options.svg {
        write(file, &picture::svg(&scene, &played))?;
    }
    let title = format!("{} on {}", path.display(), engine.name());
    let mut all_held = report(&title, &scene, &played);
    let mut failures = played.failures.iter();
    if let Some(refusal) = failures.find(|failure| failure.clause == Clause::Refused) {
        let cause = format!("tick {}: {}", refusal.tick, refusal.actual);
        return Err(in_file(path, cause));
    }
    if options.sweep {
        for (label, variant) in scene.each_variant().skip(1) {
            let refused = |error| in_file(path, format!("{label}: {error}"));
            all_held &= report(&label, &variant, &play(&variant, engine).map_err(refused)?);
        }
    }
    Ok(Outcome::of(all_held))
}

/// The keys of the value that `error` is about.
fn blame(error: &PlayError) -> &'static str {
    use avoidance_core::Error::{OutOfRange, RadiusNotAbovePadding, TooFar};
    match error {
        PlayError::Mover(RadiusNotAbovePadding { .. }) => "radius",
        PlayError::Mover(TooFar {
            name: "position", ..
        }) => "start",
        PlayError::Mover(TooFar { name, .. }) if name.contains("displacement") => "input.0",
        PlayError::Mover(OutOfRange { name, .. } | TooFar { name, .. }) => name,
        _ => "",
    }
}

/// Prints what came of a play, and tells whether all held.
fn report(title: &str, scene: &Scene, played: &Played) -> bool {
    let all_held = played.failures.is_empty();
    say(format_args!(
        "{title}: {}",
        if all_held { "all held" } else { "FAILED" }
    ));
    match played.rows.last() {
        Some(last) => say(format_args!(
            "  after tick {}: at {}, {}{}; deepest {}, {} stalled",
            last.tick,
            last.position,
            last.status,
            if last.grounded { ", grounded" } else { "" },
            millimetres(played.max_depth, scene.world_unit()),
            played.stalls,
        )),
        None => say("  no tick was played: the scene has no [[input]] that lasts one"),
    }
    for failure in &played.failures {
        say(format_args!("  {failure}"));
    }
    all_held
}

/// Floats print as `f64`, so that they read back to the same value at either width.
fn csv(rows: &[Row]) -> String {
    let lines = rows.iter().map(|row| {
        let [x, y, z] = row.position.as_dvec3().to_array();
        format!("{},{x},{y},{z},{},{}\n", row.tick, row.status, row.grounded)
    });
    let header = "tick,x,y,z,status,grounded\n".to_owned();
    [header].into_iter().chain(lines).collect()
}
