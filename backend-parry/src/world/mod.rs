//! A collision world that needs no physics engine.

mod check;
mod collider;
mod index;
mod view;

use avoidance_core::glam::{Quat, Vec3};
use parry3d::math::Pose;
use parry3d::shape::SharedShape;

pub use check::WorldError;
pub use collider::Collider;
use index::Index;
pub use view::View;

/// Names a collider of one [`World`]. Once that is removed, the handle names no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColliderHandle {
    slot: u32,
    generation: u32,
}

#[derive(Clone, Debug)]
struct Slot {
    /// How many colliders were removed from it.
    generation: u32,
    collider: Option<Collider>,
}

/// Colliders in a tree, for servers and custom engines. The next query sees every edit.
///
/// The world itself is a [`PhysicsQuery`](avoidance_core::PhysicsQuery) over all its solid
/// colliders, and [`view`](Self::view) filters them. Queries only read, so threads can share it.
#[derive(Clone, Debug, Default)]
pub struct World {
    slots: Vec<Slot>,
    free: Vec<u32>,
    len: usize,
    index: Index,
}

impl World {
    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// A view of all solid colliders, to narrow by layers and owner.
    #[inline]
    pub fn view(&self) -> View<'_> {
        View::new(self)
    }

    /// Adds a [`Collider`], or a bare shape at the origin.
    ///
    /// # Errors
    ///
    /// If its pose, velocity or shape is not sound, or it is a custom shape that cannot be measured.
    pub fn insert(&mut self, collider: impl Into<Collider>) -> Result<ColliderHandle, WorldError> {
        let collider: Collider = collider.into();
        check::pose(collider.position(), collider.rotation())?;
        check::velocity(collider.linear_velocity, collider.angular_velocity)?;
        check::shape(&*collider.shape)?;
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot {
                generation: 0,
                collider: None,
            });
            self.slots.len() as u32 - 1
        });
        self.index.insert(slot, &collider);
        self.len += 1;
        let entry = &mut self.slots[slot as usize];
        entry.collider = Some(collider);
        Ok(ColliderHandle {
            slot,
            generation: entry.generation,
        })
    }

    /// Takes a collider out, and gives it back.
    ///
    /// # Errors
    ///
    /// If it was already removed.
    pub fn remove(&mut self, handle: ColliderHandle) -> Result<Collider, WorldError> {
        let removed = held(&mut self.slots, handle)?.clone();
        self.index.remove(handle.slot);
        self.len -= 1;
        let entry = &mut self.slots[handle.slot as usize];
        entry.collider = None;
        // A slot that has used up its generations stays empty, so that no old handle comes back to life.
        if let Some(next) = entry.generation.checked_add(1) {
            entry.generation = next;
            self.free.push(handle.slot);
        }
        Ok(removed)
    }

    /// Puts a collider somewhere else. To carry characters along, also [set its
    /// velocity](Self::set_velocity).
    ///
    /// # Errors
    ///
    /// If it was removed, the position is not finite, or the rotation is not a unit quaternion.
    pub fn set_pose(
        &mut self,
        handle: ColliderHandle,
        position: Vec3,
        rotation: Quat,
    ) -> Result<(), WorldError> {
        check::pose(position, rotation)?;
        let collider = held(&mut self.slots, handle)?;
        collider.pose = Pose::from_parts(position, rotation);
        self.index.update(handle.slot, collider);
        Ok(())
    }

    /// Like [`set_pose`](Self::set_pose), and keeps its rotation.
    ///
    /// # Errors
    ///
    /// If it was removed, or the position is not finite.
    pub fn set_position(
        &mut self,
        handle: ColliderHandle,
        position: Vec3,
    ) -> Result<(), WorldError> {
        let rotation = held(&mut self.slots, handle)?.rotation();
        self.set_pose(handle, position, rotation)
    }

    /// Says how a collider moved over the tick that brought it to its pose, which is how it carries
    /// characters. `angular` is the axis of its turn about its position, scaled by radians a second.
    /// The world never moves a collider by itself.
    ///
    /// # Errors
    ///
    /// If it was removed, or a velocity is not finite.
    pub fn set_velocity(
        &mut self,
        handle: ColliderHandle,
        linear: Vec3,
        angular: Vec3,
    ) -> Result<(), WorldError> {
        check::velocity(linear, angular)?;
        let collider = held(&mut self.slots, handle)?;
        (collider.linear_velocity, collider.angular_velocity) = (linear, angular);
        Ok(())
    }

    /// Gives a collider another shape.
    ///
    /// # Errors
    ///
    /// If it was removed, or [`insert`](Self::insert) would refuse the shape.
    pub fn set_shape(
        &mut self,
        handle: ColliderHandle,
        shape: SharedShape,
    ) -> Result<(), WorldError> {
        check::shape(&*shape)?;
        let collider = held(&mut self.slots, handle)?;
        collider.shape = shape;
        self.index.remove(handle.slot);
        self.index.insert(handle.slot, collider);
        Ok(())
    }

    /// Puts a collider on other layers. On none, no query sees it.
    ///
    /// # Errors
    ///
    /// If it was removed.
    pub fn set_layers(&mut self, handle: ColliderHandle, layers: u32) -> Result<(), WorldError> {
        held(&mut self.slots, handle).map(|collider| collider.layers = layers)
    }

    /// Makes a collider a sensor or solid.
    ///
    /// # Errors
    ///
    /// If it was removed.
    pub fn set_sensor(
        &mut self,
        handle: ColliderHandle,
        is_sensor: bool,
    ) -> Result<(), WorldError> {
        held(&mut self.slots, handle).map(|collider| collider.is_sensor = is_sensor)
    }

    /// Builds the tree anew, which makes queries a little faster after a level is loaded or much of
    /// it has moved. It changes no answer, and is never required.
    pub fn optimize(&mut self) {
        self.index.rebuild();
    }

    /// The collider of `handle`, unless it was removed.
    pub fn get(&self, handle: ColliderHandle) -> Option<&Collider> {
        let (current, collider) = self.in_slot(handle.slot)?;
        (current == handle).then_some(collider)
    }

    /// Every collider with its handle.
    pub fn iter(&self) -> impl Iterator<Item = (ColliderHandle, &Collider)> {
        (0..self.slots.len() as u32).filter_map(|slot| self.in_slot(slot))
    }

    /// How many colliders there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no colliders.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    fn in_slot(&self, slot: u32) -> Option<(ColliderHandle, &Collider)> {
        let entry = self.slots.get(slot as usize)?;
        let generation = entry.generation;
        Some((
            ColliderHandle { slot, generation },
            entry.collider.as_ref()?,
        ))
    }
}

fn held(slots: &mut [Slot], handle: ColliderHandle) -> Result<&mut Collider, WorldError> {
    let entry = slots.get_mut(handle.slot as usize);
    let current = entry.filter(|entry| entry.generation == handle.generation);
    current
        .and_then(|entry| entry.collider.as_mut())
        .ok_or(WorldError::UnknownHandle(handle))
}
