use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::contract::{self, Clause};
use super::exam::{Aspect, examine};
use super::{Fault, random, random_world, scenarios};
use crate::backend::Engine;
use crate::play;
use crate::scene::Mode;
use crate::{Ability, Scene};

/// One test of the suite, on one engine.
#[derive(Debug)]
pub struct Case {
    name: String,
    engine: Engine,
    missing: Vec<Ability>,
    task: Task,
}

#[derive(Debug)]
enum Task {
    Clause(Box<Clause>),
    /// The variants of a scenario, with their labels.
    Variants(Vec<(String, Scene)>),
    Random(Mode, u64),
}

/// Every test of the suite, for `engine`.
pub fn cases(engine: Engine) -> Vec<Case> {
    let mut cases = Vec::new();
    let mut add = |name, missing, task| {
        cases.push(Case {
            name,
            engine,
            missing,
            task,
        });
    };
    for clause in contract::clauses() {
        let name = format!("contract::{}", clause.name);
        add(
            name,
            engine.missing(&clause.world),
            Task::Clause(clause.into()),
        );
    }
    for (name, scene) in scenarios() {
        let missing = engine.missing(scene);
        if !missing.is_empty() {
            add(
                format!("scenario::{name}"),
                missing,
                Task::Variants(scene.variants()),
            );
            continue;
        }
        add(
            format!("scenario::{name}"),
            missing,
            Task::Variants(playable_variants(scene, engine)),
        );
        for (label, variant) in scene.variants() {
            let missing = engine.missing(&variant);
            if !missing.is_empty() {
                let name = format!("scenario::{name}::{}", test_name(&label));
                add(name, missing, Task::Variants(vec![(label, variant)]));
            }
        }
    }
    for (label, mode, seed) in random::WORLDS.iter().flat_map(random::Series::each) {
        let missing = engine.missing(&random::furnished(mode, seed, engine.lacks()));
        add(
            format!("random::{label}"),
            missing,
            Task::Random(mode, seed),
        );
    }
    cases
}

/// The variants of a sweep without the parts that `engine` lacks. The one that has all placements
/// together then still has the others.
fn playable_variants(scene: &Scene, engine: Engine) -> Vec<(String, Scene)> {
    let is_playable = |scene: &Scene| engine.missing(scene).is_empty();
    let mut scene = scene.clone();
    scene.sweep.meshes &= is_playable(&scene.with_boxes_as_meshes());
    if engine.lacks().contains(&Ability::Rotation) {
        scene.sweep.rotations.clear();
    }
    let mut variants = scene.variants();
    variants.retain(|(_, variant)| is_playable(variant));
    variants
}

/// A variant's label as one word, such as `turned_0_-30_0`.
fn test_name(label: &str) -> String {
    let words = label
        .split([' ', ',', '[', ']'])
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}

impl Case {
    /// Such as `contract::cast_normal::box` or `scenario::free::corner_90`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it needs and the engine lacks. Unless that is nothing, it is to be skipped.
    pub fn missing(&self) -> &[Ability] {
        &self.missing
    }

    /// Runs it.
    ///
    /// # Errors
    /// The first fault that it finds.
    pub fn run(&self) -> Result<(), Box<Fault>> {
        let engine = self.engine;
        match &self.task {
            Task::Clause(clause) => clause
                .scenes()
                .iter()
                .try_for_each(|scene| judged(scene, || examine(scene, engine, clause.aspects))),
            Task::Variants(variants) => variants.iter().try_for_each(|(label, scene)| {
                check(scene, engine).map_err(|mut fault| {
                    fault.variant = Some(label.clone());
                    fault
                })
            }),
            Task::Random(mode, seed) => check(&random_world(*mode, *seed, engine.lacks()), engine),
        }
    }
}

/// Judges one scene as the suite does: its probes by every clause of the contract, and its movement
/// by the promise and its expectations. It does not expand a sweep.
///
/// # Errors
/// The first fault that it finds.
pub fn check(scene: &Scene, engine: Engine) -> Result<(), Box<Fault>> {
    judged(scene, || {
        let unplayable = |error: &dyn fmt::Display| {
            Fault::new(scene, "the scene can be played", "no error", error)
        };
        scene.validate().map_err(|error| unplayable(&error))?;
        examine(scene, engine, &Aspect::all_for(scene, engine))?;
        let played = play::play(scene, engine).map_err(|error| match &error {
            play::PlayError::Engine(refused) => unplayable(&error).of_collider(refused.index),
            _ => unplayable(&error),
        })?;
        let mut failures = played.failures.iter();
        let broken = failures.find(|failure| is_promised(failure.clause, engine));
        broken.map_or(Ok(()), |failure| Err(Fault::of_play(scene, failure)))
    })
}

/// Some parts of the promise rest on abilities, and are not owed by an engine that lacks them.
fn is_promised(clause: play::Clause, engine: Engine) -> bool {
    use play::Clause::{Backward, Hang, Jump, LeftGround, Shake, Share, Stalled, Step, Trap};
    let has = |ability| !engine.lacks().contains(&ability);
    match clause {
        // With one contact for a whole mesh, the mover cannot see both the floor and the wall.
        Stalled | Backward | Share | Shake | LeftGround | Step | Jump | Hang | Trap => {
            has(Ability::ContactPerPiece)
        }
        play::Clause::Stuck => has(Ability::ContactPerPiece) && has(Ability::DeepOverlaps),
        _ => true,
    }
}

/// A fault that names no ability gets those that its scene says it needs.
fn judged(scene: &Scene, run: impl FnOnce() -> Result<(), Box<Fault>>) -> Result<(), Box<Fault>> {
    without_panic(scene, run).map_err(|mut fault| {
        if fault.abilities.is_empty() {
            fault.abilities.clone_from(&scene.needs);
        }
        fault
    })
}

fn without_panic(
    scene: &Scene,
    run: impl FnOnce() -> Result<(), Box<Fault>>,
) -> Result<(), Box<Fault>> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or_else(|| panic.downcast_ref::<&str>().copied());
        let actual = format!("a panic: {}", message.unwrap_or("without a message"));
        Err(Fault::new(scene, "nothing panics", "an answer", actual))
    })
}

/// How an engine did on the whole suite.
#[derive(Debug, Default)]
pub struct Report {
    passed: usize,
    skipped: usize,
    faults: Vec<(String, Box<Fault>)>,
}

/// Runs the whole suite on `engine`, on this thread, and writes no files.
pub fn report(engine: Engine) -> Report {
    let mut report = Report::default();
    for case in cases(engine) {
        match case.missing.is_empty().then(|| case.run()) {
            None => report.skipped += 1,
            Some(Ok(())) => report.passed += 1,
            Some(Err(fault)) => report.faults.push((case.name, fault)),
        }
    }
    report
}

impl Report {
    /// How many tests ran and found no fault.
    pub fn passed(&self) -> usize {
        self.passed
    }

    /// How many need something that the engine lacks.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// How many found a fault.
    pub fn failed(&self) -> usize {
        self.faults.len()
    }

    /// The name of each test that failed, and its fault.
    pub fn faults(&self) -> impl Iterator<Item = (&str, &Fault)> {
        (self.faults.iter()).map(|(name, fault)| (name.as_str(), &**fault))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (passed, skipped, failed) = (self.passed, self.skipped, self.failed());
        write!(
            formatter,
            "{passed} passed, {skipped} skipped, {failed} failed"
        )
    }
}
