//! A filtered view of the world, and the queries on both.

use std::ops::ControlFlow;

use avoidance_core::glam::Vec3;
use avoidance_core::{Motion, PhysicsQuery, PieceId};
use parry3d::bounding_volume::Aabb;
use parry3d::shape::SharedShape;

use super::arena::ColliderHandle;
use super::collider::Collider;
use super::collision_world::World;
use crate::v0_31::{Colliders, PieceWalk, Visitor, Walk};

/// A [`World`] as one character sees it. It costs nothing to make, so make one for each move.
///
/// ```
/// # use avoidance_parry::{glam::Vec3, parry3d::shape::SharedShape, *};
/// # let mover = Mover::new(CapsuleShape::new(0.4, 1.8), Config::default())?;
/// const WALLS: u32 = 1;
/// const FOLIAGE: u32 = 2;
/// let mut world = World::new();
/// let bush = Collider::new(SharedShape::ball(1.0)).with_layers(FOLIAGE);
/// world.insert(bush.with_position(Vec3::X * 2.5))?;
///
/// let moved = mover.move_by(&world.view().with_mask(WALLS), Vec3::ZERO, Vec3::X * 5.0)?;
/// assert_eq!(moved.position(), Vec3::X * 5.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "QueryFilter")]
#[derive(Clone, Copy, Debug)]
pub struct View<'w> {
    world: &'w World,
    mask: u32,
    includes_solids: bool,
    includes_sensors: bool,
    excluded_owner: Option<u64>,
    excluded: Option<ColliderHandle>,
}

impl World {
    /// A view of all solid colliders, to narrow by layers and owner.
    #[inline]
    pub fn view(&self) -> View<'_> {
        View {
            world: self,
            mask: u32::MAX,
            includes_solids: true,
            includes_sensors: false,
            excluded_owner: None,
            excluded: None,
        }
    }
}

impl<'w> View<'w> {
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
        self.includes_sensors = true;
        self
    }

    /// Sees sensors and nothing else, for a [`SensorTracker`](avoidance_core::SensorTracker).
    #[inline]
    #[must_use]
    pub fn only_sensors(mut self) -> Self {
        self.includes_solids = false;
        self.with_sensors()
    }

    /// The same view with ids that also name the triangle, cell or part that was met.
    #[inline]
    pub fn pieces(self) -> Pieces<'w> {
        Pieces(self)
    }

    /// Calls `visit` with each collider whose bounds may meet the box from `low` to `high`, as
    /// [`NearbyBodies`](avoidance_core::NearbyBodies) needs them.
    pub fn near(self, (low, high): (Vec3, Vec3), mut visit: impl FnMut(ColliderHandle)) {
        BroadPhase(self).near(&Aabb::new(low, high), &mut |handle, _, _| {
            visit(handle);
            ControlFlow::Continue(())
        });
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
    fn accepts(&self, handle: ColliderHandle, collider: &Collider) -> bool {
        collider.layers & self.mask != 0
            && (self.includes_solids || collider.is_sensor)
            && (self.includes_sensors || !collider.is_sensor)
            && (collider.owner.is_none() || collider.owner != self.excluded_owner)
            && self.excluded != Some(handle)
    }
}

/// Implements [`Colliders`] for a view. It is a separate type so that `near` is not a public method.
struct BroadPhase<'w>(View<'w>);

impl Colliders for BroadPhase<'_> {
    type Id = ColliderHandle;

    fn near<'a>(&'a self, aabb: &Aabb, visit: &mut Visitor<'_, 'a, ColliderHandle>) {
        let Self(view) = self;
        _ = view
            .world
            .tree
            .visit(aabb, |slot| match view.world.colliders.in_slot(slot) {
                Some((handle, collider)) if view.accepts(handle, collider) => {
                    visit(handle, &collider.pose, &*collider.shape)
                }
                _ => ControlFlow::Continue(()),
            });
    }

    fn shared_shape(&self, collider: ColliderHandle) -> Option<&SharedShape> {
        self.0.world.get(collider).map(Collider::shape)
    }

    fn motion(&self, collider: ColliderHandle) -> Option<Motion> {
        let world = self.0.world;
        world.get(collider)?.motion_after(world.outdated)
    }

    fn is_still(&self) -> bool {
        self.0.world.moving == 0
    }
}

impl PhysicsQuery for View<'_> {
    type ColliderId = ColliderHandle;

    crate::query_by_walk!(|view| Walk(&BroadPhase(*view)));
}

impl PhysicsQuery for World {
    type ColliderId = ColliderHandle;

    crate::query_by_walk!(|world| Walk(&BroadPhase(world.view())));
}

/// A [`View`] whose ids are [`PieceId`]s. A character moves on it exactly as on the view.
#[derive(Clone, Copy, Debug)]
pub struct Pieces<'w>(View<'w>);

impl PhysicsQuery for Pieces<'_> {
    type ColliderId = PieceId<ColliderHandle>;

    crate::query_by_walk!(|pieces| PieceWalk(&BroadPhase(pieces.0)));
}
