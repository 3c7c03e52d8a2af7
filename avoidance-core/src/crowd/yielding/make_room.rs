//! Makes room for members that the world moves into others, as a vehicle's wall does to those in the air.
//!
//! Such a member cannot hold back, so mass does not count. Whoever is in its way gives way wholly, and
//! hands the push on.

use alloc::collections::VecDeque;

use glam::Vec3;

use super::body::Body;
use super::limit::{AIMED, max_depth};
use super::neighbours::{Link, Neighbours};
use super::solver::Solver;

/// A push is handed on at most this many times for each member, in case there is no room.
const MAX_VISITS: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct MakeRoom {
    /// Those that have moved, and whose neighbours must be checked. It never holds over two for each.
    queue: VecDeque<u32>,
}

impl MakeRoom {
    pub fn run(&mut self, bodies: &[Body], neighbours: &[Neighbours], solver: &mut Solver) {
        let (count, queue) = (bodies.len(), &mut self.queue);
        let is_moved_into_others = |&place: &usize| {
            let body = &bodies[place];
            let is_closing =
                |link: &Link| closing(link, body, &bodies[link.other()]) > body.tolerance;
            body.drift != Vec3::ZERO && neighbours[place].links().iter().any(is_closing)
        };
        queue.clear();
        queue.reserve(2 * count);
        queue.extend((0..count).filter(is_moved_into_others).map(|it| it as u32));
        for _ in 0..MAX_VISITS * count {
            let Some(place) = queue.pop_front().map(|it| it as usize) else {
                return;
            };
            for link in neighbours[place].links() {
                for moved in part(place, link, bodies, solver).into_iter().flatten() {
                    if queue.len() < 2 * count && queue.back() != Some(&(moved as u32)) {
                        queue.push_back(moved as u32);
                    }
                }
            }
        }
    }
}

/// How much nearer the world has moved the two of `link`.
fn closing(link: &Link, body: &Body, other: &Body) -> f32 {
    (other.drift - body.drift).dot(link.normal)
}

/// Moves the other member of `link` back to the limit, and the one at `place` by what a wall leaves of
/// that. It gives those that have moved.
fn part(place: usize, link: &Link, bodies: &[Body], solver: &mut Solver) -> [Option<usize>; 2] {
    let (body, other) = (&bodies[place], &bodies[link.other()]);
    let before = link.parting - closing(link, body, other);
    let allowed = before.max(AIMED * max_depth(body, other));
    [(link.other(), -link.normal), (place, link.normal)].map(|(mover, direction)| {
        let excess = solver.overlap(place, link) - allowed;
        let closing_speed =
            body.drift.distance(other.drift) + body.wish.length().max(other.wish.length());
        let pace = closing_speed.max(solver.pace(place).max(solver.pace(link.other())));
        (excess > body.tolerance && solver.shove(mover, &bodies[mover], direction * excess, pace))
            .then_some(mover)
    })
}
