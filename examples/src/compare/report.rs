//! Each world's results, as Markdown and as CSV.

use std::fmt::Write;

use clap::ValueEnum;

use super::markdown::{self, table};
use super::roster::{Contender, PAIRINGS, Pairing};
use super::timing::Time;
use super::walks::{PUSH_DOWN, SPEEDS};
use super::{Score, Standings};

/// What is about to be measured, and anything about the build that a reader must know.
pub fn preamble(moves: usize, rounds: u32) -> String {
    let [walk, run, dash] = SPEEDS;
    let mut text = format!(
        "{moves} moves for each mover and world, at {walk}, {run} and {dash} m/s; best of {rounds}. \
         Free movers push down at {PUSH_DOWN} m/s. Characters fall, jump and idle.\n"
    );
    let absent = (Contender::value_variants().iter()).filter(|mover| !mover.is_compiled_in());
    let absent: Vec<_> = absent.collect();
    for movers in absent.chunk_by(|a, b| a.feature() == b.feature()) {
        let names: Vec<_> = movers.iter().map(ToString::to_string).collect();
        let feature = movers[0].feature();
        let _ = writeln!(text, "`--features {feature}` adds {}.", names.join(", "));
    }
    if cfg!(debug_assertions) {
        text.push_str("This is a debug build, so its times mean nothing: use `--release`.\n");
    }
    text
}

impl Standings {
    /// A heading and a table with a row for each mover.
    pub fn to_markdown(&self) -> String {
        let header = [
            "Mover",
            "ns a move",
            "99.9%",
            "Ratio",
            "Deepest, mm",
            "Stalled",
            "Faults",
        ];
        let rows = self.scores.iter().map(|score| {
            let pairing = PAIRINGS.iter().find(|pairing| pairing.peer == score.mover);
            let ratio = |pairing: &Pairing| Some((self.ratios(pairing)?[0], pairing.ours));
            let ratio = pairing.and_then(ratio);
            vec![
                score.mover.to_string(),
                format!("{:.0}", score.time.mean),
                format!("{:.0}", score.time.p999),
                ratio.map_or_else(String::new, |(ratio, ours)| format!("{ratio:.1} × {ours}")),
                score.depth_cell(),
                percent(score.stall_percent),
                (score.faults).map_or_else(String::new, |faults| percent(faults.any)),
            ]
        });
        let table = table(header, rows);
        format!("### {}\n\n{table}", markdown::text(&self.world))
    }

    pub fn score(&self, mover: Contender) -> Option<&Score> {
        self.scores.iter().find(|score| score.mover == mover)
    }

    pub fn pair(&self, pairing: &Pairing) -> Option<(&Score, &Score)> {
        self.score(pairing.ours).zip(self.score(pairing.peer))
    }

    /// How many times as long as ours the peer takes, in the mean and at the percentile, if both ran.
    pub fn ratios(&self, pairing: &Pairing) -> Option<[f64; 2]> {
        let (ours, peer) = self.pair(pairing)?;
        Some([
            peer.time.mean / ours.time.mean,
            peer.time.p999 / ours.time.p999,
        ])
    }
}

/// A share of moves, in which one that is not zero never shows as zero.
pub fn percent(value: f64) -> String {
    match value {
        0.0 => "0".to_owned(),
        ..0.01 => "<0.01%".to_owned(),
        _ => format!("{value:.2}%"),
    }
}

impl Score {
    pub fn depth_cell(&self) -> String {
        let (depth, slop) = (self.max_depth_mm, self.mover.slop() * 1e3);
        if self.breaks_promise() {
            format!("{depth:.1} (promise broken)")
        } else if slop > 0.0 {
            format!("{depth:.1} ({slop:.0} intended)")
        } else {
            format!("{depth:.1}")
        }
    }
}

