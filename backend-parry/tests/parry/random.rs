//! Seeded random input, and queries in a form that can be compared.

use avoidance_parry::glam::{Quat, Vec3};
use avoidance_parry::{Capsule, Collider, ColliderHandle, Hit, Overlap, PhysicsQuery, World};

pub type Query<'a> = &'a dyn PhysicsQuery<ColliderId = ColliderHandle>;

/// Even seeds snap numbers to a coarse grid, so that shapes are often parallel, coincident or touching.
pub struct Random(pub fastrand::Rng, bool);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed), seed.is_multiple_of(2))
    }

    /// From -1 to 1.
    pub fn number(&mut self) -> f32 {
        let number = self.0.f32() * 2.0 - 1.0;
        if self.1 {
            (number * 2.0).round() / 2.0
        } else {
            number
        }
    }

    pub fn vector(&mut self) -> Vec3 {
        Vec3::new(self.number(), self.number(), self.number())
    }

    pub fn direction(&mut self) -> Vec3 {
        self.vector().normalize_or(Vec3::X)
    }

    pub fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.0.usize(..N)]
    }

    pub fn rotation(&mut self) -> Quat {
        let (yaw, any) = (
            Quat::from_rotation_y(self.number()),
            Quat::from_scaled_axis(self.vector() * 3.0),
        );
        self.pick([Quat::IDENTITY, yaw, any])
    }

    pub fn capsule(&mut self, center: Vec3) -> Capsule {
        let tilted = self.vector();
        let half = self.pick([Vec3::ZERO, Vec3::Y * 0.5, Vec3::Y * 0.5, tilted]);
        Capsule::new(center, half, self.pick([0.001, 0.25, 0.4]))
    }
}

pub fn world_of(colliders: impl IntoIterator<Item = impl Into<Collider>>) -> World {
    let mut world = World::new();
    for collider in colliders {
        world.insert(collider).unwrap();
    }
    world
}

pub fn cast(query: Query, capsule: &Capsule, direction: Vec3, distance: f32) -> Option<Hit<()>> {
    let hit = query.capsule_cast(capsule, direction, distance, &|_| true);
    hit.map(|hit| hit.with_collider(()))
}

/// Deepest first.
pub fn overlaps(query: Query, capsule: &Capsule) -> Vec<Overlap<()>> {
    let mut found = Vec::new();
    query.overlap_capsule(capsule, &mut |overlap| {
        found.push(overlap.with_collider(()))
    });
    let key = |it: &Overlap<()>| {
        (
            -it.depth,
            it.normal.to_array(),
            it.point.to_array(),
            it.is_face,
        )
    };
    found.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap());
    found
}
