//! The parts of a rapier world that a character only reads.

use avoidance_core::glam::Vec3;
use rapier3d::parry::partitioning::Bvh;
use rapier3d::prelude::{
    Collider, ColliderHandle, ImpulseJointSet, IslandManager, PhysicsWorld, QueryPipeline,
    RigidBody,
};

use crate::bodies::BodySets;
use crate::joints::Joints;

#[derive(Clone, Copy)]
pub(crate) struct Reading<'w> {
    pub tree: &'w Bvh,
    pub sets: BodySets<'w>,
    pub impulse_joints: Option<&'w ImpulseJointSet>,
    pub islands: Option<&'w IslandManager>,
    pub gravity: Vec3,
}

impl<'w> Reading<'w> {
    pub fn of(world: &'w PhysicsWorld) -> Self {
        let mut all = Self::of_pipeline(&world.query_pipeline());
        all.sets.multibodies = Some(&world.multibody_joints);
        all.impulse_joints = Some(&world.impulse_joints);
        all
    }

    /// Enough for queries, which push nothing.
    pub fn of_pipeline(pipeline: &QueryPipeline<'w>) -> Self {
        Self {
            tree: pipeline.bvh,
            sets: BodySets {
                bodies: pipeline.bodies,
                colliders: pipeline.colliders,
                multibodies: None,
                soft_bodies: None,
            },
            impulse_joints: None,
            islands: None,
            gravity: Vec3::ZERO,
        }
    }

    #[inline]
    pub fn joints(&self) -> Joints<'w> {
        Joints {
            impulse: self.impulse_joints,
            multibody: self.sets.multibodies,
        }
    }

    #[inline]
    pub fn collider(&self, handle: ColliderHandle) -> Option<&'w Collider> {
        self.sets.colliders.get(handle)
    }

    #[inline]
    pub fn body_of(&self, collider: &Collider) -> Option<&'w RigidBody> {
        self.sets.bodies.get(collider.parent()?)
    }
}
