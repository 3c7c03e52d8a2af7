//! Where a peer does better than we do.

use std::fmt::Write;

use super::report::percent;
use super::roster::Pairing;
use super::{Score, Standings, markdown};

/// Depths are printed to a tenth of a millimetre, and a smaller difference is no loss.
const DEPTH_STEP_MM: f64 = 0.1;

/// Given our score and a peer's: if the peer's is better, by how much, and the figures of both.
type Loss = fn(&Score, &Score) -> Option<(f64, String)>;

const LOSSES: [(&str, Loss); 5] = [
    ("is faster", |ours, peer| {
        slower(ours.time.mean, peer.time.mean)
    }),
    ("has a lower 99.9th percentile", |ours, peer| {
        slower(ours.time.p999, peer.time.p999)
    }),
    ("ends less deep", |ours, peer| {
        let unintended = (peer.max_depth_mm - peer.mover.slop() * 1e3).max(0.0);
        let (ours, deeper) = (ours.max_depth_mm, ours.max_depth_mm - unintended);
        (deeper >= DEPTH_STEP_MM).then(|| (deeper, format!("{unintended:.1} mm against {ours:.1}")))
    }),
    ("stalls less", |ours, peer| {
        more_often(ours.stall_percent, peer.stall_percent)
    }),
    ("breaks the promise less often", |ours, peer| {
        more_often(ours.faults?.any, peer.faults?.any)
    }),
];

fn slower(ours: f64, peer: f64) -> Option<(f64, String)> {
    (ours > peer).then(|| (ours / peer, format!("{:.2}×", ours / peer)))
}

fn more_often(ours: f64, peer: f64) -> Option<(f64, String)> {
    (ours > peer).then(|| {
        (
            ours - peer,
            format!("{} against {}", percent(peer), percent(ours)),
        )
    })
}

/// A line for each peer and each way in which it does better, with the world where it leads most.
pub fn to_markdown(worlds: &[Standings], pairings: &[Pairing]) -> Option<String> {
    let mut lines = String::new();
    for pairing in pairings {
        for (way, loss) in LOSSES {
            let lost = worlds.iter().filter_map(|world| {
                let (ours, peer) = world.pair(pairing)?;
                Some((loss(ours, peer)?, markdown::text(&world.world)))
            });
            let count = lost.clone().count();
            let Some(((_, figures), world)) = lost.max_by(|(a, _), (b, _)| a.0.total_cmp(&b.0))
            else {
                continue;
            };
            let place = match count {
                1 => format!("in {world}"),
                _ => format!("in {count} worlds, most in {world}"),
            };
            let _ = writeln!(lines, "- {} {way} {place}: {figures}.", pairing.peer);
        }
    }
    if lines.is_empty() {
        lines.push_str("Nowhere.\n");
    }
    (!pairings.is_empty()).then_some(lines)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::report::tests::standings;
    use crate::compare::roster::Contender::*;
    use crate::compare::roster::PAIRINGS;

    #[test]
    fn each_kind_of_loss_is_shown_where_it_is_largest() {
        let world = |name, (time, depth, stalls)| {
            standings(
                name,
                &[
                    (AvoidanceParry, time, depth, stalls),
                    (Box3d, 1000.0, 5.1, 0.1),
                ],
            )
        };
        let won = to_markdown(&[world("won", (100.0, 0.0, 0.0))], &PAIRINGS);
        assert_eq!(won.unwrap(), "Nowhere.\n");

        let worlds = [
            world("slow", (3000.0, 0.3, 0.0)),
            world("deep", (900.0, 0.5, 0.2)),
        ];
        let losses = "\
- box3d is faster in slow: 3.00×.
- box3d has a lower 99.9th percentile in slow: 2.00×.
- box3d ends less deep in 2 worlds, most in deep: 0.1 mm against 0.5.
- box3d stalls less in deep: 0.10% against 0.20%.
";
        assert_eq!(to_markdown(&worlds, &PAIRINGS).unwrap(), losses);
    }

    #[test]
    fn a_character_can_lose_on_the_promise() {
        let rows = [(AvoidanceCharacter, 1.0, 0.0, 0.0), (Jolt, 9.0, 0.0, 0.0)];
        let mut yard = standings("yard", &rows);
        yard.scores[0].faults.as_mut().unwrap().any = 0.5;
        let loss = "- jolt breaks the promise less often in yard: 0 against 0.50%.\n";
        assert_eq!(to_markdown(&[yard], &PAIRINGS).unwrap(), loss);
    }
}
