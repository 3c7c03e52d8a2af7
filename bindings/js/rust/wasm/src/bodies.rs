//! Copies of another engine's dynamic bodies, and the impulses that it is still to be given.

use avoidance_parry::glam::{Mat3, Vec3};
use avoidance_parry::{ColliderHandle, DynamicBodies, DynamicBody, Motion, NearbyBodies};
use wasm_bindgen::prelude::*;

use crate::exchange::Reader;
use crate::world::RawWorld;

#[derive(Default)]
pub struct Bodies {
    /// By the index that JavaScript gives each. `None` while it is not dynamic.
    copies: Vec<Option<Body>>,
    /// By a collider's slot: its body and its restitution.
    parts: Vec<Option<(usize, f32)>>,
    gravity: Vec3,
    /// For each impulse: the body, the impulse and its point.
    impulses: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Body {
    motion: Motion,
    inverse_mass: Vec3,
    inverse_inertia: Mat3,
}

#[wasm_bindgen]
impl RawWorld {
    /// Reads the other engine's gravity.
    pub fn set_gravity(&mut self) {
        self.bodies.gravity = Reader::default().vector();
    }

    /// Reads a body, if it is dynamic.
    pub fn set_body(&mut self, index: usize) {
        let body = Reader::default().optional(|it| Body {
            motion: Motion::new(it.vector(), it.vector(), it.vector()),
            inverse_mass: it.vector(),
            inverse_inertia: Mat3::from_cols(it.vector(), it.vector(), it.vector()),
        });
        put(&mut self.bodies.copies, index, body);
    }

    pub fn attach(&mut self, slot: usize, body: usize, restitution: f32) {
        put(&mut self.bodies.parts, slot, Some((body, restitution)));
    }

    pub fn take_impulses(&mut self) -> Option<Vec<f32>> {
        Some(std::mem::take(&mut self.bodies.impulses)).filter(|it| !it.is_empty())
    }
}

impl Bodies {
    pub fn is_empty(&self) -> bool {
        self.copies.is_empty()
    }

    pub fn detach(&mut self, slot: usize) {
        self.parts.get_mut(slot).map(Option::take);
    }
}

impl RawWorld {
    fn part(&self, collider: ColliderHandle) -> Option<(usize, f32)> {
        *self.bodies.parts.get(self.slot(collider)? as usize)?
    }

    fn copy(&self, collider: ColliderHandle) -> Option<(&Body, f32)> {
        let (index, restitution) = self.part(collider)?;
        Some((self.bodies.copies.get(index)?.as_ref()?, restitution))
    }
}

impl NearbyBodies for RawWorld {
    type ColliderId = ColliderHandle;

    fn visit_near(&self, bounds: (Vec3, Vec3), visit: &mut dyn FnMut(ColliderHandle)) {
        self.world.view().near(bounds, |collider| {
            if self.copy(collider).is_some() {
                visit(collider);
            }
        });
    }

    fn dynamic_body(&self, collider: ColliderHandle) -> Option<DynamicBody> {
        let (it, restitution) = self.copy(collider)?;
        let body = DynamicBody::new(it.motion, it.inverse_mass, it.inverse_inertia);
        Some(body.with_restitution(restitution))
    }

    fn is_same_body(&self, a: ColliderHandle, b: ColliderHandle) -> bool {
        a == b || (self.part(a).zip(self.part(b))).is_some_and(|(a, b)| a.0 == b.0)
    }

    fn gravity(&self) -> Vec3 {
        self.bodies.gravity
    }
}

impl DynamicBodies for RawWorld {
    type ColliderId = ColliderHandle;

    fn body(&self, collider: ColliderHandle) -> Option<DynamicBody> {
        self.dynamic_body(collider)
    }

    fn apply_impulse(&mut self, collider: ColliderHandle, impulse: Vec3, point: Vec3) {
        if let Some((index, _)) = self.part(collider)
            && let Some(Some(body)) = self.bodies.copies.get_mut(index)
        {
            let torque = (point - body.motion.pivot).cross(impulse);
            body.motion.linear += body.inverse_mass * impulse;
            body.motion.angular += body.inverse_inertia * torque;
            let (a, b) = (impulse, point);
            (self.bodies.impulses).extend_from_slice(&[index as f32, a.x, a.y, a.z, b.x, b.y, b.z]);
        }
    }
}

fn put<T: Copy>(list: &mut Vec<Option<T>>, index: usize, value: Option<T>) {
    if list.len() <= index {
        list.resize(index + 1, None);
    }
    list[index] = value;
}
