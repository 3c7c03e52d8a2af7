//! A backend that changes one thing about another.

use std::collections::HashMap;
use std::marker::PhantomData;

use avoidance_conformance::backend::{Borrower, Engine};
use avoidance_conformance::backends::Parry;
use avoidance_conformance::scene::{Body, Pose};
use avoidance_conformance::{Ability, Backend, Scene};
use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, Hit, Motion, Overlap, PhysicsQuery};

pub type Id = <Parry as Backend>::Id;
pub type Query<'a> = dyn PhysicsQuery<ColliderId = Id> + 'a;
pub type Run<'a> = dyn FnMut(&dyn PhysicsQuery<ColliderId = Id>) + 'a;

/// The sound world under a twist.
pub struct Inner<'a> {
    pub query: &'a Query<'a>,
    pub pose_of: &'a dyn Fn(Id) -> Pose,
    /// How many of its lengths make a metre.
    pub unit: f32,
}

#[derive(Clone, Copy)]
pub struct Cast<'a> {
    pub capsule: Capsule,
    pub direction: Vec3,
    pub distance: f32,
    pub accept: &'a dyn Fn(Id) -> bool,
}

impl Inner<'_> {
    pub fn cast(&self, cast: Cast) -> Option<Hit<Id>> {
        (self.query).capsule_cast(&cast.capsule, cast.direction, cast.distance, cast.accept)
    }

    pub fn overlaps(&self, capsule: &Capsule) -> Vec<Overlap<Id>> {
        let mut all = Vec::new();
        self.query.overlap_capsule(capsule, &mut |it| all.push(it));
        all
    }
}

/// Every default leaves the backend as it is.
pub trait Twist: 'static {
    const LACKS: &'static [Ability] = &[];
    const FOLLOWS_MOVES: bool = true;
    const FOLLOWS_REMOVALS: bool = true;

    fn scene(_: &mut Scene) {}
    fn body(_: &mut Body) {}
    fn hit(_: &Inner, _: Cast, _: &mut Hit<Id>) {}
    fn overlap(_: &Inner, _: &mut Overlap<Id>) {}
    fn focus(_: &Inner, _: &Capsule, _travel: Vec3, _run: &mut Run) {}

    fn cast(world: &Inner, cast: Cast) -> Option<Hit<Id>> {
        let mut hit = world.cast(cast)?;
        Self::hit(world, cast, &mut hit);
        Some(hit)
    }

    fn overlaps(world: &Inner, capsule: &Capsule) -> Vec<Overlap<Id>> {
        let mut all = world.overlaps(capsule);
        all.iter_mut().for_each(|it| Self::overlap(world, it));
        all
    }

    fn motion(world: &Inner, collider: Id) -> Option<Motion> {
        world.query.motion(collider)
    }
}

pub struct Twisted<T, B = Parry> {
    inner: B,
    poses: HashMap<usize, Pose>,
    unit: f32,
    twist: PhantomData<T>,
}

pub fn twisted<T: Twist>() -> Engine {
    Engine::of::<Twisted<T>>()
}

impl<T: Twist, B: Backend<Id = Id>> Backend for Twisted<T, B> {
    type Id = Id;

    const NAME: &'static str = "twisted";
    const LACKS: &'static [Ability] = T::LACKS;

    fn new(scene: &Scene) -> Self {
        let mut scene = scene.clone();
        T::scene(&mut scene);
        Self {
            inner: B::new(&scene),
            poses: HashMap::new(),
            unit: scene.world_unit(),
            twist: PhantomData,
        }
    }

    fn insert(&mut self, index: usize, body: &Body) -> Result<(), String> {
        let mut body = body.clone();
        T::body(&mut body);
        self.poses.insert(index, body.pose);
        self.inner.insert(index, &body)
    }

    fn place(&mut self, index: usize, pose: Pose, motion: Option<Motion>) {
        if T::FOLLOWS_MOVES {
            self.poses.insert(index, pose);
            self.inner.place(index, pose, motion);
        }
    }

    fn remove(&mut self, index: usize) {
        if T::FOLLOWS_REMOVALS {
            self.inner.remove(index);
        }
    }

    fn lend(&mut self, borrower: &mut Borrower<Id>) {
        self.inner.lend(&mut |query, index_of| {
            let world = Inner {
                query,
                pose_of: &|id| self.poses[&index_of(id)],
                unit: self.unit,
            };
            borrower(&Bent::<T>(&world, PhantomData), index_of);
        });
    }
}

struct Bent<'a, T>(&'a Inner<'a>, PhantomData<T>);

impl<T: Twist> PhysicsQuery for Bent<'_, T> {
    type ColliderId = Id;

    fn capsule_cast(
        &self,
        &capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Id) -> bool,
    ) -> Option<Hit<Id>> {
        let cast = Cast {
            capsule,
            direction,
            distance,
            accept,
        };
        T::cast(self.0, cast)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Id>)) {
        T::overlaps(self.0, capsule).into_iter().for_each(visit);
    }

    fn focus(&self, capsule: &Capsule, travel: Vec3, run: &mut Run) {
        T::focus(self.0, capsule, travel, run);
    }

    fn motion(&self, collider: Id) -> Option<Motion> {
        T::motion(self.0, collider)
    }
}

/// Only the deepest overlap of each collider.
pub fn deepest_of_each(mut all: Vec<Overlap<Id>>) -> Vec<Overlap<Id>> {
    all.sort_by(|a, b| b.depth.total_cmp(&a.depth));
    let mut seen = std::collections::HashSet::new();
    all.retain(|overlap| seen.insert(overlap.collider));
    all
}

/// Only the overlaps of pieces that the axis is clear of.
pub fn shallow_only(world: &Inner, capsule: &Capsule) -> Vec<Overlap<Id>> {
    let mut all = world.overlaps(capsule);
    all.retain(|overlap| overlap.depth < capsule.radius());
    all
}
