//! Holds the recorded walks of any character controller to the character's promise.

use avoidance_core::glam::Vec3;

use super::Judge;
use crate::play::step::{Gait, Step};
use crate::play::walker::Walker;
use crate::play::{Clause, Failure, PlayError};
use crate::scene::{Footing, Mode, Scene};

/// One walk of a character under gravity. Places are the capsule's lower tip, in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    start: Vec3,
    ticks: Vec<RecordedTick>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct RecordedTick {
    velocity: Vec3,
    jump: Option<f32>,
    end: Vec3,
    is_grounded: bool,
}

impl Recording {
    /// A walk that has no ticks yet.
    pub fn new(start: Vec3) -> Self {
        let ticks = Vec::new();
        Self { start, ticks }
    }

    /// Adds a tick. Across up, `velocity` is the wished one. Along up, it is the speed of the rise or
    /// fall before this tick's gravity. `jump` is a take-off speed that was asked for, on the ground
    /// or not. `end` and `is_grounded` are what the controller made of that.
    pub fn push(&mut self, velocity: Vec3, jump: Option<f32>, end: Vec3, is_grounded: bool) {
        self.ticks.push(RecordedTick {
            velocity,
            jump,
            end,
            is_grounded,
        });
    }
}

/// Every failure of every tick, for each of the `recordings`.
///
/// `scene` gives the capsule, its settings, gravity and the tick rate. Its colliders stay as they are
/// before its first tick. A recording has no path and no step heights, so those are not judged. A
/// number that is not finite ends its walk with [`Clause::Refused`].
///
/// ```
/// use avoidance_conformance::avoidance_core::glam::Vec3;
/// use avoidance_conformance::play::{Clause, Recording, judge_recordings};
/// use avoidance_conformance::scene::{Collider, Scene, Shape};
///
/// // Asked for 3 m/s on an open floor, this controller makes 2 m/s.
/// let mut walk = Recording::new(Vec3::ZERO);
/// for tick in [1.0, 2.0] {
///     walk.push(Vec3::X * 3.0, None, Vec3::X * 2.0 * tick / 60.0, true);
/// }
/// let failures = judge_recordings(&Scene::of([Collider::new(Shape::Plane)]), [walk]).unwrap();
/// assert_eq!(failures[0][0].clause, Clause::Share);
/// ```
///
/// # Errors
/// If the scene, its capsule or its settings are not valid.
pub fn judge_recordings(
    scene: &Scene,
    recordings: impl IntoIterator<Item = Recording>,
) -> Result<Vec<Vec<Failure>>, PlayError> {
    let mut scene = scene.clone();
    scene.mode = Mode::Character;
    scene.validate()?;
    let walker = Walker::new(&scene, Vec3::ZERO)?;
    let mut judge = Judge::new(&scene);
    let failures = |recording| judge.check_recording(walker, &recording);
    Ok(recordings.into_iter().map(failures).collect())
}

impl Judge<'_> {
    fn check_recording(&mut self, mut walker: Walker, recording: &Recording) -> Vec<Failure> {
        let mut stance = |position| {
            walker.teleport(position);
            walker.stance()
        };
        let mut step = Step {
            to: stance(recording.start),
            ..Step::default()
        };
        let mut failures = Vec::new();
        for tick in &recording.ticks {
            if !(step.to.position.is_finite() && tick.is_finite()) {
                let (number, actual) = (step.tick + 1, format!("{tick:?}"));
                failures.push(Failure::new(
                    Clause::Refused,
                    number,
                    "finite numbers",
                    actual,
                ));
                break;
            }
            step = Step {
                to: stance(tick.end),
                ..tick.after(&step, self.scene)
            };
            failures.extend(self.check(&step, &[]).failures);
        }
        failures.retain(|failure| failure.clause != Clause::Path);
        failures
    }
}

impl RecordedTick {
    fn is_finite(&self) -> bool {
        self.velocity.is_finite() && self.end.is_finite() && self.jump.is_none_or(f32::is_finite)
    }

    /// All of its step but the end.
    fn after(&self, last: &Step, scene: &Scene) -> Step {
        let (up, dt) = (last.to.up, scene.dt());
        let gait = Gait {
            was_grounded: last.is_grounded(),
            footing: match self.is_grounded {
                true => Footing::Walkable,
                false => Footing::Airborne,
            },
            ground: None,
            landed: self.is_grounded && !last.is_grounded(),
            left_ground: last.is_grounded() && !self.is_grounded,
            hit_ceiling: false,
            step_height: 0.0,
            impact_speed: 0.0,
            turn: 0.0,
            refused_by: None,
        };
        Step {
            tick: last.tick + 1,
            from: last.to,
            asked: self.velocity.reject_from_normalized(up) * dt,
            dt,
            jump: self.jump,
            gravity: Some(scene.gravity * scene.frame.scale),
            rise_speed: self.velocity.dot(up),
            start_velocity: self.velocity,
            gait: Some(gait),
            is_recorded: true,
            ..Step::default()
        }
    }
}
