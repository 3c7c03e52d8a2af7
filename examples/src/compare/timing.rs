//! Times movers fairly on a machine that is doing other things too.
//!
//! The walks are cut into heats, and every mover runs a heat before any starts the next, so that a
//! slow spell falls on all alike. A heat is long enough that refilling the caches counts for little.
//! Within it the clock is read after every move. All this is repeated for some rounds, and the best
//! times count: the movers do the same work each round, and noise only ever adds.
//!
//! The percentile is that of each move's best time. The mean is that of laps of a few moves, since
//! the best reading of a coarse clock is too low by up to one of its steps, which would flatter the
//! fastest mover. Laps are short so that even the slowest gets through some of them uninterrupted.

use std::hint::black_box;
use std::iter::once;
use std::time::Instant;

use avoidance_core::glam::Vec3;
use avoidance_core::{Config, Mover, PhysicsQuery};

use super::walks::{Controls, SHAPE, WALK_MOVES, Walk};

/// Moves whose time counts as one toward the mean.
const LAP_MOVES: usize = 15;
const WALK_LAPS: usize = WALK_MOVES / LAP_MOVES;
const _: () = assert!(WALK_LAPS * LAP_MOVES == WALK_MOVES);
/// Walks that one mover makes before it is the next one's turn.
const HEAT_WALKS: usize = 20;
/// Enough walks for the clock to be timed undisturbed in some.
const CLOCK_ROUNDS: usize = 100;

/// A mover with its world, which sets up its view of that world and makes the walks of a heat.
pub type Entrant = Box<dyn FnMut(Heat<'_>)>;

/// How one move ended.
#[derive(Clone, Copy, Debug, Default)]
pub struct End {
    /// The capsule's lowest point.
    pub position: Vec3,
    /// Whether a character says that it is on the ground.
    pub is_grounded: bool,
    /// A character's upward speed, from which its next tick starts.
    pub rise_speed: f32,
}

/// What one mover did on one walk.
#[derive(Clone, Debug)]
pub struct Trace {
    pub ends: [End; WALK_MOVES],
    /// In nanoseconds, each with one reading of the clock for each move.
    best_moves: [u32; WALK_MOVES],
    best_laps: [u32; WALK_LAPS],
}

impl Trace {
    fn blank() -> Self {
        Self {
            ends: [End::default(); WALK_MOVES],
            best_moves: [u32::MAX; WALK_MOVES],
            best_laps: [u32::MAX; WALK_LAPS],
        }
    }

    /// Makes one walk, and keeps each time that is better than the one so far.
    fn record<I: Copy>(&mut self, inputs: &[I; WALK_MOVES], mut step: impl FnMut(I) -> End) {
        let mut readings = [Instant::now(); WALK_MOVES + 1];
        readings[0] = Instant::now();
        for (index, &input) in inputs.iter().enumerate() {
            self.ends[index] = step(black_box(input));
            readings[index + 1] = Instant::now();
        }
        let keep_best = |bests: &mut [u32], moves: usize| {
            for (index, best) in bests.iter_mut().enumerate() {
                let time = readings[(index + 1) * moves] - readings[index * moves];
                *best = u32::try_from(time.as_nanos()).map_or(*best, |time| time.min(*best));
            }
        };
        keep_best(&mut self.best_moves, 1);
        keep_best(&mut self.best_laps, LAP_MOVES);
    }
}

/// Some walks for one mover to make.
pub struct Heat<'a> {
    walks: &'a [Walk],
    traces: &'a mut [Trace],
}

impl Heat<'_> {
    /// The first walk is made twice. Its first moves find the caches full of another mover, in every
    /// round, and are just enough to set the percentile.
    fn for_each_walk(self, mut make: impl FnMut(&Walk, &mut Trace)) {
        for index in once(0).chain(0..self.walks.len()) {
            make(&self.walks[index], &mut self.traces[index]);
        }
    }

    /// Walks a character. `spawn` makes its state from a start, and only `step` is timed.
    pub fn play<S>(self, spawn: impl Fn(Vec3) -> S, mut step: impl FnMut(&mut S, Controls) -> End) {
        self.for_each_walk(|walk, trace| {
            let mut state = spawn(walk.start);
            trace.record(&walk.controls, |controls| step(&mut state, controls));
        });
    }

    /// The same for a free mover, whose `step` takes a displacement and returns where it ends.
    pub fn run<S>(self, spawn: impl Fn(Vec3) -> S, mut step: impl FnMut(&mut S, Vec3) -> Vec3) {
        self.for_each_walk(|walk, trace| {
            let mut state = spawn(walk.start);
            trace.record(&walk.moves, |displacement| End {
                position: step(&mut state, displacement),
                ..End::default()
            });
        });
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
    let mut traces = vec![vec![Trace::blank(); walks.len()]; entrants.len()];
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

/// What a move takes, in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    pub mean: f64,
    /// The 99.9th percentile.
    pub p999: f64,
}

impl Time {
    /// Of at least one trace, less the time that reading the clock took.
    pub fn of(traces: &[Trace]) -> Self {
        Self::less_clock(traces, clock_cost())
    }

    fn less_clock(traces: &[Trace], clock: f64) -> Self {
        let mut moves: Vec<_> = traces.iter().flat_map(|trace| trace.best_moves).collect();
        let laps = traces.iter().flat_map(|trace| trace.best_laps);
        let mean = laps.map(f64::from).sum::<f64>() / moves.len() as f64;
        let rank = moves.len() - 1 - moves.len() / 1000;
        let p999 = f64::from(*moves.select_nth_unstable(rank).1);
        let [mean, p999] = [mean, p999].map(|time| (time - clock).max(0.0));
        Self { mean, p999 }
    }
}

/// The time of a move that does nothing.
fn clock_cost() -> f64 {
    let mut trace = Trace::blank();
    for _ in 0..CLOCK_ROUNDS {
        trace.record(&[(); WALK_MOVES], |()| End::default());
    }
    Time::less_clock(&[trace], 0.0).mean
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
            controls: [Controls::default(); WALK_MOVES],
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
            assert_eq!(trace.ends[WALK_MOVES - 1].position, end);
        }
    }

    #[test]
    fn one_move_in_a_thousand_is_slower_than_the_percentile() {
        // 3,000 moves that take from 3,000 ns down to 1 ns, in laps that take 100 ns a move.
        let trace = |walk: usize| Trace {
            best_moves: std::array::from_fn(|tick| (3000 - walk * WALK_MOVES - tick) as u32),
            best_laps: [1500; WALK_LAPS],
            ..Trace::blank()
        };
        let time = Time::less_clock(&(0..50).map(trace).collect::<Vec<_>>(), 20.0);
        assert_eq!((time.mean, time.p999), (80.0, 2977.0));
    }
}
