//! The world. JavaScript names each collider by a slot, which is stored as the collider's owner.

use avoidance_parry::{
    CapsuleShape, Collider, ColliderHandle, Config, Contact, Hit, Mover, Swept, View, World,
};
use wasm_bindgen::prelude::*;

use crate::error::succeeds;
use crate::exchange::{Reader, Writer};
use crate::shape::RawShape;

#[wasm_bindgen]
#[derive(Default)]
pub struct RawWorld {
    world: World,
    /// By slot.
    handles: Vec<ColliderHandle>,
    sensor_count: usize,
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
        succeeds(|| {
            let handle = self.world.insert(collider)?;
            match self.handles.get_mut(slot) {
                Some(old) => *old = handle,
                None => self.handles.push(handle),
            }
            self.sensor_count += usize::from(is_sensor);
            Ok(())
        })
    }

    pub fn remove(&mut self, slot: usize) -> bool {
        succeeds(|| {
            self.sensor_count -= usize::from(self.world.remove(self.handles[slot])?.is_sensor());
            Ok(())
        })
    }

    pub fn set_layers(&mut self, slot: usize, layers: u32) -> bool {
        succeeds(|| Ok(self.world.set_layers(self.handles[slot], layers)?))
    }

    /// Reads a pose, and the seconds in which the collider gets there. In none, it carries nobody.
    pub fn place(&mut self, slot: usize) -> bool {
        let mut reader = Reader::default();
        let (position, rotation, dt) = (reader.vector(), reader.rotation(), reader.number());
        succeeds(|| Ok((self.world).move_to(self.handles[slot], position, rotation, dt)?))
    }

    /// Reads a radius, a start and a displacement. Writes a sweep.
    pub fn sweep_sphere(&self, mask: u32) -> bool {
        let mut reader = Reader::default();
        succeeds(|| {
            let mover = Mover::new(CapsuleShape::sphere(reader.number()), Config::default())?;
            let swept = mover.sweep(&self.view(mask), reader.vector(), reader.vector())?;
            self.write_sweep(&swept);
            Ok(())
        })
    }
}

impl RawWorld {
    /// Every query goes through this one type, so that the module holds one copy of the controller.
    pub(crate) fn view(&self, mask: u32) -> View<'_> {
        self.world.view().with_mask(mask)
    }

    pub(crate) fn has_sensors(&self) -> bool {
        self.sensor_count > 0
    }

    /// The slot of a collider that a query has just found.
    pub(crate) fn slot(&self, handle: ColliderHandle) -> u32 {
        let owner = self.world.get(handle).and_then(Collider::owner);
        owner.map_or(u32::MAX, |slot| slot as u32)
    }

    pub(crate) fn write_contact(&self, writer: &mut Writer, contact: &Contact<ColliderHandle>) {
        writer.number(self.slot(contact.collider));
        writer.vector(contact.point);
        writer.vector(contact.normal);
    }

    pub(crate) fn write_hit(&self, writer: &mut Writer, hit: &Hit<ColliderHandle>) {
        self.write_contact(writer, &Contact::new(hit.collider, hit.point, hit.normal));
        writer.number(hit.distance);
    }

    pub(crate) fn write_sweep(&self, swept: &Swept<ColliderHandle>) {
        let mut writer = Writer::default();
        writer.vector(swept.position);
        writer.optional(swept.hit.as_ref(), |writer, hit| {
            self.write_hit(writer, hit)
        });
    }
}
