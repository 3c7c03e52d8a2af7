//! A filtered view of the user's rapier world, and the queries on it.

pub(crate) mod pieces;

use std::fmt;
use std::ops::ControlFlow;

use avoidance_core::{Motion, PhysicsQuery};
use avoidance_parry::v0_31::{Colliders, Visitor, Walk, visit_leaves};
use rapier3d::parry::partitioning::Bvh;
use rapier3d::prelude::{
    Aabb, Collider, ColliderHandle, ColliderSet, Group, InteractionGroups, IslandManager,
    PhysicsWorld, QueryFilter, QueryFilterFlags, QueryPipeline, RigidBody, RigidBodyHandle,
    RigidBodySet,
};

use crate::awake::{FEW, moving_bodies};
use crate::bodies::{has_motion, motion_of};
use crate::joints::Joints;

/// The predicate of a `QueryFilter`, which need not be `Sync`.
type FilterPredicate<'w> = dyn Fn(ColliderHandle, &Collider) -> bool + 'w;

/// Your rapier world as one character sees it. It costs nothing to make, so make one for each move.
///
/// It skips sensors, disabled colliders and the colliders of disabled bodies. `P` is the type of its
/// predicate, and the view is `Sync` if that is.
///
/// ```
/// # use avoidance_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
/// # use avoidance_rapier::{glam::Vec3, *};
/// # let mover = Mover::new(CapsuleShape::new(0.4, 1.8), Config::default())?;
/// let mut world = PhysicsWorld::new();
/// let door = ColliderBuilder::cuboid(0.5, 2.0, 2.0).translation(Vec3::X * 2.5);
/// let door = world.insert_collider(door, None);
/// world.step();
///
/// let blocked = mover.move_by(&View::new(&world), Vec3::ZERO, Vec3::X * 5.0)?;
/// assert_eq!(blocked.contacts()[0].collider, door);
/// let through = mover.move_by(&View::new(&world).excluding(door), Vec3::ZERO, Vec3::X * 5.0)?;
/// assert_eq!(through.position(), Vec3::X * 5.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct View<'w, P: ?Sized = fn(ColliderHandle, &Collider) -> bool> {
    tree: &'w Bvh,
    bodies: &'w RigidBodySet,
    colliders: &'w ColliderSet,
    islands: Option<&'w IslandManager>,
    filter: ViewFilter<'w>,
    predicate: Option<&'w P>,
    /// That of the user's `QueryFilter`. It has the same type, so that the view can be `Sync`.
    filter_predicate: Option<&'w P>,
}

/// A predicate that a [`View`] can keep beside a `QueryFilter`'s own: any closure, function or `dyn Fn`.
pub trait Predicate {
    /// This, as a `QueryFilter` holds it.
    fn as_dyn(&self) -> &FilterPredicate<'_>;
}

impl<F: Fn(ColliderHandle, &Collider) -> bool> Predicate for F {
    fn as_dyn(&self) -> &FilterPredicate<'_> {
        self
    }
}

macro_rules! dyn_predicates {
    ($([$($marker:ident),*])*) => {$(
        impl Predicate for dyn Fn(ColliderHandle, &Collider) -> bool $(+ $marker)* + '_ {
            fn as_dyn(&self) -> &FilterPredicate<'_> {
                self
            }
        }
    )*};
}

dyn_predicates!([] [Send] [Sync] [Send, Sync]);

#[derive(Clone, Copy, Debug, Default)]
struct ViewFilter<'w> {
    includes_sensors: bool,
    excludes_solids: bool,
    mask: Option<Group>,
    groups: Option<InteractionGroups>,
    excluded: Option<ColliderHandle>,
    excluded_owner: Option<RigidBodyHandle>,
    /// Those of that owner, if it has any.
    joints: Option<Joints<'w>>,
    /// The fields of the user's `QueryFilter`, copied because that type is never `Sync`.
    flags: QueryFilterFlags,
    filtered_groups: Option<InteractionGroups>,
    filtered_collider: Option<ColliderHandle>,
    filtered_body: Option<RigidBodyHandle>,
}

