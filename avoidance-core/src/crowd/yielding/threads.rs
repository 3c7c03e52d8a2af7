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

/// Replaces what `items` holds with `count` new ones, and keeps its memory.
#[cfg(feature = "rayon")]
pub(super) fn par_fill<T: Send>(
    items: &mut alloc::vec::Vec<T>,
    count: usize,
    make: impl Fn(usize) -> T + Send + Sync,
) {
    let places = (0..count).into_par_iter().with_min_len(MIN_SHARE);
    places.map(make).collect_into_vec(items);
}
