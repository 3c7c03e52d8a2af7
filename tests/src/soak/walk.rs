//! One random walk, from a start until its time is up or it leaves the level.

use std::f32::consts::TAU;

use avoidance_core::Error;
use avoidance_core::glam::{Quat, Vec3};
use fastrand::Rng;

use super::{Fault, MAX_FAULTS, Soaked};
use crate::backend::SceneQuery;
use crate::play::judge::{Judge, STALLED_SHARE, Verdict, stall};
use crate::play::step::Step;
use crate::play::walker::{Seen, Walker};
use crate::play::{Clause, Failure, Played};
use crate::scene::{Expect, Frame, Input, Mode, Scene, Standing, Want};

/// Short walks from many starts see more of a level than a few long ones.
const WALK_TICKS: u32 = 600;
/// The longest that a walker keeps its heading: long enough to be pressed into a corner.
const MAX_STRETCH_TICKS: u32 = 60;
/// A walker with nothing within this many metres below has left the level.
const MAX_FALL: f32 = 10.0;
/// Metres a second, for a jump of about a metre.
const JUMP_SPEED: f32 = 6.0;

pub(super) struct Walk<'a> {
    level: &'a Scene,
    start: Vec3,
    speed: f32,
    random: Rng,
    walker: Walker,
    /// What it has been asked so far.
    inputs: Vec<Input>,
    played: Played,
}

impl<'a> Walk<'a> {
    pub fn new(level: &'a Scene, start: Vec3, speed: f32, random: Rng) -> Result<Self, Error> {
        Ok(Self {
            level,
            start,
            speed,
            random,
            walker: Walker::new(level, start)?,
            inputs: Vec::new(),
            played: Played {
                start: level.frame.point(start),
                ..Played::default()
            },
        })
    }

    pub fn into_played(self) -> Played {
        self.played
    }

    /// Makes from one to `moves` moves.
    pub fn run(
        &mut self,
        world: &SceneQuery,
        judge: &mut Judge,
        moves: u64,
        soaked: &mut Soaked,
    ) -> Result<(), Error> {
        let index = &|index| index;
        let mut input = Input::default();
        for tick in 1..=moves.min(WALK_TICKS.into()) as u32 {
            if input.ticks == 0 {
                input = self.next_stretch();
                self.inputs.push(Input { ticks: 0, ..input });
            }
            input.ticks -= 1;
            if let Some(asked) = self.inputs.last_mut() {
                asked.ticks += 1;
            }
            let mut step = self.walker.step(self.level, &Seen { world, index }, &input);
            step.tick = tick;
            step.refusal.map_or(Ok(()), Err)?;
            self.played.add(&step);
            let is_touching = step.is_grounded() || !step.contacts.is_empty();
            soaked.touching += u64::from(is_touching);
            let is_sound = self.count(&step, judge.check(&step, &[]), soaked);
            if !is_sound || !is_touching && !self.is_over_level(world, step.to.up) {
                break;
            }
        }
        Ok(())
    }

    fn next_stretch(&mut self) -> Input {
        let (level, random) = (self.level, &mut self.random);
        let up = level.up.normalize();
        // Levels are built along their axes, so those headings follow seams and meet walls head-on.
        let heading = match random.u32(..8) {
            0 => random.u32(..8) as f32 / 8.0,
            _ => random.f32(),
        };
        let ahead = Quat::from_axis_angle(up, heading * TAU) * up.any_orthonormal_vector();
        let mut input = Input::new(random.u32(1..=MAX_STRETCH_TICKS), ahead * self.speed);
        let leaps = random.u32(..10) == 0;
        let take_off = JUMP_SPEED * level.length_unit;
        if leaps {
            input.ticks = input.ticks.div_ceil(5);
        }
        if level.mode == Mode::Character {
            input.jump = leaps.then_some(take_off);
        } else {
            // From a push so light that it ends within the padding, to a fall.
            let push = (self.speed / 2.0 + take_off) * random.f32();
            input.velocity += up * if leaps { take_off } else { -push };
        }
        input
    }

    fn is_over_level(&self, world: &SceneQuery, up: Vec3) -> bool {
        let capsule = self.walker.capsule();
        let thin = capsule.with_radius(capsule.radius() / 2.0);
        let reach = MAX_FALL * self.level.world_unit();
        world.capsule_cast(&thin, -up, reach, &|_| true).is_some()
    }

    /// Adds a move to the counts, and tells whether the walk can go on from it.
    fn count(&self, step: &Step, verdict: Verdict, soaked: &mut Soaked) -> bool {
        soaked.moves += 1;
        soaked.max_depth = soaked.max_depth.max(verdict.depth);
        let mut failures = verdict.failures;
        if step.status == Standing::Stuck && failures.iter().all(|it| it.clause != Clause::Stuck) {
            failures.push(Failure::new(Clause::Stuck, step.tick, "a move", "stuck"));
        }
        let is_snag = |failure: &Failure| failure.clause == Clause::Stalled;
        soaked.stalled += u64::from(verdict.stalled);
        let is_explained = verdict.stalled && !failures.iter().any(is_snag);
        if is_explained && self.level.mode == Mode::Free && soaked.slides.len() < MAX_FAULTS {
            soaked.slides.push(self.fault(step, stall(step)));
        }
        let is_sound = failures.iter().all(is_snag);
        for failure in failures {
            let count = match failure.clause {
                Clause::Inside => &mut soaked.inside,
                Clause::Through => &mut soaked.through,
                Clause::Stalled => &mut soaked.snagged,
                Clause::Speed => &mut soaked.too_fast,
                _ => &mut soaked.stuck,
            };
            *count += 1;
            if *count <= MAX_FAULTS as u64 {
                soaked.faults.push(self.fault(step, failure));
            }
        }
        is_sound
    }

    fn fault(&self, step: &Step, mut failure: Failure) -> Fault {
        let mut scene = self.level.clone();
        (scene.start, scene.inputs) = (self.start, self.inputs.clone());
        // The free mover keeps no state, so one tick will do, unless a frame would round its start.
        if scene.mode != Mode::Character && scene.frame == Frame::default() {
            let last = self.inputs.last().map(|&last| Input { ticks: 1, ..last });
            (scene.start, scene.inputs) = (step.from.position, last.into_iter().collect());
            failure.tick = 1;
        }
        // A scene may stall or be stuck for a good reason, so this one says that it should not.
        let mut expect = Expect::default();
        match failure.clause {
            Clause::Stalled => {
                let (min, max) = (Some(STALLED_SHARE), None);
                expect.pace = Some(Want::Between { min, max });
            }
            Clause::Stuck => expect.status = Some(Standing::Clear),
            _ => {}
        }
        scene
            .expect
            .extend((expect != Expect::default()).then_some(expect));
        scene.about = failure.to_string();
        Fault { failure, scene }
    }
}
