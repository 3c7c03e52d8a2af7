//! Times movers fairly on a machine that is doing other things too.
//!
//! The walks are cut into heats, and every mover runs a heat before any starts the next, so that a
//! slow spell falls on all alike. A heat is long enough that refilling the caches counts for little.
//! Within it the clock is read after every lap of a few moves. All this is repeated for some rounds,
//! and each lap counts with its best time: the movers do the same work each round, and noise only
//! ever adds. Laps are short so that even the slowest mover gets through some of them uninterrupted.

use std::hint::black_box;
use std::time::{Duration, Instant};

use avoidance_core::glam::Vec3;
use avoidance_core::{Config, Mover, PhysicsQuery};

use super::walks::{SHAPE, WALK_MOVES, Walk};

/// Moves between two readings of the clock.
const LAP_MOVES: usize = 15;
const WALK_LAPS: usize = WALK_MOVES / LAP_MOVES;
const _: () = assert!(WALK_LAPS * LAP_MOVES == WALK_MOVES);
/// Walks that one mover makes before it is the next one's turn.
const HEAT_WALKS: usize = 20;

/// A mover with its world, which sets up its view of that world and calls [`Heat::run`].
pub type Entrant = Box<dyn FnMut(Heat<'_>)>;

/// What one mover did on one walk.
#[derive(Clone, Debug)]
pub struct Trace {
    /// The capsule's lowest point after each move.
    pub ends: [Vec3; WALK_MOVES],
    best_laps: [Duration; WALK_LAPS],
}

/// Some walks for one mover to make.
pub struct Heat<'a> {
    walks: &'a [Walk],
    traces: &'a mut [Trace],
}

impl Heat<'_> {
    /// `spawn` makes the mover's state from a start. `step` moves it by a displacement and returns
    /// where it ends. Only `step` is timed.
    pub fn run<S>(self, spawn: impl Fn(Vec3) -> S, mut step: impl FnMut(&mut S, Vec3) -> Vec3) {
        for (walk, trace) in self.walks.iter().zip(self.traces) {
            let mut state = spawn(walk.start);
            let laps = walk.moves.chunks(LAP_MOVES);
            let laps = laps.zip(trace.ends.chunks_mut(LAP_MOVES));
            for ((moves, ends), best) in laps.zip(&mut trace.best_laps) {
                let started = Instant::now();
                for (&displacement, end) in moves.iter().zip(ends) {
                    *end = step(&mut state, black_box(displacement));
                }
                *best = started.elapsed().min(*best);
            }
        }
    }

    /// [`run`](Self::run) for a mover whose only state is its position.
    pub fn slide(self, mut step: impl FnMut(Vec3, Vec3) -> Vec3) {
        self.run(
            |start| start,
            |position, displacement| {
                *position = step(*position, displacement);
                *position
            },
        );
    }

    /// [`slide`](Self::slide) with our free mover, called as a game calls it.
    pub fn slide_in(self, world: &impl PhysicsQuery) {
        let mover = Mover::new(SHAPE, Config::default());
        let mover = mover.expect("the capsule and the default settings are valid");
        self.slide(
            |from, by| match black_box(&mover.move_by(world, from, by)) {
                Ok(moved) => moved.position(),
                // It goes nowhere, which the judge counts as a stall.
                Err(_) => from,
            },
        );
    }
}

/// Has every entrant make every walk `rounds` times. Gives each entrant's traces, in their order.
pub fn race(entrants: &mut [Entrant], walks: &[Walk], rounds: usize) -> Vec<Vec<Trace>> {
    let blank = Trace {
        ends: [Vec3::ZERO; WALK_MOVES],
        best_laps: [Duration::MAX; WALK_LAPS],
    };
    let mut traces = vec![vec![blank; walks.len()]; entrants.len()];
    for round in 0..rounds {
        for (heat, walks) in walks.chunks(HEAT_WALKS).enumerate() {
            // Nobody always goes first.
            for turn in 0..entrants.len() {
                let index = (round + heat + turn) % entrants.len();
                let traces = &mut traces[index][heat * HEAT_WALKS..][..walks.len()];
                entrants[index](Heat { walks, traces });
            }
        }
    }
    traces
}

/// The mean time of a move in nanoseconds, without the time that reading the clock took.
pub fn nanoseconds_per_move(traces: &[Trace]) -> f64 {
    let empty_laps = (0..1000).map(|_| Instant::now().elapsed());
    let clock = empty_laps.min().unwrap_or_default();
    let laps = traces.iter().flat_map(|trace| trace.best_laps);
    let total: Duration = laps.map(|lap| lap.saturating_sub(clock)).sum();
    total.as_secs_f64() * 1e9 / (traces.len() * WALK_MOVES) as f64
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use super::*;

    fn straight_walks(count: usize) -> Vec<Walk> {
        let walk = |index| Walk {
            start: Vec3::Z * index as f32,
            moves: [Vec3::X; WALK_MOVES],
        };
        (0..count).map(walk).collect()
    }

    /// An entrant that meets nothing, and notes each of its turns.
    fn free_flier(name: char, turns: &Rc<RefCell<String>>) -> Entrant {
        let turns = Rc::clone(turns);
        Box::new(move |heat| {
            turns.borrow_mut().push(name);
            heat.slide(|from, by| from + by);
        })
    }

    #[test]
    fn entrants_take_turns_and_each_makes_every_walk() {
        let turns = Rc::default();
        let mut entrants = ['a', 'b', 'c'].map(|name| free_flier(name, &turns));
        let traces = race(&mut entrants, &straight_walks(HEAT_WALKS + 1), 2);

        assert_eq!(*turns.borrow(), ["abc", "bca", "bca", "cab"].concat());
        for (index, trace) in traces.iter().flat_map(|own| own.iter().enumerate()) {
            let end = Vec3::new(WALK_MOVES as f32, 0.0, index as f32);
            assert_eq!(trace.ends[WALK_MOVES - 1], end);
        }
    }
}
