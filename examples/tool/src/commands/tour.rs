//! `avoid` with no command: the built-in level on every backend.

use std::path::PathBuf;

use avoidance_conformance::Scene;
use avoidance_conformance::play::{Played, play};

use super::engines::Backend;
use super::output::{millimetres, say, write};
use super::{Error, Outcome};
use crate::picture;

const LEVEL: &str = include_str!("tour.toml");
/// The backends' paths stay within this many metres of each other.
const AGREEMENT: f64 = 0.001;

/// The options of `avoid` with no command.
#[derive(Debug, clap::Args)]
pub struct Options {
    /// Write the picture of the built-in level to this file.
    #[arg(long, value_name = "FILE", default_value = "avoid.svg")]
    svg: PathBuf,
    /// Print the built-in level as a scene file, to start your own from.
    #[arg(long, conflicts_with = "svg")]
    print_scene: bool,
}

/// Carries out the command, and prints its report.
///
/// # Errors
/// If its input is bad, or a file cannot be written.
pub fn execute(options: &Options) -> Result<Outcome, Error> {
    if options.print_scene {
        say(LEVEL.trim_end());
        return Ok(Outcome::Held);
    }
    let scene = Scene::from_toml(LEVEL)?;
    let plays = Backend::compiled_in().map(|engine| Ok((engine.name(), play(&scene, engine)?)));
    let plays = plays.collect::<Result<Vec<_>, Error>>()?;
    let (first_name, first) = &plays[0];

    say(format_args!("{} ({} ticks)\n", scene.about, scene.ticks()));
    say(format_args!(
        "backend  ends at                   deepest   stalled  farthest from {first_name}"
    ));
    let mut all_held = true;
    for (name, played) in &plays {
        let end = played.rows.last().map_or(played.start, |row| row.position);
        let apart = farthest_apart(first, played);
        let (end, stalls) = (format!("{end:.3}"), played.stalls);
        let [deepest, off] = [played.max_depth, apart].map(|length| millimetres(length, 1.0));
        say(format_args!(
            "{name:<8} {end:<25} {deepest:<9} {stalls:<8} {off}"
        ));
        for failure in &played.failures {
            say(format_args!("  {failure}"));
        }
        all_held &= played.failures.is_empty() && apart <= AGREEMENT;
    }
    say(match all_held {
        true => "\nNever inside, never through, and the backends agree within 1 mm.",
        false => "\nFAILED: a promise is broken, or the backends are over 1 mm apart.",
    });
    write(&options.svg, &picture::svg(&scene, first))?;
    say(format_args!("Picture: {}", options.svg.display()));
    say("Next: `avoid soak LEVEL.obj` walks your own level, and `avoid --help` tells the rest.");
    Ok(Outcome::of(all_held))
}

fn farthest_apart(a: &Played, b: &Played) -> f64 {
    let pairs = a.rows.iter().zip(&b.rows);
    let distances = pairs.map(|(a, b)| f64::from(a.position.distance(b.position)));
    distances.fold(0.0, f64::max)
}
