//! One look-up for all the queries of a move.

use arrayvec::ArrayVec;
use avoidance_core::geometry::{Obstacle, Triangle};
use avoidance_core::glam::{DVec3, Vec3, Vec3A, Vec4};
use avoidance_core::{Capsule, Hit, Motion, Overlap, PhysicsQuery};

use super::cast::Cast;
use super::gather::{Gather, Gathered};
use super::region::Region;
use super::shapes::take_apart;
use super::{Colliders, Walk, convert};
use crate::convex::Fences;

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

    let mut gathered = Gathered {
        triangles: ArrayVec::new(),
        fences: ArrayVec::new(),
        solids: ArrayVec::new(),
    };
    let mut is_whole = true;
    colliders.near(&region.aabb(), &mut |collider, pose, shape| {
        let into = &mut gathered;
        let sink = &mut Gather { collider, into };
        let flow = take_apart(shape, &convert::frame(pose), &region, sink);
        is_whole &= flow.is_continue();
        flow
    });
    if is_whole {
        run(&Focused {
            colliders,
            gathered: &gathered,
            center: region.axis.center,
            half: capsule.half_axis().into(),
            radius: region.radius as f32,
            slack: region.slack(),
        });
    }
}

/// Answers from the pieces that reach into one capsule-shaped region, and outside it asks the world.
struct Focused<'g, 'a, C: Colliders> {
    colliders: &'a C,
    gathered: &'g Gathered<'a, C::Id>,
    center: DVec3,
    half: Vec3A,
    radius: f32,
    slack: f32,
}

/// A capsule as the fences see it.
#[derive(Clone, Copy)]
struct Rough {
    /// From the region's centre.
    center: Vec3A,
    half: Vec3A,
    /// Widened by all that rounding could hide.
    radius: f32,
}

impl<C: Colliders> Focused<'_, '_, C> {
    #[inline]
    fn rough(&self, capsule: &Capsule) -> Rough {
        Rough {
            center: (capsule.exact_center() - self.center).as_vec3a(),
            half: capsule.half_axis().into(),
            radius: capsule.radius() + self.slack,
        }
    }

    /// Whether `capsule` is all inside the region after a move by `travel`.
    #[inline]
    fn holds(&self, capsule: &Rough, travel: Vec3A) -> bool {
        let (center, room) = (capsule.center + travel, self.radius - capsule.radius);
        let room_squared = room * room.abs();
        capsule.half == self.half && center.length_squared() <= room_squared
            || self.is_near_axis([center - capsule.half, center + capsule.half], room_squared)
    }

    fn is_near_axis(&self, points: [Vec3A; 2], room_squared: f32) -> bool {
        let inverse_squared = 1.0 / self.half.length_squared().max(f32::MIN_POSITIVE);
        points.into_iter().all(|point| {
            let share = (point.dot(self.half) * inverse_squared).clamp(-1.0, 1.0);
            point.distance_squared(self.half * share) <= room_squared
        })
    }

    /// The triangles of one block whose `clearance` does not rule out `capsule`.
    #[inline]
    fn within(
        &self,
        block: usize,
        clearance: Vec4,
        capsule: &Rough,
    ) -> impl Iterator<Item = &(C::Id, Triangle)> {
        Fences::lanes_within(clearance, capsule.radius)
            .filter_map(move |lane| self.gathered.triangles.get(4 * block + lane))
    }
}

impl<C: Colliders> PhysicsQuery for Focused<'_, '_, C> {
    type ColliderId = C::Id;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(C::Id) -> bool,
    ) -> Option<Hit<C::Id>> {
        let (rough, heading) = (self.rough(capsule), Vec3A::from(direction));
        if !(self.holds(&rough, Vec3A::ZERO) && self.holds(&rough, heading * distance)) {
            return Walk(self.colliders).capsule_cast(capsule, direction, distance, accept);
        }
        let mut cast = Cast::new(capsule, direction, distance);
        for solid in &self.gathered.solids {
            let fence = solid.fence();
            let gain = fence.normal.dot(heading * cast.distance).min(0.0);
            let is_ruled_out = fence.clearance(rough.center, rough.half) + gain > rough.radius;
            if !is_ruled_out && accept(solid.collider) {
                cast.meet(&solid.learning(&self.center), solid.collider);
            }
        }
        for (block, fences) in self.gathered.fences.iter().enumerate() {
            let gain = fences.gain(heading * cast.distance);
            let clearance = fences.clearance(rough.center, rough.half) + gain.min(Vec4::ZERO);
            for (collider, triangle) in self.within(block, clearance, &rough) {
                if accept(*collider) {
                    cast.meet(triangle, *collider);
                }
            }
        }
        cast.best
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<C::Id>)) {
        let rough = self.rough(capsule);
        if !self.holds(&rough, Vec3A::ZERO) {
            return Walk(self.colliders).overlap_capsule(capsule, visit);
        }
        for solid in &self.gathered.solids {
            let is_ruled_out = solid.fence().clearance(rough.center, rough.half) > rough.radius;
            if !is_ruled_out
                && let Some(overlap) = solid
                    .learning(&self.center)
                    .overlap(capsule, solid.collider)
            {
                visit(overlap);
            }
        }
        for (block, fences) in self.gathered.fences.iter().enumerate() {
            let clearance = fences.clearance(rough.center, rough.half);
            for (collider, triangle) in self.within(block, clearance, &rough) {
                if let Some(overlap) = triangle.overlap(capsule, *collider) {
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
