//! Minimises a function over a circle of directions.

use glam::DVec3;

use crate::support::math::floor;

/// Samples are about 3° apart, close enough to separate the few local minima of a convex outline.
const SAMPLES: usize = 128;

/// Each step halves the range round a local minimum, so these narrow it to a billionth of a radian.
const REFINEMENTS: usize = 26;

/// The unit direction perpendicular to the unit `pole` for which `cost` is least. It samples the
/// whole circle, refines each local minimum, and returns the best.
#[inline(never)]
pub(super) fn minimize_on_circle(pole: DVec3, cost: &dyn Fn(DVec3) -> f64) -> DVec3 {
    let (x, y) = pole.any_orthonormal_pair();
    // Directions come from points on a square, because `sin` and `cos` differ between machines.
    let sample = |turns: f64| {
        let triangle_wave = |turns: f64| (4.0 * (turns - floor(turns)) - 2.0).abs() - 1.0;
        let direction = (x * triangle_wave(turns) + y * triangle_wave(turns - 0.25)).normalize();
        Sample {
            turns,
            direction,
            cost: cost(direction),
        }
    };
    let spacing = 1.0 / SAMPLES as f64;
    let samples: [_; SAMPLES] = core::array::from_fn(|index| sample(index as f64 * spacing));
    let is_local_minimum = |&index: &usize| {
        let neighbours = [index + 1, index + SAMPLES - 1].map(|next| samples[next % SAMPLES].cost);
        neighbours.iter().all(|&next| samples[index].cost <= next)
    };
    let refine = |index: usize| {
        let (mut best, mut step) = (samples[index], spacing);
        for _ in 0..REFINEMENTS {
            step /= 2.0;
            best = (best.cheaper(sample(best.turns - step))).cheaper(sample(best.turns + step));
        }
        best
    };
    let minima = (0..SAMPLES).filter(is_local_minimum).map(refine);
    minima.fold(samples[0], Sample::cheaper).direction
}

#[derive(Clone, Copy)]
struct Sample {
    turns: f64,
    direction: DVec3,
    cost: f64,
}

impl Sample {
    fn cheaper(self, other: Self) -> Self {
        if other.cost < self.cost { other } else { self }
    }
}
