use std::sync::LazyLock;

use crate::Scene;

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/scenarios.rs"));

static SCENARIOS: LazyLock<Vec<(&str, Scene)>> = LazyLock::new(|| {
    let read = |&(name, text)| match Scene::from_toml(text) {
        Ok(scene) => (name, scene),
        Err(error) => panic!("the built-in scenario {name} is malformed: {error}"),
    };
    FILES.iter().map(read).collect()
});

/// The suite's scene files, each under a name such as `free::corner_90`.
pub fn scenarios() -> &'static [(&'static str, Scene)] {
    &SCENARIOS
}
