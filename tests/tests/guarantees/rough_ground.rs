//! A short soak of the generated worlds with varied settings. `.ci/full rough` is the long one.

use std::fs;
use std::path::Path;

use avoidance_conformance::backend::Engine;
use avoidance_conformance::backends::Parry;
use avoidance_conformance::soak::{GeneratedWorld, Options, soak_worlds};

/// Some thirty seeds and draws of settings for each world.
const MOVES: u64 = 400_000;

#[test]
fn the_character_keeps_its_promise_on_every_generated_world() {
    let mut options = Options::new(MOVES, 5.0, 1);
    (options.vary, options.keep) = (true, 1);
    let (worlds, engine) = (GeneratedWorld::ALL, Engine::of::<Parry>());
    let soaked = soak_worlds(worlds, &worlds[0].scene(0), engine, &options, &mut |_| {}).unwrap();
    assert!(
        soaked.touching > MOVES / 2,
        "{} moves touch",
        soaked.touching
    );

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rough_ground");
    fs::create_dir_all(&folder).unwrap();
    let mut report = String::new();
    for fault in &soaked.faults {
        let (failure, count) = (&fault.failure, soaked.count(fault.failure.clause));
        let file = folder.join(format!("{:?}.toml", failure.clause));
        fs::write(&file, fault.scene.to_toml().unwrap()).unwrap();
        report += &format!("\n{count} like {failure}\n  {}", file.display());
    }
    assert!(soaked.held(), "{report}");
}
