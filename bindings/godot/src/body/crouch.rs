//! Shortens the body's shape, so that areas, rays and other bodies see the crouch.

use godot::classes::{CapsuleShape3D, CharacterBody3D, CollisionShape3D};
use godot::prelude::*;

use super::form::Form;
use crate::convert::vector3;

/// The node has a shape of its own while this lives, since other bodies may share the standing one.
pub struct Crouch {
    node: Gd<CollisionShape3D>,
    standing: Gd<CapsuleShape3D>,
    short: Gd<CapsuleShape3D>,
    /// How far the node has been moved from its place.
    shift: Vector3,
}

impl Crouch {
    /// `None` for a sphere, which cannot crouch.
    pub fn start(body: &Gd<CharacterBody3D>, form: &Form) -> Option<Self> {
        let mut node = body
            .shape_owner_get_owner(form.owner)?
            .try_cast::<CollisionShape3D>()
            .ok()?;
        let standing = node.get_shape()?.try_cast::<CapsuleShape3D>().ok()?;
        let mut short = CapsuleShape3D::new_gd();
        short.set_radius(standing.get_radius());
        short.set_height(standing.get_height());
        node.set_shape(&short);
        Some(Self {
            node,
            standing,
            short,
            shift: Vector3::ZERO,
        })
    }

    /// False once the game has freed or disabled the node, or has given it another shape.
    pub fn is_in_place(&self) -> bool {
        self.has_its_shape() && !self.node.is_disabled()
    }

    pub fn standing_height(&self, form: &Form) -> f32 {
        self.standing.get_height() * form.scale
    }

    /// The feet stay where they are.
    pub fn set_height(&mut self, height: f32, form: &Form) {
        if height / form.scale != self.short.get_height() {
            self.short.set_height(height / form.scale);
            let drop = vector3(form.up) * (height - self.standing_height(form)) / 2.0;
            self.set_shift(form.transform.basis.inverse() * drop);
        }
    }

    /// Gives the node its own shape and place back.
    pub fn end(mut self) {
        if self.has_its_shape() {
            self.node.set_shape(&self.standing);
        }
        if self.node.is_instance_valid() {
            self.set_shift(Vector3::ZERO);
        }
    }

    fn has_its_shape(&self) -> bool {
        self.node.is_instance_valid() && self.node.get_shape() == Some(self.short.clone().upcast())
    }

    fn set_shift(&mut self, shift: Vector3) {
        let position = self.node.get_position() - self.shift + shift;
        self.node.set_position(position);
        self.shift = shift;
    }
}
