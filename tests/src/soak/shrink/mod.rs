//! Makes a fault's scene small: tries simpler scenes, and keeps each that fails the same clause.

mod numbers;
mod pieces;
mod ticks;

pub(super) use pieces::count_pieces;
pub(super) use ticks::slice;

use avoidance_core::glam::Vec3;

use super::referee::{Referee, ends_walk};
use super::{Fault, GeneratedWorld, trap};
use crate::backend::Engine;
use crate::oracle::{Oracle, Pill};
use crate::play::judge::{Judge, STALLED_SHARE, stall};
use crate::play::{Clause, Failure, Row};
use crate::scene::{Expect, Input, Mode, Scene, Standing, Want};

/// The work for one fault, in judged moves. It is counted and not timed, so a seed gives the same
/// scenes on any machine.
const BUDGET: usize = 12_000;
/// Building this many pieces of a world costs about as much as a move.
const PIECES_PER_MOVE: usize = 10;
/// A start may be this many metres inside, as the end of any move may.
const MAX_START_DEPTH: f64 = 0.001;

/// A scene that ends with a fault.
pub(super) struct Case {
    pub scene: Scene,
    /// The capsule after each of its ticks.
    pub rows: Vec<Row>,
    pub failure: Failure,
    /// Where the fault was found, in the scene's coordinates.
    pub position: Vec3,
    /// It is a stall of the free mover that the judge does not call a snag.
    pub is_slide: bool,
    pub world: Option<GeneratedWorld>,
}

impl Case {
    pub fn shrunk(self, engine: Engine) -> Self {
        let mut shrinker = Shrinker {
            case: self,
            engine,
            budget: BUDGET,
        };
        // Ticks go first, since every later replay is then cheap. Other settings and fewer pieces may
        // allow a later start, so the passes are made again while they gain something.
        loop {
            let before = shrinker.size();
            shrinker.restart_later();
            shrinker.default_settings();
            shrinker.drop_pieces();
            shrinker.simplify_inputs();
            if shrinker.size() >= before {
                break;
            }
        }
        shrinker.round_numbers();
        shrinker.case
    }

    /// A scene may stall, be stuck or stand still for a good reason, so this says that it should not.
    pub fn into_fault(self) -> Fault {
        let (mut scene, failure, world) = (self.scene, self.failure, self.world);
        let (min, max) = (Some(STALLED_SHARE), None);
        match failure.clause {
            Clause::Stalled => scene.expect.push(Expect {
                pace: Some(Want::Between { min, max }),
                ..Expect::default()
            }),
            Clause::Stuck => scene.expect.push(Expect {
                status: Some(Standing::Clear),
                ..Expect::default()
            }),
            Clause::Trap => trap::expect_escape(&mut scene),
            _ => {}
        }
        scene.about = failure.to_string();
        Fault {
            failure,
            scene,
            world,
            spot: None,
        }
    }
}

struct Shrinker {
    /// The smallest so far.
    case: Case,
    engine: Engine,
    budget: usize,
}

impl Shrinker {
    fn size(&self) -> usize {
        self.case.rows.len() + count_pieces(&self.case.scene)
    }

    /// Takes the scene with this change, if it is another one and still has the fault.
    fn try_change(&mut self, change: impl FnOnce(&mut Scene)) -> bool {
        if self.budget == 0 {
            return false;
        }
        let mut scene = self.case.scene.clone();
        change(&mut scene);
        if scene == self.case.scene {
            return false;
        }
        let mut rows = Vec::new();
        let failure = self.replay(&scene, &mut rows);
        let work = 1 + rows.len() + count_pieces(&scene) / PIECES_PER_MOVE;
        self.budget = self.budget.saturating_sub(work);
        let Some(failure) = failure else {
            return false;
        };
        scene.inputs = ticks::slice(&scene.inputs, 0..rows.len());
        (self.case.scene, self.case.rows, self.case.failure) = (scene, rows, failure);
        true
    }

    /// Tries to leave out runs of the `count` items, from long runs down to single items.
    fn drop_runs(
        &mut self,
        count: impl Fn(&Scene) -> usize,
        remove: impl Fn(&mut Scene, std::ops::Range<usize>),
    ) {
        let mut length = count(&self.case.scene).next_power_of_two();
        while length > 1 {
            length /= 2;
            let mut first = 0;
            while self.budget > 0 && first < count(&self.case.scene) {
                let end = (first + length).min(count(&self.case.scene));
                if !self.try_change(|scene| remove(scene, first..end)) {
                    first = end;
                }
            }
        }
    }

    /// Plays `scene` as the soak would, up to the first failure of the case's clause.
    fn replay(&self, scene: &Scene, rows: &mut Vec<Row>) -> Option<Failure> {
        scene.validate().ok()?;
        let (mut world, mut judge) = (self.engine.build(scene).ok()?, Judge::new(scene));
        let mut referee = Referee::new(scene, scene.start).ok()?;
        if is_inside(scene, judge.oracle(), &referee.walker.stance().pill) {
            return None;
        }
        let clause = self.case.failure.clause;
        world.query(|world| {
            for input in each_tick(&scene.inputs) {
                let (step, verdict) = referee.step(world, &mut judge, &input).ok()?;
                rows.push(step.row());
                if self.case.is_slide && verdict.stalled {
                    return Some(stall(&step));
                }
                let mut failures = verdict.failures.iter();
                if let Some(failure) = failures.clone().find(|it| it.clause == clause) {
                    return Some(failure.clone());
                }
                if failures.any(|it| ends_walk(scene.mode, it.clause)) {
                    break;
                }
            }
            None
        })
    }
}

/// A start inside something would be a fault of the scene, and not of the mover.
pub(super) fn is_inside(scene: &Scene, oracle: &Oracle, pill: &Pill) -> bool {
    oracle.overlaps(pill, 0.0).iter().any(|touch| {
        let is_passable = scene.mode == Mode::Character && scene.colliders[touch.collider].one_way;
        !is_passable && touch.depth > MAX_START_DEPTH * oracle.unit()
    })
}

fn each_tick(inputs: &[Input]) -> impl Iterator<Item = Input> {
    let ticks = |&input: &Input| {
        let first = Input { ticks: 1, ..input };
        (0..input.ticks).map(move |tick| if tick == 0 { first } else { first.continued() })
    };
    inputs.iter().flat_map(ticks)
}
