//! The promise in random clutter, beyond what the suite asks of every engine.

use std::path::Path;

use avoidance_conformance::backend::Engine;
use avoidance_conformance::backends::Parry;
use avoidance_conformance::scene::{Expect, Input, Mode, Want};
use avoidance_conformance::{Scene, play, suite};

use crate::walk::{random_worlds, seeds};

const PARRY: Engine = Engine::of::<Parry>();

fn assert_all_hold(scenes: impl Iterator<Item = (String, Scene)>) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("promise");
    let faults = scenes.filter_map(|(name, scene)| {
        let fault = suite::check(&scene, PARRY).err()?;
        let file = fault.write(&folder, &name.replace(' ', "_")).unwrap();
        Some(format!("{fault}\nscene:    {}", file.display()))
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn it_holds_in_walks_and_from_buried_starts() {
    assert_all_hold(random_worlds());
}

/// A steady push in a closed room ends in some corner. Once it makes no more headway, it must be
/// still and touch what holds it.
#[test]
fn a_steady_push_comes_to_rest() {
    /// Enough to cross the room.
    const TICKS: u32 = 300;
    const LAST_TICKS: u32 = 30;
    /// In metres over those ticks: the promise's 0.1 mm in each.
    const HEADWAY: f32 = 0.003;
    let mut held = Vec::new();
    for seed in seeds() {
        let world = suite::random_world(Mode::Free, seed, &[]);
        for (leg, input) in world.inputs.iter().enumerate().take(4) {
            let mut scene = world.clone();
            let push = input.velocity.normalize() * input.velocity.length().max(5.0);
            scene.inputs = vec![Input::new(TICKS, push)];
            let rows = play::record(&scene, PARRY).unwrap().rows;
            let [before, end] =
                [TICKS - LAST_TICKS, TICKS].map(|it| rows[it as usize - 1].position);
            if before.distance(end) <= HEADWAY * scene.world_unit() {
                let mut rest = Expect::default();
                rest.from = Some(TICKS - LAST_TICKS / 2);
                (rest.speed, rest.gap) = (Some(Want::Near(0.0)), Some(Want::Near(0.0)));
                scene.expect.push(rest);
                held.push((format!("push {leg} in world {seed}"), scene));
            }
        }
    }
    assert!(
        held.len() >= seeds().count(),
        "only {} pushes ended",
        held.len()
    );
    assert_all_hold(held.into_iter());
}
