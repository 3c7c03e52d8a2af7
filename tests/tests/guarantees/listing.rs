//! What the suite holds, and how it counts what an engine lacks.

use std::collections::HashSet;

use avoidance_conformance::scene::{Body, Shape};
use avoidance_conformance::{Ability, Scene, suite};

use crate::engines::ENGINES;
use crate::twisted::{Twist, twisted};

/// It panics if it is given what it lacks.
struct Meagre;

impl Twist for Meagre {
    const LACKS: &'static [Ability] = &[Ability::Box, Ability::Mesh, Ability::Rotation];

    fn body(body: &mut Body) {
        assert!(!matches!(body.shape, Shape::Box { .. } | Shape::Mesh(_)));
        assert!(body.pose.rotation.is_near_identity());
    }
}

#[test]
fn what_an_engine_lacks_is_skipped_and_never_passed() {
    let engine = twisted::<Meagre>();
    let cases = suite::cases(engine);
    let missing = |name: &str| {
        let mut cases = cases.iter();
        cases
            .find(|case| case.name().starts_with(name))
            .unwrap()
            .missing()
    };
    assert_eq!(missing("contract::cast_hits::box"), [Ability::Box]);
    assert_eq!(missing("contract::cast_hits::sphere"), []);
    assert_eq!(missing("scenario::shapes::round_a_sphere"), []);
    assert_eq!(
        missing("scenario::shapes::round_a_sphere::"),
        [Ability::Rotation]
    );

    let report = suite::report(engine);
    let skipped = cases.iter().filter(|it| !it.missing().is_empty()).count();
    let passed = cases.len() - skipped;
    assert_eq!(report.faults().map(|(name, _)| name).next(), None);
    assert_eq!(
        report.to_string(),
        format!("{passed} passed, {skipped} skipped, 0 failed")
    );
}

/// It declares no more than `Meagre`, but turns spheres into smaller ones.
struct Shrinks;

impl Twist for Shrinks {
    const LACKS: &'static [Ability] = Meagre::LACKS;

    fn body(body: &mut Body) {
        if let Shape::Sphere { radius } = &mut body.shape {
            *radius *= 0.9;
        }
    }
}

#[test]
fn a_report_counts_and_names_its_failures() {
    let report = suite::report(twisted::<Shrinks>());
    let failed: Vec<_> = report.faults().map(|(name, _)| name).collect();
    assert_eq!(report.failed(), failed.len());
    assert!(failed.contains(&"contract::cast_distance::sphere"));
    assert!(failed.contains(&"scenario::shapes::round_a_sphere"));
    assert!(!failed.contains(&"contract::cast_distance::cone"));
}

#[test]
fn our_backends_skip_nothing() {
    for &engine in ENGINES {
        assert!(
            suite::cases(engine)
                .iter()
                .all(|it| it.missing().is_empty())
        );
    }
}

#[test]
fn every_scenario_is_distinct_and_expects_something() {
    let mut seen = HashSet::new();
    for (name, scene) in suite::scenarios() {
        assert!(!scene.about.is_empty(), "{name} has no `about`");
        assert!(
            scene.expect.len() + scene.probes.len() > 0,
            "{name} expects nothing"
        );
        let mut bare = Scene::clone(scene);
        bare.about.clear();
        assert!(
            seen.insert(bare.to_toml().unwrap()),
            "{name} repeats another"
        );
    }
    assert!(seen.len() >= 100);
}

/// It has no meshes, and loses whatever is both turned and far from the origin.
struct Meshless;

impl Twist for Meshless {
    const LACKS: &'static [Ability] = &[Ability::Mesh];

    fn body(body: &mut Body) {
        if !body.pose.rotation.is_near_identity() && body.pose.position.length() > 4000.0 {
            body.disabled = true;
        }
    }
}

#[test]
fn an_engine_without_meshes_still_plays_the_other_placements_together() {
    let is_fully_swept = |(_, scene): &&(&str, Scene)| {
        let is_turned = scene.colliders.iter().any(|it| it.rotation.length() > 0.0);
        let sweep = &scene.sweep;
        let is_far = sweep.offsets.last().is_some_and(|it| it.length() > 2000.0);
        let is_plain = scene.abilities() == [Ability::Box] && !is_turned;
        sweep.meshes && is_far && is_plain && !sweep.rotations.is_empty()
    };
    let (name, _) = suite::scenarios().iter().find(is_fully_swept).unwrap();
    let cases = suite::cases(twisted::<Meshless>());
    let case = |ending: &str| {
        let name = format!("scenario::{name}{ending}");
        cases.iter().find(|case| case.name() == name).unwrap()
    };
    assert_eq!(case("::meshes").missing(), [Ability::Mesh]);
    let fault = case("").run().unwrap_err();
    assert_eq!(fault.variant.unwrap(), "all placements together");
}
