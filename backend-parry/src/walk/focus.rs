//! One look-up for all the queries of a move.

use std::cell::Cell;
use std::ops::ControlFlow;

use arrayvec::ArrayVec;
use avoidance_core::geometry::{Axis, Obstacle, Separation};
use avoidance_core::glam::{DVec3, Vec3, Vec4};
use avoidance_core::{Capsule, Hit, Motion, Overlap, PhysicsQuery};

use super::cast::Cast;
use super::piece::{Form, Piece};
use super::region::Region;
use super::shapes::{Sink, take_apart};
use super::{Colliders, Walk, convert};
use crate::convex::{Fence, Fences, Vec3x4};

/// The pieces that fit the buffer, which is about 30 kB of stack. With more, the world is asked.
const CAPACITY: usize = 256;

/// The region is wider than the move needs by this share of the radius, for its small corrections.
const MARGIN: f64 = 0.06;

/// A move longer than this many capsules touches too little of the region that its slides could reach.
const LONGEST_TRAVEL: f64 = 2.0;

/// Gathers the pieces that any slide of `travel` can touch, and runs `run` on them if they fit.
#[inline]
pub(super) fn focus<C: Colliders>(
    colliders: &C,
    capsule: &Capsule,
    travel: Vec3,
    run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = C::Id>),
) {
    // Sliding projects the travel, and every projection of it ends in the ball that has it as diameter.
    let mut region = Region::around(capsule);
    let half_travel = 0.5 * travel.as_dvec3();
    let is_short =
        half_travel.length() <= LONGEST_TRAVEL * (region.radius + region.axis.half.length());
    if !is_short {
        return;
    }
    region.axis.center += half_travel;
    region.radius += region.radius * MARGIN + half_travel.length();

    let (mut pieces, mut fences) = (ArrayVec::new(), ArrayVec::new());
    let mut is_whole = true;
    colliders.near(&region.aabb(), &mut |collider, pose, shape| {
        let mut sink = Gather {
            collider,
            pieces: &mut pieces,
            fences: &mut fences,
        };
        let flow = take_apart(shape, &convert::frame(pose), &region, &mut sink);
        is_whole &= flow.is_continue();
        flow
    });
    if is_whole {
        run(&Focused {
            colliders,
            pieces: &pieces,
            fences: Cell::from_mut(&mut fences[..]).as_slice_of_cells(),
            center: region.axis.center,
            half: region.axis.half.as_vec3(),
            radius: region.radius as f32,
            slack: region.slack(),
        });
    }
}

struct Gather<'b, 'a, Id> {
    collider: Id,
    pieces: &'b mut ArrayVec<(Id, Piece<'a>), CAPACITY>,
    fences: &'b mut ArrayVec<Fences, { CAPACITY / 4 }>,
}

impl<'a, Id: Copy> Sink<'a> for Gather<'_, 'a, Id> {
    #[inline]
    fn piece(&mut self, piece: Piece<'a>, fence: Fence) -> ControlFlow<()> {
        let index = self.pieces.len();
        if index >= CAPACITY {
            return ControlFlow::Break(());
        }
        if index.is_multiple_of(4) {
            self.fences.push(Fences::VACANT);
        }
        self.fences[index / 4].set(index % 4, fence);
        self.pieces.push((self.collider, piece));
        ControlFlow::Continue(())
    }

    /// A passing piece cannot be kept, so near one the world is asked.
    #[inline]
    fn passing(&mut self, piece: Option<&Piece>) -> ControlFlow<()> {
        piece.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    }
}

/// Every piece that reaches into one capsule-shaped region, each behind a fence.
struct Focused<'a, C: Colliders> {
    colliders: &'a C,
    pieces: &'a [(C::Id, Piece<'a>)],
    /// Measured from `center`.
    fences: &'a [Cell<Fences>],
    center: DVec3,
    half: Vec3,
    radius: f32,
    slack: f32,
}

