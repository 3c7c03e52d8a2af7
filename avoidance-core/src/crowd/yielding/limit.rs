//! The hard limit on overlap, checked where the steps really ended.
//!
//! Two members cannot pass the limit while each keeps to half of the room between them, and one that
//! stands still always does. So where a pair ends too deep, whoever took more than half steps again
//! with less. Its neighbours may have counted on its moving, and are checked again.

use alloc::vec::Vec;

use glam::Vec3;

use super::body::{Body, Pose};
use super::neighbours::{Link, MAX_NEIGHBOURS, Neighbours};
use super::planes::{self, Plane};
use super::solver::Solver;
use super::threads::Threads;
use crate::crowd::Pair;
use crate::support::List;
use crate::tolerances::{MIN_SUPPORT_UP_DOT, NOISE};

/// The deepest overlap, as a share of the smaller radius.
const MAX_DEPTH: f32 = 0.5;

/// The same for two that block each other. The solver keeps them apart, so this only bounds its error.
const MAX_BLOCKED_DEPTH: f32 = 0.1;
/// A step may go to this share of the limit. The rest is for the rounding of a platform's carry.
pub(super) const CHECKED: f32 = 0.96;

/// A step that is made again aims for this share of the limit, so that it passes the check.
pub(super) const AIMED: f32 = 0.9;

/// The deepest that two may overlap.
#[inline]
pub(super) fn max_depth(a: &Body, b: &Body) -> f32 {
    let share = match a.teams.meet(&b.teams) {
        Pair::Blocks => MAX_BLOCKED_DEPTH,
        _ => MAX_DEPTH,
    };
    share * a.pose.radius.min(b.pose.radius)
}

/// How much of its motion a member has given up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Restraint {
    #[default]
    None,
    /// It aims to keep to its half of the room.
    Clipped,
    /// A wall or a slope turned that into a neighbour, so it only rises or falls.
    Vertical,
    /// So did that.
    Held,
    /// It was to make room for one that a platform carries, and a step has hindered it. So it goes along with that one.
    Escorted,
}

#[derive(Clone, Copy, Debug, Default)]
struct Progress {
    restraint: Restraint,
    is_queued: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Limit {
    /// Where each member's latest step ended.
    pub ends: Vec<Pose>,
    progress: Vec<Progress>,
    queue: Vec<u32>,
}

impl Limit {
    /// `step_again` takes a place, a stride and maybe a rise, and gives the new end. It is called at
    /// most four times for a member.
    pub fn enforce(
        &mut self,
        bodies: &[Body],
        neighbours: &[Neighbours],
        solver: &Solver,
        threads: Threads,
        mut step_again: impl FnMut(usize, Vec3, Option<f32>) -> Pose,
    ) {
        let member = |place| Member {
            place,
            bodies,
            neighbours,
        };
        self.progress.resize(bodies.len(), Progress::default());
        threads.for_each(&mut self.progress, |place, progress| {
            progress.restraint = Restraint::None;
            progress.is_queued = member(place).went_too_deep(&self.ends);
        });
        self.queue.reserve(bodies.len());
        let places = 0..bodies.len() as u32;
        (self.queue).extend(places.filter(|&place| self.progress[place as usize].is_queued));
        while let Some(place) = self.queue.pop().map(|place| place as usize) {
            let (progress, body) = (&mut self.progress[place], &bodies[place]);
            progress.is_queued = false;
            let last = if body.room_made == Vec3::ZERO {
                Restraint::Held
            } else {
                Restraint::Escorted
            };
            if progress.restraint == last || !member(place).went_too_deep(&self.ends) {
                continue;
            }
            let stride = solver.stride(place, body).unwrap_or(body.wish);
            let (restraint, stride, rise) =
                member(place).restrain(progress.restraint, stride, &self.ends);
            progress.restraint = restraint;
            self.ends[place] = step_again(place, stride, rise);
            let others = neighbours[place].links().iter().map(Link::other);
            for place in others.chain([place]) {
                if !core::mem::replace(&mut self.progress[place].is_queued, true) {
                    self.queue.push(place as u32);
                }
            }
        }
    }
}

/// One member among all.
struct Member<'a> {
    place: usize,
    bodies: &'a [Body],
    neighbours: &'a [Neighbours],
}

