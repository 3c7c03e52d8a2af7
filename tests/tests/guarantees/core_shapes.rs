//! A port with no engine: a list of hulls, cylinders and cones, measured by the core's geometry alone.

use std::collections::BTreeMap;

use avoidance_conformance::backend::{Borrower, Engine};
use avoidance_conformance::scene::{Body, Pose, Shape};
use avoidance_conformance::{Backend, Scene, suite};
use avoidance_core::geometry::{Axis, Cylinder, Hull, Obstacle, Placed, Separation};
use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, Hit, Motion, Overlap, PhysicsQuery};

struct Solid<'a>(&'a Shape);

impl Obstacle for Solid<'_> {
    fn separation(&self, axis: &Axis) -> Separation {
        match *self.0 {
            Shape::Hull { ref points } => Hull::new(points).separation(axis),
            Shape::Cylinder { radius, height } => {
                Cylinder::new(height / 2.0, radius).separation(axis)
            }
            Shape::Cone { radius, height } => {
                Cylinder::tapered(height / 2.0, radius, 0.0).separation(axis)
            }
            Shape::Rounded { ref inner, radius } => {
                Solid(inner).separation(axis).rounded(radius.into())
            }
            _ => panic!("a {} is not played here", self.0.name()),
        }
    }
}

#[derive(Default)]
struct Solids(BTreeMap<usize, Body>);

impl Solids {
    fn each(&self) -> impl Iterator<Item = (usize, Placed<Solid<'_>>)> {
        self.0.iter().map(|(&id, Body { shape, pose, .. })| {
            (id, Placed::new(Solid(shape), pose.position, pose.rotation))
        })
    }
}

impl PhysicsQuery for Solids {
    type ColliderId = usize;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(usize) -> bool,
    ) -> Option<Hit<usize>> {
        let accepted = self.each().filter(|&(id, _)| accept(id));
        let hits = accepted.filter_map(|(id, solid)| solid.sweep(capsule, direction, distance, id));
        hits.reduce(|best, hit| if hit.precedes(&best) { hit } else { best })
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<usize>)) {
        (self
            .each()
            .filter_map(|(id, solid)| solid.overlap(capsule, id)))
        .for_each(visit);
    }
}

impl Backend for Solids {
    type Id = usize;
    const NAME: &'static str = "solids";

    fn new(_: &Scene) -> Self {
        Self::default()
    }

    fn insert(&mut self, index: usize, body: &Body) -> Result<(), String> {
        self.0.insert(index, body.clone());
        Ok(())
    }

    fn place(&mut self, index: usize, pose: Pose, _: Option<Motion>) {
        self.0.entry(index).and_modify(|body| body.pose = pose);
    }

    fn remove(&mut self, index: usize) {
        self.0.remove(&index);
    }

    fn lend(&mut self, borrower: &mut Borrower<usize>) {
        borrower(self, &|id| id);
    }
}

#[test]
fn the_cores_hulls_cylinders_and_cones_keep_every_clause_of_the_contract() {
    let cases = suite::cases(Engine::of::<Solids>());
    for shape in ["hull", "cylinder", "cone"] {
        let is_on_shape = |name: &str| name.starts_with("contract::") && name.ends_with(shape);
        let cases: Vec<_> = cases.iter().filter(|it| is_on_shape(it.name())).collect();
        assert!(!cases.is_empty());
        for case in cases {
            assert_eq!(case.run(), Ok(()), "{}", case.name());
        }
    }
}
