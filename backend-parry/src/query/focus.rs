//! `PhysicsQuery::focus`: one broad-phase search serves all the queries of a move.

use arrayvec::ArrayVec;
use avoidance_core::geometry::{Obstacle, Triangle};
use avoidance_core::glam::{DVec3, Vec3, Vec3A, Vec4};
use avoidance_core::{Capsule, Hit, Motion, Overlap, PhysicsQuery};

use super::cache::{CacheCollector, PieceCache};
use super::cast::{Cast, cast_capsule};
use super::colliders::Colliders;
use super::convert::to_frame;
use super::decompose::decompose;
use super::label::Label;
use super::overlap::overlap_capsule;
use super::region::Region;
use crate::convex::CullPlaneX4;

/// The region is wider than the move needs by this share of the radius, for its small corrections.
const REGION_MARGIN: f64 = 0.06;

/// The longest move that is cached, in capsule heights. A longer one would touch too few of the
/// cached pieces to repay collecting them.
const MAX_CACHED_TRAVEL: f64 = 2.0;

/// The move that is run on the cached pieces.
type Run<'f, Id> = dyn FnMut(&dyn PhysicsQuery<ColliderId = Id>) + 'f;

/// Caches the pieces that a move by `travel` can touch, and calls `run` with a query over them. If
/// the move is too long or they do not fit, `run` is not called and the caller queries the world.
#[inline]
pub(super) fn focus<C: Colliders, L: Label>(
    colliders: &C,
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

    let mut cache = PieceCache {
        triangles: ArrayVec::new(),
        planes: ArrayVec::new(),
        pieces: ArrayVec::new(),
    };
    let mut is_complete = true;
    colliders.near(&region.aabb(), &mut |collider, pose, shape| {
        let collector = &mut CacheCollector {
            collider,
            label: L::WHOLE,
            cache: &mut cache,
        };
        let flow = decompose(shape, &to_frame(pose), &region, collector);
        is_complete &= flow.is_continue();
        flow
    });
    if is_complete {
        run(&CachedQuery::<C, L> {
            colliders,
            cache: &cache,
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
    cache: &'g PieceCache<'a, L::Id<C::Id>>,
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

    fn is_near_axis(&self, points: [Vec3A; 2], room_squared: f32) -> bool {
        let inverse_squared = 1.0 / self.half.length_squared().max(f32::MIN_POSITIVE);
        points.into_iter().all(|point| {
            let fraction = (point.dot(self.half) * inverse_squared).clamp(-1.0, 1.0);
            point.distance_squared(self.half * fraction) <= room_squared
        })
    }

    /// The triangles of one block that may touch `capsule`, judged by their `min_distance`.
    #[inline]
    fn unculled_triangles(
        &self,
        block: usize,
        min_distance: Vec4,
        capsule: &LocalCapsule,
    ) -> impl Iterator<Item = &(L::Id<C::Id>, Triangle)> {
        CullPlaneX4::unculled_lanes(min_distance, capsule.radius)
            .filter_map(move |lane| self.cache.triangles.get(4 * block + lane))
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
        if !(self.contains(&local, Vec3A::ZERO) && self.contains(&local, heading * distance)) {
            return cast_capsule::<C, L>(self.colliders, capsule, direction, distance, accept);
        }
        let mut cast = Cast::new(capsule, direction, distance);
        for cached in &self.cache.pieces {
            let plane = cached.plane();
            let change = plane.normal.dot(heading * cast.distance).min(0.0);
            let is_culled = plane.min_distance(local.center, local.half) + change > local.radius;
            if !is_culled && accept(cached.collider) {
                cast.test_piece(&cached.updating_plane(&self.center), cached.collider);
            }
        }
        for (block, planes) in self.cache.planes.iter().enumerate() {
            let change = planes.distance_change(heading * cast.distance);
            let min_distance =
                planes.min_distance(local.center, local.half) + change.min(Vec4::ZERO);
            for (collider, triangle) in self.unculled_triangles(block, min_distance, &local) {
                if accept(*collider) {
                    cast.test_piece(triangle, *collider);
                }
            }
        }
        cast.best
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<L::Id<C::Id>>)) {
        let local = self.local_capsule(capsule);
        if !self.contains(&local, Vec3A::ZERO) {
            return overlap_capsule::<C, L>(self.colliders, capsule, visit);
        }
        for cached in &self.cache.pieces {
            let is_culled = cached.plane().min_distance(local.center, local.half) > local.radius;
            if !is_culled
                && let Some(overlap) = cached
                    .updating_plane(&self.center)
                    .overlap(capsule, cached.collider)
            {
                visit(overlap);
            }
        }
        for (block, planes) in self.cache.planes.iter().enumerate() {
            let min_distance = planes.min_distance(local.center, local.half);
            for (collider, triangle) in self.unculled_triangles(block, min_distance, &local) {
                if let Some(overlap) = triangle.overlap(capsule, *collider) {
                    visit(overlap);
                }
            }
        }
    }

    #[inline]
    fn motion(&self, collider: L::Id<C::Id>) -> Option<Motion> {
        self.colliders.motion(L::collider(collider))
    }
}
