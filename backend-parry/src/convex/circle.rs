//! The least of a function over a circle of directions.

use avoidance_core::glam::DVec3;

/// Samples are about 3° apart, which tells the few hollows of a convex outline from each other.
const SAMPLES: usize = 128;

/// Each step halves the range round a hollow, so these take it to a billionth of a radian.
const HALVINGS: usize = 26;

/// The unit direction at right angles to the unit `pole` for which `cost` is least.
pub(super) fn least(pole: DVec3, cost: &dyn Fn(DVec3) -> f64) -> DVec3 {
    let (x, y) = pole.any_orthonormal_pair();
    // Going round a square needs no trigonometry, whose bits differ between machines.
    let sample = |turns: f64| {
        let zigzag = |turns: f64| (4.0 * (turns - turns.floor()) - 2.0).abs() - 1.0;
        let direction = (x * zigzag(turns) + y * zigzag(turns - 0.25)).normalize();
        Sample {
            turns,
            direction,
            cost: cost(direction),
        }
    };
    let spacing = 1.0 / SAMPLES as f64;
    let samples: [_; SAMPLES] = std::array::from_fn(|index| sample(index as f64 * spacing));
    let is_hollow = |&index: &usize| {
        let neighbours = [index + 1, index + SAMPLES - 1].map(|next| samples[next % SAMPLES].cost);
        neighbours.iter().all(|&next| samples[index].cost <= next)
    };
    let bottom = |index: usize| {
        let (mut best, mut step) = (samples[index], spacing);
        for _ in 0..HALVINGS {
            step /= 2.0;
            best = (best.cheaper(sample(best.turns - step))).cheaper(sample(best.turns + step));
        }
        best
    };
    let bottoms = (0..SAMPLES).filter(is_hollow).map(bottom);
    bottoms.fold(samples[0], Sample::cheaper).direction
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
