//! Capsule casts against the whole world.

use std::ops::ControlFlow;

use avoidance_core::geometry::{Obstacle, Triangle};
use avoidance_core::glam::{DVec3, Vec3, Vec3A};
use avoidance_core::{Capsule, Hit};

use super::box_test::Wanted;
use super::collector::CallbackCollector;
use super::colliders::Colliders;
use super::convert::to_frame;
use super::decompose::decompose;
use super::label::Label;
use super::piece::{Piece, Primitive};
use super::region::Region;
use crate::convex::misses_triangle;
use crate::tolerances::HIT_DISTANCE_ROUNDING;

/// A section that visits more pieces and cells than this is retried at a quarter length.
const SECTION_BUDGET: usize = 128;

/// A collider counts as this many. The broad phase gives all in the section's box, in no order, where a mesh gives
/// only what lies along the path, nearest first.
const COLLIDER_WORK: usize = 9;

/// A section that visits no more than this is followed by one of twice the length.
const SPARSE_SECTION: usize = SECTION_BUDGET / 4;

/// No section is shorter than this share of the distance searched so far, which bounds their number.
const MIN_SECTION_SHARE: f64 = 1.0 / 4096.0;

/// The first hit of `capsule` on the colliders that `accept` allows.
#[inline]
pub(super) fn cast_capsule<C: Colliders, L: Label>(
    colliders: &C,
    capsule: &Capsule,
    direction: Vec3,
    distance: f32,
    accept: &dyn Fn(L::Id<C::Id>) -> bool,
) -> Option<Hit<L::Id<C::Id>>> {
    Cast::new(capsule, direction, distance).search_world::<C, L>(colliders, accept)
}

/// A cast in progress, and its earliest hit so far.
pub(super) struct Cast<'c, Id> {
    pub capsule: &'c Capsule,
    pub direction: Vec3,
    /// Shrinks to each new best hit, so that later pieces are rejected sooner.
    pub distance: f32,
    pub best: Option<Hit<Id>>,
}

impl<'c, Id: Copy> Cast<'c, Id> {
    #[inline]
    pub fn new(capsule: &'c Capsule, direction: Vec3, distance: f32) -> Self {
        Self {
            capsule,
            direction,
            distance,
            best: None,
        }
    }

    /// Sweeps the capsule against one piece, and keeps the hit if it is the earliest so far.
    #[inline]
    pub fn test_piece(&mut self, piece: &impl Obstacle, collider: Id) {
        if let Some(hit) = piece.sweep(self.capsule, self.direction, self.distance, collider)
            && self.best.is_none_or(|best| hit.precedes(&best))
        {
            self.distance = hit.distance;
            self.best = Some(hit);
        }
    }

    /// Like [`test_piece`](Self::test_piece), after a test that rules out most triangles for less.
    #[inline]
    pub fn test_triangle(&mut self, &[a, b, c]: &[DVec3; 3], collider: Id) {
        let (center, half) = (self.capsule.exact_center(), self.capsule.half_axis().into());
        let corners = [
            (a - center).as_vec3a(),
            (b - center).as_vec3a(),
            (c - center).as_vec3a(),
        ];
        let travel = Vec3A::from(self.direction) * self.distance.max(0.0);
        if !misses_triangle(corners, half, self.capsule.radius(), travel) {
            self.sweep_triangle(&Triangle::new(a, b, c), collider);
        }
    }

    /// Out of line, so that the many triangles that miss do not pay for its stack frame.
    #[inline(never)]
    fn sweep_triangle(&mut self, triangle: &Triangle, collider: Id) {
        self.test_piece(triangle, collider);
    }

    /// Searches the path one section at a time, from its start, until a hit or the end is reached.
    ///
    /// The bounding box of a long diagonal cast can hold most of the world. Short sections where the
    /// world is dense keep the cost in proportion to what lies along the path. Each piece is still
    /// swept from the cast's start, so the choice of sections does not affect the result.
    #[inline(never)]
    pub fn search_world<C: Colliders, L: Label<Id<C::Id> = Id>>(
        &mut self,
        colliders: &C,
        accept: &dyn Fn(Id) -> bool,
    ) -> Option<Hit<Id>> {
        let at_start = Region::around(self.capsule);
        let size = 2.0 * (at_start.radius + at_start.axis.half.length());
        let is_finite = (at_start.axis.center + size + self.direction.as_dvec3()).is_finite();
        if !is_finite || self.distance.is_nan() {
            return None;
        }
        let (mut searched, mut length) = (0.0, f64::INFINITY);
        loop {
            let remaining = f64::from(self.distance.clamp(0.0, f32::MAX / 4.0)) - searched;
            let shortest = size
                .max(searched * MIN_SECTION_SHARE)
                .max(f32::MIN_POSITIVE.into());
            length = length.max(shortest).min(remaining);
            // A section that cannot be shortened gets no limit, or it would be retried for ever.
            let budget = if length > shortest {
                SECTION_BUDGET
            } else {
                usize::MAX
            };
            let work = self.search_section::<C, L>(colliders, accept, searched, length, budget);
            if work > budget {
                length /= 4.0;
                continue;
            }
            searched += length;
            if length >= remaining || searched >= f64::from(self.distance) {
                return self.best;
            }
            if work <= SPARSE_SECTION {
                length *= 2.0;
            }
        }
    }

    /// What the capsule passes over a `length` of its way, from the distance `start` on.
    #[inline]
    pub fn section(&self, start: f64, length: f64) -> Region {
        let mut region = Region::around(self.capsule);
        region.half_travel = self.direction.as_dvec3() * (0.5 * length);
        region.axis.center += self.direction.as_dvec3() * start + region.half_travel;
        region.radius += (start + length) * f64::from(HIT_DISTANCE_ROUNDING);
        region
    }

    /// Tests the pieces along one section, and returns the work done. It gives up as soon as that
    /// exceeds `budget`.
    fn search_section<C: Colliders, L: Label<Id<C::Id> = Id>>(
        &mut self,
        colliders: &C,
        accept: &dyn Fn(Id) -> bool,
        start: f64,
        length: f64,
        budget: usize,
    ) -> usize {
        let region = self.section(start, length);
        let per_length = 1.0 / length;
        let share_before = |end: f32| (((f64::from(end) - start) * per_length) as f32).min(1.0);
        let (mut work, mut wanted) = (0, Wanted::ALL);
        let mut count_work = |more: usize| {
            work += more;
            if work > budget {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        colliders.near(&region.aabb(), &mut |collider, pose, shape| {
            count_work(COLLIDER_WORK)?;
            if !L::IS_PER_PIECE && !accept(L::WHOLE.id(collider)) {
                return ControlFlow::Continue(());
            }
            let at_first = wanted;
            let mut test = |piece: Option<(&Piece, L)>| {
                if let Some((piece, label)) = piece
                    && (!L::IS_PER_PIECE || accept(label.id(collider)))
                {
                    match &piece.primitive {
                        Primitive::Triangle(corners) if piece.border_radius == 0.0 => {
                            self.test_triangle(corners, label.id(collider));
                        }
                        _ if piece.is_beside(&region) => {}
                        _ => self.test_piece(piece, label.id(collider)),
                    }
                    wanted.share = share_before(self.distance);
                }
                count_work(1).map_continue(|()| wanted)
            };
            let mut collector = CallbackCollector::new(&mut test, at_first);
            decompose(shape, &to_frame(pose), &region, &mut collector)
        });
        work
    }
}
