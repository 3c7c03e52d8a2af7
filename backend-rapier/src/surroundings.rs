//! The world as one [`RapierCharacter`](crate::RapierCharacter) sees it.

use std::ops::ControlFlow;

use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, DynamicBody, Hit, Motion, NearbyBodies, Overlap, PhysicsQuery};
use avoidance_parry::v0_31::visit_leaves;
use rapier3d::prelude::{Aabb, Collider, ColliderHandle};

use crate::own_body::{OwnBody, is_character};
use crate::poses::Poses;
use crate::{RapierSets, View};

/// A view that knows real motions and other characters.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a, W> {
    view: W,
    sets: &'a RapierSets<'a>,
    poses: &'a Poses,
    dt: f32,
}

impl<'a> Surroundings<'a, View<'a>> {
    /// What the collider of `own` would hit, `dt` seconds after `poses` were noted.
    pub fn new(sets: &'a RapierSets<'a>, own: &OwnBody, poses: &'a Poses, dt: f32) -> Self {
        let view = own.filter(View::unfiltered(&sets.query_pipeline()), sets.colliders);
        Self {
            view,
            sets,
            poses,
            dt,
        }
    }

    pub fn only_sensors(mut self) -> Self {
        self.view = self.view.only_sensors();
        self
    }
}

impl<W: PhysicsQuery<ColliderId = ColliderHandle>> PhysicsQuery for Surroundings<'_, W> {
    type ColliderId = ColliderHandle;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(ColliderHandle) -> bool,
    ) -> Option<Hit<ColliderHandle>> {
        self.view.capsule_cast(capsule, direction, distance, accept)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<ColliderHandle>)) {
        self.view.overlap_capsule(capsule, visit);
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(ColliderHandle) -> bool,
        visit: &mut dyn FnMut(Overlap<ColliderHandle>) -> f32,
    ) {
        self.view.deepest_overlaps(capsule, accept, visit);
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = ColliderHandle>),
    ) {
        let (sets, poses, dt) = (self.sets, self.poses, self.dt);
        self.view.focus(capsule, travel, &mut |view| {
            run(&Surroundings {
                view,
                sets,
                poses,
                dt,
            });
        });
    }

    fn motion(&self, collider: ColliderHandle) -> Option<Motion> {
        (self.poses.motion(self.sets, collider, self.dt)).filter(|_| !self.is_character(collider))
    }

    fn is_character(&self, collider: ColliderHandle) -> bool {
        (self.sets.colliders.get(collider)).is_some_and(|it| is_character(it, self.sets.bodies))
    }
}

impl<W> NearbyBodies for Surroundings<'_, W> {
    type ColliderId = ColliderHandle;

    fn visit_near(&self, (low, high): (Vec3, Vec3), visit: &mut dyn FnMut(ColliderHandle)) {
        visit_colliders(self.sets, &Aabb::new(low, high), |handle, collider| {
            let body = collider.parent().and_then(|it| self.sets.bodies.get(it));
            if body.is_some_and(|it| it.is_dynamic()) {
                visit(handle);
            }
        });
    }

    fn dynamic_body(&self, collider: ColliderHandle) -> Option<DynamicBody> {
        self.sets.body_sets().dynamic_body(collider)
    }

    fn is_same_body(&self, a: ColliderHandle, b: ColliderHandle) -> bool {
        let body = |collider| self.sets.colliders.get(collider)?.parent();
        body(a).is_some_and(|it| Some(it) == body(b))
    }

    fn gravity(&self) -> Vec3 {
        self.sets.gravity
    }
}

/// Visits each solid collider whose box in rapier's tree meets `region`.
pub(crate) fn visit_colliders(
    sets: &RapierSets,
    region: &Aabb,
    mut visit: impl FnMut(ColliderHandle, &Collider),
) {
    _ = visit_leaves(sets.query_pipeline().bvh, region, |slot| {
        if let Some((collider, handle)) = sets.colliders.get_unknown_gen(slot)
            && !collider.is_sensor()
        {
            visit(handle, collider);
        }
        ControlFlow::Continue(())
    });
}
