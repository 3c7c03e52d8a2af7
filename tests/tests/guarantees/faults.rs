//! The scenes in `faults/`: shrunk faults that the long soaks have found.

use std::fs;
use std::path::Path;

use avoidance_conformance::Scene;
use avoidance_conformance::backend::Engine;
use avoidance_conformance::backends::Parry;
use avoidance_conformance::play::{Clause, play};

/// The scenes that still fail: the file's stem, the clause, and one sentence on why. Only a clause of
/// feel may be listed, and only while the soaks keep its kind within their rates.
const KNOWN_FAILURES: &[(&str, Clause, &str)] = &[(
    "jump_brushes_a_head",
    Clause::Expect("pace"),
    "Another character is a wall at any angle, so that nobody climbs a crowd.",
)];

/// What is wrong with a scene that has `failed` these clauses, and is `listed` with that one.
fn objection(failed: &[Clause], listed: Option<Clause>) -> Option<&'static str> {
    let Some(listed) = listed else {
        return (!failed.is_empty()).then_some("it fails, and is not a known failure");
    };
    // A snag's scene expects a pace, which says the same as the clause.
    let is_of_feel = |it: &Clause| it.is_of_feel() || *it == Clause::Expect("pace");
    if failed.is_empty() {
        Some("it passes, so take it off the known failures")
    } else if !failed.iter().all(is_of_feel) {
        Some("it fails a clause that no known failure may")
    } else {
        (!failed.contains(&listed)).then_some("it fails another clause than the listed one")
    }
}

#[test]
fn no_mended_fault_comes_back_and_the_known_failures_are_true() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("faults");
    for (name, _, why) in KNOWN_FAILURES {
        assert!(folder.join(format!("{name}.toml")).exists(), "no {name}");
        assert!(!why.is_empty(), "{name} has no reason");
    }
    let files = fs::read_dir(folder).unwrap();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.retain(|path| !path.ends_with("README.md"));
    assert!(!paths.is_empty());
    paths.sort();
    let mut report = String::new();
    for path in paths {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let played = play(&Scene::load(&path).unwrap(), Engine::of::<Parry>()).unwrap();
        let failed: Vec<_> = played.failures.iter().map(|it| it.clause).collect();
        let listed = KNOWN_FAILURES.iter().find(|it| it.0 == name);
        if let Some(objection) = objection(&failed, listed.map(|it| it.1)) {
            report += &format!("\n{name}: {objection}");
            report.extend(played.failures.iter().map(|it| format!("\n  {it}")));
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn a_known_failure_must_fail_as_listed_and_only_in_feel() {
    use Clause::*;
    assert_eq!(objection(&[], None), None);
    assert_eq!(objection(&[Share, Stalled], Some(Stalled)), None);
    assert!(objection(&[Share], None).is_some());
    assert!(objection(&[], Some(Share)).is_some());
    assert!(objection(&[Step], Some(Share)).is_some());
    for grave in [Inside, Through, Stuck, Hang, Trap, Expect("status")] {
        assert!(objection(&[Share, grave], Some(Share)).is_some());
        assert!(objection(&[grave], Some(grave)).is_some());
    }
}
