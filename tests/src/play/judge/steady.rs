//! Under a steady input a character does not shake, and it never hangs in the air.

use std::collections::VecDeque;

use avoidance_core::glam::DVec3;

use super::tick::Tick;
use crate::play::{Clause, Failure};

/// Velocities within this share of each other are the same input, rounded.
const SAME_INPUT: f64 = 1e-5;
/// A path this many times as long as the box round it has gone to and fro twice.
const TO_AND_FRO: f64 = 3.5;
/// How many moves are searched for that.
const MAX_MOVES: usize = 240;
/// It has left the ground and landed twice.
const MAX_TOGGLES: u32 = 4;
/// It gets nowhere while it makes less than this share of its wishes.
const NOWHERE: f64 = 0.02;
/// The promise: it is never airborne and still for this many seconds.
const HANG_SECONDS: f64 = 0.5;

/// What a character has done since its input last changed.
#[derive(Default)]
pub(super) struct Shake {
    /// The velocity asked for, or the stick.
    input: DVec3,
    /// The motion of each tick that was not still, latest first.
    moves: VecDeque<DVec3>,
    toggles: Toggles,
}

/// How often the ground has come and gone in one place.
#[derive(Default)]
struct Toggles {
    count: u32,
    /// The motion since the first.
    drift: DVec3,
    /// The length wished since then.
    wished: f64,
}

impl Shake {
    pub fn check(&mut self, tick: &Tick) -> Option<Failure> {
        let velocity = tick.step.asked.as_dvec3() / f64::from(tick.step.dt);
        let input = tick.step.driven.map_or(velocity, |it| it.stick.as_dvec3());
        let is_steady =
            input.distance(self.input) <= SAME_INPUT * input.length() && !tick.step.is_launched;
        if !is_steady || !tick.stays_down() {
            self.input = input;
            self.forget();
        }
        if !tick.judges(Clause::Shake, tick.stays_down()) {
            return None;
        }
        let actual = (moved_while_idle(tick))
            .or_else(|| self.went_to_and_fro(tick))
            .or_else(|| self.toggles.check(tick))?;
        self.forget();
        Some(tick.fail(Clause::Shake, "to be steady".into(), actual))
    }

    fn forget(&mut self) {
        self.moves.clear();
        self.toggles = Toggles::default();
    }

    fn went_to_and_fro(&mut self, tick: &Tick) -> Option<String> {
        if tick.motion.length() <= tick.still() {
            return None;
        }
        self.moves.truncate(MAX_MOVES - 1);
        self.moves.push_front(tick.motion);
        let (mut place, mut min, mut max) = (DVec3::ZERO, DVec3::ZERO, DVec3::ZERO);
        let mut length = 0.0;
        self.moves.iter().find_map(|motion| {
            place -= *motion;
            (min, max, length) = (min.min(place), max.max(place), length + motion.length());
            let extent = min.distance(max);
            (length > TO_AND_FRO * extent).then(|| format!("{extent:.5} to and fro"))
        })
    }
}

fn moved_while_idle(tick: &Tick) -> Option<String> {
    let moved = tick.motion.length();
    (tick.is_walk() && tick.wish == DVec3::ZERO && moved > tick.still())
        .then(|| format!("a move of {moved:.5} while idle"))
}

impl Toggles {
    fn check(&mut self, tick: &Tick) -> Option<String> {
        if self.count > 0 {
            self.drift += tick.motion;
            self.wished += tick.wish.length();
        }
        let nowhere = (NOWHERE * self.wished).min(tick.ground.resting) + tick.still();
        if self.drift.length() > nowhere {
            *self = Self::default();
        }
        self.count += u32::from(tick.was_grounded != tick.is_grounded);
        (self.count >= MAX_TOGGLES)
            .then(|| format!("{} changes of ground in one place", self.count))
    }
}

/// For how long a character has been airborne in one place.
#[derive(Default)]
pub(super) struct Hang {
    seconds: f64,
    drift: DVec3,
}

impl Hang {
    pub fn check(&mut self, tick: &Tick) -> Option<Failure> {
        let (ground, gravity) = (&tick.ground, f64::from(tick.step.gravity.unwrap_or(0.0)));
        // Under a weak gravity, the top of a jump is as still as a hang.
        let least_fall = gravity * (HANG_SECONDS / 2.0).powi(2) / 2.0;
        // An unwalkable floor stops a fall, and the character can move off it.
        let is_held = (tick.to.touches.iter()).any(|it| ground.is_forbidden_floor(it.face()));
        let must_fall =
            !tick.is_grounded && !is_held && !ground.scene.planar && least_fall > ground.resting;
        self.seconds += f64::from(tick.step.dt);
        self.drift += tick.motion;
        if !tick.judges(Clause::Hang, must_fall)
            || tick.was_grounded
            || self.drift.length() > ground.resting
        {
            *self = Self::default();
        }
        (self.seconds >= HANG_SECONDS).then(|| {
            *self = Self::default();
            let actual = "half a second still in the air".into();
            tick.fail(Clause::Hang, "to fall or to stand".into(), actual)
        })
    }
}
