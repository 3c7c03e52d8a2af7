//! Makes and judges the moves of a soak. A walk and the replay of its fault both use this.

use avoidance_core::Error;
use avoidance_core::glam::Vec3;

use super::trap::{self, Stillness};
use crate::backend::SceneQuery;
use crate::play::judge::{Judge, Verdict};
use crate::play::step::Step;
use crate::play::walker::{Seen, Walker};
use crate::play::{Clause, Failure};
use crate::scene::{Input, Mode, Scene, Standing};

/// One capsule from its start on.
pub(super) struct Referee<'a> {
    level: &'a Scene,
    pub walker: Walker,
    tick: u32,
    stillness: Stillness,
}

impl<'a> Referee<'a> {
    pub fn new(level: &'a Scene, start: Vec3) -> Result<Self, Error> {
        Ok(Self {
            level,
            walker: Walker::new(level, start)?,
            tick: 0,
            stillness: Stillness::default(),
        })
    }

    /// Makes one tick of `input`. A soak starts clear in a still world, so beside what the judge
    /// finds, being stuck or trapped is a fault.
    pub fn step(
        &mut self,
        world: &SceneQuery,
        judge: &mut Judge,
        input: &Input,
    ) -> Result<(Step, Verdict), Error> {
        let (level, index) = (self.level, &|index| index);
        let mut step = self.walker.step(level, &Seen { world, index }, input);
        self.tick += 1;
        step.tick = self.tick;
        step.refusal.map_or(Ok(()), Err)?;
        let mut verdict = judge.check(&step, &[]);
        (verdict.judged).note(Clause::Trap, level.mode == Mode::Character);
        let failures = &mut verdict.failures;
        if step.status == Standing::Stuck {
            if failures.iter().all(|it| it.clause != Clause::Stuck) {
                failures.push(Failure::new(Clause::Stuck, step.tick, "a move", "stuck"));
            }
        } else if level.mode == Mode::Character && self.stillness.is_due(&step) {
            failures.extend(trap::check(
                level,
                world,
                judge.oracle(),
                self.walker,
                step.tick,
            ));
        }
        Ok((step, verdict))
    }
}

/// Whether a capsule is in a place where later moves prove nothing, after it has failed `clause`.
pub(super) fn ends_walk(mode: Mode, clause: Clause) -> bool {
    match mode {
        Mode::Character => matches!(clause, Clause::Inside | Clause::Through | Clause::Stuck),
        _ => clause != Clause::Stalled,
    }
}
