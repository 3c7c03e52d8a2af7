//! A body's collision exceptions.

use godot::classes::{Engine, PhysicsBody3D, PhysicsServer3D};
use godot::prelude::*;

/// Godot keeps an exception after its body is freed, and then prints an error whenever the list is read.
/// So this removes those that it has seen alive, and hushes the error of any other after the first time.
#[derive(Default)]
pub struct Exceptions {
    bodies: Vec<(InstanceId, Rid)>,
    has_unknown_dead: bool,
}

impl Exceptions {
    pub fn read(&mut self, body: &PhysicsBody3D) {
        for (_, dead) in self.bodies.drain(..).filter(|it| !it.0.lookup_validity()) {
            PhysicsServer3D::singleton().body_remove_collision_exception(body.get_rid(), dead);
        }
        let is_hushed = self.has_unknown_dead && Engine::singleton().is_printing_error_messages();
        let set_printing =
            |is_on| is_hushed.then(|| Engine::singleton().set_print_error_messages(is_on));
        set_printing(false);
        let list = body.get_collision_exceptions();
        set_printing(true);
        if list.is_empty() {
            return;
        }
        for entry in list.upcast_any_array().iter_shared() {
            match entry.try_to::<Gd<PhysicsBody3D>>() {
                Ok(other) => self.bodies.push((other.instance_id(), other.get_rid())),
                Err(_) => self.has_unknown_dead = true,
            }
        }
    }

    pub fn bodies(&self) -> impl Iterator<Item = Rid> {
        self.bodies.iter().map(|it| it.1)
    }
}
