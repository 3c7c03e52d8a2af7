//! Random numbers with few digits, so that a written scene is easy to read.

use avoidance_core::glam::Vec3;
use fastrand::Rng;

pub(super) trait Draw {
    /// A number from `low` to `high`, in whole thousandths.
    fn between(&mut self, low: f32, high: f32) -> f32;

    /// Whether an event with this probability happens.
    fn chance(&mut self, probability: f32) -> bool;

    /// A number within `reach` of 0.
    fn within(&mut self, reach: f32) -> f32 {
        self.between(-reach, reach)
    }

    /// A vector with each part from `low` to `high`.
    fn vector(&mut self, low: f32, high: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.between(low, high)))
    }

    /// A point at height 0, within `reach` of the origin along x and z.
    fn spot(&mut self, reach: f32) -> Vec3 {
        self.vector(-reach, reach).with_y(0.0)
    }

    /// Degrees about up. Levels are mostly built along their axes, so half are right angles.
    fn yaw(&mut self) -> f32 {
        match self.chance(0.5) {
            true => self.between(0.0, 3.0).round() * 90.0,
            false => self.between(0.0, 360.0),
        }
    }
}

impl Draw for Rng {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        ((low + (high - low) * self.f32()) * 1000.0).round() / 1000.0
    }

    fn chance(&mut self, probability: f32) -> bool {
        self.f32() < probability
    }
}
