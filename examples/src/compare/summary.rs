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

/// Given our score and a peer's, the figures of both if the peer's is better.
type Loss = fn(&Score, &Score) -> Option<String>;

const LOSSES: [(&str, Loss); 3] = [
    ("is faster", |ours, peer| {
        let ratio = ours.ns_per_move / peer.ns_per_move;
        (ratio > 1.0).then(|| format!("{ratio:.2}×"))
    }),
    ("ends less deep", |ours, peer| {
        let unintended = (peer.max_depth_mm - peer.mover.slop() * 1e3).max(0.0);
        let ours = ours.max_depth_mm;
        (unintended + DEPTH_STEP_MM <= ours).then(|| format!("{unintended:.1} to {ours:.1} mm"))
    }),
    ("stalls less", |ours, peer| {
        let (ours, peer) = (ours.stall_percent, peer.stall_percent);
        (peer < ours).then(|| format!("{peer:.3}% to {ours:.3}%"))
    }),
];

/// A line for each peer and each way in which it does better, with the worlds where it does.
fn losses(worlds: &[Standings], pairings: &[Pairing]) -> Option<String> {
    let mut lines = String::new();
    for pairing @ Pairing { ours, peer, .. } in pairings {
        for (way, loss) in LOSSES {
            let place = |world: &Standings| {
                let figures = world.pair(pairing).and_then(|(a, b)| loss(a, b))?;
                Some(format!("{} ({figures})", markdown::text(&world.world)))
            };
            let places: Vec<_> = worlds.iter().filter_map(place).collect();
            if !places.is_empty() {
                let _ = writeln!(lines, "- {peer} {way} than {ours}: {}.", places.join(", "));
            }
        }
    }
    if lines.is_empty() {
        lines.push_str("Nowhere.\n");
    }
    (!pairings.is_empty()).then_some(lines)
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
        let losses = "\
- box3d is faster than avoidance-parry: lost (2.00×).
- box3d ends less deep than avoidance-parry: lost (0.1 to 0.5 mm).
- box3d stalls less than avoidance-parry: lost (0.100% to 0.200%).
";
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
