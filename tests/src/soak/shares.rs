//! Cuts a soak into shares that any thread can walk, and adds them up in order. The cut depends only
//! on the options, so the number of threads changes no result.

use std::ops::ControlFlow;

use super::crew::{Crew, threads_for};
use super::shrink::Case;
use super::{Fault, Options, Soaked, moving};
use crate::backend::Engine;
use crate::play::{Clause, PlayError};
use crate::scene::Scene;
use avoidance_core::glam::Vec3;

/// A share's number goes into its seed from this bit on, clear of the seeds that follow it.
const SHARE_BIT: u32 = 40;

/// Some of the moves of one seed.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub seed: u64,
    /// Among the shares of its seed.
    pub number: usize,
    /// The moves of all shares before it.
    pub before: u64,
    pub moves: u64,
}

/// Each seed has the shares that it would have alone.
fn shares(options: &Options, size: u64) -> impl Iterator<Item = Share> {
    let (seeds, mut end) = (u64::from(options.seeds.max(1)), 0);
    (0..seeds).flat_map(move |index| {
        let start = end;
        end += (options.moves - start) / (seeds - index);
        let (end, seed) = (end, options.seed.wrapping_add(index));
        (0..(end - start).div_ceil(size)).map(move |number| Share {
            seed: seed.wrapping_add(number << SHARE_BIT),
            number: number as usize,
            before: start + number * size,
            moves: size.min(end - start - number * size),
        })
    })
}

/// What some shares have found.
#[derive(Default)]
pub(super) struct Findings {
    pub soaked: Soaked,
    /// Where each fault on a level was, until it is added to the spots.
    pub places: Vec<(Clause, Vec3)>,
    /// The faults to keep, not shrunk yet.
    pub cases: Vec<Case>,
    /// The free mover's stalls that a slope explains, which are faults only if there are too many.
    pub slides: Vec<Case>,
    /// The faults to keep from moving worlds and crowds.
    pub rides: Vec<moving::Case>,
}

/// A whole soak, but for how one share is walked.
pub(super) struct Plan<'a> {
    pub level: &'a Scene,
    pub engine: Engine,
    pub options: &'a Options,
    pub share_moves: u64,
}

impl Plan<'_> {
    pub fn run<Kept>(
        &self,
        walk: impl Fn(&mut Option<Kept>, Share) -> Result<Findings, PlayError> + Sync,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Soaked, PlayError> {
        let threads = threads_for(self.level, self.options.threads);
        let mut all = Findings {
            soaked: Soaked::new(self.level.mode),
            ..Findings::default()
        };
        let add = |found| match found {
            Ok(found) => {
                self.add(&mut all, found);
                progress(all.soaked.moves);
                ControlFlow::Continue(())
            }
            Err(error) => ControlFlow::Break(error),
        };
        let shares = shares(self.options, self.share_moves);
        match Crew::hire(threads, walk, |crew| crew.each(shares, add)) {
            ControlFlow::Break(error) => Err(error),
            ControlFlow::Continue(()) => Ok(self.finish(all, threads)),
        }
    }

    fn add(&self, all: &mut Findings, found: Findings) {
        let keep = self.options.keep;
        all.soaked.add(found.soaked);
        for (clause, position) in found.places {
            all.soaked.add_spot(clause, position, self.level);
        }
        keep_first(&mut all.cases, found.cases, keep, |it| it.failure.clause);
        keep_first(&mut all.slides, found.slides, keep, |it| it.failure.clause);
        keep_first(&mut all.rides, found.rides, keep, |it| it.failure.clause);
    }

    fn finish(&self, mut all: Findings, threads: usize) -> Soaked {
        if all.soaked.stalls_too_often() {
            for case in all.slides.iter().filter(|it| it.world.is_none()) {
                (all.soaked).add_spot(case.failure.clause, case.position, self.level);
            }
            all.cases.append(&mut all.slides);
        }
        let mut faults = shrunk(threads, all.cases, |case| Fault {
            spot: (all.soaked).spot_at(case.failure.clause, case.position, self.level),
            ..case.shrunk(self.engine).into_fault()
        });
        faults.extend(shrunk(threads, all.rides, |it| it.into_fault(self.engine)));
        all.soaked.faults = faults;
        all.soaked
    }
}

/// Adds those of `more` that leave at most `keep` of each clause.
fn keep_first<T>(kept: &mut Vec<T>, more: Vec<T>, keep: usize, clause: impl Fn(&T) -> Clause) {
    for case in more {
        if kept.iter().filter(|it| clause(it) == clause(&case)).count() < keep {
            kept.push(case);
        }
    }
}

fn shrunk<T: Send>(
    threads: usize,
    cases: Vec<T>,
    shrink: impl Fn(T) -> Fault + Sync,
) -> Vec<Fault> {
    let mut faults = Vec::new();
    let add = |fault| {
        faults.push(fault);
        ControlFlow::<()>::Continue(())
    };
    let work = |_: &mut Option<()>, case| shrink(case);
    _ = Crew::hire(threads.min(cases.len()), work, |crew| crew.each(cases, add));
    faults
}
