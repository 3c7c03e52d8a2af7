//! The player, the judge, the soak and scene files.

mod expectations;
mod judge;
mod limits;
mod motor;
mod moving;
mod recordings;
mod scene_files;
mod soak;

use avoidance_conformance::Scene;
use avoidance_conformance::backend::Engine;
use avoidance_conformance::backends::Parry;

const PARRY: Engine = Engine::of::<Parry>();

/// A floor, and a wall that the capsule touches at x = 1.6 from tick 32 on.
const ROOM: &str = r#"
[[collider]]
name = "floor"
shape = "box"
size = [40, 1, 40]
position = [0, -0.5, 0]

[[collider]]
name = "wall"
shape = "box"
size = [0.1, 4, 40]
position = [2.05, 2, 0]

[[input]]
ticks = 60
velocity = [3, 0, 3]
"#;

fn room(before: &str, after: &str) -> Scene {
    Scene::from_toml(&format!("{before}\n{ROOM}\n{after}")).unwrap()
}
