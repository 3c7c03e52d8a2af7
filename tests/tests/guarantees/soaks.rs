//! Short soaks. The long ones are in `.ci/full`.

use std::fs;
use std::path::Path;

use avoidance_conformance::Scene;
use avoidance_conformance::backend::Engine;
use avoidance_conformance::backends::Parry;
use avoidance_conformance::scene::Mode;
use avoidance_conformance::soak::{GeneratedWorld, Options, soak_worlds};

/// Soaks a character with varied settings, and writes the scene of each fault into the folder `name`.
/// The `rates` are those of `.ci/common`.
fn assert_soak_holds(name: &str, worlds: &[GeneratedWorld], moves: u64, action: bool, rates: &str) {
    let mut options = Options::new(moves, 5.0, 1);
    (options.vary, options.keep, options.action) = (true, 1, action);
    let (mut settings, engine) = (Scene::default(), Engine::of::<Parry>());
    settings.mode = Mode::Character;
    let soaked = soak_worlds(worlds, &settings, engine, &options, &mut |_| {}).unwrap();
    let touching = soaked.touching;
    assert!(touching > moves / 2, "{touching} moves touch");

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(&folder).unwrap();
    let mut report = String::new();
    for fault in &soaked.faults {
        let (failure, count) = (&fault.failure, soaked.count(fault.failure.clause));
        let file = folder.join(format!("{:?}.toml", failure.clause));
        fs::write(&file, fault.scene.to_toml().unwrap()).unwrap();
        report += &format!("\n{count} like {failure}\n  {}", file.display());
    }
    assert!(
        soaked.is_within(&rates.parse().unwrap()),
        "{} brief losses{report}",
        soaked.brief_losses
    );
}

#[test]
fn the_character_keeps_its_promise_on_every_generated_world() {
    // Some thirty seeds and draws of settings for each world.
    let rates = "snags=1.5,others=10,losses=296";
    assert_soak_holds("rough_ground", GeneratedWorld::ALL, 400_000, false, rates);
}

#[test]
fn the_character_keeps_its_promise_in_moving_worlds_and_crowds() {
    // Some four of each.
    let rates = "snags=0.25,others=3,losses=80.5";
    assert_soak_holds(
        "moving_worlds",
        GeneratedWorld::MOVING,
        100_000,
        false,
        rates,
    );
}

#[test]
fn the_character_keeps_its_promise_when_it_slides_and_rides_conveyors() {
    // Some ten of each.
    let rates = "snags=10,others=40,losses=75";
    assert_soak_holds("action", GeneratedWorld::ACTION, 120_000, true, rates);
}
