//! One tick of a character, as its clauses see it.

use avoidance_core::glam::DVec3;

use super::ground::{Ground, Support};
use super::judged::Judged;
use crate::oracle::{Pill, Touch};
use crate::play::measure::STILL;
use crate::play::step::Step;
use crate::play::{Clause, Failure};

/// A displacement that rises by up to this many metres is only the noise of root motion.
const RISE_NOISE: f64 = 1.5e-5;
/// Below this share of a request, a part of it is only the rounding of a turned up.
const ROUNDING: f64 = 1e-6;

/// A rise of which a face's slope explains all but this share runs along that face.
const ALONG_FACE: f64 = 0.04;

/// In a platform's frame, it is built from a step whose start is carried along.
pub(super) struct Tick<'a> {
    pub step: &'a Step,
    pub ground: Ground<'a>,
    pub from: Place<'a>,
    pub to: Place<'a>,
    pub motion: DVec3,
    /// The horizontal part of the motion.
    pub moved: DVec3,
    /// The horizontal motion asked for.
    pub wish: DVec3,
    /// Whether a jump or a real rise is asked.
    pub rises: bool,
    /// Whether that is because it starts on the ground with a velocity that rises off it.
    pub is_thrown: bool,
    pub was_grounded: bool,
    pub is_grounded: bool,
    pub judged: &'a Judged,
}

/// One end of a tick.
pub(super) struct Place<'a> {
    pub pill: Pill,
    /// All that is within the resting gap.
    pub touches: &'a [Touch],
    /// Those that may hold it up, lowest first.
    pub supports: Vec<Support>,
}

impl<'a> Tick<'a> {
    pub fn new(
        step: &'a Step,
        ground: Ground<'a>,
        touches: &'a [Vec<Touch>; 2],
        judged: &'a Judged,
    ) -> Self {
        let place = |pill, touches: &'a [Touch]| Place {
            pill,
            touches,
            supports: ground.supports(touches),
        };
        let asked = step.asked.as_dvec3();
        let (wish, rounding) = (ground.horizontal(asked), ROUNDING * asked.length());
        let noise = RISE_NOISE * ground.oracle.unit() + rounding;
        let rises = step.jump.is_some() || step.gravity.is_none() && ground.height(asked) > noise;
        let (from, was_grounded) = (
            place(step.from.pill, &touches[0]),
            step.gait.is_some_and(|gait| gait.was_grounded),
        );
        let (velocity, rise_speed) = (step.start_velocity.as_dvec3(), f64::from(step.rise_speed));
        let is_along = |it: &Support| {
            velocity.dot(it.normal).abs() < ALONG_FACE * rise_speed && ground.is_face(it)
        };
        let is_thrown = was_grounded
            && step.slide.is_none()
            && rise_speed * f64::from(step.dt) > noise + ROUNDING * velocity.length()
            && !(from.supports.len() == 1 && from.touches.iter().all(|it| is_along(&it.into())));
        Self {
            step,
            from,
            is_thrown,
            to: place(step.to.pill, &touches[1]),
            motion: step.motion(),
            moved: ground.horizontal(step.motion()),
            wish: if wish.length() > rounding {
                wish
            } else {
                DVec3::ZERO
            },
            rises: (rises || is_thrown) && !ground.scene.planar,
            was_grounded,
            is_grounded: step.is_grounded(),
            ground,
            judged,
        }
    }

    /// Whether `clause` `applies`, in which case this tick counts as judged by it.
    #[inline]
    pub fn judges(&self, clause: Clause, applies: bool) -> bool {
        self.judged.note(clause, applies)
    }

    /// Whether it starts and ends on the ground with no jump or slide. A planar character always walks.
    pub fn is_walk(&self) -> bool {
        self.ground.scene.planar || self.was_grounded && self.is_grounded && self.stays_down()
    }

    /// Whether it starts on the ground and asks for nothing.
    pub fn is_idle(&self) -> bool {
        self.was_grounded && self.stays_down() && self.wish == DVec3::ZERO
    }

    /// Whether its input keeps to the ground: it neither rises nor slides.
    pub fn stays_down(&self) -> bool {
        !self.rises && self.step.slide.is_none()
    }

    pub fn rise(&self) -> f64 {
        self.ground.height(self.motion)
    }

    /// The rise that its input asks for, with gravity, and with a jump from the ground.
    pub fn asked_rise(&self) -> f64 {
        (self.step).asked_rise(
            self.step
                .jump
                .filter(|_| self.was_grounded && !self.is_thrown),
        )
    }

    /// The most that a still character moves.
    pub fn still(&self) -> f64 {
        STILL * self.ground.oracle.unit() + self.ground.rounding
    }

    pub fn step_height(&self) -> f64 {
        self.step.gait.map_or(0.0, |gait| gait.step_height.into())
    }

    /// The capsule at each corner of the path that the mover reports.
    pub fn corners(&self) -> impl Iterator<Item = Pill> {
        let end = self.step.to.position.as_dvec3();
        (self.step.corners.iter())
            .map(move |corner| self.to.pill.translated(corner.as_dvec3() - end))
    }

    pub fn fail(&self, clause: Clause, expected: String, actual: String) -> Failure {
        let actual = format!("{actual}, from {}", self.step.from.position);
        Failure::new(clause, self.step.tick, expected, actual)
    }
}
