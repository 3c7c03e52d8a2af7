//! A small world for unit tests: a floor and some boxes, searched one by one.

use fastrand::Rng;
use glam::{DVec3, Vec3};

use crate::contract::{Hit, Overlap, PhysicsQuery};
use crate::geometry::{Capsule, Cuboid, HalfSpace, Obstacle};

pub(crate) const RADIUS: f32 = 0.4;
pub(crate) const HEIGHT: f32 = 1.8;

/// The floor is collider 0, and the boxes follow.
pub(crate) struct TestWorld {
    floor: HalfSpace,
    boxes: Vec<Cuboid>,
}

pub(crate) fn random_direction(random: &mut Rng) -> DVec3 {
    (DVec3::new(random.f64(), random.f64(), random.f64()) - 0.5).normalize()
}

impl TestWorld {
    /// A floor at the height 0, with `boxes` on it.
    pub fn with(boxes: &[Cuboid]) -> Self {
        Self {
            floor: HalfSpace::new(Vec3::ZERO, Vec3::Y),
            boxes: boxes.to_vec(),
        }
    }

    /// A capsule that stands along `up` on a floor, with its feet as its origin. Boxes lie within a
    /// few metres, clear of it.
    pub fn resting(up: DVec3, random: &mut Rng) -> (Self, Capsule) {
        let feet = (random_direction(random) * 20.0).as_vec3();
        let capsule = Capsule::new(feet, up.as_vec3() * (HEIGHT / 2.0 - RADIUS), RADIUS)
            .translated(up.as_vec3() * (HEIGHT / 2.0));
        let mut scatter = |_| {
            let center = feet + (random_direction(random) * 2.0 * random.f64()).as_vec3();
            Cuboid::new(center, Vec3::splat(0.05 + 0.4 * random.f32()))
        };
        let boxes = (0..4).map(&mut scatter);
        let world = Self {
            floor: HalfSpace::new(feet, up),
            boxes: boxes
                .filter(|it| it.overlap(&capsule, ()).is_none())
                .collect(),
        };
        (world, capsule)
    }
}

impl PhysicsQuery for TestWorld {
    type ColliderId = usize;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(usize) -> bool,
    ) -> Option<Hit<usize>> {
        let boxes = (1..).zip(&self.boxes);
        (boxes.filter_map(|(id, cuboid)| cuboid.sweep(capsule, direction, distance, id)))
            .chain(self.floor.sweep(capsule, direction, distance, 0))
            .filter(|hit| accept(hit.collider))
            .reduce(|best, hit| if hit.precedes(&best) { hit } else { best })
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<usize>)) {
        let boxes = (1..).zip(&self.boxes);
        (boxes.filter_map(|(id, cuboid)| cuboid.overlap(capsule, id)))
            .chain(self.floor.overlap(capsule, 0))
            .for_each(visit);
    }
}
