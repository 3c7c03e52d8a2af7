use avoidance_core::glam::{DVec3, Quat, Vec3};
use avoidance_core::{Capsule, Hit, Motion, Overlap, PhysicsQuery};
use oxijolt::{BodyId, CollideShape, PhysicsWorld, QueryFilter, RVec3, ShapeCast};

use super::convert::{self, to_glam, to_jolt, turn};

/// How far round the capsule a cast measures gaps, in metres.
const LOOKOUT: f32 = 0.1;
/// A gap under this many metres is a touch. The contract allows ten times as much.
const TOUCHING: f32 = 2e-5;
/// A capsule with a radius under this many metres is a thin probe.
const THIN: f32 = 1e-3;
/// A normal whose part along the capsule's axis is under this is rounding away from a right angle.
const SQUARE: f32 = 2e-5;

/// How Jolt's coordinates lie in the game's. Jolt works in `f32`, with tolerances in metres.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    /// Where Jolt's origin is. Keep it within a few hundred metres of the character.
    pub origin: Vec3,
    /// How many of the game's lengths make a metre.
    pub metre: f32,
}

impl Space {
    /// A place of the game, for Jolt.
    pub fn place(&self, point: DVec3) -> RVec3 {
        to_jolt(((point - self.origin.as_dvec3()) / f64::from(self.metre)).as_vec3())
    }
}

/// A view of a Jolt world, as one character sees it. Its meshes must have all their edges active.
/// Nothing is found for a capsule that is over 5 km from Jolt's origin, where `oxijolt` has no bodies.
#[derive(Clone, Copy)]
pub struct JoltQuery<'w> {
    /// The game's own world.
    pub world: &'w PhysicsWorld,
    /// Where that lies in the game.
    pub space: Space,
    /// Whether a body blocks the character: the game's layers, sensors and own bodies.
    pub blocks: &'w dyn Fn(BodyId) -> bool,
    /// How a body moved over the last tick, as [`Motion::between`] gives it. Jolt's velocities are
    /// about a centre of mass that `oxijolt` does not tell.
    pub motion: &'w dyn Fn(BodyId) -> Option<Motion>,
}

impl PhysicsQuery for JoltQuery<'_> {
    type ColliderId = BodyId;

    /// Jolt's own cast gives one hit and takes no predicate, so it only crosses empty space. Near a
    /// body, the capsule advances by the gaps that Jolt measures.
    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(BodyId) -> bool,
    ) -> Option<Hit<BodyId>> {
        let [lookout, touching] = [LOOKOUT, TOUCHING].map(|length| length * self.space.metre);
        let mut travel = 0.0;
        while travel <= distance {
            let (here, left) = (capsule.translated(direction * travel), distance - travel);
            let mut near = self.pieces(&here, lookout.min(left + touching))?;
            let mut step = lookout;
            if near.is_empty() && left > lookout {
                step = step.max(self.free_way(&here, direction * left)?);
            }
            near.retain(|piece| (self.blocks)(piece.collider) && accept(piece.collider));
            if let Some(hit) = first_touch(&near, direction, touching) {
                return Some(Hit::new(hit.collider, travel, hit.point, hit.normal));
            }
            if let Some(hit) = self
                .thin_touch(&here, &near, direction)
                .filter(|it| it.distance <= left)
            {
                return Some(Hit::new(
                    hit.collider,
                    travel + hit.distance,
                    hit.point,
                    hit.normal,
                ));
            }
            let step = (near.iter().map(|piece| safe_step(piece, direction))).fold(step, f32::min);
            travel = (travel + step).max(travel.next_up());
        }
        None
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<BodyId>)) {
        let pieces = self.pieces(capsule, 0.0).into_iter().flatten();
        (pieces.filter(|piece| (self.blocks)(piece.collider))).for_each(visit);
    }

    fn motion(&self, body: BodyId) -> Option<Motion> {
        (self.motion)(body)
    }
}

