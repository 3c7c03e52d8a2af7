//! All worlds at a glance. These are the tables of `docs/performance.md`.

use std::fmt::Write;
use std::iter::once;

use super::markdown::{self, table};
use super::roster::{Contender, PAIRINGS, Pairing};
use super::walks::TICK;
use super::{Score, Standings};

/// Depths are printed to a tenth of a millimetre, and a smaller difference is no loss.
const DEPTH_STEP_MM: f64 = 0.1;

/// The sections that have something to say about `worlds`, which all had the same movers.
pub fn to_markdown(worlds: &[Standings]) -> String {
    let Some(first) = worlds.first() else {
        return String::new();
    };
    let movers: Vec<_> = first.scores.iter().map(|score| score.mover).collect();
    let pairings = PAIRINGS.into_iter().filter(|p| first.pair(p).is_some());
    let pairings: Vec<_> = pairings.collect();
    let sections = [
        (
            "How many times faster than each peer",
            leads(worlds, &pairings),
        ),
        ("Nanoseconds a move", costs(worlds, &movers)),
        ("The worst of any world", Some(faults(worlds, &movers))),
        ("Where a peer does better", losses(worlds, &pairings)),
    ];
    let section = |(title, body): (_, Option<_>)| Some(format!("### {title}\n\n{}", body?));
    let sections: Vec<_> = sections.into_iter().filter_map(section).collect();
    sections.join("\n")
}

/// A table with a row for each world, and a column for each title.
fn by_world(
    worlds: &[Standings],
    titles: Vec<String>,
    cells: impl Fn(&Standings) -> Vec<String>,
) -> Option<String> {
    let row = |world: &Standings| once(markdown::text(&world.world)).chain(cells(world));
    let rows = worlds.iter().map(|world| row(world).collect());
    (!titles.is_empty()).then(|| table(once("World".to_owned()).chain(titles), rows))
}

fn leads(worlds: &[Standings], pairings: &[Pairing]) -> Option<String> {
    let aims = || pairings.iter().filter_map(|p| Some((p, p.target?)));
    let titles = aims().map(|(pairing, aim)| format!("{} (aim {aim}×)", pairing.peer));
    by_world(worlds, titles.collect(), |world| {
        let cell = |(pairing, aim)| match world.ratio(pairing) {
            Some(ratio) if ratio < aim => format!("{ratio:.1}× (short)"),
            Some(ratio) => format!("{ratio:.1}×"),
            None => String::new(),
        };
        aims().map(cell).collect()
    })
}

fn costs(worlds: &[Standings], movers: &[Contender]) -> Option<String> {
    let character = Contender::AvoidanceCharacter;
    let ours = movers.iter().filter(|mover| mover.is_ours());
    let mut titles: Vec<_> = ours.map(Contender::to_string).collect();
    titles.extend((movers.contains(&character)).then(|| "Characters in a 60 Hz tick".to_owned()));
    by_world(worlds, titles, |world| {
        let ours = world.scores.iter().filter(|score| score.mover.is_ours());
        let times = ours.map(|score| score.ns_per_move);
        let in_a_tick = |score: &Score| (f64::from(TICK) * 1e9 / score.ns_per_move).floor();
        let cells = times.chain(world.score(character).map(in_a_tick));
        cells.map(|cell| format!("{cell:.0}")).collect()
    })
}

fn faults(worlds: &[Standings], movers: &[Contender]) -> String {
    let worse = |a: Score, b: Score| Score {
        max_depth_mm: a.max_depth_mm.max(b.max_depth_mm),
        stall_percent: a.stall_percent.max(b.stall_percent),
        ..a
    };
    let rows = movers.iter().filter_map(|&mover| {
        let scores = worlds.iter().filter_map(|world| world.score(mover));
        let worst = scores.copied().reduce(worse)?;
        Some(vec![
            mover.to_string(),
            worst.depth_cell(),
            worst.stall_cell(),
        ])
    });
    table(["Mover", "Deepest, mm", "Stalled"], rows)
}

fn losses(worlds: &[Standings], pairings: &[Pairing]) -> Option<String> {
    let mut lines = String::new();
    for world in worlds {
        for (ours, peer) in pairings.iter().filter_map(|pairing| world.pair(pairing)) {
            let ways = ways_better(ours, peer).join(", and ");
            if !ways.is_empty() {
                let (name, peer, ours) = (markdown::text(&world.world), peer.mover, ours.mover);
                let _ = writeln!(lines, "- {name}: against {ours}, {peer} {ways}.");
            }
        }
    }
    if lines.is_empty() {
        lines.push_str("Nowhere.\n");
    }
    (!pairings.is_empty()).then_some(lines)
}

fn ways_better(ours: &Score, peer: &Score) -> Vec<String> {
    let mut ways = Vec::new();
    if peer.ns_per_move < ours.ns_per_move {
        let ratio = ours.ns_per_move / peer.ns_per_move;
        ways.push(format!("is {ratio:.2} times as fast"));
    }
    let unintended = (peer.max_depth_mm - peer.mover.slop() * 1e3).max(0.0);
    if unintended + DEPTH_STEP_MM <= ours.max_depth_mm {
        let ours = ours.max_depth_mm;
        ways.push(format!(
            "sinks less ({unintended:.1} mm more than it means to, not {ours:.1})"
        ));
    }
    if peer.stall_percent < ours.stall_percent {
        let (peer, ours) = (peer.stall_percent, ours.stall_percent);
        ways.push(format!("stalls less ({peer:.3}%, not {ours:.3}%)"));
    }
    ways
}

#[cfg(test)]
mod tests {
    use super::Contender::*;
    use super::to_markdown as summary;
    use crate::compare::report::tests::standings;

    #[test]
    fn the_summary_shows_each_kind_of_loss_and_a_missed_target() {
        let won = [(AvoidanceParry, 100.0, 0.0, 0.0), (Box3d, 300.0, 5.0, 0.0)];
        let won = standings("won", &won);
        assert!(summary(std::slice::from_ref(&won)).ends_with("Nowhere.\n"));

        let lost = [(AvoidanceParry, 200.0, 0.5, 0.2), (Box3d, 100.0, 5.1, 0.1)];
        let text = summary(&[won, standings("lost", &lost)]);
        let losses = "- lost: against avoidance-parry, box3d is 2.00 times as fast, and sinks less \
            (0.1 mm more than it means to, not 0.5), and stalls less (0.100%, not 0.200%).\n";
        assert!(text.ends_with(&format!("better\n\n{losses}")), "{text}");
        assert!(text.contains(" 3.0× |") && text.contains(" 0.5× (short) |"));
    }

    #[test]
    fn the_summary_counts_characters_and_takes_each_worst_from_its_own_world() {
        let deep = standings("deep", &[(AvoidanceCharacter, 1000.0, 0.7, 0.0)]);
        let slow = standings("slow", &[(AvoidanceCharacter, 4000.0, 0.1, 0.5)]);
        let text = summary(&[deep, slow]).replace(' ', "");
        assert!(
            text.contains("|deep|1000|16666|\n|slow|4000|4166|"),
            "{text}"
        );
        assert!(
            text.ends_with("|avoidance-character|0.7|0.50%|\n"),
            "{text}"
        );
    }
}
