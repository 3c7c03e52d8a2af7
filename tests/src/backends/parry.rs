//! Scenes on the stand-alone parry world.

use std::collections::HashMap;

use avoidance_core::Motion;
use avoidance_core::glam::Vec3;
use avoidance_parry::{Collider, ColliderHandle, World};

use super::shape;
use crate::backend::{Backend, Borrower};
use crate::scene::{Body, Pose, Scene};

/// The owner of the character's own colliders.
const CHARACTER: u64 = 0;
const PRESENT: &str = "the timeline edits only colliders that are in the world, with sound values";

/// An [`avoidance_parry::World`] built from a scene.
#[derive(Debug)]
pub struct Parry {
    world: World,
    handles: HashMap<usize, ColliderHandle>,
    indices: HashMap<ColliderHandle, usize>,
    mask: u32,
    hit_sensors: bool,
}

impl Parry {
    /// The world, without the scene's filters.
    pub fn world(&self) -> &World {
        &self.world
    }
}

impl Backend for Parry {
    type Id = ColliderHandle;

    const NAME: &'static str = "parry";

    fn new(scene: &Scene) -> Self {
        Self {
            world: World::new(),
            handles: HashMap::new(),
            indices: HashMap::new(),
            mask: scene.mask,
            hit_sensors: scene.hit_sensors,
        }
    }

    fn insert(&mut self, index: usize, body: &Body) -> Result<(), String> {
        let mut collider = Collider::new(shape::convert(&body.shape)?)
            .with_position(body.pose.position)
            .with_rotation(body.pose.rotation)
            .with_layers(if body.disabled { 0 } else { body.layers })
            .with_sensor(body.sensor);
        if body.own {
            collider = collider.with_owner(CHARACTER);
        }
        let handle = (self.world.insert(collider)).map_err(|error| error.to_string())?;
        self.handles.insert(index, handle);
        self.indices.insert(handle, index);
        Ok(())
    }

    fn place(&mut self, index: usize, pose: Pose, motion: Option<Motion>) {
        let handle = self.handles[&index];
        let motion = motion.unwrap_or(Motion::new(Vec3::ZERO, Vec3::ZERO, pose.position));
        (self.world.set_pose(handle, pose.position, pose.rotation))
            .and(self.world.set_motion(handle, motion))
            .expect(PRESENT);
    }

    fn remove(&mut self, index: usize) {
        let handle = self.handles.remove(&index).expect(PRESENT);
        self.indices.remove(&handle);
        self.world.remove(handle).expect(PRESENT);
    }

    fn lend(&mut self, borrower: &mut Borrower<ColliderHandle>) {
        let mut view = (self.world.view().with_mask(self.mask)).excluding_owner(CHARACTER);
        if self.hit_sensors {
            view = view.with_sensors();
        }
        borrower(&view, &|handle| self.indices[&handle]);
    }
}