impl<'w> View<'w> {
    /// Sees every solid collider of `world`.
    #[inline]
    pub fn new(world: &'w PhysicsWorld) -> Self {
        Self {
            islands: Some(&world.islands),
            ..Self::unfiltered(world.query_pipeline().bvh, &world.bodies, &world.colliders)
        }
    }

    /// Sees the solid colliders that pass the filter of `pipeline`. This serves worlds that are held
    /// as separate sets, and `bevy_rapier3d`.
    #[inline]
    pub fn from_pipeline(pipeline: QueryPipeline<'w>) -> View<'w, FilterPredicate<'w>> {
        Self::unfiltered(pipeline.bvh, pipeline.bodies, pipeline.colliders)
            .with_filter(pipeline.filter)
    }

    #[inline]
    pub(crate) fn unfiltered(
        tree: &'w Bvh,
        bodies: &'w RigidBodySet,
        colliders: &'w ColliderSet,
    ) -> Self {
        Self {
            tree,
            bodies,
            colliders,
            islands: None,
            filter: ViewFilter::default(),
            predicate: None,
            filter_predicate: None,
        }
    }
}

impl<'w, P: ?Sized> View<'w, P> {
    /// Sees only colliders that are members of one of the groups in `mask`.
    #[inline]
    #[must_use]
    pub fn with_mask(mut self, mask: Group) -> Self {
        self.filter.mask = Some(mask);
        self
    }

    /// Sees what a collider with these collision groups would collide with. A later call replaces it.
    #[inline]
    #[must_use]
    pub fn with_groups(mut self, groups: InteractionGroups) -> Self {
        self.filter.groups = Some(groups);
        self
    }

    /// Sees sensors too, as if they were solid, unless the filter excludes them.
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

    /// Leaves out all colliders of `body`, such as the character's own. A later call replaces it.
    #[inline]
    #[must_use]
    pub fn excluding_owner(mut self, body: RigidBodyHandle) -> Self {
        self.filter.excluded_owner = Some(body);
        self
    }

    /// Also leaves out the bodies that `joints` attach to the excluded owner with their contacts off.
    #[inline]
    pub(crate) fn excluding_joined(mut self, joints: Option<Joints<'w>>) -> Self {
        self.filter.joints = joints;
        self
    }

    /// Whether it sees `collider`, but for its predicates.
    #[inline]
    pub(crate) fn accepts(&self, handle: ColliderHandle, collider: &Collider) -> bool {
        self.filter.accepts(self.bodies, handle, collider)
    }

    /// Leaves out one collider. A later call replaces it.
    #[inline]
    #[must_use]
    pub fn excluding(mut self, collider: ColliderHandle) -> Self {
        self.filter.excluded = Some(collider);
        self
    }

    /// Sees only colliders for which `predicate` is true. It replaces an earlier predicate, also
    /// that of a filter, so a `Sync` one makes any view `Sync`. To keep both, give the filter last.
    #[inline]
    #[must_use]
    pub fn with_predicate<Q>(self, predicate: &'w Q) -> View<'w, Q>
    where
        Q: Fn(ColliderHandle, &Collider) -> bool + ?Sized,
    {
        self.with_predicates(Some(predicate), None)
    }

    #[inline]
    fn with_predicates<Q: ?Sized>(
        self,
        predicate: Option<&'w Q>,
        filter_predicate: Option<&'w Q>,
    ) -> View<'w, Q> {
        View {
            tree: self.tree,
            bodies: self.bodies,
            colliders: self.colliders,
            islands: self.islands,
            filter: self.filter,
            predicate,
            filter_predicate,
        }
    }
}

impl<'w, P: Predicate + ?Sized> View<'w, P> {
    /// Sees only colliders that pass `filter`. A later call replaces it.
    #[inline]
    #[must_use]
    pub fn with_filter(mut self, filter: QueryFilter<'w>) -> View<'w, FilterPredicate<'w>> {
        self.filter.flags = filter.flags;
        self.filter.filtered_groups = filter.groups;
        self.filter.filtered_collider = filter.exclude_collider;
        self.filter.filtered_body = filter.exclude_rigid_body;
        self.with_predicates(self.predicate.map(P::as_dyn), filter.predicate)
    }
}

