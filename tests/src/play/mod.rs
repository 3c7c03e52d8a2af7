//! Plays a scene on an engine, tick by tick, and judges each move.

mod expect;
mod failure;
pub(crate) mod judge;
mod measure;

mod probe;
mod puppet;
mod rerun;
mod rules;
pub(crate) mod stage;
pub(crate) mod step;
mod strider;
mod troupe;
pub(crate) mod walker;

use avoidance_core::glam::Vec3;

pub use failure::{Clause, Failure};
pub use judge::recorded::{Recording, judge_recordings};
pub use puppet::Puppet;

use crate::backend::{Engine, Refused};
use crate::scene::{Scene, SceneError, Standing};
use expect::Expectations;
use judge::Judge;
use stage::{Order, Stage};
use step::Step;

/// Why a scene cannot be played.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The scene has a bad value.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// The engine refuses a collider.
    #[error(transparent)]
    Engine(#[from] Refused),
    /// The mover refuses the capsule, a setting or the first move.
    #[error(transparent)]
    Mover(#[from] avoidance_core::Error),
}

/// Where a capsule is after one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// From 1.
    pub tick: u32,
    /// Its lower tip, in the world.
    pub position: Vec3,
    /// The move's status.
    pub status: Standing,
    /// Whether it is a character on walkable ground.
    pub grounded: bool,
}

impl Row {
    /// Whether the rows are equal down to the sign of a zero.
    pub fn same_bits(&self, other: &Row) -> bool {
        let bits = |row: &Row| row.position.to_array().map(f32::to_bits);
        self == other && bits(self) == bits(other)
    }
}

/// A debug line of the observer, between two positions in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Line {
    /// The yellow line: from a move's start to where it was blocked.
    Blocked([Vec3; 2]),
    /// The red line: the slip.
    Slipped([Vec3; 2]),
}

/// What came of playing a scene.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Played {
    /// Where the scene's capsule started, in the world.
    pub start: Vec3,
    /// That capsule after each tick.
    pub rows: Vec<Row>,
    /// Each neighbour after each tick.
    pub neighbours: Vec<Vec<Row>>,
    /// The debug lines of the scene's capsule.
    pub lines: Vec<Line>,
    /// The first failure of each kind, by tick. Empty if all held.
    pub failures: Vec<Failure>,
    /// The deepest that a move which was not stuck ended in anything.
    pub max_depth: f64,
    /// The moves that made under a tenth of their level motion, although that way was free.
    pub stalls: u32,
}

impl Played {
    pub(crate) fn starting(scene: &Scene) -> Self {
        Self {
            start: scene.frame.point(scene.start),
            neighbours: vec![Vec::new(); scene.neighbours.len()],
            ..Self::default()
        }
    }

    pub(crate) fn add(&mut self, step: &Step) {
        match step.who.checked_sub(1) {
            Some(neighbour) => self.neighbours[neighbour].push(step.row()),
            None => {
                self.rows.push(step.row());
                self.lines.extend(&step.lines);
            }
        }
        if let Some(error) = step.refusal {
            let failure = Failure::new(Clause::Refused, step.tick, "a move", error);
            self.fail(failure.of(step.who));
        }
    }

    fn fail(&mut self, failure: Failure) {
        let mut known = self.failures.iter_mut();
        match known.find(|known| known.clause == failure.clause) {
            Some(known) => known.count += 1,
            None => self.failures.push(failure),
        }
    }

    fn rows_of(&self, who: usize) -> &[Row] {
        (who.checked_sub(1)).map_or(&self.rows, |neighbour| &self.neighbours[neighbour])
    }
}

/// Plays every tick of `scene`, and holds it to the promise, its probes and its expectations.
///
/// It plays the scene as written. [`Scene::variants`] gives those of its sweep.
///
/// # Errors
/// If the scene is not valid, or the engine or the mover refuses it.
pub fn play(scene: &Scene, engine: Engine) -> Result<Played, PlayError> {
    scene.validate()?;
    let mut stage = Stage::new(scene, engine, Order::Written)?;
    let (mut judge, mut expectations) = (Judge::new(scene), Expectations::new(scene));
    let mut played = Played::starting(scene);
    let mut wrong_answers = probe::check(scene, 0, stage.world());
    for tick in 1..=scene.ticks() {
        stage.move_colliders(|timeline, change| judge.follow(timeline, change))?;
        wrong_answers.extend(probe::check(scene, tick, stage.world()));
        let steps = stage.move_capsules()?;
        for step in &steps {
            played.add(step);
            let verdict = judge.check(step, &steps);
            played.max_depth = played.max_depth.max(verdict.depth);
            played.stalls += u32::from(verdict.stalled);
            for failure in verdict.failures {
                played.fail(failure);
            }
            expectations.check(step, judge.oracle());
        }
    }
    let differences = rerun::check(scene, engine, &played)?;
    let unmet = expectations.failures().chain(differences);
    played.failures.extend(unmet.chain(wrong_answers));
    played.failures.sort_by_key(|failure| failure.tick);
    Ok(played)
}

/// Plays every tick of `scene` and judges nothing, which is quicker.
///
/// # Errors
/// As [`play`].
pub fn record(scene: &Scene, engine: Engine) -> Result<Played, PlayError> {
    scene.validate()?;
    Stage::new(scene, engine, Order::Written)?.record(scene.ticks())
}
