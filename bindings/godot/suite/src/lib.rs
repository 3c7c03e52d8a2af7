//! The conformance suite on the add-on's view of Godot's physics server. `tests/conformance.gd` runs it.

mod backend;
mod shapes;

use avoidance_conformance::backend::Engine;
use avoidance_conformance::suite::cases;
use godot::prelude::*;

#[derive(GodotClass)]
#[class(no_init)]
struct AvoidanceSuite;

#[godot_api]
impl AvoidanceSuite {
    /// Runs the cases whose names hold `filter`. Returns whether there were some, and all passed.
    #[func]
    fn run(filter: String) -> bool {
        let (mut passed, mut skipped, mut failed) = (0, 0, 0);
        for case in cases(Engine::of::<backend::Godot>())
            .iter()
            .filter(|it| it.name().contains(&filter))
        {
            match case.missing().is_empty().then(|| case.run()) {
                None => skipped += 1,
                Some(Ok(())) => passed += 1,
                Some(Err(fault)) => {
                    godot_print!("FAILED {}\n{fault}", case.name());
                    let stem = case.name().replace("::", "-");
                    match fault.write(&std::env::temp_dir().join("conformance"), &stem) {
                        Ok(scene) => godot_print!("scene:    {}", scene.display()),
                        Err(error) => godot_print!("cannot write the scene: {error}"),
                    }
                    failed += 1;
                }
            }
        }
        godot_print!("{passed} passed, {skipped} skipped, {failed} failed");
        passed > 0 && failed == 0
    }
}