impl ViewFilter<'_> {
    #[inline]
    fn accepts(&self, bodies: &RigidBodySet, handle: ColliderHandle, collider: &Collider) -> bool {
        let filter = QueryFilter {
            flags: self.flags,
            groups: self.filtered_groups,
            exclude_collider: self.filtered_collider,
            exclude_rigid_body: self.filtered_body,
            predicate: None,
        };
        let memberships = collider.collision_groups().memberships;
        // rapier only disables a body's colliders in its next step, so check the body too.
        let accepts_body = |body| {
            let joints = self.joints.zip(self.excluded_owner);
            self.excluded_owner != Some(body)
                && bodies.get(body).is_none_or(RigidBody::is_enabled)
                && joints.is_none_or(|(joints, owner)| joints.lets_touch(owner, body))
        };
        collider.is_enabled()
            && (self.includes_sensors || !collider.is_sensor())
            && (!self.excludes_solids || collider.is_sensor())
            && self.excluded != Some(handle)
            && self.mask.is_none_or(|mask| mask.intersects(memberships))
            && self
                .groups
                .is_none_or(|own| own.test(collider.collision_groups()))
            && filter.test(bodies, handle, collider)
            && collider.parent().is_none_or(accepts_body)
    }
}

/// Implements [`Colliders`] for a view. It is a separate type so that `near` is not a public method.
struct BroadPhase<'v, 'w, P: ?Sized>(&'v View<'w, P>);

impl<P: Fn(ColliderHandle, &Collider) -> bool + ?Sized> Colliders for BroadPhase<'_, '_, P> {
    type Id = ColliderHandle;

    fn near<'a>(&'a self, aabb: &Aabb, visit: &mut Visitor<'_, 'a, ColliderHandle>) {
        let Self(view) = self;
        _ = visit_leaves(view.tree, aabb, |slot| {
            if let Some((collider, handle)) = view.colliders.get_unknown_gen(slot)
                && view.accepts(handle, collider)
                && view.predicate.is_none_or(|keep| keep(handle, collider))
                && view
                    .filter_predicate
                    .is_none_or(|keep| keep(handle, collider))
            {
                return visit(handle, collider.position(), collider.shape());
            }
            ControlFlow::Continue(())
        });
    }

    fn shared_shape(&self, collider: ColliderHandle) -> Option<&rapier3d::geometry::SharedShape> {
        self.0.colliders.get(collider).map(Collider::shared_shape)
    }

    fn motion(&self, collider: ColliderHandle) -> Option<Motion> {
        let Self(view) = self;
        let body = view.bodies.get(view.colliders.get(collider)?.parent()?)?;
        has_motion(body).then(|| motion_of(body))
    }

    fn is_still(&self) -> bool {
        let View {
            bodies,
            islands,
            filter,
            ..
        } = self.0;
        let own = filter.excluded_owner.and_then(|it| bodies.get(it));
        let is_own = |body: &RigidBody| own.is_some_and(|own| std::ptr::eq(own, body));
        match bodies.len() <= FEW {
            true => (bodies.iter()).all(|(_, body)| !has_motion(body) || is_own(body)),
            false => moving_bodies(*islands, bodies, own, FEW).is_some_and(|mut it| it.all(is_own)),
        }
    }
}

impl<P: Fn(ColliderHandle, &Collider) -> bool + ?Sized> PhysicsQuery for View<'_, P> {
    type ColliderId = ColliderHandle;

    avoidance_parry::query_by_walk!(|view| Walk(&BroadPhase(view)));
}

impl<P: ?Sized> Clone for View<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: ?Sized> Copy for View<'_, P> {}

impl<P: ?Sized> fmt::Debug for View<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("View").field("filter", &self.filter)).finish_non_exhaustive()
    }
}
