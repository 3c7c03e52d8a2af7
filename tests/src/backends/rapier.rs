//! Scenes on a real rapier world.

use avoidance_core::Motion;
use avoidance_core::glam::Vec3;
use avoidance_rapier::rapier3d::prelude::{
    self as rapier, ColliderBuilder, ColliderHandle, Group, InteractionGroups, MassProperties,
    PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
};
use avoidance_rapier::{View, refresh};

use super::shape;
use crate::backend::{Backend, Borrower};
use crate::scene::{Body, Pose, Scene};

/// A rapier world. Still colliders have no body, and moving ones a kinematic body each.
pub struct Rapier {
    world: PhysicsWorld,
    /// The body that holds the character's own colliders.
    character: RigidBodyHandle,
    handles: Vec<Option<ColliderHandle>>,
    mask: Group,
    hit_sensors: bool,
    is_stale: bool,
}

impl Rapier {
    /// The world as built. Its tree has every inserted collider.
    pub fn world(&self) -> &PhysicsWorld {
        &self.world
    }

    fn handle(&self, index: usize) -> ColliderHandle {
        self.handles[index].expect("the scene only edits colliders that are in the world")
    }

    /// The kinematic body that moves this collider and no other.
    fn carrier(&self, handle: ColliderHandle) -> Option<RigidBodyHandle> {
        (self.world.colliders[handle].parent()).filter(|&body| body != self.character)
    }

    fn add_to_tree(&mut self, handle: ColliderHandle) {
        let (parameters, world) = (self.world.integration_parameters, &mut self.world);
        let aabb = world.colliders[handle].compute_broad_phase_aabb(&parameters, &world.bodies);
        world.broad_phase.set_aabb(&parameters, handle, aabb);
    }
}

fn to_rapier(pose: Pose) -> rapier::Pose {
    rapier::Pose::from_parts(pose.position, pose.rotation)
}

impl Backend for Rapier {
    type Id = ColliderHandle;

    const NAME: &'static str = "rapier";

    fn new(scene: &Scene) -> Self {
        let mut world = PhysicsWorld::new();
        Self {
            character: world.insert_body(RigidBodyBuilder::kinematic_position_based()),
            world,
            handles: Vec::new(),
            mask: Group::from_bits_retain(scene.mask),
            hit_sensors: scene.hit_sensors,
            is_stale: false,
        }
    }

    fn insert(&mut self, index: usize, body: &Body) -> Result<(), String> {
        let layers = Group::from_bits_retain(body.layers);
        let collider = ColliderBuilder::new(shape::convert(&body.shape)?)
            .collision_groups(InteractionGroups::all().with_memberships(layers))
            .sensor(body.sensor)
            .enabled(!body.disabled)
            .density(0.0)
            .user_data(index as u128);
        let pose = to_rapier(body.pose);
        let handle = if body.moves && !body.own {
            let carrier = RigidBodyBuilder::kinematic_velocity_based().pose(pose);
            self.world.insert(carrier, collider).1
        } else {
            let parent = body.own.then_some(self.character);
            self.world.insert_collider(collider.position(pose), parent)
        };
        // Disabled ones too, as if they had been switched off since the last step.
        self.add_to_tree(handle);
        self.handles.resize(self.handles.len().max(index + 1), None);
        self.handles[index] = Some(handle);
        Ok(())
    }

    fn place(&mut self, index: usize, pose: Pose, motion: Option<Motion>) {
        self.is_stale = true;
        let (handle, pose) = (self.handle(index), to_rapier(pose));
        let Some(carrier) = self.carrier(handle) else {
            let collider = &mut self.world.colliders[handle];
            collider.set_position(pose);
            collider.set_position_wrt_parent(pose);
            return;
        };
        let motion = motion.unwrap_or(Motion::new(Vec3::ZERO, Vec3::ZERO, pose.translation));
        // A body turns about its centre of mass.
        let center = pose.inverse_transform_point(motion.pivot);
        let body = &mut self.world.bodies[carrier];
        body.set_position(pose, true);
        body.set_linvel(motion.linear, true);
        body.set_angvel(motion.angular, true);
        body.set_additional_mass_properties(MassProperties::new(center, 1.0, Vec3::ONE), true);
        body.recompute_mass_properties_from_colliders(&self.world.colliders);
    }

    fn remove(&mut self, index: usize) {
        let handle = self.handle(index);
        match self.carrier(handle) {
            Some(carrier) => _ = self.world.remove_body(carrier),
            None => _ = self.world.remove_collider(handle),
        }
        self.handles[index] = None;
    }

    fn lend(&mut self, borrower: &mut Borrower<ColliderHandle>) {
        if std::mem::take(&mut self.is_stale) {
            refresh(&mut self.world);
        }
        let view = View::new(&self.world)
            .with_mask(self.mask)
            .excluding_owner(self.character);
        let view = if self.hit_sensors {
            view.with_sensors()
        } else {
            view
        };
        borrower(&view, &|handle| {
            self.world.colliders[handle].user_data as usize
        });
    }
}
