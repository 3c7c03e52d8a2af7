//! All worlds at a glance. These are the tables of `docs/performance.md`.

use std::iter::once;

use super::markdown::{self, table};
use super::promise::{CLAUSES, Faults};
use super::report::percent;
use super::roster::{Contender, PAIRINGS, Pairing};
use super::timing::Time;
use super::walks::TICK;
use super::{Score, Standings, losses};

/// The sections that have something to say about `worlds`, which all had the same movers.
pub fn to_markdown(worlds: &[Standings]) -> String {
    let Some(first) = worlds.first() else {
        return String::new();
    };
    let movers: Vec<_> = first.scores.iter().map(|score| score.mover).collect();
    let (characters, free): (Vec<_>, Vec<_>) = movers.iter().partition(|it| it.is_character());
    let pairings = PAIRINGS.into_iter().filter(|p| first.pair(p).is_some());
    let pairings: Vec<_> = pairings.collect();
    let sections = [
        (
            "The character's speed",
            speeds(worlds, &characters, &pairings),
        ),
        ("The free mover's speed", speeds(worlds, &free, &pairings)),
        (
            "Ticks that break the character's promise, in the worst world",
            promise(worlds, &characters),
        ),
        (
            "Depth and stalls, in the worst world",
            Some(faults(worlds, &movers)),
        ),
        (
            "Where a peer does better",
            losses::to_markdown(worlds, &pairings),
        ),
    ];
    let section = |(title, body): (_, Option<_>)| Some(format!("### {title}\n\n{}", body?));
    let sections: Vec<_> = sections.into_iter().filter_map(section).collect();
    sections.join("\n")
}

/// For each world, the times of our `movers` and how many times as long each peer takes.
fn speeds(worlds: &[Standings], movers: &[Contender], pairings: &[Pairing]) -> Option<String> {
    let ours: Vec<_> = movers.iter().copied().filter(|it| it.is_ours()).collect();
    // The original does less than ours, so it is no peer in speed.
    let is_shown = |it: &&Pairing| ours.contains(&it.ours) && it.peer != Contender::Original;
    let pairings = || pairings.iter().filter(is_shown);
    let character = ours.iter().copied().find(|mover| mover.is_character());
    let titles = once("World".to_owned())
        .chain(ours.iter().map(|mover| format!("{mover}, µs")))
        .chain(pairings().map(|pairing| pairing.peer.to_string()))
        .chain(character.map(|_| "Characters in a 60 Hz tick".to_owned()));
    let row = |world: &Standings| {
        let time = |mover| world.score(mover).map(|score| score.time);
        let times = ours.iter().filter_map(|&mover| time(mover));
        let ratios = pairings().filter_map(|pairing| world.ratios(pairing));
        let in_a_tick = |time: Time| (f64::from(TICK) * 1e9 / time.mean).floor();
        once(markdown::text(&world.world))
            .chain(times.map(|it| format!("{:.2} ({:.1})", it.mean / 1e3, it.p999 / 1e3)))
            .chain(ratios.map(|[mean, p999]| format!("{mean:.1}× ({p999:.1}×)")))
            .chain((character.and_then(time)).map(|time| format!("{:.0}", in_a_tick(time))))
            .collect()
    };
    (!ours.is_empty()).then(|| {
        let table = table(titles, worlds.iter().map(row));
        format!("{table}\nEach cell has the mean, and the 99.9th percentile in brackets. Under a peer is how many times as long it takes.\n")
    })
}

/// A row for each clause, and a column for each of the `characters`.
fn promise(worlds: &[Standings], characters: &[Contender]) -> Option<String> {
    let titles = once("Clause".to_owned()).chain(characters.iter().map(Contender::to_string));
    let row = |name: &str, figure: &dyn Fn(Faults) -> f64| {
        let share = |score: &Score| score.faults.map_or(0.0, figure);
        let cell = |&mover| worst(worlds, mover, share, |score| percent(share(score)));
        let cells = once(name.to_owned()).chain(characters.iter().map(cell));
        cells.collect::<Vec<_>>()
    };
    let clauses = CLAUSES.iter().enumerate();
    let rows = clauses.map(|(index, (name, _))| row(name, &|faults| faults.by_clause[index]));
    let totals = [
        row("Any of these", &|faults| faults.any),
        row("Not judged", &|faults| faults.unjudged),
    ];
    (!characters.is_empty()).then(|| table(titles, rows.chain(totals)))
}

fn faults(worlds: &[Standings], movers: &[Contender]) -> String {
    let stalls = |score: &Score| score.stall_percent;
    let rows = movers.iter().map(|&mover| {
        vec![
            mover.to_string(),
            worst(worlds, mover, |score| score.max_depth_mm, Score::depth_cell),
            worst(worlds, mover, stalls, |score| percent(stalls(score))),
        ]
    });
    table(["Mover", "Deepest, mm", "Stalled"], rows)
}

/// The `cell` of the world in which a mover's `figure` is highest, with that world's name.
fn worst(
    worlds: &[Standings],
    mover: Contender,
    figure: impl Fn(&Score) -> f64,
    cell: impl Fn(&Score) -> String,
) -> String {
    let scores = worlds
        .iter()
        .filter_map(|it| Some((it.score(mover)?, &it.world)));
    match scores.max_by(|(a, _), (b, _)| figure(a).total_cmp(&figure(b))) {
        Some((score, world)) if figure(score) > 0.0 => {
            format!("{}, {}", cell(score), markdown::text(world))
        }
        _ => "0".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::Contender::*;
    use super::to_markdown as summary;
    use crate::compare::report::tests::standings;

    #[test]
    fn a_speed_has_its_mean_and_its_percentile() {
        let rows = [
            (AvoidanceCharacter, 1000.0, 0.0, 0.0),
            (Jolt, 7000.0, 0.0, 0.0),
        ];
        let text = summary(&[standings("yard", &rows)]).replace(' ', "");
        let row = "|yard|1.00(2.0)|7.0×(4.0×)|16666|";
        assert!(text.contains(row) && !text.contains("freemover"), "{text}");
    }

    #[test]
    fn each_worst_figure_names_its_own_world() {
        let mut deep = standings("deep", &[(AvoidanceCharacter, 1000.0, 0.7, 0.0)]);
        let mut slow = standings("slow", &[(AvoidanceCharacter, 4000.0, 0.1, 0.5)]);
        deep.scores[0].faults.as_mut().unwrap().by_clause[1..3].copy_from_slice(&[0.001, 1.0]);
        slow.scores[0].faults.as_mut().unwrap().by_clause[2] = 2.0;
        let text = summary(&[deep, slow]).replace(' ', "");
        let clauses = "|Neverthrough|0|\n|Neverbackward|<0.01%,deep|\n|Nogain|2.00%,slow|";
        assert!(text.contains(clauses), "{text}");
        let row = "|avoidance-character|0.7,deep|0.50%,slow|\n";
        assert!(text.ends_with(row), "{text}");
    }
}
