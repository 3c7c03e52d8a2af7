//! `PhysicsQuery::focus`: one broad-phase search serves all the queries of a move.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use avoidance_core::geometry::{Obstacle, Triangle};
use avoidance_core::glam::{DVec3, Vec3, Vec3A, Vec4};
use avoidance_core::{Capsule, Hit, Motion, Overlap, Patch, PhysicsQuery};

use super::cache::{CacheCollector, CacheStorage, PieceCache};
use super::cast::Cast;
use super::colliders::Colliders;
use super::convert::to_frame;
use super::decompose::decompose;
use super::label::Label;
use super::overlap::{all_overlaps, overlap_capsule};
use super::patch::{KeptMeshes, NearMesh};
use super::region::Region;
use crate::convex::CullPlaneX4;

/// The region is wider than the move needs by this share of the radius, for its small corrections.
const REGION_MARGIN: f64 = 0.06;

/// The longest move that is cached, in capsule heights. A longer one would touch too few of the
/// cached pieces to repay collecting them.
const MAX_CACHED_TRAVEL: f64 = 2.0;

/// The longest cast that is tried on the cache, in radii of the region. The cull planes' margin covers the
/// rounding of no longer one.
const MAX_CACHED_CAST: f32 = 4.0;

/// A query that is thinner than this share of the moving capsule is a probe.
const PROBE_SHARE: f32 = 0.75;

type Accept<'f, C, L> = &'f dyn Fn(<L as Label>::Id<<C as Colliders>::Id>) -> bool;
type Visit<'f, C, L> = &'f mut dyn FnMut(Overlap<<L as Label>::Id<<C as Colliders>::Id>>) -> f32;

/// The move that is run on the cached pieces.
type Run<'f, Id> = dyn FnMut(&dyn PhysicsQuery<ColliderId = Id>) + 'f;

/// Caches the pieces that a move by `travel` can touch, and calls `run` with a query over them. If
/// the move is too long or they do not fit, `run` is not called and the caller queries the world.
///
/// With a `patch`, the triangles of up to `KEPT` meshes come from there.
#[inline(never)]
pub(super) fn focus<
    C: Colliders,
    L: Label,
    const TRIANGLES: usize,
    const OTHERS: usize,
    const KEPT: usize,
>(
    colliders: &C,
    patch: Option<&mut Patch>,
    capsule: &Capsule,
    travel: Vec3,
    run: &mut Run<L::Id<C::Id>>,
) {
    // Sliding projects the travel onto planes, and every such projection ends inside the sphere that
    // has the travel as its diameter. So the region is the capsule grown by that sphere.
    let mut region = Region::around(capsule);
    let half_travel = 0.5 * travel.as_dvec3();
    let is_short =
        half_travel.length() <= MAX_CACHED_TRAVEL * (region.radius + region.axis.half.length());
    if !is_short {
        return;
    }
    region.axis.center += half_travel;
    region.radius += region.radius * REGION_MARGIN + half_travel.length();

    let mut cache = CacheStorage::<_, L, TRIANGLES, OTHERS>::new();
    let mut kept = patch
        .filter(|_| KEPT > 0)
        .map(Patch::contents::<KeptMeshes>);
    let (mut placed, mut is_complete) = (ArrayVec::<_, KEPT>::new(), true);
    colliders.near(&region.aabb(), &mut |collider, pose, shape| {
        let (frame, share) = (to_frame(pose), || colliders.shared_shape(collider));
        if let Some(kept) = &mut kept
            && !placed.is_full()
            && kept.keep(placed.len(), (shape, &frame), share, (&region, travel))
        {
            placed.push((collider, frame));
            return ControlFlow::Continue(());
        }
        let collector = &mut CacheCollector {
            collider,
            label: L::WHOLE,
            region: &region,
            has_mesh: false,
            cache: &mut cache,
        };
        let flow = decompose(shape, &frame, &region, collector);
        is_complete &= flow.is_continue();
        flow
    });
    let mut meshes = ArrayVec::<_, KEPT>::new();
    if let Some(kept) = kept {
        for ((collider, frame), mesh) in placed.iter().zip(kept.iter_mut()) {
            meshes.push(NearMesh::new(*collider, frame, mesh));
        }
    }
    if is_complete || !meshes.is_empty() {
        run(&CachedQuery::<C, L> {
            colliders,
            meshes: &meshes,
            is_complete,
            probe_radius: PROBE_SHARE * capsule.radius(),
            cache: cache.cache(),
            center: region.axis.center,
            half: capsule.half_axis().into(),
            radius: region.radius as f32,
            cull_margin: region.cull_margin(),
        });
    }
}

