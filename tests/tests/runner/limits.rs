//! Small files that ask for a great deal.

use avoidance_conformance::Scene;
use avoidance_conformance::scene::{Level, MAX_VARIANTS};

use super::gltf_kit::file;
use super::room;

#[test]
fn a_long_name_may_not_be_repeated_without_end() {
    let name = "n".repeat(100_000);
    let scene = |count: u32| {
        let repeat = format!("repeat = [{{ count = {count}, step = [3, 0, 0] }}]");
        Scene::from_toml(&format!(
            "[[collider]]\nname = '{name}'\nshape = 'plane'\n{repeat}"
        ))
    };
    assert_eq!(scene(100).unwrap().colliders[99].name, name);
    let error = scene(90_000).unwrap_err();
    assert!(
        error.line == Some(2) && error.cause.contains("limit of 16 MiB"),
        "{error}"
    );
}

#[test]
fn an_objects_name_is_cut() {
    let text = format!(
        "o {}\nv 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3",
        "é".repeat(100_000)
    );
    let level = Level::load(file("level.obj", text), |_| false).unwrap();
    assert_eq!(level.objects[0].name, "é".repeat(100) + "…");
}

#[test]
fn a_sweep_has_a_limit() {
    let sweep = |side: u32| {
        let values: Vec<_> = (1..=side).collect();
        format!("[sweep]\nspeeds = {values:?}\ntick_rates = {values:?}")
    };
    assert_eq!(room("", &sweep(99)).each_variant().count(), MAX_VARIANTS);
    let error = Scene::from_toml(&sweep(2_000)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "line 1: `sweep` makes 4004001 variants, over the limit of 10000"
    );
}
