//! One random walk, from a start until its time is up or it leaves the level.

use avoidance_core::Error;
use avoidance_core::glam::Vec3;
use fastrand::Rng;

use super::driver::{Driver, append};
use super::referee::{Referee, ends_walk};
use super::shrink::Case;
use super::vary::Setup;
use super::{GeneratedWorld, Options, Run};
use crate::backend::SceneQuery;
use crate::play::judge::{Judge, Verdict, stall};
use crate::play::step::Step;
use crate::play::{Clause, Failure, Played};
use crate::scene::{Input, Mode, Scene};

/// A walker with nothing within this many metres below has left the level.
const MAX_FALL: f32 = 10.0;
/// A lasting fault that shows again within this many seconds is the same episode.
const EPISODE_GAP: f32 = 1.0;

pub(super) struct Walk<'a> {
    level: &'a Scene,
    origin: Option<GeneratedWorld>,
    start: Vec3,
    driver: Driver<'a>,
    referee: Referee<'a>,
    /// What it has been asked so far.
    inputs: Vec<Input>,
    played: Played,
    episodes: Episodes,
    /// The clauses of which it has given a fault to keep. More would mostly show the same place.
    kept: Vec<Clause>,
}

impl<'a> Walk<'a> {
    pub fn new(
        setup: &'a Setup,
        origin: Option<GeneratedWorld>,
        start: Vec3,
        options: &Options,
        random: Rng,
    ) -> Result<Self, Error> {
        let level = &setup.level;
        Ok(Self {
            level,
            origin,
            start,
            driver: Driver::new(setup, options.speed, random).with_moves(options),
            referee: Referee::new(level, start)?,
            inputs: Vec::new(),
            played: Played {
                start: level.frame.point(start),
                ..Played::default()
            },
            episodes: Episodes::default(),
            kept: Vec::new(),
        })
    }

    pub fn use_motor(&mut self) {
        self.driver.has_motor = true;
    }

    pub fn into_played(self) -> Played {
        self.played
    }

    /// Makes at least one move, and no more than the `run` has left.
    pub fn run(
        &mut self,
        world: &SceneQuery,
        judge: &mut Judge,
        run: &mut Run,
    ) -> Result<(), Error> {
        for _ in 0..run.moves_left().min(self.driver.walk_ticks().into()) {
            let input = self.driver.next_tick();
            append(&mut self.inputs, input);
            let (step, verdict) = self.referee.step(world, judge, &input)?;
            self.played.add(&step);
            self.episodes.pass(step.dt);
            let is_touching = step.is_grounded() || !step.contacts.is_empty();
            run.found.soaked.touching += u64::from(is_touching);
            run.found.soaked.driven += u64::from(step.driven.is_some());
            let is_over = (verdict.failures.iter()).any(|it| ends_walk(self.level.mode, it.clause));
            self.count(&step, verdict, run);
            if is_over || !is_touching && !self.is_over_level(world, step.to.up) {
                break;
            }
        }
        Ok(())
    }

    fn is_over_level(&self, world: &SceneQuery, up: Vec3) -> bool {
        let capsule = self.referee.walker.capsule();
        let thin = capsule.with_radius(capsule.radius() / 2.0);
        let reach = MAX_FALL * self.level.world_unit();
        world.capsule_cast(&thin, -up, reach, &|_| true).is_some()
    }

    fn count(&mut self, step: &Step, verdict: Verdict, run: &mut Run) {
        let (mode, keep) = (self.level.mode, run.options.keep);
        run.found.soaked.add_move(&verdict);
        let is_snag = (verdict.failures.iter()).any(|it| it.clause == Clause::Stalled);
        if verdict.stalled && !is_snag && mode == Mode::Free && run.found.slides.len() < keep {
            let case = self.case(stall(step), self.position(step));
            run.found.slides.push(Case {
                is_slide: true,
                ..case
            });
        }
        for failure in verdict.failures {
            let clause = failure.clause;
            if mode == Mode::Character && clause.is_lasting() && !self.episodes.begins(clause) {
                continue;
            }
            run.found.soaked.add_fault(clause, self.origin);
            if self.origin.is_none() {
                run.found.places.push((clause, self.position(step)));
            }
            let alike = run
                .found
                .cases
                .iter()
                .filter(|it| it.failure.clause == clause);
            if !self.kept.contains(&clause) && alike.count() < keep {
                self.kept.push(clause);
                run.found
                    .cases
                    .push(self.case(failure, self.position(step)));
            }
        }
    }

    /// Where `step` began, in the level's own coordinates.
    fn position(&self, step: &Step) -> Vec3 {
        self.level.frame.local_point(step.from.position).as_vec3()
    }

    fn case(&self, failure: Failure, position: Vec3) -> Case {
        let mut scene = self.level.clone();
        (scene.start, scene.inputs) = (self.start, self.inputs.clone());
        Case {
            scene,
            rows: self.played.rows.clone(),
            failure,
            position,
            is_slide: false,
            world: self.origin,
        }
    }
}

/// The lasting faults that are under way, each with the seconds since it last showed.
#[derive(Default)]
pub(super) struct Episodes(Vec<(Clause, f32)>);

impl Episodes {
    pub fn pass(&mut self, seconds: f32) {
        self.0.retain_mut(|(_, quiet)| {
            *quiet += seconds;
            *quiet <= EPISODE_GAP
        });
    }

    /// Notes that `clause` shows now, and tells whether that is a new episode.
    pub fn begins(&mut self, clause: Clause) -> bool {
        let known = self.0.iter().position(|&(known, _)| known == clause);
        let known = known.map(|index| self.0.swap_remove(index));
        self.0.push((clause, 0.0));
        known.is_none()
    }
}
