//! Each world's results, as Markdown and as CSV.

use std::fmt::Write;

use clap::ValueEnum;

use super::markdown::{self, table};
use super::roster::{Contender, PAIRINGS, Pairing};
use super::walks::{PUSH_DOWN, SPEEDS};
use super::{Score, Standings};

/// What is about to be measured, and anything about the build that a reader must know.
pub fn preamble(moves: usize, rounds: u32) -> String {
    let [walk, run, dash] = SPEEDS;
    let mut text = format!(
        "{moves} moves for each mover and world, at {walk}, {run} and {dash} m/s with a push of \
         {PUSH_DOWN} m/s downward; best of {rounds}.\n"
    );
    let absent = (Contender::value_variants().iter()).filter(|mover| !mover.is_compiled_in());
    let absent: Vec<_> = absent.map(Contender::to_string).collect();
    if !absent.is_empty() {
        let _ = writeln!(text, "`--features peers` adds {}.", absent.join(", "));
    }
    if cfg!(debug_assertions) {
        text.push_str("This is a debug build, so its times mean nothing: use `--release`.\n");
    }
    text
}

impl Standings {
    /// A heading and a table with a row for each mover.
    pub fn to_markdown(&self) -> String {
        let header = ["Mover", "ns a move", "Ratio", "Deepest, mm", "Stalled"];
        let rows = self.scores.iter().map(|score| {
            let pairing = PAIRINGS.iter().find(|pairing| pairing.peer == score.mover);
            let ratio = |pairing: &Pairing| Some((self.ratio(pairing)?, pairing.ours));
            let ratio = pairing.and_then(ratio);
            vec![
                score.mover.to_string(),
                format!("{:.0}", score.ns_per_move),
                ratio.map_or_else(String::new, |(ratio, ours)| format!("{ratio:.1} × {ours}")),
                score.depth_cell(),
                score.stall_cell(),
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

    /// How many times as long as ours the peer takes, if both ran.
    pub fn ratio(&self, pairing: &Pairing) -> Option<f64> {
        let (ours, peer) = self.pair(pairing)?;
        Some(peer.ns_per_move / ours.ns_per_move)
    }
}

impl Score {
    pub fn stall_cell(&self) -> String {
        format!("{:.2}%", self.stall_percent)
    }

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

/// A header, and a row for each world and mover.
pub fn to_csv(worlds: &[Standings]) -> String {
    let mut csv = String::from("world,mover,ns_per_move,max_depth_mm,stall_percent\n");
    for Standings { world, scores } in worlds {
        let world = if world.contains([',', '"', '\n', '\r']) {
            &format!("\"{}\"", world.replace('"', "\"\""))
        } else {
            world
        };
        for score in scores {
            let _ = writeln!(
                csv,
                "{world},{},{:.1},{:.3},{:.4}",
                score.mover, score.ns_per_move, score.max_depth_mm, score.stall_percent
            );
        }
    }
    csv
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use Contender::*;

    pub fn standings(world: &str, rows: &[(Contender, f64, f64, f64)]) -> Standings {
        let score = |&(mover, ns_per_move, max_depth_mm, stall_percent)| Score {
            mover,
            ns_per_move,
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

| Mover           | ns a move |                 Ratio |      Deepest, mm | Stalled |
| --------------- | --------: | --------------------: | ---------------: | ------: |
| avoidance-parry |       200 |                       |              0.0 |   0.00% |
| box3d           |       900 | 4.5 × avoidance-parry | 5.0 (5 intended) |   0.25% |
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
    fn an_awkward_file_name_stays_one_cell() {
        let world = standings("a,\"b\"|c", &[(Rapier, 1.0, 2.0, 3.0)]);
        assert!(world.to_markdown().starts_with("### a,\"b\"\\|c\n"));
        assert!(to_csv(&[world]).ends_with("\n\"a,\"\"b\"\"|c\",rapier,1.0,2.000,3.0000\n"));
    }
}
