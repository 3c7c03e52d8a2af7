//! A user gets the same movement on each of our backends.

use avoidance_conformance::Scene;
use avoidance_conformance::backend::Engine;
use avoidance_conformance::play::{Row, record};

use crate::engines::ENGINES;
use crate::walk::first_and_last_variants;

/// In metres.
const AGREEMENT: f32 = 0.001;

fn rows(scene: &Scene, engine: Engine) -> Vec<Row> {
    let played = record(scene, engine).unwrap();
    [played.rows, played.neighbours.concat()].concat()
}

#[test]
fn the_backends_stay_within_a_millimetre_in_every_scenario() {
    let pairs = || (0..ENGINES.len()).flat_map(|other| (0..other).map(move |one| (one, other)));
    let mut faults = Vec::new();
    for (name, scene) in first_and_last_variants().filter(|(_, scene)| scene.ticks() > 0) {
        let paths: Vec<_> = ENGINES.iter().map(|&engine| rows(&scene, engine)).collect();
        let differ = |(a, b): &(&Row, &Row)| {
            let is_near = a.position.distance(b.position) <= AGREEMENT * scene.world_unit();
            !is_near || (a.status, a.grounded) != (b.status, b.grounded)
        };
        for (one, other) in pairs() {
            if let Some((a, b)) = paths[one].iter().zip(&paths[other]).find(differ) {
                let (one, other) = (ENGINES[one].name(), ENGINES[other].name());
                faults.push(format!("{name}:\n  {one}: {a:?}\n  {other}: {b:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
