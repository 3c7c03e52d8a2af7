//! Runs the parts of a step on one thread or on rayon's.

#[cfg(feature = "rayon")]
use rayon::prelude::*;

/// Fewer members than this are not worth handing to another thread.
#[cfg(feature = "rayon")]
const MIN_SHARE: usize = 128;

#[derive(Clone, Copy)]
pub(super) enum Threads {
    One,
    #[cfg(feature = "rayon")]
    Many,
}

impl Threads {
    pub fn of(jobs: &impl super::JobSystem) -> Self {
        match jobs.is_rayon() {
            #[cfg(feature = "rayon")]
            true => Self::Many,
            _ => Self::One,
        }
    }

    pub fn for_each<T: Send>(self, items: &mut [T], run: impl Fn(usize, &mut T) + Sync) {
        let run = |(place, item)| run(place, item);
        match self {
            Self::One => items.iter_mut().enumerate().for_each(run),
            #[cfg(feature = "rayon")]
            Self::Many => (items.par_iter_mut().enumerate().with_min_len(MIN_SHARE)).for_each(run),
        }
    }

    pub fn both<T: Send>(self, [a, b]: [&mut [T]; 2], run: impl Fn(&mut [T]) + Sync) {
        match self {
            #[cfg(feature = "rayon")]
            Self::Many if a.len() > MIN_SHARE => rayon::join(|| run(a), || run(b)),
            _ => (run(a), run(b)),
        };
    }
}

/// rayon's thread pool, as a [`JobSystem`](super::JobSystem). Needs the `rayon` feature.
#[cfg(feature = "rayon")]
#[derive(Clone, Copy, Debug, Default)]
pub struct Rayon;

#[cfg(feature = "rayon")]
impl super::JobSystem for Rayon {
    fn for_each<T: Send>(&self, items: &mut [T], job: impl Fn(usize, &mut T) + Sync) {
        Threads::Many.for_each(items, job);
    }

    fn is_rayon(&self) -> bool {
        true
    }
}
