//! Hashes of fixed walks, which show whether a change moved any bit, and in which kind of walk.
//!
//! A commit that changes a line of `hashes.txt` says why.

mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use walk::play::Section;
use walk::record::Record;

/// A line for each section: its name, its hash on parry, and its hash on rapier.
const PINNED: &str = include_str!("hashes.txt");

static PLAYED: LazyLock<Vec<(Section, [Record; 2])>> = LazyLock::new(|| {
    let play = |section: Section| {
        let records = section.play_on_both();
        (section, records)
    };
    walk::sections().into_iter().map(play).collect()
});

#[test]
fn the_golden_hashes_are_unchanged() {
    let line = |(section, records): &(Section, [Record; 2])| section.line(records);
    let lines: Vec<String> = PLAYED.iter().map(line).collect();
    let found: BTreeSet<&str> = lines.iter().map(String::as_str).collect();
    let pinned: BTreeSet<&str> = PINNED.lines().collect();
    let changed: BTreeSet<&str> = (found.symmetric_difference(&pinned))
        .filter_map(|line| line.split(' ').next())
        .collect();
    if changed.is_empty() {
        return;
    }
    assert!(
        std::env::var_os("AVOIDANCE_PIN").is_some(),
        "these sections changed: {changed:#?}\n\
         If that is intended, run this again with AVOIDANCE_PIN=1, and say why in the commit."
    );
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/hashes.txt");
    std::fs::write(file, lines.join("\n") + "\n").unwrap();
}

#[test]
fn each_golden_walk_meets_what_it_is_for() {
    let mut missed = Vec::new();
    for (section, records) in &*PLAYED {
        for event in &section.meets {
            if records.iter().any(|record| record.count(*event) == 0) {
                missed.push(format!("{}: no {event:?}", section.name));
            }
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

/// Every section has the same seed, so a setting or a shape that has no effect repeats a hash.
#[test]
fn no_two_golden_walks_are_the_same() {
    let mut names = BTreeMap::new();
    for (section, [parry, _]) in &*PLAYED {
        let twin = names.insert(parry.hash(), &section.name);
        assert_eq!(twin, None, "{} repeats another section", section.name);
    }
}
