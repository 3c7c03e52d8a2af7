//! Makes room for members that the world moves into others, as a vehicle's wall does to those in the air.
//!
//! Such a member cannot hold back, so mass does not count. Whoever is in its way gives way wholly, and
//! hands the push on. This comes before anyone walks, so that to walk less is always safe.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use glam::Vec3;

use super::body::{Body, Pose};
use super::limit::{AIMED, CHECKED, max_depth};
use super::neighbours::{Link, Neighbours, depth_before_drift};
use crate::support::math::sqrt;
use crate::tolerances::NOISE;

/// A push is handed on at most this many times for each member, in case there is no room.
const MAX_VISITS: usize = 32;

#[derive(Clone, Copy, Debug, Default)]
struct Shove {
    way: Vec3,
    /// The longest way that the push which has reached it accounts for.
    pace: f32,
    is_queued: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct MakeRoom {
    shoves: Vec<Shove>,
    /// Those that have moved, and whose neighbours must be checked.
    queue: VecDeque<u32>,
}

impl MakeRoom {
    /// Moves the `bodies` that are in the way, and says whether there were any.
    pub fn run(&mut self, bodies: &mut [Body], neighbours: &[Neighbours]) -> bool {
        self.shoves.clear();
        self.shoves.resize(bodies.len(), Shove::default());
        self.queue.clear();
        self.queue.reserve(bodies.len());
        for (place, body) in bodies.iter().enumerate() {
            let is_closing = |link: &Link| bodies[link.other()].drift != body.drift;
            if body.drift != Vec3::ZERO && neighbours[place].links().iter().any(is_closing) {
                self.enqueue(place);
            }
        }
        for _ in 0..MAX_VISITS * bodies.len() {
            let Some(place) = self.queue.pop_front().map(|it| it as usize) else {
                break;
            };
            self.shoves[place].is_queued = false;
            for link in neighbours[place].links() {
                self.part(place, link.other(), bodies);
            }
        }
        let mut has_moved = false;
        for (body, shove) in bodies.iter_mut().zip(&self.shoves) {
            if shove.way != Vec3::ZERO {
                body.make_room(shove.way);
                has_moved = true;
            }
        }
        has_moved
    }

    fn enqueue(&mut self, place: usize) {
        if !core::mem::replace(&mut self.shoves[place].is_queued, true) {
            self.queue.push_back(place as u32);
        }
    }

    fn pose(&self, place: usize, bodies: &[Body]) -> Pose {
        let mut pose = bodies[place].pose;
        pose.center += self.shoves[place].way.as_dvec3();
        pose
    }

    /// Moves the member at `other` back within the limit, and the one at `place` by what a wall leaves of that.
    fn part(&mut self, place: usize, other: usize, bodies: &[Body]) {
        let (body, theirs) = (&bodies[place], &bodies[other]);
        let depth = self.pose(place, bodies).depth_in(&self.pose(other, bodies));
        let Some(aim) = depth_to_aim_for(depth, body, theirs) else {
            return;
        };
        let closing =
            body.drift.distance(theirs.drift) + body.wish.length().max(theirs.wish.length());
        let pace = closing.max(self.shoves[place].pace.max(self.shoves[other].pace));
        for (mover, pusher) in [(other, place), (place, other)] {
            let push = way_out(&self.pose(mover, bodies), &self.pose(pusher, bodies), aim);
            self.shove(mover, &bodies[mover], push, pace);
        }
    }

    /// Adds to a member's way what its walls and `pace` leave of `push`.
    fn shove(&mut self, place: usize, body: &Body, push: Vec3, pace: f32) {
        let shove = &mut self.shoves[place];
        let way = (body.clip(shove.way + push)).clamp_length_max(pace.min(body.max_stride()));
        let least = body.tolerance / 2.0;
        if !body.teams.is_immovable
            && push.length() > least
            && (way - shove.way).dot(push) > least * push.length()
        {
            (shove.way, shove.pace) = (way, pace);
            self.enqueue(place);
        }
    }
}

/// The overlap to bring two back to, if a push has taken them too far, to `depth`.
fn depth_to_aim_for(depth: f32, body: &Body, other: &Body) -> Option<f32> {
    let limit = max_depth(body, other);
    if depth <= CHECKED * limit {
        return None;
    }
    let before = depth_before_drift(body, other);
    let unchanged = before + NOISE as f32 * body.tolerance;
    match before > limit {
        true => (depth > unchanged).then_some(before),
        false => (depth > unchanged.min(limit)).then_some(AIMED * limit),
    }
}

/// The horizontal way that takes `pose` out of `other`, until they overlap by `depth`.
fn way_out(pose: &Pose, other: &Pose, depth: f32) -> Vec3 {
    let (offset, apart) = (pose.offset_from(other), pose.radius + other.radius - depth);
    let height = offset.dot(pose.up);
    let (direction, distance) = (offset - pose.up * height).normalize_and_length();
    let needed = sqrt((apart * apart - height * height).max(0.0).into()) as f32;
    match distance > 0.0 {
        true => direction * (needed - distance).max(0.0),
        false => Vec3::ZERO,
    }
}
