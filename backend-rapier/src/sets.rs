//! The parts of a rapier world that a character needs.

use std::fmt;

use avoidance_core::glam::Vec3;
use rapier3d::parry::query::DefaultQueryDispatcher;
use rapier3d::prelude::{
    BroadPhaseBvh, ColliderSet, ImpulseJointSet, IntegrationParameters, IslandManager,
    MultibodyJointSet, PhysicsWorld, QueryFilter, QueryPipeline, RigidBodySet, SoftBodySet,
};

use crate::bodies::{BodySets, RapierBodies};
use crate::reading::Reading;

/// A rapier world that is held as separate sets, as in `bevy_rapier3d`.
///
/// What takes `impl Into<RapierSets>` takes a `&mut PhysicsWorld` or a `&mut RapierSets`.
///
/// ```
/// # use avoidance_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
/// # use avoidance_rapier::{glam::Vec3, *};
/// # let character = Character::new(0.4, 1.8, CharacterConfig::default())?;
/// # let PhysicsWorld { mut bodies, mut colliders, mut broad_phase, integration_parameters: parameters, gravity, .. } = PhysicsWorld::new();
/// let mut sets = RapierSets::new(&mut bodies, &mut colliders, &mut broad_phase, &parameters, gravity);
/// let mut player = RapierCharacter::insert(&mut sets, character, Vec3::ZERO)?;
/// player.step(&mut sets, Input::displacement(Vec3::X, parameters.dt))?;
/// assert!((bodies[player.body()].translation().x - 1.0).abs() < 0.001);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct RapierSets<'w> {
    pub(crate) bodies: &'w mut RigidBodySet,
    pub(crate) colliders: &'w mut ColliderSet,
    pub(crate) broad_phase: &'w mut BroadPhaseBvh,
    pub(crate) parameters: &'w IntegrationParameters,
    gravity: Vec3,
    islands: Option<&'w IslandManager>,
    impulse_joints: Option<&'w ImpulseJointSet>,
    multibodies: Option<&'w mut MultibodyJointSet>,
    pub(crate) soft_bodies: Option<&'w mut SoftBodySet>,
}

impl<'w> RapierSets<'w> {
    /// The sets, and the parameters and gravity that they are stepped with.
    pub fn new(
        bodies: &'w mut RigidBodySet,
        colliders: &'w mut ColliderSet,
        broad_phase: &'w mut BroadPhaseBvh,
        parameters: &'w IntegrationParameters,
        gravity: Vec3,
    ) -> Self {
        Self {
            bodies,
            colliders,
            broad_phase,
            parameters,
            gravity,
            islands: None,
            impulse_joints: None,
            multibodies: None,
            soft_bodies: None,
        }
    }

    /// Spares characters the search for moving bodies where none is awake.
    #[must_use]
    pub fn with_islands(mut self, islands: &'w IslandManager) -> Self {
        self.islands = Some(islands);
        self
    }

    /// Lets a character pass through what these joints attach to it with their contacts off.
    #[must_use]
    pub fn with_impulse_joints(mut self, joints: &'w ImpulseJointSet) -> Self {
        self.impulse_joints = Some(joints);
        self
    }

    /// Lets characters push the links of these multibodies.
    #[must_use]
    pub fn with_multibodies(mut self, joints: &'w mut MultibodyJointSet) -> Self {
        self.multibodies = Some(joints);
        self
    }

    /// Lets characters push and stop these soft bodies.
    #[must_use]
    pub fn with_soft_bodies(mut self, soft_bodies: &'w mut SoftBodySet) -> Self {
        self.soft_bodies = Some(soft_bodies);
        self
    }

    /// rapier's queries on these sets, with no filter.
    pub fn query_pipeline(&self) -> QueryPipeline<'_> {
        let (dispatcher, filter) = (&DefaultQueryDispatcher, QueryFilter::new());
        (self.broad_phase).as_query_pipeline(dispatcher, self.bodies, self.colliders, filter)
    }

    #[inline]
    pub(crate) fn read(&self) -> Reading<'_> {
        Reading {
            tree: self.query_pipeline().bvh,
            sets: BodySets {
                bodies: self.bodies,
                colliders: self.colliders,
                multibodies: self.multibodies.as_deref(),
                soft_bodies: self.soft_bodies.as_deref(),
            },
            islands: self.islands,
            impulse_joints: self.impulse_joints,
            gravity: self.gravity,
        }
    }

    pub(crate) fn dynamic_bodies(&mut self) -> RapierBodies<'_> {
        let mut bodies = RapierBodies::from_sets(self.bodies, self.colliders);
        if let Some(joints) = &mut self.multibodies {
            bodies = bodies.with_multibodies(joints);
        }
        if let Some(soft_bodies) = &mut self.soft_bodies {
            bodies = bodies.with_soft_bodies(soft_bodies);
        }
        bodies
    }
}

impl<'w> From<&'w mut PhysicsWorld> for RapierSets<'w> {
    fn from(world: &'w mut PhysicsWorld) -> Self {
        let (bodies, colliders) = (&mut world.bodies, &mut world.colliders);
        let (broad_phase, parameters) = (&mut world.broad_phase, &world.integration_parameters);
        Self::new(bodies, colliders, broad_phase, parameters, world.gravity)
            .with_islands(&world.islands)
            .with_impulse_joints(&world.impulse_joints)
            .with_multibodies(&mut world.multibody_joints)
            .with_soft_bodies(&mut world.soft_bodies)
    }
}

impl<'w> From<&'w mut RapierSets<'_>> for RapierSets<'w> {
    fn from(sets: &'w mut RapierSets<'_>) -> Self {
        Self {
            bodies: sets.bodies,
            colliders: sets.colliders,
            broad_phase: sets.broad_phase,
            parameters: sets.parameters,
            gravity: sets.gravity,
            islands: sets.islands,
            impulse_joints: sets.impulse_joints,
            multibodies: sets.multibodies.as_deref_mut(),
            soft_bodies: sets.soft_bodies.as_deref_mut(),
        }
    }
}

impl fmt::Debug for RapierSets<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("RapierSets").field("gravity", &self.gravity)).finish_non_exhaustive()
    }
}
