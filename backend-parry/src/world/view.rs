use std::ops::ControlFlow;

use avoidance_core::{Motion, PhysicsQuery};
use parry3d::bounding_volume::Aabb;

use super::{Collider, ColliderHandle, World};
use crate::v0_31::{Colliders, Visitor, Walk};

/// A [`World`] as one character sees it. It costs nothing to make, so make one for each move.
#[derive(Clone, Copy, Debug)]
pub struct View<'w> {
    world: &'w World,
    mask: u32,
    has_sensors: bool,
    excluded_owner: Option<u64>,
    excluded: Option<ColliderHandle>,
}

impl<'w> View<'w> {
    #[inline]
    pub(super) fn new(world: &'w World) -> Self {
        Self {
            world,
            mask: u32::MAX,
            has_sensors: false,
            excluded_owner: None,
            excluded: None,
        }
    }

    /// Sees only colliders that are on one of the layers in `mask`.
    #[inline]
    #[must_use]
    pub fn with_mask(mut self, mask: u32) -> Self {
        self.mask = mask;
        self
    }

    /// Sees sensors too, as if they were solid.
    #[inline]
    #[must_use]
    pub fn with_sensors(mut self) -> Self {
        self.has_sensors = true;
        self
    }

    /// Leaves out all colliders of `owner`, such as the character's own. A later call replaces it.
    #[inline]
    #[must_use]
    pub fn excluding_owner(mut self, owner: u64) -> Self {
        self.excluded_owner = Some(owner);
        self
    }

    /// Leaves out one collider. A later call replaces it.
    #[inline]
    #[must_use]
    pub fn excluding(mut self, collider: ColliderHandle) -> Self {
        self.excluded = Some(collider);
        self
    }

    #[inline]
    fn sees(&self, handle: ColliderHandle, collider: &Collider) -> bool {
        collider.layers & self.mask != 0
            && (self.has_sensors || !collider.is_sensor)
            && (collider.owner.is_none() || collider.owner != self.excluded_owner)
            && self.excluded != Some(handle)
    }
}

/// Keeps the broad phase out of the view's public methods.
struct Seen<'w>(View<'w>);

impl Colliders for Seen<'_> {
    type Id = ColliderHandle;

    fn near<'a>(&'a self, aabb: &Aabb, visit: &mut Visitor<'_, 'a, ColliderHandle>) {
        let Self(view) = self;
        _ = view
            .world
            .index
            .visit(aabb, |slot| match view.world.in_slot(slot) {
                Some((handle, collider)) if view.sees(handle, collider) => {
                    visit(handle, &collider.pose, &*collider.shape)
                }
                _ => ControlFlow::Continue(()),
            });
    }

    fn motion(&self, collider: ColliderHandle) -> Option<Motion> {
        self.0.world.get(collider)?.motion()
    }
}

impl PhysicsQuery for View<'_> {
    type ColliderId = ColliderHandle;

    crate::query_by_walk!(|view| Walk(&Seen(*view)));
}

impl PhysicsQuery for World {
    type ColliderId = ColliderHandle;

    crate::query_by_walk!(|world| Walk(&Seen(world.view())));
}