/// Answers from the cache. A query that leaves the cached, capsule-shaped region goes to the world.
struct CachedQuery<'g, 'a, C: Colliders, L: Label> {
    colliders: &'a C,
    meshes: &'g [NearMesh<'g, C::Id>],
    probe_radius: f32,
    /// The pieces of all other colliders.
    cache: PieceCache<'g, 'a, C::Id, L>,
    is_complete: bool,
    center: DVec3,
    half: Vec3A,
    radius: f32,
    cull_margin: f32,
}

/// A capsule in `f32` and relative to the region's centre, as the cull planes are.
#[derive(Clone, Copy)]
struct LocalCapsule {
    center: Vec3A,
    half: Vec3A,
    /// Includes the margin for rounding in the cull planes.
    radius: f32,
}

impl<C: Colliders, L: Label> CachedQuery<'_, '_, C, L> {
    #[inline]
    fn local_capsule(&self, capsule: &Capsule) -> LocalCapsule {
        LocalCapsule {
            center: (capsule.exact_center() - self.center).as_vec3a(),
            half: capsule.half_axis().into(),
            radius: capsule.radius() + self.cull_margin,
        }
    }

    /// Whether `capsule` is all inside the region after a move by `travel`.
    #[inline]
    fn contains(&self, capsule: &LocalCapsule, travel: Vec3A) -> bool {
        let (center, room) = (capsule.center + travel, self.radius - capsule.radius);
        let room_squared = room * room.abs();
        // With the region's own axis, as is usual, testing the centre is enough.
        capsule.half == self.half && center.length_squared() <= room_squared
            || self.is_near_axis([center - capsule.half, center + capsule.half], room_squared)
    }

    /// The kept meshes that `accept` allows, with their ids. They are asked first and in this order, also where their
    /// triangles do not reach. So what was kept cannot decide a tie between colliders.
    #[inline(always)]
    fn kept<'s>(
        &'s self,
        accept: Accept<'s, C, L>,
    ) -> impl Iterator<Item = (&'s NearMesh<'s, C::Id>, L::Id<C::Id>)> {
        (self.meshes.iter().filter(|_| !L::IS_PER_PIECE))
            .map(|mesh| (mesh, L::WHOLE.id(mesh.collider)))
            .filter(move |it| accept(it.1))
    }

    fn is_kept(&self, id: L::Id<C::Id>) -> bool {
        self.meshes.iter().any(|it| it.collider == L::collider(id))
    }

    #[inline(never)]
    fn is_near_axis(&self, points: [Vec3A; 2], room_squared: f32) -> bool {
        let inverse_squared = 1.0 / self.half.length_squared().max(f32::MIN_POSITIVE);
        points.into_iter().all(|point| {
            let fraction = (point.dot(self.half) * inverse_squared).clamp(-1.0, 1.0);
            point.distance_squared(self.half * fraction) <= room_squared
        })
    }

    #[inline(never)]
    fn cast_at_pieces(
        &self,
        cast: &mut Cast<L::Id<C::Id>>,
        local: &LocalCapsule,
        accept: Accept<C, L>,
    ) {
        let way = cast.section(0.0, cast.distance.max(0.0).into());
        for cached in self.cache.pieces {
            let plane = cached.plane();
            let change = (plane.normal.dot(cast.direction) * cast.distance).min(0.0);
            let is_culled = plane.min_distance(local.center, local.half) + change > local.radius;
            if !is_culled && accept(cached.collider) && !cached.piece.is_beside(&way) {
                cast.test_piece(&cached.updating_plane(&self.center), cached.collider);
            }
        }
    }

    #[inline(never)]
    fn cast_at_triangles(
        &self,
        cast: &mut Cast<L::Id<C::Id>>,
        local: &LocalCapsule,
        accept: Accept<C, L>,
    ) {
        let travel = Vec3A::from(cast.direction) * cast.distance;
        let min_distance = |planes: &CullPlaneX4| {
            planes.min_distance(local.center, local.half)
                + planes.distance_change(travel).min(Vec4::ZERO)
        };
        // The cull planes face the character, and rule out little for a small probe beside it.
        let extents = local.half.abs() + local.radius;
        let bounds = [
            local.center + travel.min(Vec3A::ZERO) - extents,
            local.center + travel.max(Vec3A::ZERO) + extents,
        ];
        (self.cache).visit_triangles(
            local.radius,
            Some(bounds),
            min_distance,
            |collider, corners| {
                if accept(collider) {
                    cast.test_triangle(&corners, collider);
                }
            },
        );
    }

    #[inline(never)]
    fn overlap_triangles(
        &self,
        capsule: &Capsule,
        local: &LocalCapsule,
        accept: Accept<C, L>,
        visit: Visit<C, L>,
    ) {
        let min_distance = |planes: &CullPlaneX4| planes.min_distance(local.center, local.half);
        (self.cache).visit_triangles(local.radius, None, min_distance, |collider, [a, b, c]| {
            if let Some(overlap) = Triangle::new(a, b, c).overlap(capsule, collider)
                && accept(collider)
            {
                visit(overlap);
            }
        });
    }
}

