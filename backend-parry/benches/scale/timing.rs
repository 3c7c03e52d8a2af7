//! Times jobs in interleaved rounds, so that load on the machine slows all of them alike.

use std::time::{Duration, Instant};

/// Each job counts with its best round, since noise only ever adds.
const ROUNDS: usize = 16;

/// Work that can be repeated, and how many units it has.
pub struct Job<'a> {
    units: usize,
    work: Box<dyn FnMut() + 'a>,
}

impl<'a> Job<'a> {
    pub fn new(units: usize, work: impl FnMut() + 'a) -> Self {
        let work = Box::new(work);
        Self { units, work }
    }
}

/// The nanoseconds that each job takes for one unit.
pub fn time_interleaved<const N: usize>(mut jobs: [Job; N]) -> [f64; N] {
    let mut best = [Duration::MAX; N];
    for _ in 0..ROUNDS {
        for (job, best) in jobs.iter_mut().zip(&mut best) {
            let started = Instant::now();
            (job.work)();
            *best = started.elapsed().min(*best);
        }
    }
    std::array::from_fn(|index| best[index].as_secs_f64() * 1e9 / jobs[index].units as f64)
}

pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

pub fn report(name: &str, ratio: f64, target: Target) {
    let (bound, limit, holds) = match target {
        Target::AtMost(limit) => ("at most", limit, ratio <= limit),
        Target::AtLeast(limit) => ("at least", limit, ratio >= limit),
    };
    let verdict = if holds { "met" } else { "MISSED" };
    println!("  {name}: {ratio:.2}x (target {bound} {limit}x: {verdict})");
}
