//! Prints what came of a soak, and writes its faults.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use avoidance_conformance::play::Clause;
use avoidance_conformance::scene::{Mode, Scene};
use avoidance_conformance::soak::{GeneratedWorld, Rates, Soaked};

use crate::commands::Error;
use crate::commands::output::{millimetres, say, unwritable, write};

/// Prints a line for each clause that was judged.
pub(super) fn counts(title: &str, held: bool, soaked: &Soaked, level: &Scene) {
    let percent = |count: u64| 100.0 * count as f64 / soaked.moves as f64;
    let verdict = if held { "all held" } else { "FAILED" };
    say(format_args!("{title}: {verdict}"));
    let (moves, touching) = (soaked.moves, percent(soaked.touching));
    line(
        "moves",
        format_args!("{moves} ({touching:.0}% on a surface)"),
    );
    for &clause in soaked.clauses() {
        let count = soaked.count(clause);
        let mut figures = match clause {
            Clause::Inside => {
                let deepest = millimetres(soaked.max_depth, level.world_unit());
                format!("{count} (deepest {deepest})")
            }
            Clause::Stalled => {
                let (stalled, share) = (soaked.stalled, percent(soaked.stalled));
                format!("{stalled} ({share:.4}%), of which {count} snagged")
            }
            _ => count.to_string(),
        };
        if level.mode == Mode::Character {
            figures += &format!(" [judged {:.1}%]", percent(soaked.judged(clause)));
        }
        line(label(clause), figures + &worlds(soaked, clause));
    }
}

/// Prints a character's brief losses of the ground, then all counts and rates as `kind=number` words.
pub(super) fn totals(soaked: &Soaked, limits: Option<Rates>) {
    let losses = soaked.brief_losses;
    line(
        "flickered",
        format_args!("{losses} (brief losses of the ground, which are no faults)"),
    );
    let of_clause = |&clause: &Clause| (key(clause), soaked.count(clause));
    let sums = [
        ("snags", soaked.snags()),
        ("others", soaked.others()),
        ("losses", losses),
    ];
    let kinds = soaked.clauses().iter().map(of_clause);
    let (mut counts, mut rates) = (
        format!("moves={} motor={}", soaked.moves, soaked.driven),
        Vec::new(),
    );
    for (key, count) in kinds.chain(sums.map(|(key, count)| (key.to_owned(), count))) {
        counts += &format!(" {key}={count}");
        rates.push(format!(
            "{key}={:.2}",
            1e6 * count as f64 / soaked.moves as f64
        ));
    }
    say(format_args!(
        "counts: {counts}\nper million: {}",
        rates.join(" ")
    ));
    if let Some(Rates {
        snags,
        others,
        losses,
        ..
    }) = limits
    {
        say(format_args!(
            "limits: snags={snags} others={others} losses={losses}"
        ));
    }
}

/// The label as one word. Only the stalls that are snags count.
fn key(clause: Clause) -> String {
    match clause {
        Clause::Stalled => "snagged".into(),
        _ => label(clause).replace(' ', "_"),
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
        Clause::Recovery => "ejected",
        Clause::JumpHeight => "bad jump",
        Clause::Momentum => "jolted",
        Clause::Push => "thrown",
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