impl<C: Colliders, L: Label> PhysicsQuery for CachedQuery<'_, '_, C, L> {
    type ColliderId = L::Id<C::Id>;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(L::Id<C::Id>) -> bool,
    ) -> Option<Hit<L::Id<C::Id>>> {
        let (local, heading) = (self.local_capsule(capsule), Vec3A::from(direction));
        let mut cast = Cast::new(capsule, direction, distance);
        for (mesh, id) in self.kept(accept) {
            if !mesh.cast(&mut cast, id) {
                cast.search_world::<C, L>(self.colliders, &|it| it == id);
            }
        }
        if self.is_complete
            && self.contains(&local, Vec3A::ZERO)
            && cast.distance <= MAX_CACHED_CAST * self.radius
        {
            if !self.cache.pieces.is_empty() {
                self.cast_at_pieces(&mut cast, &local, accept);
            }
            if self.cache.has_triangles() {
                self.cast_at_triangles(&mut cast, &local, accept);
            }
            // A cast that would leave the region, such as a snap, is mostly stopped inside it.
            if self.contains(&local, heading * cast.distance) {
                return cast.best;
            }
        }
        cast.search_world::<C, L>(self.colliders, &|id| !self.is_kept(id) && accept(id))
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<L::Id<C::Id>>)) {
        all_overlaps(self, capsule, visit);
    }

    /// The cache holds too few pieces to gain by skipping the shallow ones.
    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(L::Id<C::Id>) -> bool,
        visit: &mut dyn FnMut(Overlap<L::Id<C::Id>>) -> f32,
    ) {
        let local = self.local_capsule(capsule);
        let mut wanted = 0.0;
        for (mesh, id) in self.kept(accept) {
            if !mesh.overlap((capsule, self.probe_radius), id, &mut wanted, visit) {
                overlap_capsule::<C, L>(self.colliders, capsule, &|it| it == id, visit);
            }
        }
        if !self.is_complete || !self.contains(&local, Vec3A::ZERO) {
            let is_left = |id| !self.is_kept(id) && accept(id);
            return overlap_capsule::<C, L>(self.colliders, capsule, &is_left, visit);
        }
        for cached in self.cache.pieces {
            let is_culled = cached.plane().min_distance(local.center, local.half) > local.radius;
            if !is_culled
                && accept(cached.collider)
                && let Some(overlap) = cached
                    .updating_plane(&self.center)
                    .overlap(capsule, cached.collider)
            {
                visit(overlap);
            }
        }
        if self.cache.has_triangles() {
            self.overlap_triangles(capsule, &local, accept, visit);
        }
    }

    #[inline]
    fn motion(&self, collider: L::Id<C::Id>) -> Option<Motion> {
        self.colliders.motion(L::collider(collider))
    }

    #[inline]
    fn is_character(&self, collider: L::Id<C::Id>) -> bool {
        self.colliders.is_character(L::collider(collider))
    }
}
