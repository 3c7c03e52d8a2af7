//! Small balls on the physics server, which pass for the real colliders during Godot's own move.

use avoidance_parry::glam::Vec3;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{PhysicsServer3D, World3D};
use godot::prelude::*;

use super::touches::Touch;
use crate::convert::vector3;

/// Layer 32. The balls are on it only during that move.
pub const LAYER: u32 = 1 << 31;
pub const RADIUS: f32 = 0.125;
/// The engines push a body out of each other one in proportion to its priority. This is too little to
/// move it, so that leaving one ball loses no other.
const NO_PRIORITY: f32 = 1e-15;

pub struct StandIns {
    server: Gd<PhysicsServer3D>,
    space: Rid,
    /// It owns the space, and Jolt crashes on freeing a body whose space is gone.
    _world: Option<Gd<World3D>>,
    shape: Rid,
    /// Each body, and whether it has a velocity.
    balls: Vec<(Rid, bool)>,
    shown: usize,
}

impl StandIns {
    pub fn new(space: Rid, world: Option<Gd<World3D>>) -> Self {
        let mut server = PhysicsServer3D::singleton();
        let shape = server.sphere_shape_create();
        server.shape_set_data(shape, &RADIUS.to_variant());
        Self {
            server,
            space,
            _world: world,
            shape,
            balls: Vec::new(),
            shown: 0,
        }
    }

    /// A ball that `repels` keeps the body at its safe margin, which lets that slide on.
    pub fn show(&mut self, center: Vec3, touch: &Touch, repels: bool) {
        if self.shown == self.balls.len() {
            self.add_ball();
        }
        let (ball, moves) = &mut self.balls[self.shown];
        self.shown += 1;
        let transform = Transform3D::new(Basis::IDENTITY, vector3(center));
        self.server
            .body_set_state(*ball, BodyState::TRANSFORM, &transform.to_variant());
        self.server
            .body_attach_object_instance_id(*ball, touch.object.map_or(0, |it| it.to_i64() as u64));
        self.server.body_set_collision_layer(*ball, LAYER);
        self.server
            .body_set_collision_priority(*ball, if repels { 1.0 } else { NO_PRIORITY });
        if std::mem::replace(moves, touch.velocity != Vec3::ZERO) || *moves {
            self.server.body_set_state(
                *ball,
                BodyState::LINEAR_VELOCITY,
                &vector3(touch.velocity).to_variant(),
            );
        }
    }

    /// Makes the engine see them, and all other edits so far.
    pub fn flush(&self) {
        crate::world::flush(self.shape);
    }

    pub fn hide_all(&mut self) {
        for &(ball, _) in &self.balls[..std::mem::take(&mut self.shown)] {
            self.server.body_set_collision_layer(ball, 0);
        }
    }

    fn add_ball(&mut self) {
        let ball = self.server.body_create();
        self.server.body_set_mode(ball, BodyMode::STATIC);
        self.server.body_set_collision_layer(ball, 0);
        self.server.body_set_collision_mask(ball, 0);

        self.server.body_add_shape(ball, self.shape);
        self.server.body_set_space(ball, self.space);
        self.balls.push((ball, false));
    }
}

impl Drop for StandIns {
    fn drop(&mut self) {
        for rid in self.balls.iter().map(|it| it.0).chain([self.shape]) {
            self.server.free_rid(rid);
        }
    }
}
