//! The path that a mover reports is no longer than its move could need, so it cannot hide a jump
//! through a wall behind a detour.

use avoidance_core::glam::DVec3;

use crate::play::measure::RESTING_GAP;
use crate::play::step::Step;
use crate::play::{Clause, Failure};
use crate::scene::{Scene, Standing};

/// A path may be this many times as long as asked, for the corners that it is shoved round.
pub(super) const DETOUR: f64 = 1.25;
/// Between the sides of a slot, the free mover can go back and forth within its reach. Its path may be
/// this many times that reach.
const ZIGZAG: f64 = 2.0;
/// The steepest stairs are taken to rise this much for each length that they lead on.
const STAIR_SLOPE: f64 = 2.0;
/// A recovery, or a turn of up, moves a capsule by at most this many of its heights.
const RECOVERY_HEIGHTS: f64 = 2.0;

/// How far a move can need to go.
pub(super) struct Bound {
    /// Zero for the free mover, whose whole path then counts as horizontal.
    up: DVec3,
    /// The length of the path, seen from above.
    length: f64,
    /// How far the path may be above or below its start.
    height: f64,
}

impl Bound {
    /// Platforms, movers and other characters take the capsule no farther than `carried`.
    pub fn new(scene: &Scene, step: &Step, carried: f64) -> Self {
        let (pill, carried) = (step.to.pill, carried + step.drift);
        let mut slack = RESTING_GAP * f64::from(scene.world_unit())
            + 2.0 * step.f32_step() * (step.corners.len() + 1) as f64;
        if step.status != Standing::Clear || step.from.up != step.to.up {
            slack += RECOVERY_HEIGHTS * 2.0 * (pill.half_axis.length() + pill.radius);
        }
        if step.gait.is_none() {
            return Self {
                up: DVec3::ZERO,
                length: DETOUR * (f64::from(step.asked.length()) + carried) + slack,
                height: 0.0,
            };
        }
        let rise = step
            .asked_rise(None)
            .abs()
            .max(step.asked_rise(step.jump).abs());
        let (max_step, snap) = (
            scene.max_step * scene.frame.scale,
            scene.snap * scene.frame.scale,
        );
        let drop = f64::from(snap).max(if scene.flat_foot { pill.radius } else { 0.0 });
        // A rise, a fall, a step and a snap can each slide aside by as much as their length.
        let vertical = rise + f64::from(max_step) + drop;
        let wish = step.level_asked().length();
        let ground_slope = f64::from(scene.max_slope).to_radians().tan();
        let slope = ground_slope.max(STAIR_SLOPE);
        // So can the way back down, where a slope has lifted the foot onto something steep.
        let lift = ground_slope.min(1.0) * wish;
        Self {
            up: step.to.up.as_dvec3(),
            length: DETOUR * (wish + carried) + vertical + lift + slack,
            height: slope * wish + DETOUR * carried + vertical + f64::from(max_step) + slack,
        }
    }

    /// Whether a place at `offset` from the start is within `margin` of what the move can reach.
    pub fn contains(&self, offset: DVec3, margin: f64) -> bool {
        self.horizontal(offset) <= self.length + margin
            && offset.dot(self.up).abs() <= self.height + margin
    }

    pub fn check(&self, step: &Step) -> Option<Failure> {
        let start = step.from.position.as_dvec3();
        let (mut last, mut length, mut height) = (start, 0.0, 0.0_f64);
        let mut farthest = 0.0_f64;
        for corner in step.corners.iter().chain([&step.to.position]) {
            let corner = corner.as_dvec3();
            length += self.horizontal(corner - last);
            height = height.max((corner - start).dot(self.up).abs());
            farthest = farthest.max(corner.distance(start));
            last = corner;
        }
        if step.gait.is_none() {
            length = farthest.max(length / ZIGZAG);
        }
        let (limit, actual, word) = match height > self.height {
            true => (self.height, height, "high"),
            false => (self.length, length, "long"),
        };
        (actual > limit).then(|| {
            let expected = format!("a path at most {limit:.5} {word}");
            let actual = format!("{actual:.5}, from {}", step.from.position);
            Failure::new(Clause::Path, step.tick, expected, actual)
        })
    }

    fn horizontal(&self, offset: DVec3) -> f64 {
        (offset - self.up * offset.dot(self.up)).length()
    }
}
