//! One character's filter on the world, and the broad phase behind it.

pub(super) mod excluded;
pub(super) mod pieces;

use std::fmt;

use avoidance_core::{Motion, PhysicsQuery};

use self::excluded::Excluded;
use super::avian3d::collider_tree::{ColliderTree, ColliderTreeProxy, ProxyId};
use super::avian3d::parry::bounding_volume::Aabb;
use super::avian3d::parry::math::Pose;
use super::avian3d::parry::shape::SharedShape;
use super::avian3d::prelude::{ColliderAabb, CollisionLayers, LayerMask, SpatialQueryFilter};
use super::bevy::ecs::entity::Entity;
use super::parry_query::{Colliders, Visitor, Walk};
use super::world::AvianWorld;

/// An [`AvianWorld`] as one character sees it. It costs nothing to make, so make one for each move.
///
/// It skips sensors and disabled colliders. As in avian's own queries, the colliders of a body with
/// `RigidBodyDisabled` stay solid.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{AvianWorld, View, bevy::prelude::*};
/// fn walls<'w>(world: &'w AvianWorld, player: Entity) -> View<'w> {
///     const WALLS: u32 = 0b10;
///     world.view().with_mask(WALLS).excluding_owner(player)
/// }
/// ```
#[derive(Clone, Copy)]
pub struct View<'w> {
    world: &'w AvianWorld<'w, 'w>,
    filter: ViewFilter<'w>,
    /// They take the place of the bodies' velocities.
    motions: Option<&'w dyn Motions>,
}

pub(super) trait Motions: Sync {
    fn motion(&self, collider: Entity) -> Option<Motion>;
}

#[derive(Clone, Copy, Debug, Default)]
struct ViewFilter<'w> {
    includes_sensors: bool,
    excludes_solids: bool,
    mask: Option<LayerMask>,
    layers: Option<CollisionLayers>,
    query_filter: Option<&'w SpatialQueryFilter>,
    excluded: Option<Entity>,
    excluded_set: Option<&'w Excluded>,
    excluded_owner: Option<Entity>,
    /// The excluded owner, if it has children. `None` skips the search through each collider's ancestors.
    excluded_ancestor: Option<Entity>,
}

impl AvianWorld<'_, '_> {
    /// Sees every solid collider, with or without a rigid body.
    #[inline]
    pub fn view(&self) -> View<'_> {
        View {
            world: self,
            filter: ViewFilter::default(),
            motions: None,
        }
    }
}

impl<'w> View<'w> {
    /// Sees only colliders that are members of one of the layers in `mask`.
    #[inline]
    #[must_use]
    pub fn with_mask(mut self, mask: impl Into<LayerMask>) -> Self {
        self.filter.mask = Some(mask.into());
        self
    }

    /// Sees what a collider with these `layers` would collide with: each must be in the other's
    /// filters.
    #[inline]
    #[must_use]
    pub fn with_layers(mut self, layers: CollisionLayers) -> Self {
        self.filter.layers = Some(layers);
        self
    }

    /// Sees only colliders that pass `filter`. A later call replaces it.
    #[inline]
    #[must_use]
    pub fn with_filter(mut self, filter: &'w SpatialQueryFilter) -> Self {
        self.filter.query_filter = Some(filter);
        self
    }

    /// Sees sensors too, as if they were solid.
    #[inline]
    #[must_use]
    pub fn with_sensors(mut self) -> Self {
        self.filter.includes_sensors = true;
        self
    }

    /// Sees sensors and nothing else, for a [`SensorTracker`](avoidance_core::SensorTracker).
    #[inline]
    #[must_use]
    pub fn only_sensors(mut self) -> Self {
        self.filter.excludes_solids = true;
        self.with_sensors()
    }

    /// Leaves out `owner`, such as the character, with all its descendants and all colliders that
    /// are attached to it. A later call replaces it.
    #[inline]
    #[must_use]
    pub fn excluding_owner(self, owner: Entity) -> Self {
        self.excluding_family(owner, self.world.has_children(owner))
    }

