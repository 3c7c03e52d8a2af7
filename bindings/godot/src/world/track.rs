//! How a body has moved, from where it was in each physics frame.
//!
//! The server's velocities do not tell that. They stay set in a pause, are for another length of tick after a change
//! of time scale, and on Godot Physics miss a slow turn.

use avoidance_parry::Motion;
use avoidance_parry::glam::{Quat, Vec3};
use godot::builtin::Transform3D;

use super::clock::Clock;
use super::solid::Stretch;
use crate::convert::vec3;

/// A body that gains this many metres a second in one tick has been put in another place.
pub const LEAP_SPEED: f32 = 30.0;
/// One that turns back more than this many times as fast as it came has gone to the start of a loop.
const MAX_REBOUND: f32 = 2.0;
/// Two steps tell how a body is animated if their drawn frames differ in length by this share.
const TELLING_SHARE: f32 = 0.1;
/// So many such steps outweigh one in which it happened to start or stop.
const MAX_VOTES: i8 = 2;

#[derive(Clone, Copy, Default)]
pub struct Movement {
    /// What takes it from its last place to this one in the present tick.
    pub motion: Option<Motion>,
    /// Its velocity over time. A `Tween` moves it once in each drawn frame, and so by fits in the ticks.
    pub pace: Option<Motion>,
    /// Whether it seems to have been put here. Its pace is then the one from before.
    pub has_leapt: bool,
}

impl Movement {
    pub fn steady(velocity: Motion) -> Self {
        let motion = unless_still(velocity);
        Self {
            motion,
            pace: motion,
            has_leapt: false,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Track {
    pub movement: Movement,
    clock: Clock,
    transform: Transform3D,
    /// How far the last step took it, as the motion of one second.
    way: Motion,
    /// Its pace, leaps included.
    rate: Motion,
    /// Over 0 while its ways follow the drawn frames better than the ticks.
    votes: i8,
}

impl Track {
    /// The track of a body that is at `transform`. The server's `velocity` counts where there is no last place, and
    /// for a rigid body, which only a script takes anywhere else.
    pub fn after(
        last: Option<Self>,
        clock: Clock,
        transform: Transform3D,
        is_rigid: bool,
        velocity: impl FnOnce() -> Motion,
    ) -> Self {
        let rest = Motion::new(Vec3::ZERO, Vec3::ZERO, vec3(transform.origin));
        let recent = last.filter(|it| it.clock.frame + 1 == clock.frame);
        let way = match (last, recent) {
            (Some(same), _) if same.clock.frame == clock.frame => return same,
            // A move of no time carries nobody, so the way is kept for the next.
            (_, Some(held)) if clock.seconds <= 0.0 => return held.stopped(clock),
            (Some(last), _) if last.transform == transform => rest,
            (_, Some(last)) if !is_rigid || clock.step_seconds <= 0.0 => {
                between(last.transform, transform).unwrap_or(rest)
            }
            _ => scaled(velocity(), clock.step_seconds),
        };
        let mut track = Self {
            movement: Movement::default(),
            clock,
            transform,
            way,
            rate: rest,
            votes: last.map_or(0, |it| it.votes),
        };
        track.movement.motion = unless_still(scaled(way, clock.seconds.recip()));
        track.find_pace(recent, is_rigid);
        track
    }

    fn stopped(mut self, clock: Clock) -> Self {
        (self.clock, self.movement.motion) = (clock, None);
        self
    }

    fn find_pace(&mut self, last: Option<Self>, is_rigid: bool) {
        if let Some(last) = last {
            self.votes = (self.votes + self.vote(&last)).clamp(-MAX_VOTES, MAX_VOTES);
            (self.rate, self.movement.pace) = (last.rate, last.movement.pace);
        }
        let drawn = self.clock.drawn_seconds.filter(|_| self.votes > 0);
        let seconds = drawn.unwrap_or(self.clock.step_seconds);
        if seconds > 0.0 {
            let before = std::mem::replace(&mut self.rate, scaled(self.way, seconds.recip()));
            self.movement.has_leapt = !is_rigid && is_leap(before.linear, self.rate.linear);
            if !self.movement.has_leapt {
                self.movement.pace = unless_still(self.rate);
            }
        }
    }

    /// 1 if the last two ways are in the ratio of their drawn frames, and -1 if in that of their steps.
    fn vote(&self, last: &Self) -> i8 {
        let (Some((share, speed)), Some((last_share, last_speed))) = (self.sample(), last.sample())
        else {
            return 0;
        };
        let most = share.max(last_share);
        if (share - last_share).abs() <= TELLING_SHARE * most {
            return 0;
        }
        let off_frames = (speed * last_share - last_speed * share).abs() / most;
        (speed - last_speed).abs().total_cmp(&off_frames) as i8
    }

    /// The length of the drawn frames and of the way, both for each second of the step. A turn counts a metre out.
    fn sample(&self) -> Option<(f32, f32)> {
        let seconds = Some(self.clock.step_seconds).filter(|&it| it > 0.0)?;
        let length = self.way.linear.length() + self.way.angular.length();
        Some((self.clock.drawn_seconds? / seconds, length / seconds))
    }
}

fn is_leap(before: Vec3, now: Vec3) -> bool {
    let is_wrap = before.dot(now) < 0.0 && now.length() > MAX_REBOUND * before.length();
    is_wrap || now.length() > before.length() + LEAP_SPEED
}

fn between(before: Transform3D, now: Transform3D) -> Option<Motion> {
    let pose = |it: Transform3D| -> Option<(Vec3, Quat)> {
        Some((vec3(it.origin), Stretch::split(it.basis)?.0))
    };
    Motion::between(pose(before)?, pose(now)?, vec3(now.origin), 1.0)
}

pub fn scaled(motion: Motion, factor: f32) -> Motion {
    Motion::new(
        motion.linear * factor,
        motion.angular * factor,
        motion.pivot,
    )
}

pub fn unless_still(motion: Motion) -> Option<Motion> {
    let moves = motion.linear != Vec3::ZERO || motion.angular != Vec3::ZERO;
    (moves && (motion.linear + motion.angular + motion.pivot).is_finite()).then_some(motion)
}
