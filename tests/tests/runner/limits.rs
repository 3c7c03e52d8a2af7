//! Small files that ask for a great deal.

use avoidance_conformance::Scene;
use avoidance_conformance::scene::MAX_VARIANTS;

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
