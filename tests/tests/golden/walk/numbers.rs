//! Random numbers and rotations that have the same bits on every platform.

use avoidance_core::glam::{DQuat, DVec3, Quat, Vec3};

/// Knuth's linear congruential generator. A crate's sequence could change with its version.
pub struct Random(u64);

impl Random {
    pub fn new() -> Self {
        Self(1)
    }

    /// From 0 to under 1.
    pub fn fraction(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005);
        self.0 = self.0.wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    pub fn one_in(&mut self, times: u16) -> bool {
        self.fraction() * f32::from(times) < 1.0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.fraction() * choices.len() as f32) as usize]
    }

    /// A point of the box with these two corners.
    pub fn point(&mut self, [min, max]: [Vec3; 2]) -> Vec3 {
        min + (max - min) * Vec3::new(self.fraction(), self.fraction(), self.fraction())
    }
}

/// The rotation about `(x, y, z)`, whose length is the tangent of half the angle.
pub fn rotation(x: f64, y: f64, z: f64) -> Quat {
    DQuat::from_xyzw(x, y, z, 1.0).normalize().as_quat()
}

/// The rotation by a scaled axis of a few degrees at most, from the series of the tangent.
pub fn small_rotation(scaled_axis: DVec3) -> DQuat {
    let half = scaled_axis / 2.0;
    let vector = half * (1.0 + half.length_squared() / 3.0);
    DQuat::from_xyzw(vector.x, vector.y, vector.z, 1.0).normalize()
}

pub fn rotate(rotation: Quat, vector: Vec3) -> Vec3 {
    (rotation.as_dquat() * vector.as_dvec3()).as_vec3()
}
