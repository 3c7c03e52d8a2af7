//! Prints what came of a soak, and writes its faults.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use avoidance_conformance::play::Clause;
use avoidance_conformance::soak::{GeneratedWorld, Soaked};

use crate::cli::Error;
use crate::cli::output::{millimetres, say, unwritable, write};

/// Prints a line for each clause that was judged. `unit` is the world's lengths to a metre.
pub(super) fn counts(title: &str, soaked: &Soaked, unit: f32) {
    let percent = |count: u64| 100.0 * count as f64 / soaked.moves as f64;
    let verdict = if soaked.held() { "all held" } else { "FAILED" };
    say(format_args!("{title}: {verdict}"));
    let (moves, touching) = (soaked.moves, percent(soaked.touching));
    line(
        "moves",
        format_args!("{moves} ({touching:.0}% on a surface)"),
    );
    for &clause in soaked.clauses() {
        let count = soaked.count(clause);
        let figures = match clause {
            Clause::Inside => format!("{count} (deepest {})", millimetres(soaked.max_depth, unit)),
            Clause::Stalled => {
                let (stalled, share) = (soaked.stalled, percent(soaked.stalled));
                format!("{stalled} ({share:.4}%), of which {count} snagged")
            }
            _ => count.to_string(),
        };
        line(label(clause), figures + &worlds(soaked, clause));
    }
}

fn line(label: impl Display, figures: impl Display) {
    say(format_args!("  {label:9} {figures}"));
}

/// What a move did that failed `clause`.
fn label(clause: Clause) -> String {
    let label = match clause {
        Clause::Inside => "inside",
        Clause::Through => "through",
        Clause::Stuck => "stuck",
        Clause::Path => "detour",
        Clause::Stalled => "stalled",
        Clause::Speed => "too fast",
        Clause::Backward => "backward",
        Clause::Share => "too slow",
        Clause::Shake => "shook",
        Clause::LeftGround => "airborne",
        Clause::Step => "misstep",
        Clause::Jump => "lost jump",
        Clause::Hang => "hung",
        Clause::Trap => "trapped",
        other => return other.to_string(),
    };
    label.to_owned()
}

/// The built-in worlds in which `clause` failed, such as ": rubble 3, crates 1".
fn worlds(soaked: &Soaked, clause: Clause) -> String {
    let mut text = String::new();
    for &world in GeneratedWorld::ACTION.iter().chain(GeneratedWorld::MOVING) {
        let count = soaked.count_in(clause, world);
        if count > 0 {
            let separator = if text.is_empty() { ':' } else { ',' };
            text += &format!("{separator} {world} {count}");
        }
    }
    text
}

/// Writes each fault as a scene, prints the first of each kind, and gives their files.
pub(super) fn faults(
    soaked: &Soaked,
    folder: &Path,
    prefix: &str,
    keep: u16,
) -> Result<Vec<PathBuf>, Error> {
    if soaked.faults.is_empty() {
        return Ok(Vec::new());
    }
    fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
    let (mut listed, mut files) = (Vec::new(), Vec::new());
    for (number, fault) in (1..).zip(&soaked.faults) {
        let file = folder.join(format!("{prefix}-{number}.toml"));
        write(&file, &fault.scene.to_toml()?)?;
        if !listed.contains(&fault.failure.clause) {
            listed.push(fault.failure.clause);
            say(format_args!("{}\n  {}", file.display(), fault.failure));
        }
        files.push(file);
    }
    let (count, folder) = (soaked.faults.len(), folder.display());
    say(format_args!(
        "Scenes for `avoid run` in {folder}: {count} (at most {keep} of each kind)"
    ));
    Ok(files)
}