impl JoltQuery<'_> {
    /// Each triangle or convex part within `reach`, of any body. A gap is a negative depth.
    fn pieces(&self, capsule: &Capsule, reach: f32) -> Option<Vec<Overlap<BodyId>>> {
        let Space { origin, metre } = self.space;
        let (shape, position, rotation) = self.placed(capsule)?;
        let query = CollideShape::new(&shape, position, rotation)
            .max_separation_distance(reach / metre)
            .collide_with_back_faces(true);
        let hits = self.world.collide_shape(&query, &QueryFilter::new()).ok()?;
        let pieces = hits.iter().map(|hit| {
            let point = origin + to_glam(hit.point_on_body) * metre;
            let normal = squared_up(to_glam(hit.normal), capsule);
            Overlap::new(hit.body, hit.penetration_depth * metre, point, normal)
        });
        Some(pieces.collect())
    }

    /// Where a thin probe's next step touches one of the `near` pieces. Within a millimetre of the axis Jolt can give
    /// another face of a hull, so an answer that is farther away than the point just seen counts as a touch too.
    fn thin_touch(
        &self,
        probe: &Capsule,
        near: &[Overlap<BodyId>],
        direction: Vec3,
    ) -> Option<Hit<BodyId>> {
        (probe.radius() < THIN * self.space.metre).then_some(())?;
        let steps = near.iter().map(|it| (it, safe_step(it, direction)));
        let (piece, step) = steps.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (step < LOOKOUT * self.space.metre).then_some(())?;
        let point = piece.point - piece.normal * piece.depth + direction * step;
        let touching = TOUCHING * self.space.metre;
        let reach = point.distance(piece.point) + touching;
        let there = self.pieces(&probe.translated(direction * step), reach)?;
        let is_apart = |it: &Overlap<BodyId>| it.collider == piece.collider && it.depth < -touching;
        (!there.iter().any(is_apart)).then(|| Hit::new(piece.collider, step, point, piece.normal))
    }

    /// How far the capsule can go and stay well clear of every body. `None` if it can go all the way.
    fn free_way(&self, capsule: &Capsule, travel: Vec3) -> Option<f32> {
        let (shape, position, rotation) = self.placed(capsule)?;
        let cast = ShapeCast::new(
            &shape,
            position,
            rotation,
            to_jolt(travel / self.space.metre),
        )
        .target_distance(LOOKOUT / 2.0)
        .collide_with_back_faces(true);
        // A cast that is too long for Jolt proves nothing.
        let hit = self.world.cast_shape(&cast, &QueryFilter::new());
        hit.map_or(Some(0.0), |hit| Some(hit?.distance * self.space.metre))
    }

    fn placed(&self, capsule: &Capsule) -> Option<(oxijolt::Shape, RVec3, oxijolt::Quat)> {
        let (half_axis, metre) = (capsule.half_axis(), self.space.metre);
        let shape = convert::capsule(half_axis.length() / metre, capsule.radius() / metre).ok()?;
        // The arc is exact only well short of a half turn, and both ends of the axis are alike.
        let axis = (half_axis * half_axis.y.signum()).normalize_or(Vec3::Y);
        let rotation = Quat::from_xyzw(axis.z, 0.0, -axis.x, 1.0 + axis.y);
        Some((
            shape,
            self.space.place(capsule.exact_center()),
            turn(rotation),
        ))
    }
}

/// What touches the capsule's side does so at a right angle to its axis. Jolt's `f32` normal is off
/// by millionths, which is enough for a fast move to creep up a wedge.
fn squared_up(normal: Vec3, capsule: &Capsule) -> Vec3 {
    let axis = capsule.half_axis().normalize_or_zero();
    match normal.dot(axis) {
        along if along.abs() < SQUARE => normal - axis * along,
        _ => normal,
    }
}

/// The piece that stops the capsule where it is, with its gap for a distance.
fn first_touch(near: &[Overlap<BodyId>], direction: Vec3, touching: f32) -> Option<Hit<BodyId>> {
    let stops = |piece: &&Overlap<BodyId>| match piece.normal.dot(direction) < 0.0 {
        true => piece.depth > -touching,
        false => piece.depth > touching,
    };
    // The smallest gap wins, so that at a seam the face beats its neighbour's edge.
    (near.iter().filter(stops))
        .map(|it| Hit::new(it.collider, -it.depth, it.point, it.normal))
        .reduce(|best, hit| if hit.precedes(&best) { hit } else { best })
}

/// How far the capsule can go before it meets the plane that a convex `piece` lies behind.
fn safe_step(piece: &Overlap<BodyId>, direction: Vec3) -> f32 {
    match -piece.normal.dot(direction) {
        closing if closing > 0.0 => -piece.depth / closing,
        _ => f32::INFINITY,
    }
}
