//! Asks an engine a scene's probes, and holds each answer against the oracle.

mod cast;
mod graze;
mod overlap;
mod provided;
mod question;

use std::collections::HashMap;
use std::fmt::Display;

use avoidance_core::Motion;

use super::Fault;
use crate::backend::{Engine, Refused, SceneQuery, World};
use crate::oracle::Oracle;
use crate::scene::{Change, Input, Probe, Timeline};
use crate::{Ability, Scene};
use question::{Answer, Question};

/// A part of an answer that can be judged on its own. Whether the right collider was found is
/// always judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aspect {
    /// A hit's distance, or an overlap's depth.
    Length,
    Normal,
    Point,
    /// One overlap for each piece.
    Pieces,
    /// The same bits with the colliders inserted in reverse.
    Order,
    /// The views that `focus` lends answer as well.
    Focus,
    /// The motion of what was found.
    Motion,
}

impl Aspect {
    /// All that `engine` owes in `scene`.
    pub fn all_for(scene: &Scene, engine: Engine) -> Vec<Self> {
        let mut aspects = vec![Self::Length, Self::Normal, Self::Point, Self::Focus];
        let optional = [
            (Self::Pieces, Ability::ContactPerPiece),
            (Self::Order, Ability::StableTies),
        ];
        let needed = optional.iter().filter(|(_, is)| scene.needs.contains(is));
        aspects.extend(needed.map(|&(aspect, _)| aspect));
        aspects.extend((!engine.lacks().contains(&Ability::Motion)).then_some(Self::Motion));
        aspects
    }
}

/// A broken clause.
struct Finding {
    clause: &'static str,
    expected: String,
    actual: String,
    cause: Option<&'static str>,
    /// What an engine that cannot mend it may declare as lacking.
    ability: Option<Ability>,
    /// No plain mistake gives this very answer, so an inexact search may have.
    may_be_imprecision: bool,
}

type Verdict = Result<(), Finding>;

impl Finding {
    fn new(clause: &'static str, expected: impl Display, actual: impl Display) -> Self {
        Self {
            clause,
            expected: expected.to_string(),
            actual: actual.to_string(),
            cause: None,
            ability: None,
            may_be_imprecision: false,
        }
    }

    /// Blames the first of these causes that fits.
    fn because(mut self, causes: impl IntoIterator<Item = (bool, &'static str)>) -> Self {
        self.cause = (causes.into_iter()).find_map(|(fits, cause)| fits.then_some(cause));
        self
    }

    /// If no cause has fitted, takes it for imprecision and blames the first of these that fits.
    fn or_imprecise(mut self, causes: impl IntoIterator<Item = (bool, &'static str)>) -> Self {
        self.may_be_imprecision = self.cause.is_none();
        if self.may_be_imprecision {
            self.because(causes)
        } else {
            self
        }
    }
}

/// The truth about a scene at one tick.
struct Exam<'a> {
    scene: &'a Scene,
    aspects: &'a [Aspect],
    owes_grazes: bool,
    timeline: Timeline<'a>,
    oracle: Oracle,
    motions: HashMap<usize, Option<Motion>>,
}

/// Judges these `aspects` of the answer to each probe of `scene`.
pub(super) fn examine(scene: &Scene, engine: Engine, aspects: &[Aspect]) -> Result<(), Box<Fault>> {
    let Some(last_tick) = scene.probes.iter().map(|probe| probe.tick).max() else {
        return Ok(());
    };
    let refused = |error: Refused| {
        let clause = "an engine takes every shape that it does not declare as lacking";
        Fault::new(scene, clause, scene.label(error.index), &error).of_collider(error.index)
    };
    let mut exam = Exam {
        scene,
        aspects,
        owes_grazes: !engine.lacks().contains(&Ability::GrazingCasts),
        timeline: Timeline::new(scene),
        oracle: Oracle::new(scene),
        motions: HashMap::new(),
    };
    let mut worlds = exam.build(engine).map_err(refused)?;
    for tick in 0..=last_tick {
        if tick > 0 {
            exam.advance(&mut worlds).map_err(refused)?;
        }
        for probe in scene.probes.iter().filter(|probe| probe.tick == tick) {
            let question = Question::new(scene, probe);
            if let Err(finding) = exam.ask(&mut worlds, &question) {
                let miss = exam.finds_nothing(&question);
                let probe = Probe {
                    miss,
                    ..probe.clone()
                };
                return Err(fault(scene, &probe, finding));
            }
        }
    }
    Ok(())
}

impl Exam<'_> {
    fn judges(&self, aspect: Aspect) -> bool {
        self.aspects.contains(&aspect)
    }

    fn finds_nothing(&self, question: &Question) -> bool {
        let accept = |collider| question.accepts(collider);
        (self
            .oracle
            .cast(&question.pill(), question.travel(), accept))
        .is_none()
    }

    /// The scene's world, and if order is judged, the same built in reverse.
    fn build(&self, engine: Engine) -> Result<Vec<World>, Refused> {
        let mut worlds = vec![engine.build(self.scene)?];
        if self.judges(Aspect::Order) {
            let mut reversed = engine.empty(self.scene);
            for index in self.timeline.present().rev() {
                reversed.apply(&self.timeline, Change::Insert(index))?;
            }
            worlds.push(reversed);
        }
        Ok(worlds)
    }

    fn advance(&mut self, worlds: &mut [World]) -> Result<(), Refused> {
        for change in self.timeline.advance() {
            for world in &mut *worlds {
                world.apply(&self.timeline, change)?;
            }
            self.oracle.apply(self.scene, &self.timeline, change);
            match change {
                Change::Place(index, _, motion) => self.motions.insert(index, motion),
                Change::Insert(index) | Change::Remove(index) => self.motions.remove(&index),
            };
        }
        Ok(())
    }

    fn ask(&self, worlds: &mut [World], question: &Question) -> Verdict {
        let answer = worlds[0].query(|world| {
            let answer = self.judge(world, question)?;
            if self.judges(Aspect::Focus) {
                self.judge_focus(world, question)?;
            }
            Ok(answer)
        })?;
        (worlds[1..].iter_mut()).try_for_each(|reversed| {
            provided::same_bits(&answer, &reversed.query(|world| question.ask(world)))
        })
    }

    fn judge(&self, world: &SceneQuery, question: &Question) -> Result<Answer, Finding> {
        let answer = question.ask(world);
        for collider in answer.colliders() {
            self.judge_filters(question, collider)?;
        }
        match &answer {
            Answer::Cast(hit) => self.judge_cast_or_graze(question, hit.as_ref())?,
            Answer::Overlaps(overlaps) => self.judge_overlaps(question, overlaps)?,
        }
        if self.judges(Aspect::Motion) {
            for collider in answer.colliders() {
                self.judge_motion(world, question, collider)?;
            }
        }
        Ok(answer)
    }
}

/// A fault whose scene has only the probe that failed, and a move along it for the picture.
fn fault(scene: &Scene, probe: &Probe, finding: Finding) -> Box<Fault> {
    let mut fault = Fault::new(scene, finding.clause, finding.expected, finding.actual);
    (fault.tick, fault.cause) = (probe.tick, finding.cause);
    fault.abilities.extend(finding.ability);
    fault.scene.probes = vec![probe.clone()];
    if scene.inputs.is_empty() {
        fault.scene.start = probe.start;
        let can_move = scene.radius > avoidance_core::Config::default().padding * scene.length_unit;
        let along = Input {
            displacement: probe.cast,
            ..Input::new(1, [0.0; 3])
        };
        fault.scene.inputs.extend(can_move.then_some(along));
    }
    fault
}