    #[inline]
    pub(super) fn excluding_family(mut self, owner: Entity, has_children: bool) -> Self {
        self.filter.excluded_owner = Some(owner);
        self.filter.excluded_ancestor = has_children.then_some(owner);
        self
    }

    /// Leaves out one collider, but not its children. A later call replaces it.
    #[inline]
    #[must_use]
    pub fn excluding(mut self, collider: Entity) -> Self {
        self.filter.excluded = Some(collider);
        self
    }

    pub(super) fn with_motions(mut self, motions: &'w dyn Motions) -> Self {
        self.motions = Some(motions);
        self
    }

    pub(super) fn excluding_all(mut self, colliders: &'w Excluded) -> Self {
        self.filter.excluded_set = Some(colliders);
        self
    }

    /// For a collider with a body, all tests but the last read only the tree's proxy, which saves an ECS
    /// look-up for each collider.
    #[inline]
    fn accepts(&self, proxy: &ColliderTreeProxy) -> bool {
        let (filter, entity) = (&self.filter, proxy.collider);
        let (is_sensor, layers) = self.world.flags(proxy);
        (filter.includes_sensors || !is_sensor)
            && (!filter.excludes_solids || is_sensor)
            && filter.excluded != Some(entity)
            && (filter.excluded_owner).is_none_or(|it| entity != it && proxy.body != Some(it))
            && (filter.excluded_set).is_none_or(|set| !set.entities.contains(&entity))
            && (filter.mask).is_none_or(|mask| mask & layers.memberships != LayerMask::NONE)
            && filter.layers.is_none_or(|own| own.interacts_with(layers))
            && (filter.query_filter).is_none_or(|filter| filter.test(entity, layers))
            && (filter.excluded_ancestor).is_none_or(|it| !self.world.descends_from(entity, it))
    }
}

/// Implements [`Colliders`] for a view. It is a separate type so that `near` is not a public method.
struct BroadPhase<'v, 'w>(&'v View<'w>);

impl Colliders for BroadPhase<'_, '_> {
    type Id = Entity;

    fn near<'a>(&'a self, aabb: &Aabb, visit: &mut Visitor<'_, 'a, Entity>) {
        let Self(view) = self;
        let (min, max) = (aabb.mins, aabb.maxs);
        let (bounds, trees) = (ColliderAabb { min, max }, &view.world.trees);
        let mut goes_on = |tree: &ColliderTree, id: ProxyId| {
            let found = (tree.get_proxy(id).filter(|it| view.accepts(it)))
                .and_then(|it| Some((it.collider, view.world.collider(it.collider, it.body)?)));
            found.is_none_or(|(entity, (collider, (position, rotation)))| {
                let pose = Pose::from_parts(position, rotation);
                visit(entity, &pose, &**collider.shape_scaled()).is_continue()
            })
        };
        let listed = (view.filter.excluded_set).and_then(|it| it.other_kinematic.as_ref());
        for tree in trees.iter_trees() {
            let mut is_unfinished = true;
            match listed.filter(|_| std::ptr::eq(tree, &trees.kinematic_tree)) {
                Some(listed) => {
                    let mut near = listed.iter().filter(|it| it.1.intersects(&bounds));
                    is_unfinished = near.all(|it| goes_on(tree, it.0));
                }
                None => tree.aabb_traverse(bounds.into(), |id| {
                    is_unfinished = goes_on(tree, id);
                    is_unfinished
                }),
            }
            if !is_unfinished {
                return;
            }
        }
    }

    fn shared_shape(&self, collider: Entity) -> Option<&SharedShape> {
        Some(self.0.world.collider(collider, None)?.0.shape_scaled())
    }

    fn motion(&self, collider: Entity) -> Option<Motion> {
        match self.0.motions {
            Some(motions) => motions.motion(collider),
            None => self.0.world.motion(collider),
        }
    }
}

impl PhysicsQuery for View<'_> {
    type ColliderId = Entity;

    avoidance_parry::query_by_walk!(|view| Walk(&BroadPhase(view)));
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("View").field("filter", &self.filter)).finish_non_exhaustive()
    }
}