impl<C: Colliders> Focused<'_, C> {
    /// Whether `capsule`, with its centre at `center` from the region's, is all inside the region.
    #[inline]
    fn holds(&self, capsule: &Capsule, center: Vec3) -> bool {
        let room = self.radius - self.slack - capsule.radius();
        let has_room = |offset: Vec3| offset.length_squared() <= room * room.abs();
        if capsule.half_axis() == self.half && has_room(center) {
            return true;
        }
        let inverse_squared = 1.0 / self.half.length_squared().max(f32::MIN_POSITIVE);
        let holds_end = |end: Vec3| {
            has_room(end - self.half * (end.dot(self.half) * inverse_squared).clamp(-1.0, 1.0))
        };
        holds_end(center - capsule.half_axis()) && holds_end(center + capsule.half_axis())
    }

    #[inline]
    fn fenced(&self, block: usize, lane: usize) -> Option<(C::Id, Fenced<'_>)> {
        let (collider, piece) = self.pieces.get(4 * block + lane)?;
        Some((
            *collider,
            Fenced {
                piece,
                fences: &self.fences[block],
                lane,
                origin: &self.center,
            },
        ))
    }
}

impl<C: Colliders> PhysicsQuery for Focused<'_, C> {
    type ColliderId = C::Id;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(C::Id) -> bool,
    ) -> Option<Hit<C::Id>> {
        let center = (capsule.exact_center() - self.center).as_vec3();
        if !(self.holds(capsule, center) && self.holds(capsule, center + direction * distance)) {
            return Walk(self.colliders).capsule_cast(capsule, direction, distance, accept);
        }
        let mut cast = Cast::new(capsule, direction, distance);
        for (block, fences) in self.fences.iter().enumerate() {
            let fences = fences.get();
            let clearance = fences
                .clearance(Vec3x4::splat(center), Vec3x4::splat(capsule.half_axis()))
                + fences
                    .gain(Vec3x4::splat(direction * cast.distance))
                    .min(Vec4::ZERO);
            for lane in Fences::lanes_within(clearance, capsule.radius() + self.slack) {
                if let Some((collider, piece)) = self.fenced(block, lane)
                    && accept(collider)
                {
                    cast.meet(&piece, collider);
                }
            }
        }
        cast.best
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<C::Id>)) {
        let center = (capsule.exact_center() - self.center).as_vec3();
        if !self.holds(capsule, center) {
            return Walk(self.colliders).overlap_capsule(capsule, visit);
        }
        for (block, fences) in self.fences.iter().enumerate() {
            let clearance = fences
                .get()
                .clearance(Vec3x4::splat(center), Vec3x4::splat(capsule.half_axis()));
            for lane in Fences::lanes_within(clearance, capsule.radius() + self.slack) {
                if let Some((collider, piece)) = self.fenced(block, lane)
                    && let Some(overlap) = piece.overlap(capsule, collider)
                {
                    visit(overlap);
                }
            }
        }
    }

    #[inline]
    fn motion(&self, collider: C::Id) -> Option<Motion> {
        self.colliders.motion(collider)
    }
}

/// A piece that moves its fence to each separation that it measures, for the next query to use.
struct Fenced<'a> {
    piece: &'a Piece<'a>,
    fences: &'a Cell<Fences>,
    lane: usize,
    origin: &'a DVec3,
}

impl Obstacle for Fenced<'_> {
    #[inline]
    fn separation(&self, axis: &Axis) -> Separation {
        let found = self.piece.separation(axis);
        // A triangle came with a good fence. A custom shape's normals are too rough to make one.
        if !matches!(self.piece.form, Form::Triangle(_) | Form::Custom(..)) {
            let offset = found.normal.dot(found.point - *self.origin) as f32;
            let mut fences = self.fences.get();
            fences.set(
                self.lane,
                Fence {
                    normal: found.normal.as_vec3(),
                    offset,
                },
            );
            self.fences.set(fences);
        }
        found
    }
}
