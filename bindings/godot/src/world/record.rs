//! What has been read of one body.

use std::rc::Rc;

use avoidance_parry::glam::Vec3;
use avoidance_parry::parry3d::bounding_volume::Aabb;
use avoidance_parry::parry3d::math::Pose;
use avoidance_parry::parry3d::shape::SharedShape;
use godot::classes::PhysicsServer3D;
use godot::prelude::*;

use super::clock::Clock;
use super::exceptions::Exceptions;
use super::facts::{Facts, Role};
use super::owner::Owner;
use super::shapes::Shapes;
use super::solid::{Solid, Stretch};
use super::track::Track;
use crate::convert::vec3;

/// A node with up to this many shapes is read whole. Of a larger one, a query lists those that are near.
const FEW_SHAPES: i32 = 8;
/// A shape that rounding would shift by more than this many metres is placed exactly, or it would part from
/// its neighbours in the same body. That begins about 500 m from the origin.
const MAX_SHIFT: f32 = 3e-5;

/// One shape of a body, in the world.
pub struct Part {
    pub body: Facts,
    pub index: i32,
    pub pose: Pose,
    pub bounds: Aabb,
    pub solid: Rc<Solid>,
    /// The solid's shape, shifted by what rounding took from the pose.
    exact: Option<SharedShape>,
}

impl Part {
    pub fn shape(&self) -> &SharedShape {
        self.exact.as_ref().unwrap_or(&self.solid.shape)
    }

    pub fn shifted(&self, shift: Vec3) -> Self {
        let pose = Pose::from_parts(self.pose.translation + shift, self.pose.rotation);
        Self {
            pose,
            bounds: self.solid.bounds_at(&pose),
            solid: self.solid.clone(),
            exact: self.exact.clone(),
            ..*self
        }
    }
}

pub struct Record {
    rid: Rid,
    object: Option<InstanceId>,
    pub owner: Owner,
    pub exceptions: Exceptions,
    /// `None` for a body that is in no space, and for a soft body.
    pub seen: Option<Seen>,
    /// All its enabled shapes, unless it [`is_large`](Seen::is_large).
    pub parts: Vec<Rc<Part>>,
    round: Option<u64>,
    track: Option<Track>,
}

#[derive(Clone, Copy)]
pub struct Seen {
    pub facts: Facts,
    pub transform: Transform3D,
    pub space: Rid,
    pub layer: u32,
    pub is_large: bool,
}

impl Record {
    pub fn new(rid: Rid) -> Self {
        let mut server = PhysicsServer3D::singleton();
        // A soft body has no state, and any other question about it is an error.
        let object = (server.body_get_direct_state(rid))
            .and_then(|_| InstanceId::try_from_i64(server.body_get_object_instance_id(rid) as i64));
        let owner = Owner::of(rid, object);
        Self {
            rid,
            object,
            owner,
            exceptions: Exceptions::default(),
            seen: None,
            parts: Vec::new(),
            round: None,
            track: None,
        }
    }

    /// Reads the body, unless that was done in this `round`.
    pub fn refresh(&mut self, round: u64, clock: Option<Clock>, shapes: &mut Shapes) {
        if self.owner.is_freed() {
            self.seen = None;
        } else if self.round.replace(round) != Some(round) || self.has_walked() {
            self.parts.clear();
            self.seen = self.read(clock, shapes);
        }
    }

    /// The shape at `index`. `None` if it blocks nothing.
    pub fn part(&self, seen: &Seen, index: i32, shapes: &mut Shapes) -> Option<Rc<Part>> {
        let server = PhysicsServer3D::singleton();
        let (transform, local) = (
            seen.transform,
            server.body_get_shape_transform(self.rid, index),
        );
        let (rotation, stretch) = Stretch::split(transform.basis * local.basis)?;
        let shape = server.body_get_shape(self.rid, index);
        let solid = shapes.solid(shape, stretch, || self.owner.watch(shape, index))?;
        let (origin, arm) = (
            vec3(transform.origin),
            vec3(transform.basis * local.origin) + rotation * solid.offset,
        );
        let pose = Pose::from_parts(origin + arm, rotation);
        let lost = arm - (pose.translation - origin);
        let exact =
            (lost.length() > MAX_SHIFT && solid.shape.as_support_map().is_some()).then(|| {
                SharedShape::compound(vec![(
                    Pose::from_translation(rotation.inverse() * lost),
                    solid.shape.clone(),
                )])
            });
        let part = Part {
            body: seen.facts,
            index,
            pose,
            bounds: solid.bounds_at(&pose),
            solid,
            exact,
        };
        pose.translation.is_finite().then(|| Rc::new(part))
    }

    fn has_walked(&self) -> bool {
        matches!((&self.seen, &self.owner), (Some(seen), Owner::Body(node, _))
            if seen.facts.role == Role::Character && node.get_global_transform() != seen.transform)
    }

    fn read(&mut self, clock: Option<Clock>, shapes: &mut Shapes) -> Option<Seen> {
        let (mut server, rid) = (PhysicsServer3D::singleton(), self.rid);
        // This is the only question that Godot answers quietly for a body that is gone.
        let state = server.body_get_direct_state(rid)?;
        if let Owner::Body(node, _) = &self.owner {
            self.exceptions.read(node);
        }
        let (facts, transform) = Facts::read(
            rid,
            self.object,
            &self.owner,
            server.body_get_mode(rid),
            &state,
            (&mut self.track, clock),
        );
        let count = server.body_get_shape_count(rid);
        let is_large = count
            > if self.owner.knows_what_is_enabled() {
                FEW_SHAPES
            } else {
                1
            };
        let seen = Seen {
            facts,
            transform,
            space: server.body_get_space(rid),
            layer: state.get_collision_layer(),
            is_large,
        };
        for index in (0..count).take_while(|_| !is_large) {
            if self.owner.is_enabled(index) {
                self.parts.extend(self.part(&seen, index, shapes));
            }
        }
        Some(seen)
    }
}
