//! One character's filter on the world, and the broad phase behind it.

use std::fmt;
use std::ops::ControlFlow;

use avoidance_core::{Motion, PhysicsQuery};

use super::AvianWorld;
use super::avian3d::collider_tree::ColliderTreeProxy;
use super::avian3d::parry::bounding_volume::Aabb;
use super::avian3d::parry::math::Pose;
use super::avian3d::prelude::{ColliderAabb, CollisionLayers, LayerMask, SpatialQueryFilter};
use super::bevy::ecs::entity::Entity;
use super::walk::{Colliders, Visitor, Walk};

/// An [`AvianWorld`] as one character sees it. It costs nothing to make, so make one for each move.
///
/// It skips sensors and disabled colliders. As in avian's own queries, the colliders of a body with
/// `RigidBodyDisabled` stay solid.
#[derive(Clone, Copy)]
pub struct View<'w> {
    world: &'w AvianWorld<'w, 'w>,
    rules: Rules<'w>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Rules<'w> {
    has_sensors: bool,
    mask: Option<LayerMask>,
    layers: Option<CollisionLayers>,
    filter: Option<&'w SpatialQueryFilter>,
    excluded: Option<Entity>,
    excluded_owner: Option<Entity>,
    /// The owner again if it has children. Without any, no collider's ancestors need a look.
    excluded_ancestor: Option<Entity>,
}

impl<'w> View<'w> {
    #[inline]
    pub(super) fn new(world: &'w AvianWorld<'w, 'w>) -> Self {
        let rules = Rules::default();
        Self { world, rules }
    }

    /// Sees only colliders that are members of one of the layers in `mask`.
    #[inline]
    #[must_use]
    pub fn with_mask(mut self, mask: impl Into<LayerMask>) -> Self {
        self.rules.mask = Some(mask.into());
        self
    }

    /// Sees what a collider with these `layers` would collide with: each must be in the other's
    /// filters.
    #[inline]
    #[must_use]
    pub fn with_layers(mut self, layers: CollisionLayers) -> Self {
        self.rules.layers = Some(layers);
        self
    }

    /// Sees only colliders that pass `filter`. A later call replaces it.
    #[inline]
    #[must_use]
    pub fn with_filter(mut self, filter: &'w SpatialQueryFilter) -> Self {
        self.rules.filter = Some(filter);
        self
    }

    /// Sees sensors too, as if they were solid.
    #[inline]
    #[must_use]
    pub fn with_sensors(mut self) -> Self {
        self.rules.has_sensors = true;
        self
    }

    /// Leaves out `owner`, such as the character, with all its descendants and all colliders that
    /// are attached to it. A later call replaces it.
    #[inline]
    #[must_use]
    pub fn excluding_owner(mut self, owner: Entity) -> Self {
        self.rules.excluded_owner = Some(owner);
        self.rules.excluded_ancestor = self.world.has_children(owner).then_some(owner);
        self
    }

    /// Leaves out one collider, but not its children. A later call replaces it.
    #[inline]
    #[must_use]
    pub fn excluding(mut self, collider: Entity) -> Self {
        self.rules.excluded = Some(collider);
        self
    }

    /// The tree's own record of a collider answers all but the last test, with no look-up.
    #[inline]
    fn sees(&self, proxy: &ColliderTreeProxy) -> bool {
        let (rules, entity, layers) = (&self.rules, proxy.collider, proxy.layers);
        (rules.has_sensors || !proxy.is_sensor())
            && rules.excluded != Some(entity)
            && (rules.excluded_owner).is_none_or(|it| entity != it && proxy.body != Some(it))
            && (rules.mask).is_none_or(|mask| mask & layers.memberships != LayerMask::NONE)
            && rules.layers.is_none_or(|own| own.interacts_with(layers))
            && (rules.filter).is_none_or(|filter| filter.test(entity, layers))
            && (rules.excluded_ancestor).is_none_or(|it| !self.world.descends_from(entity, it))
    }
}

/// Keeps the broad phase out of the view's public methods.
struct Seen<'v, 'w>(&'v View<'w>);

impl Colliders for Seen<'_, '_> {
    type Id = Entity;

    fn near<'a>(&'a self, aabb: &Aabb, visit: &mut Visitor<'_, 'a, Entity>) {
        let Self(view) = self;
        let (min, max) = (aabb.mins, aabb.maxs);
        let mut flow = ControlFlow::Continue(());
        for tree in view.world.trees.iter_trees() {
            tree.aabb_traverse(ColliderAabb { min, max }.into(), |id| {
                if let Some(proxy) = tree.get_proxy(id)
                    && view.sees(proxy)
                    && let Some(found) = view.world.collider(proxy.collider, proxy.body)
                {
                    let (collider, (position, rotation)) = found;
                    let pose = Pose::from_parts(position, rotation);
                    flow = visit(proxy.collider, &pose, &**collider.shape_scaled());
                }
                flow.is_continue()
            });
            if flow.is_break() {
                return;
            }
        }
    }

    fn motion(&self, collider: Entity) -> Option<Motion> {
        self.0.world.motion(collider)
    }
}

impl PhysicsQuery for View<'_> {
    type ColliderId = Entity;

    avoidance_parry::query_by_walk!(|view| Walk(&Seen(view)));
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("View").field("rules", &self.rules)).finish_non_exhaustive()
    }
}
