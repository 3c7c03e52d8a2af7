//! What the oracle makes of a mover's positions, once the clock has stopped.

use avoidance_conformance::oracle::Oracle;
use avoidance_core::glam::Vec3;

use super::Contender;
use super::walks::pill;

/// A move is stalled under this share of the level motion that was asked for.
const STALLED_SHARE: f32 = 0.1;

/// The faults in some moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Verdict {
    /// The deepest that a move ended in anything, in metres. Intended slop is part of it.
    pub max_depth: f64,
    pub stalls: usize,
}

impl Verdict {
    /// Takes in one move, from one lowest point to another.
    pub fn add(&mut self, oracle: &Oracle, mover: Contender, [from, to]: [Vec3; 2], asked: Vec3) {
        if !to.is_finite() {
            self.max_depth = f64::INFINITY;
            return;
        }
        let depth = oracle.deepest(&pill(to)).map_or(0.0, |touch| touch.depth);
        self.max_depth = self.max_depth.max(depth);

        let level = asked.with_y(0.0);
        if (to - from).with_y(0.0).length() < STALLED_SHARE * level.length() {
            // A mover that stops its skin's width before a wall is doing as it should.
            let path = level.as_dvec3() + level.as_dvec3().normalize() * mover.skin();
            self.stalls += usize::from(oracle.is_free(&pill(from), path));
        }
    }
}

#[cfg(test)]
mod tests {
    use avoidance_conformance::scene::{Collider, Scene};

    use super::*;

    /// The verdict on a move that asks for 0.05 toward a wall, which the capsule touches at x = 1.6.
    fn verdict(mover: Contender, from: [f32; 2], to: [f32; 2]) -> Verdict {
        let oracle = Oracle::new(&Scene::of([
            Collider::cuboid([20.0, 1.0, 20.0]).at([0.0, -0.5, 0.0]),
            Collider::cuboid([1.0, 4.0, 20.0]).at([2.5, 2.0, 0.0]),
        ]));
        let mut verdict = Verdict::default();
        let ends = [from, to].map(|[x, y]| Vec3::new(x, y, 0.0));
        verdict.add(&oracle, mover, ends, Vec3::new(0.05, -0.02, 0.0));
        verdict
    }

    #[test]
    fn a_stall_is_under_a_tenth_of_a_free_path() {
        let stalls = |from, to| verdict(Contender::AvoidanceParry, [from, 0.0], [to, 0.0]).stalls;
        assert_eq!(stalls(0.0, 0.004), 1);
        assert_eq!(stalls(0.0, 0.006), 0);
        assert_eq!(stalls(1.56, 1.56), 0, "the wall is in the way");
    }

    #[test]
    fn a_skin_excuses_a_stop_just_before_a_wall() {
        let stalls = |mover| verdict(mover, [1.54, 0.0], [1.54, 0.0]).stalls;
        assert_eq!(stalls(Contender::AvoidanceRapier), 1);
        assert_eq!(stalls(Contender::Rapier), 0);
    }

    #[test]
    fn slop_is_depth_and_hides_no_stall() {
        let sunk = verdict(Contender::Box3d, [0.0, -0.005], [0.0, -0.005]);
        assert!((sunk.max_depth - 0.005).abs() < 1e-6, "{sunk:?}");
        assert_eq!(sunk.stalls, 1);
    }
}