/// A header, and a row for each world and mover. Scripts rely on there being five columns unless
/// they ask for all.
pub fn to_csv(worlds: &[Standings], all_columns: bool) -> String {
    let line = |first: &str, more: &str| match all_columns {
        true => format!("{first},{more}\n"),
        false => format!("{first}\n"),
    };
    let header = "world,mover,ns_per_move,max_depth_mm,stall_percent";
    let mut csv = line(header, "p999_ns,fault_percent");
    for Standings { world, scores } in worlds {
        let world = text_cell(world);
        for score in scores {
            let Time { mean, p999 } = score.time;
            let (depth, stalls) = (score.max_depth_mm, score.stall_percent);
            let first = format!("{world},{},{mean:.1},{depth:.3},{stalls:.4}", score.mover);
            let faults = (score.faults).map_or_else(String::new, |it| format!("{:.4}", it.any));
            csv += &line(&first, &format!("{p999:.1},{faults}"));
        }
    }
    csv
}

/// A CSV cell that a spreadsheet shows as text. Quotes alone do not keep it from running a formula.
fn text_cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    let text = format!("{}{text}", if is_formula { "'" } else { "" });
    // Where the comma is a decimal sign, a semicolon or a tab would start another cell.
    match text.contains([',', ';', '\t', '"', '\n', '\r']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text,
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use Contender::*;

    /// Each row has a mean, a depth and the stalls. Its percentile is 1000 ns over its mean.
    pub fn standings(world: &str, rows: &[(Contender, f64, f64, f64)]) -> Standings {
        let score = |&(mover, mean, max_depth_mm, stall_percent): &(Contender, _, _, _)| Score {
            mover,
            time: Time {
                mean,
                p999: mean + 1000.0,
            },
            faults: mover.is_character().then(Default::default),
            max_depth_mm,
            stall_percent,
        };
        Standings {
            world: world.to_owned(),
            scores: rows.iter().map(score).collect(),
        }
    }

    #[test]
    fn a_world_is_a_markdown_table() {
        let rows = [(AvoidanceParry, 200.0, 0.0, 0.0), (Box3d, 900.0, 5.0, 0.25)];
        let expected = "\
### yard

| Mover           | ns a move | 99.9% |                 Ratio |      Deepest, mm | Stalled | Faults |
| --------------- | --------: | ----: | --------------------: | ---------------: | ------: | -----: |
| avoidance-parry |       200 |  1200 |                       |              0.0 |       0 |        |
| box3d           |       900 |  1900 | 4.5 × avoidance-parry | 5.0 (5 intended) |   0.25% |        |
";
        assert_eq!(standings("yard", &rows).to_markdown(), expected);
    }

    #[test]
    fn only_our_movers_are_held_to_the_promise() {
        let rows = [(AvoidanceRapier, 1.0, 1.2, 0.0), (Rapier, 1.0, 90.0, 0.0)];
        let text = standings("yard", &rows).to_markdown();
        assert!(text.contains(" 1.2 (promise broken) |") && text.contains(" 90.0 |"));
    }

    #[test]
    fn a_name_that_looks_like_a_formula_stays_text() {
        let names = ["=1+1", "+a", "-2", "@b", " =c", "=A(1,2)", "a-b"];
        let cells = ["'=1+1", "'+a", "'-2", "'@b", "' =c", "\"'=A(1,2)\"", "a-b"];
        for (name, cell) in names.into_iter().zip(cells) {
            let csv = to_csv(&[standings(name, &[(Rapier, 1.0, 2.0, 3.0)])], false);
            assert!(csv.contains(&format!("\n{cell},rapier,")), "{csv}");
        }
    }

    #[test]
    fn an_awkward_file_name_stays_one_cell() {
        let world = standings("a,\"b\"|c", &[(Rapier, 1.0, 2.0, 3.0)]);
        assert!(world.to_markdown().starts_with("### a,\"b\"\\|c\n"));
        let row = "\n\"a,\"\"b\"\"|c\",rapier,1.0,2.000,3.0000\n";
        assert!(to_csv(&[world], false).ends_with(row));
    }
}
