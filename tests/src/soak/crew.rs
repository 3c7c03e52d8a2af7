//! Threads that each keep a world of their own, and whose results come back in the order of their jobs.

use std::collections::HashMap;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use super::shrink::count_pieces;
use crate::scene::{MAX_PIECES, Scene};

/// Jobs are given out this far ahead for each thread, so that one slow job leaves none idle.
const JOBS_AHEAD: usize = 8;

/// How many threads may each hold a copy of `level`: those `asked` for, or one for each core, but
/// no more than fit in the memory that the largest level takes.
pub fn threads_for(level: &Scene, asked: Option<NonZero<usize>>) -> usize {
    let wanted = asked.or_else(|| thread::available_parallelism().ok());
    let copies = MAX_PIECES / count_pieces(level).max(1);
    wanted.map_or(1, NonZero::get).min(copies).max(1)
}

/// Threads that wait for jobs. An engine's world need not be `Send`, so no pool that moves work
/// between threads would do.
#[derive(Debug)]
pub struct Crew<Job, Done> {
    jobs: Sender<(usize, Job)>,
    done: Receiver<(usize, thread::Result<Done>)>,
    /// How many jobs have been given out. Each has its number from this.
    given: usize,
    threads: usize,
}

impl<Job: Send, Done: Send> Crew<Job, Done> {
    /// Lends `lead` a crew that does each job by `work`. The first argument of `work` is what that
    /// thread has kept from its last job.
    pub fn hire<Kept, Answer>(
        threads: usize,
        work: impl Fn(&mut Option<Kept>, Job) -> Done + Sync,
        lead: impl FnOnce(&mut Self) -> Answer,
    ) -> Answer {
        let ((jobs, queue), (report, done)) = (channel(), channel());
        let (queue, work, threads) = (&Mutex::new(queue), &work, threads.max(1));
        let next = || queue.lock().ok()?.recv().ok();
        thread::scope(|scope| {
            for report in vec![report; threads] {
                scope.spawn(move || {
                    let mut kept = None;
                    while let Some((number, job)) = next() {
                        let outcome = catch_unwind(AssertUnwindSafe(|| work(&mut kept, job)));
                        if report.send((number, outcome)).is_err() {
                            break;
                        }
                    }
                });
            }
            lead(&mut Self {
                jobs,
                done,
                given: 0,
                threads,
            })
        })
    }

    /// Gives `take` the result of each job in turn, until it breaks. A job's panic is passed on.
    pub fn each<Stop>(
        &mut self,
        jobs: impl IntoIterator<Item = Job>,
        mut take: impl FnMut(Done) -> ControlFlow<Stop>,
    ) -> ControlFlow<Stop> {
        let (mut jobs, mut early, mut due) = (jobs.into_iter().fuse(), HashMap::new(), self.given);
        loop {
            let room = JOBS_AHEAD * self.threads - (self.given - due);
            for job in jobs.by_ref().take(room) {
                (self.jobs.send((self.given, job))).expect("the queue outlives the crew");
                self.given += 1;
            }
            if due == self.given {
                return ControlFlow::Continue(());
            }
            let outcome = loop {
                if let Some(outcome) = early.remove(&due) {
                    break outcome;
                }
                let (number, outcome) = self.done.recv().expect("every job is answered");
                early.insert(number, outcome);
            };
            due += 1;
            take(outcome.unwrap_or_else(|panic| resume_unwind(panic)))?;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    fn squares(crew: &mut Crew<u32, u32>, stop_at: u32) -> Vec<u32> {
        let mut squares = Vec::new();
        _ = crew.each(0..100, |square| match square == stop_at {
            true => ControlFlow::Break(()),
            false => {
                squares.push(square);
                ControlFlow::Continue(())
            }
        });
        squares
    }

    #[test]
    fn results_keep_their_order_also_after_a_break() {
        // The first job cannot end before the other thread has done two and begun a third.
        let meeting = Barrier::new(2);
        let work = |_: &mut Option<()>, job: u32| {
            if job == 0 || job == 3 {
                meeting.wait();
            }
            job * job
        };
        let (some, all) = Crew::hire(2, work, |it| (squares(it, 16), squares(it, u32::MAX)));
        assert_eq!(some, [0, 1, 4, 9]);
        assert_eq!(all, Vec::from_iter((0..100).map(|it| it * it)));
    }

    #[test]
    #[should_panic = "a broken engine"]
    fn a_panic_reaches_the_lead() {
        let work = |_: &mut Option<()>, _: u32| -> u32 { panic!("a broken engine") };
        Crew::hire(2, work, |crew| squares(crew, 0));
    }
}
