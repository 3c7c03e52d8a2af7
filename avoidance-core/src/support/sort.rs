use core::cmp::Ordering;

/// A stable sort for short lists. Each use of the standard library's adds kilobytes to a web build.
pub(crate) fn sort_few<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for next in 1..items.len() {
        let place = items[..next].partition_point(|it| compare(it, &items[next]).is_le());
        (place..next).rev().for_each(|at| items.swap(at, at + 1));
    }
}