impl Member<'_> {
    fn body(&self) -> &Body {
        &self.bodies[self.place]
    }

    fn links(&self) -> &[Link] {
        self.neighbours[self.place].links()
    }

    /// The rise at which it keeps its height among the others, who may be in a lift.
    fn resting_rise(&self) -> f32 {
        let lift = |link: &Link| self.bodies[link.other()].lift;
        match self.body().lift {
            Some(_) => 0.0,
            None => self.links().iter().find_map(lift).unwrap_or(0.0),
        }
    }

    /// Whether it took more than its half of the room to someone that it ends too deep in.
    fn went_too_deep(&self, ends: &[Pose]) -> bool {
        let body = self.body();
        let lift = body.lift.unwrap_or_else(|| self.resting_rise());
        let moved = (ends[self.place].center - body.pose.center).as_vec3() - body.pose.up * lift;
        let distance = moved.length();
        self.links().iter().any(|link| {
            let (other, theirs) = (&self.bodies[link.other()], &self.neighbours[link.other()]);
            let allowed = allowed_depth(link, body, other);
            let half = (allowed - link.depth) / 2.0;
            let normal = || body.pose.offset_from(&other.pose).normalize_or_zero();
            // One with a full list may not have this member on it, to have it checked again.
            let is_unwatched = || theirs.unlisted_room.is_some() && !theirs.is_in_pile;
            distance > half
                && -moved.dot(normal()) > half
                && (is_unwatched() || self.deepest_on_the_way(link.other(), ends) > allowed)
        })
    }

    /// The overlap at the end, or on the way for two that are fast enough to pass through each other.
    fn deepest_on_the_way(&self, other: usize, ends: &[Pose]) -> f32 {
        let (mut end, theirs) = (ends[self.place], &ends[other]);
        let (depth, start) = (end.depth_in(theirs), &self.body().pose);
        let other = &self.bodies[other].pose;
        let travel = ((end.center - theirs.center) - (start.center - other.center)).as_vec3();
        if travel.length() <= start.radius.min(other.radius) {
            return depth;
        }
        let nearest = -start.offset_from(other).dot(travel) / travel.length_squared();
        end.center -= (travel * (1.0 - nearest.clamp(0.0, 1.0))).as_dvec3();
        depth.max(end.depth_in(theirs))
    }

    /// The next restraint after `last`, with its stride and, if that must change, its rise.
    fn restrain(
        &self,
        last: Restraint,
        stride: Vec3,
        ends: &[Pose],
    ) -> (Restraint, Vec3, Option<f32>) {
        let (restraint, stride) = match last {
            Restraint::None => (Restraint::Clipped, self.clip(stride)),
            Restraint::Clipped => (Restraint::Vertical, Vec3::ZERO),
            Restraint::Vertical => return (Restraint::Held, Vec3::ZERO, Some(self.resting_rise())),
            _ => {
                return (
                    Restraint::Escorted,
                    self.way_along(ends),
                    Some(self.resting_rise()),
                );
            }
        };
        (restraint, stride, self.clip_rise(stride))
    }

    /// The stride with which it keeps its place beside the member that it ends deepest in.
    fn way_along(&self, ends: &[Pose]) -> Vec3 {
        let depth = |link: &&Link| ends[self.place].depth_in(&ends[link.other()]);
        let deepest = self
            .links()
            .iter()
            .max_by(|a, b| depth(a).total_cmp(&depth(b)));
        deepest.map_or(Vec3::ZERO, |it| {
            self.bodies[it.other()].drift - self.body().drift
        })
    }

    /// For each neighbour, the direction from it and how far this member may go against that.
    fn halves(&self) -> impl Iterator<Item = (Vec3, f32)> {
        self.links().iter().map(|link| {
            let (body, other) = (self.body(), &self.bodies[link.other()]);
            let room = (AIMED * max_depth(body, other) - link.depth).max(0.0);
            let normal = body.pose.offset_from(&other.pose).normalize_or_zero();
            (normal, room / 2.0)
        })
    }

    fn clip(&self, stride: Vec3) -> Vec3 {
        let (up, mut all) = (
            self.body().pose.up,
            List::<_, { 2 * MAX_NEIGHBOURS }>::new(),
        );
        let members = (self.halves()).filter_map(|(normal, half)| Plane::facing(normal, half, up));
        for plane in members.chain(self.body().walls().iter().copied()) {
            all.push(plane);
        }
        planes::clip(stride, up, &all)
    }

    /// A fall onto a head slows to the pace at which the two slide apart. Turning the fall aside
    /// instead would throw them.
    fn clip_rise(&self, stride: Vec3) -> Option<f32> {
        let (body, resting) = (self.body(), self.resting_rise());
        let mut clipped = None;
        for (normal, half) in self.halves() {
            let (up_dot, left) = (normal.dot(body.pose.up), half + normal.dot(stride));
            let rise = clipped.unwrap_or(body.rise) - resting;
            if up_dot.abs() > MIN_SUPPORT_UP_DOT as f32 && -rise * up_dot > left.max(0.0) {
                clipped = Some(resting - left.max(0.0) / up_dot);
            }
        }
        clipped
    }
}

/// The deepest that a pair may end. One that starts past the limit gets no deeper, but for rounding.
#[inline]
fn allowed_depth(link: &Link, body: &Body, other: &Body) -> f32 {
    let limit = max_depth(body, other);
    match link.depth > limit {
        true => link.depth + NOISE as f32 * body.tolerance,
        false => link.depth.max(CHECKED * limit),
    }
}
