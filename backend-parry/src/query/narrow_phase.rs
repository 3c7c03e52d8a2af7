//! The public entry point to the queries.

use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, Hit, Motion, Overlap, Patch, PhysicsQuery, Piece, PieceId};

use super::cast::cast_capsule;
use super::colliders::Colliders;
use super::focus::focus;
use super::overlap::{all_overlaps, moving_colliders, overlap_capsule};
use super::patch::{MAX_NEAR, Snapshot};

/// How many triangles a move caches. With the other pieces they fill 9 KiB of stack.
const CACHED: usize = 96;

/// Ids that name pieces make every frame of a step larger, which leaves less stack for the cache.
const CACHED_NAMED: usize = 28;

/// The narrow phase: an exact [`PhysicsQuery`] over any [`Colliders`]. It is named for walking
/// through a shape's parts, and has nothing to do with a character's walking.
///
/// It decomposes every shape into convex pieces and tests each on its own, without allocating.
/// A custom shape is read through its support map or its parts. One that offers neither is treated
/// as its bounding box.
#[doc(alias = "NarrowPhase", alias = "ShapeQuery")]
#[derive(Debug)]
pub struct Walk<'a, C>(pub &'a C);

impl<C: Colliders> PhysicsQuery for Walk<'_, C> {
    type ColliderId = C::Id;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(C::Id) -> bool,
    ) -> Option<Hit<C::Id>> {
        cast_capsule::<C, ()>(self.0, capsule, direction, distance, accept)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<C::Id>)) {
        all_overlaps(self, capsule, visit);
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(C::Id) -> bool,
        visit: &mut dyn FnMut(Overlap<C::Id>) -> f32,
    ) {
        overlap_capsule::<C, ()>(self.0, capsule, accept, visit);
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = C::Id>),
    ) {
        focus::<C, (), CACHED, { CACHED / 4 }, 0>(self.0, None, capsule, travel, run);
    }

    fn focus_with(
        &self,
        patch: &mut Patch,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
        focus::<C, (), CACHED, { CACHED / 4 }, MAX_NEAR>(self.0, Some(patch), capsule, travel, run);
    }

    fn is_unchanged(
        &self,
        patch: &mut Patch,
        bounds: (Vec3, Vec3),
        visit: &mut dyn FnMut(Self::ColliderId),
    ) -> bool {
        patch.contents::<Snapshot>().renew(self.0, bounds, visit)
    }

    #[inline]
    fn motion(&self, collider: C::Id) -> Option<Motion> {
        self.0.motion(collider)
    }

    #[inline]
    fn is_character(&self, collider: C::Id) -> bool {
        self.0.is_character(collider)
    }

    #[inline]
    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(Self::ColliderId)) {
        moving_colliders::<C, ()>(self.0, capsule, visit);
    }
}

/// A [`Walk`] whose ids also name the triangle, cell or part that was met.
#[derive(Debug)]
pub struct PieceWalk<'a, C>(pub &'a C);

impl<C: Colliders> PhysicsQuery for PieceWalk<'_, C> {
    type ColliderId = PieceId<C::Id>;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(PieceId<C::Id>) -> bool,
    ) -> Option<Hit<PieceId<C::Id>>> {
        cast_capsule::<C, Piece>(self.0, capsule, direction, distance, accept)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<PieceId<C::Id>>)) {
        all_overlaps(self, capsule, visit);
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(PieceId<C::Id>) -> bool,
        visit: &mut dyn FnMut(Overlap<PieceId<C::Id>>) -> f32,
    ) {
        overlap_capsule::<C, Piece>(self.0, capsule, accept, visit);
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = PieceId<C::Id>>),
    ) {
        focus::<C, Piece, CACHED_NAMED, { CACHED_NAMED / 4 }, 0>(
            self.0, None, capsule, travel, run,
        );
    }

    #[inline]
    fn motion(&self, collider: PieceId<C::Id>) -> Option<Motion> {
        self.0.motion(collider.collider)
    }

    #[inline]
    fn is_character(&self, collider: PieceId<C::Id>) -> bool {
        self.0.is_character(collider.collider)
    }

    #[inline]
    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(Self::ColliderId)) {
        moving_colliders::<C, Piece>(self.0, capsule, visit);
    }
}
