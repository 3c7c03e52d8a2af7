//! How the cost of a move grows with the number of characters, the world and the move.
//!
//! ```sh
//! cargo bench -p avoidance-parry --features rayon
//! ```
//!
//! Name `characters`, `colliders`, `dash` or `memory` after `--` to run only those parts.

mod characters;
mod timing;
mod walkers;
mod worlds;

use std::hint::black_box;

use avoidance_parry::glam::Vec2;
use avoidance_parry::{CapsuleShape, Config, Mover};

use timing::{Job, Target, report, time_interleaved};
use walkers::Walkers;

fn main() {
    let parts: [(&str, fn()); 4] = [
        ("characters", characters::count),
        ("colliders", colliders),
        ("dash", dash),
        ("memory", characters::memory),
    ];
    // Cargo passes flags of its own.
    let asked: Vec<_> = (std::env::args().skip(1))
        .filter(|word| !word.starts_with('-'))
        .collect();
    let names = parts.map(|(name, _)| name);
    if let Some(unknown) = asked.iter().find(|word| !names.contains(&word.as_str())) {
        eprintln!("there is no part `{unknown}`, only {}", names.join(", "));
        std::process::exit(2);
    }
    for (name, run) in parts {
        if asked.is_empty() || asked.iter().any(|word| word == name) {
            run();
            println!();
        }
    }
}

/// The same walk among the same props, with more and more of them round it.
fn colliders() {
    const WALKERS: usize = 200;
    const TICKS: usize = 10;
    let worlds = [1_000, 1_000_000].map(worlds::props);
    let mut groups = (worlds.each_ref()).map(|world| Walkers::new(world, WALKERS, 30.0));
    let [small, large] = time_interleaved(groups.each_mut().map(|walkers| {
        Job::new(WALKERS * TICKS, move || {
            (0..TICKS).for_each(|_| walkers.step_each());
        })
    }));
    assert_eq!(groups[0].states, groups[1].states, "the walks must agree");
    println!("A character's step among boxes, balls and cylinders");
    println!("  1,000 colliders     {small:>8.0} ns");
    println!("  1,000,000 colliders {large:>8.0} ns");
    report("large over small", large / small, Target::AtMost(2.0));
}

/// Single moves along a mesh's edge, where the move's bounding box is thin, and along its diagonal.
fn dash() {
    let world = &worlds::lanes();
    let mover = Mover::new(CapsuleShape::standing(0.4, 1.8), Config::default()).unwrap();
    let diagonal = Vec2::ONE.normalize();
    let dashes = [(Vec2::X, 700), (diagonal, 100), (diagonal, 1000)];
    let [straight, short, long] = time_interleaved(dashes.map(|(direction, metres)| {
        Job::new(metres, move || {
            let [start, target] = [Vec2::ZERO, direction * metres as f32].map(worlds::over_lanes);
            let end = (mover.move_to(world, black_box(start), target).unwrap()).position();
            assert!(end.distance(target) < 0.01, "the lane is free");
        })
    }));
    println!("A metre of one dash over a mesh of a million triangles");
    println!("  700 m along an axis {straight:>8.0} ns");
    println!("  100 m diagonally    {short:>8.0} ns");
    println!("  1 km diagonally     {long:>8.0} ns");
    // A cost that followed the bounding box would give 10, and some hundreds.
    report("1 km over 100 m", long / short, Target::AtMost(2.0));
    report("diagonal over axis", long / straight, Target::AtMost(3.0));
}
