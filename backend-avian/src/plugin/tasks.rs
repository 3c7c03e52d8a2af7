//! Bevy's task pool, and how much of it the controllers use.

use avoidance_core::JobSystem;

use super::bevy::prelude::*;
use super::bevy::tasks::ComputeTaskPool;
use super::bevy_ecs;

/// Fewer steps than this take less time than waking a thread for them.
const MIN_STEPS_A_TASK: usize = 32;

/// More than one, so that a thread which drew easy steps takes over from the others.
const TASKS_A_THREAD: usize = 4;

/// A resource that says into how many tasks on Bevy's `ComputeTaskPool` the controllers' steps are split.
/// Positions, outputs and events are the same, bit for bit, for any number.
///
/// The pool has threads only with Bevy's `multi_threaded` feature, which is one of its defaults.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(alias = "threads", alias = "parallel")]
#[non_exhaustive]
pub enum ControllerTasks {
    /// As many as are worth it: none under 64 controllers, or if the pool has one thread.
    #[default]
    Auto,
    /// This many. With 1 or 0 the pool is not used.
    Exactly(usize),
}

impl ControllerTasks {
    /// `None` if so many `steps` are made on this thread.
    pub(crate) fn pool(self, steps: usize) -> Option<Pool> {
        let pool = ComputeTaskPool::try_get()?;
        let tasks = match (self, pool.thread_num()) {
            (Self::Exactly(tasks), _) => tasks.min(steps),
            (Self::Auto, 0 | 1) => 1,
            (Self::Auto, threads) => (TASKS_A_THREAD * threads).min(steps / MIN_STEPS_A_TASK),
        };
        (tasks > 1).then_some(Pool { pool, tasks })
    }
}

pub(crate) struct Pool {
    pool: &'static ComputeTaskPool,
    tasks: usize,
}

impl JobSystem for Pool {
    fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(usize, &mut T) + Sync) {
        let (size, job) = (items.len().div_ceil(self.tasks).max(1), &job);
        self.pool.scope(|scope| {
            for (number, share) in items.chunks_mut(size).enumerate() {
                scope.spawn(async move {
                    for (index, item) in (number * size..).zip(share) {
                        job(index, item);
                    }
                });
            }
        });
    }
}
