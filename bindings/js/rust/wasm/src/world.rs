//! The world. JavaScript names each collider by a slot, which is stored as the collider's owner.

use avoidance_parry::controller::Viewer;
use avoidance_parry::{
    Collider, ColliderHandle, Contact, ContactRules, Host, NearbyBodies, PhysicsQuery, Piece,
    Response, World, WorldError,
};
use wasm_bindgen::prelude::*;

use crate::bodies::Bodies;
use crate::error::succeeds;
use crate::exchange::Reader;
use crate::shape::RawShape;

#[wasm_bindgen]
#[derive(Default)]
pub struct RawWorld {
    pub(crate) world: World,
    /// By slot.
    pub(crate) handles: Vec<ColliderHandle>,
    pub(crate) bodies: Bodies,
}

#[wasm_bindgen]
impl RawWorld {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a pose. `slot` is that of a removed collider, or the first that was never used.
    pub fn add(&mut self, slot: usize, shape: &RawShape, layers: u32, is_sensor: bool) -> bool {
        let mut reader = Reader::default();
        let collider = Collider::new(shape.0.clone())
            .with_position(reader.vector())
            .with_rotation(reader.rotation())
            .with_layers(layers)
            .with_sensor(is_sensor)
            .with_owner(slot as u64);
        accepts(
            self.world
                .insert(collider)
                .map(|handle| match self.handles.get_mut(slot) {
                    Some(old) => *old = handle,
                    None => self.handles.push(handle),
                }),
        )
    }

    pub fn remove(&mut self, slot: usize) -> bool {
        self.bodies.detach(slot);
        accepts(self.world.remove(self.handles[slot]).map(drop))
    }

    /// The shape of a collider, which outlives the one that it was added with.
    pub fn shape(&self, slot: usize) -> Option<RawShape> {
        Some(RawShape(
            self.world.get(self.handles[slot])?.shape().clone(),
        ))
    }

    pub fn set_layers(&mut self, slot: usize, layers: u32) -> bool {
        accepts(self.world.set_layers(self.handles[slot], layers))
    }

    /// Reads a surface, as `src/surface.ts` writes it.
    pub fn set_surface(&mut self, slot: usize) -> bool {
        let mut reader = Reader::default();
        let mut surface = [Response::SOLID, Response::ONE_WAY][usize::from(reader.flag())]
            .with_surface_velocity(reader.vector())
            .with_grip(reader.number());
        if let Some(radians) = reader.optional(Reader::number) {
            surface = surface.with_max_slope(radians);
        }
        if !reader.flag() {
            surface = surface.unwalkable();
        }
        if !reader.flag() {
            surface = surface.unsteppable();
        }
        accepts(self.world.set_surface(self.handles[slot], surface))
    }

    /// Reads a pose, and the seconds in which the collider gets there. In none, it carries nobody.
    pub fn place(&mut self, slot: usize) -> bool {
        let mut reader = Reader::default();
        let (position, rotation, dt) = (reader.vector(), reader.rotation(), reader.number());
        accepts((self.world).move_to(self.handles[slot], position, rotation, dt))
    }

    /// Reads the new origin.
    pub fn shift_origin(&mut self) -> bool {
        accepts(self.world.shift_origin(Reader::default().vector()))
    }
}

impl RawWorld {
    /// `None` for a collider that was removed.
    pub(crate) fn slot(&self, handle: ColliderHandle) -> Option<u32> {
        Some(self.world.get(handle)?.owner()? as u32)
    }
}

/// JavaScript has checked all else. The world's own messages would bring kilobytes of formatting with them.
fn accepts(edit: Result<(), WorldError>) -> bool {
    let message = |error| match error {
        WorldError::Velocity(_) => "dt is so short that a platform's velocity is not finite",
        WorldError::InvalidShape(_) => "a shape has a size that is negative or not finite",
        _ => "a collider's pose is out of range",
    };
    succeeds(|| Ok(edit.map_err(message)?))
}

/// The parry world as a host, with bodies.
impl Host for RawWorld {
    type Id = ColliderHandle;

    fn solids(&self, viewer: Viewer) -> impl PhysicsQuery<ColliderId = ColliderHandle> {
        self.world.solids(viewer)
    }

    fn sensors(&self, viewer: Viewer) -> Option<impl PhysicsQuery<ColliderId = ColliderHandle>> {
        self.world.sensors(viewer)
    }

    fn surfaces(&self) -> Option<&impl ContactRules<ColliderHandle>> {
        self.world.surfaces()
    }

    fn bodies(&self) -> Option<&impl NearbyBodies<ColliderId = ColliderHandle>> {
        (!self.bodies.is_empty()).then_some(self)
    }

    fn piece_at(&self, contact: &Contact<ColliderHandle>) -> Piece {
        self.world.piece_at(contact)
    }
}
