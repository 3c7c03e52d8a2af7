//! A crowd's step on an engine's own threads.

use alloc::vec::Vec;
use core::fmt::Debug;

use super::body::Body;
use super::threads::Threads;
use super::{CrowdMember, NoRules, YieldingCrowd};
use crate::{ContactRules, PhysicsQuery};

/// An engine's thread pool, for [`YieldingCrowd::step_on`].
#[doc(alias = "task_pool", alias = "parallel_for")]
pub trait JobSystem {
    /// Calls `job` once with each item and its index, in any order and on any threads, and returns when all
    /// calls have ended. One call takes a few microseconds, so give each thread many.
    fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(usize, &mut T) + Sync);

    /// Whether it runs on rayon's pool, which wakes fast enough for the solver's many short passes too.
    #[doc(hidden)]
    fn is_rayon(&self) -> bool {
        false
    }
}

impl<Id: Copy + Eq + Debug + Send> YieldingCrowd<Id> {
    /// Makes a [`step`](Self::step) whose queries of the world run on `jobs`, with the same bits. The
    /// solver stays on the calling thread.
    pub fn step_on<W: PhysicsQuery<ColliderId = Id>>(
        &mut self,
        jobs: &impl JobSystem,
        members: &mut [CrowdMember],
        view: impl Fn(usize, &CrowdMember) -> W + Sync,
    ) {
        self.run_on(jobs, members, view, None::<&NoRules<Id>>);
    }

    pub(crate) fn run_on<W: PhysicsQuery<ColliderId = Id>>(
        &mut self,
        jobs: &impl JobSystem,
        members: &mut [CrowdMember],
        view: impl Fn(usize, &CrowdMember) -> W + Sync,
        rules: Option<&(impl ContactRules<Id> + Sync)>,
    ) {
        let threads = Threads::of(jobs);
        self.sort(members, threads);
        let (tree, count) = (&self.tree, self.tree.len());
        fill(jobs, &mut self.bodies, count, |place| {
            let index = tree.member(place);
            Body::survey(&members[index], &view(index, &members[index]), rules)
        });
        self.solve(threads);
        self.make_outcomes();
        let (tree, bodies, solver) = (&self.tree, &self.bodies, &self.solver);
        jobs.for_each(&mut self.outcomes, |place, outcome| {
            let (index, body) = (tree.member(place), &bodies[place]);
            let stride = solver.stride(place, body);
            members[index].step(|it| view(index, it), rules, body, stride, None, outcome);
        });
        self.finish(members, view, rules, threads);
    }
}

/// Replaces what `items` holds with `count` new ones, and keeps its memory.
fn fill<T: Clone + Send>(
    jobs: &impl JobSystem,
    items: &mut Vec<T>,
    count: usize,
    make: impl Fn(usize) -> T + Sync,
) {
    items.truncate(count);
    if items.len() < count {
        // Any value will do to hold the new places.
        items.resize(count, make(0));
    }
    jobs.for_each(items, |place, item| *item = make(place));
}
