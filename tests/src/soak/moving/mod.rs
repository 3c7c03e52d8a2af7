//! The soak of moving worlds and crowds. Each round is one whole scene, played as `avoid run` would.

mod shrink;
mod worlds;

use std::ops::ControlFlow;

pub(super) use shrink::Case;
pub(super) use worlds::populate;

use super::driver::{Driver, append, ticks_in};
use super::referee::ends_walk;
use super::vary::Setup;
use super::walk::Episodes;
use super::{GeneratedWorld, Run};
use crate::backend::Engine;
use crate::play::judge::{Judge, Verdict};
use crate::play::stage::{Order, Stage};
use crate::play::step::Step;
use crate::play::{Clause, Failure, PlayError, Played};
use crate::scene::{Input, Mode, Scene, SceneError, Standing};

/// How long a lone rider stays in one world.
const LONE_SECONDS: f32 = 10.0;
/// How long a crowd does: enough to pile up against a wall.
const CROWD_SECONDS: f32 = 3.0;
/// A scene of a hundred stays within the limit on moves, at any tick rate.
const MAX_TICKS: u32 = 20_000;

impl Run<'_> {
    /// Plays one world of this kind, with `settings` or a draw near them.
    pub(super) fn ride(&mut self, kind: GeneratedWorld, settings: &Scene) -> Result<(), PlayError> {
        if settings.mode != Mode::Character {
            let cause = format!("the {kind} world needs the mode `character`");
            return Err(SceneError::new(cause).into());
        }
        let scene = self.script(kind, settings);
        scene.validate()?;
        let mut episodes: Vec<Episodes> = Vec::new();
        episodes.resize_with(1 + scene.neighbours.len(), Episodes::default);
        let (mut played, mut kept) = (Played::starting(&scene), Vec::new());
        let is_sampled = self.moves_made() == 0;
        watch(&scene, self.engine, |step, verdict| {
            if is_sampled {
                played.add(step);
            }
            let flow = self.count(kind, &scene, (step, verdict), &mut episodes, &mut kept);
            if self.moves_left() == 0 {
                return ControlFlow::Break(());
            }
            flow
        })?;
        if is_sampled {
            (self.found.soaked.sample_level, self.found.soaked.sample) = (scene, vec![played]);
        }
        Ok(())
    }

    /// A world with its riders, and a random walk for the first of them.
    fn script(&mut self, kind: GeneratedWorld, settings: &Scene) -> Scene {
        let has_motor = self.draws_motor(settings);
        let mut setup = match self.options.vary && !has_motor {
            true => Setup::varied(settings.clone(), &mut self.random),
            false => Setup::plain(settings.clone()),
        };
        setup.has_motor = has_motor;
        // Colliders move at the tick rate, and their speeds leave room for no faster walk.
        (setup.varies_dt, setup.varies_speed) = (false, false);
        populate(kind, &mut setup.level, self.options.speed, &mut self.random);
        for neighbour in &mut setup.level.neighbours {
            neighbour.has_motor = has_motor;
        }
        self.add_surfaces(&mut setup.level);
        let seconds = match setup.level.neighbours.len() {
            0..5 => LONE_SECONDS,
            _ => CROWD_SECONDS,
        };
        let mut driver =
            Driver::new(&setup, self.options.speed, self.random.fork()).with_moves(self.options);
        let mut inputs = vec![Input::new(1, [0.0; 3])];
        for _ in 0..ticks_in(&setup.level, seconds).min(MAX_TICKS) {
            append(&mut inputs, driver.next_tick());
        }
        Scene {
            inputs,
            ..setup.level
        }
    }

    /// Counts one move. `kept` has the clauses of which this scene has given a fault to keep.
    fn count(
        &mut self,
        kind: GeneratedWorld,
        scene: &Scene,
        (step, verdict): (&Step, Verdict),
        episodes: &mut [Episodes],
        kept: &mut Vec<Clause>,
    ) -> ControlFlow<()> {
        self.found.soaked.add_move(&verdict);
        self.found.soaked.touching += u64::from(step.is_grounded() || !step.contacts.is_empty());
        self.found.soaked.driven += u64::from(step.driven.is_some());
        episodes[step.who].pass(step.dt);
        let mut flow = ControlFlow::Continue(());
        for failure in verdict.failures {
            let clause = failure.clause;
            if ends_walk(scene.mode, clause) {
                flow = ControlFlow::Break(());
            }
            if clause.is_lasting() && !episodes[step.who].begins(clause) {
                continue;
            }
            self.found.soaked.add_fault(clause, Some(kind));
            let alike = self
                .found
                .rides
                .iter()
                .filter(|it| it.failure.clause == clause);
            if !kept.contains(&clause) && alike.count() < self.options.keep {
                kept.push(clause);
                self.found.rides.push(Case::new(kind, scene, failure));
            }
        }
        flow
    }
}

/// Plays and judges `scene`, until `visit` has seen enough. Its riders start clear, so beside what the
/// judge finds, being stuck with nothing to crush it is a fault.
fn watch(
    scene: &Scene,
    engine: Engine,
    mut visit: impl FnMut(&Step, Verdict) -> ControlFlow<()>,
) -> Result<(), PlayError> {
    let (mut stage, mut judge) = (
        Stage::new(scene, engine, Order::Written)?,
        Judge::new(scene),
    );
    for _ in 0..scene.ticks() {
        stage.move_colliders(|timeline, change| judge.follow(timeline, change))?;
        let steps = stage.move_capsules()?;
        for step in &steps {
            step.refusal.map_or(Ok(()), Err)?;
            let mut verdict = judge.check(step, &steps);
            let is_known = verdict.failures.iter().any(|it| it.clause == Clause::Stuck);
            if step.status == Standing::Stuck && !verdict.may_be_crushed && !is_known {
                let failure = Failure::new(Clause::Stuck, step.tick, "a move", "stuck");
                verdict.failures.push(failure.of(step.who));
            }
            if visit(step, verdict).is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}
