//! The one question that is put to the engine: which shapes are in a ball?

use avoidance_parry::glam::Vec3;
use godot::classes::{
    PhysicsDirectSpaceState3D, PhysicsServer3D, PhysicsShapeQueryParameters3D, SphereShape3D,
};
use godot::prelude::*;

use super::data::field;
use crate::convert::vector3;

/// The ball is wider than asked by this many metres, since Jolt rounds corners and heightmaps by a few centimetres.
const PADDING: f32 = 0.1;
/// And by this share, for the engines' error in a large one.
const PADDING_SHARE: f32 = 0.01;
/// The ball is resized only when it is too small, or this many times too large. Resizing is slow.
const SLACK: f32 = 1.1;

pub struct Probe {
    query: Gd<PhysicsShapeQueryParameters3D>,
    ball: Gd<SphereShape3D>,
    radius: f32,
    mask: u32,
    excluded: Vec<Rid>,
    body_key: Variant,
    shape_key: Variant,
}

impl Probe {
    pub fn new() -> Self {
        let (mut query, ball) = (
            PhysicsShapeQueryParameters3D::new_gd(),
            SphereShape3D::new_gd(),
        );
        query.set_shape(&ball);
        Self {
            query,
            ball,
            radius: 0.0,
            mask: u32::MAX,
            excluded: Vec::new(),
            body_key: "rid".to_variant(),
            shape_key: "shape".to_variant(),
        }
    }

    /// `center` must be the character's, since the engines miss a one-sided face that it is behind.
    pub fn aim(&mut self, center: Vec3, radius: f32, mask: u32) {
        let radius = padded(radius);
        if !(radius..radius * SLACK).contains(&self.radius) {
            self.radius = radius * SLACK.sqrt();
            self.ball.set_radius(self.radius);
            flush(self.ball.get_rid());
        }
        self.query
            .set_transform(Transform3D::new(Basis::IDENTITY, vector3(center)));
        if std::mem::replace(&mut self.mask, mask) != mask {
            self.query.set_collision_mask(mask);
        }
    }

    /// The farthest that it can look when it is aimed with `radius`.
    pub fn reach(radius: f32) -> f32 {
        padded(radius) * SLACK
    }

    pub fn exclude(&mut self, bodies: impl Iterator<Item = Rid> + Clone) {
        if !bodies.clone().eq(self.excluded.iter().copied()) {
            self.excluded = bodies.collect();
            self.query
                .set_exclude(&self.excluded.iter().copied().collect());
        }
    }

    /// Up to `limit` bodies and shape indices. Jolt repeats one for each triangle.
    pub fn ask(&self, space: &mut Gd<PhysicsDirectSpaceState3D>, limit: usize) -> Vec<(Rid, i32)> {
        let hits = space
            .intersect_shape_ex(&self.query)
            .max_results(limit as i32)
            .done();
        let read = |hit: VarDictionary| {
            Some((field(&hit, &self.body_key)?, field(&hit, &self.shape_key)?))
        };
        hits.iter_shared().filter_map(read).collect()
    }
}

fn padded(radius: f32) -> f32 {
    radius * (1.0 + PADDING_SHARE) + PADDING
}

/// With physics on a thread of its own, edits wait in a queue that queries do not see. Any question about a
/// `shape` empties it.
pub fn flush(shape: Rid) {
    PhysicsServer3D::singleton().shape_get_type(shape);
}
