//! Surfaces that carry the character and stay where they are. Each acts for as long as the foot is on it.

use glam::DVec3;

/// A seam is found to within a 4,096th of the tick's way.
const HALVINGS: usize = 12;

/// The mean velocity of the belts under a walk that starts on one of velocity `first`. `belt_after` gives the
/// one that the walk would end on, if carried at some velocity for a share of the tick.
///
/// Where the next ground would send it back, it stays at the seam, on a blend of the two.
pub(crate) fn belt_over_tick(first: DVec3, belt_after: impl Fn(DVec3, f64) -> DVec3) -> DVec3 {
    let next = belt_after(first, 1.0);
    if next == first {
        return first;
    }
    let on_first = least(|share| belt_after(first, share) != first);
    let blend = |share: f64| first.lerp(next, share * (1.0 - on_first));
    let is_back = |share| belt_after(blend(share), 1.0) == first;
    blend(if is_back(1.0) { least(is_back) } else { 1.0 })
}

/// The least share for which `holds` is true, which it is for 1.
fn least(holds: impl Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..HALVINGS {
        let middle = f64::midpoint(low, high);
        *(if holds(middle) { &mut high } else { &mut low }) = middle;
    }
    high
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where a second's walk at `own` from `start` ends, with a belt of 8 m/s up to x = 0 and a floor beyond.
    fn end_of_walk(start: f64, own: f64) -> f64 {
        let belt_at = |x: f64| DVec3::X * if x < 0.0 { 8.0 } else { 0.0 };
        let mean = belt_over_tick(belt_at(start), |belt, share| {
            belt_at(start + (own + belt.x) * share)
        });
        start + own + mean.x
    }

    #[test]
    fn a_belt_acts_only_while_the_foot_is_on_it() {
        assert_eq!(end_of_walk(-20.0, 2.0), -10.0);
        // Half a second at 10 m/s, and half a second at 2.
        assert!((end_of_walk(-5.0, 2.0) - 1.0).abs() < 0.005);
    }

    #[test]
    fn a_walk_against_a_faster_belt_stays_at_the_seam() {
        for start in [-3.0, -1.0, -0.001] {
            assert!((-0.005..0.0).contains(&end_of_walk(start, -4.0)));
        }
    }
}
