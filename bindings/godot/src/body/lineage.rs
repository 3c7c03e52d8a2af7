//! Keeps a character that is the child of its platform from being carried twice.

use avoidance_parry::glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;

use crate::convert::{rounding, vec3, vector3};

/// A parent that gains this many metres a second on the character has been teleported, and no platform follows it.
const MAX_CARRY_SPEED: f32 = 128.0;
/// The way into the parent's space and back rounds this many times as much as a position.
const ROUNDINGS: f32 = 8.0;

#[derive(Clone, Copy, Default)]
pub struct Lineage {
    /// Whether the core takes the character along with a platform.
    pub is_carried: bool,
    /// Whether its parent has turned it since the last move.
    pub has_turned: bool,
    /// Where the parent was at the end of that move, if it is carried.
    parent: Option<Transform3D>,
}

impl Lineage {
    /// Notes where the parent is.
    pub fn mark(&mut self, body: &Gd<CharacterBody3D>) {
        self.parent = self.is_carried.then(|| parent_of(body)).flatten();
        self.has_turned = false;
    }

    /// Puts `body` back at `origin`, if only its parent has moved it from there. It goes at `speed`.
    pub fn undo(&mut self, body: &mut Gd<CharacterBody3D>, origin: Vec3, speed: f32) {
        let moved = |before| Some((before, parent_of(body).filter(|&now| now != before)?));
        let Some((before, now)) = self.parent.and_then(moved) else {
            return;
        };
        self.has_turned |= now.basis != before.basis;
        let dragged = vec3(now * (before.affine_inverse() * vector3(origin)));
        let noise = ROUNDINGS * rounding(dragged).max(rounding(vec3(now.origin)));
        let reach = (MAX_CARRY_SPEED + speed) * body.get_physics_process_delta_time() as f32;
        if vec3(body.get_global_position()).distance(dragged) <= noise
            && dragged.distance(origin) <= reach
        {
            body.set_global_position(vector3(origin));
        }
        self.parent = Some(now);
    }
}

fn parent_of(body: &Gd<CharacterBody3D>) -> Option<Transform3D> {
    Some(body.get_parent_node_3d()?.get_global_transform())
}
