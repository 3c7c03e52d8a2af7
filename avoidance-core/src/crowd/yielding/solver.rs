//! Corrects the members' strides so that they do not overlap: position-based Jacobi iterations.

use alloc::vec::Vec;

use glam::Vec3;

use super::body::Body;
use super::neighbours::{MAX_NEIGHBOURS, Neighbours};
use super::threads::Threads;

/// A push travels one member farther in each. What is left stays as overlap for the next tick.
const ITERATIONS: usize = 8;

/// Members whom no walker's push has reached part as equals, or a light one that heavy ones have pinned
/// to a wall would never get free. For this many iterations such a push may still be on its way, so
/// both move only as far as the heavier would.
const EARLY_ITERATIONS: usize = 5;

/// The sum of a member's corrections is divided by this plus [`DAMPING`] times its shares of them,
/// kept between 1 and their number. A lone pair is solved at once, and a crowd does not oscillate.
const BASE_DAMPING: f32 = 0.5;
const DAMPING: f32 = 0.7;

#[derive(Clone, Copy, Debug, Default)]
struct Guess {
    stride: Vec3,
    /// The longest stride of its own or of any member whose push has reached it.
    pace: f32,
    max_stride: f32,
    /// One bit for each link that has pushed.
    pushed_by: u16,
    /// Whether `stride` is no longer just its own wish, clipped by its walls.
    is_changed: bool,
    /// Whether it walks, or a walker's push has reached it.
    is_driven: bool,
    /// Whether the last iteration pushed it.
    is_unsettled: bool,
}

const _: () = assert!(MAX_NEIGHBOURS <= u16::BITS as usize);

#[derive(Clone, Debug, Default)]
pub(super) struct Solver {
    guesses: Vec<Guess>,
    next: Vec<Guess>,
}

impl Solver {
    pub fn run(&mut self, bodies: &[Body], neighbours: &[Neighbours], threads: Threads) {
        self.guesses.resize(bodies.len(), Guess::default());
        self.next.resize(bodies.len(), Guess::default());
        threads.for_each(&mut self.guesses, |place, guess| {
            *guess = Guess::first(&bodies[place], &neighbours[place]);
        });
        for iteration in 0..ITERATIONS {
            let (all, is_early) = (&self.guesses, iteration < EARLY_ITERATIONS);
            threads.for_each(&mut self.next, |place, next| {
                *next = all[place].improved(&bodies[place], &neighbours[place], all, is_early);
            });
            core::mem::swap(&mut self.guesses, &mut self.next);
            if !self.guesses.iter().any(|guess| guess.is_unsettled) {
                break;
            }
        }
    }

    /// The stride to step with, unless the member can keep its own input.
    pub fn stride(&self, place: usize, body: &Body) -> Option<Vec3> {
        let guess = Some(&self.guesses[place]).filter(|guess| guess.is_changed)?;
        // It still leans on a wall that it walks into, so that its step reports the contact.
        let leans = (body.walls().iter())
            .filter(|wall| wall.excess(body.wish) > body.tolerance)
            .filter(|wall| wall.excess(guess.stride) > -body.tolerance / 2.0);
        Some(leans.fold(guess.stride, |sum, wall| sum - wall.normal * body.tolerance))
    }

    /// Whether the link in `slot` has pushed the member at `place`.
    pub fn has_pushed(&self, place: usize, slot: usize) -> bool {
        self.guesses[place].pushed_by & (1 << slot) != 0
    }
}

impl Guess {
    fn first(body: &Body, neighbours: &Neighbours) -> Self {
        // Two that do not list each other each keep to half the room between them.
        let room = neighbours.unlisted_room.filter(|_| !neighbours.is_in_pile);
        let max_stride = body.max_stride().min(room.unwrap_or(f32::MAX) / 2.0);
        let is_too_long = body.wish.length() > max_stride;
        Self {
            stride: body.clip(neighbours.stride.clamp_length_max(max_stride)),
            pace: neighbours.pace,
            max_stride,
            is_changed: is_too_long || neighbours.is_in_pile || body.room_made != Vec3::ZERO,
            is_driven: body.is_walking() || body.refusal.is_some() || body.teams.is_immovable,
            ..Self::default()
        }
    }

    #[inline]
    fn improved(
        mut self,
        body: &Body,
        neighbours: &Neighbours,
        all: &[Self],
        is_early: bool,
    ) -> Self {
        let (mut push, mut turned, mut shares) = (Vec3::ZERO, Vec3::ZERO, 0.0);
        let mut pushes = 0.0;
        for (slot, link) in neighbours.links().iter().enumerate() {
            let other = &all[link.other()];
            let overlap = link.parting - (self.stride - other.stride).dot(link.normal);
            if overlap > 0.0 {
                self.is_driven |= other.is_driven && !link.blocks;
                let share = match (self.is_driven, is_early) {
                    _ if link.blocks => link.blocked_share(self.stride, other.stride),
                    (true, _) => link.share,
                    (false, true) => link.share.min(1.0 - link.share),
                    (false, false) => 0.5,
                };
                let correction = link.normal * (overlap * share);
                push += correction;
                turned += correction * link.turn;
                (shares, pushes) = (shares + share, pushes + 1.0);
                self.pace = self.pace.max(other.pace);
                self.pushed_by |= 1 << slot;
            }
        }
        self.is_unsettled = shares > 0.0;
        if self.is_unsettled {
            let damping = (BASE_DAMPING + DAMPING * shares).clamp(1.0, pushes);
            let stride = self.stride + (push + body.pose.up.cross(turned)) / damping;
            self.stride = (body.clip(stride)).clamp_length_max(self.pace.min(self.max_stride));
            self.is_changed = true;
        }
        self
    }
}
