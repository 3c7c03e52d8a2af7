use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, Hit, Motion, Overlap, PhysicsQuery};
use boxddd::{MoverPlane, QueryFilter, ShapeCastInput, ShapeId, ShapeProxy, World};

/// Box3D's casts stop this deep on purpose.
pub(super) const SLOP: f32 = 0.005;
/// How far round the capsule a cast looks for planes. Box3D's cast may stop a quarter of the slop
/// short, and treats a thinner capsule as if its radius were the slop: this covers both.
const LOOKOUT: f32 = 0.008;
/// A gap under this is a touch. The contract allows ten times as much.
const TOUCHING: f32 = 2e-5;
/// Box3D reports at most this many planes for one shape.
pub(super) const PLANE_LIMIT: usize = 64;

/// Why the queries below do not fail: the mover passes only finite numbers.
const USABLE: &str = "a Box3D world answers queries, unless it is asked from one of its callbacks";

/// A view of a Box3D world in metres, as one character sees it.
#[derive(Clone, Copy, Debug)]
pub struct Box3dQuery<'w> {
    /// The game's own world.
    pub world: &'w World,
    /// The categories that block the character. Its own shapes belong to another.
    pub filter: QueryFilter,
    /// Whether sensors block it too.
    pub hit_sensors: bool,
}

impl PhysicsQuery for Box3dQuery<'_> {
    type ColliderId = ShapeId;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(ShapeId) -> bool,
    ) -> Option<Hit<ShapeId>> {
        let ahead = |travel: f32| capsule.translated(direction * travel);
        let mut travel = 0.0;
        while travel <= distance {
            let rough = self.rough_cast(&ahead(travel), direction, distance - travel, accept)?;
            travel += rough.distance;

            // That may be a millimetre short, or a near miss. The planes there tell which.
            let mut near = self.overlaps(&ahead(travel).with_radius(capsule.radius() + LOOKOUT));
            near.retain(|piece| accept(piece.collider));
            if travel == 0.0 && near.iter().all(|piece| piece.collider != rough.collider) {
                // There is no plane for a shape that the axis is inside.
                return Some(rough);
            }
            if let Some(hit) = first_touch(&near, direction, travel) {
                return Some(hit);
            }
            let step = (near.iter()).map(|piece| safe_step(piece, direction));
            let step = step.fold(LOOKOUT, f32::min);
            travel = (travel + step).max(travel.next_up());
        }
        None
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<ShapeId>)) {
        self.overlaps(capsule).into_iter().for_each(visit);
    }

    fn motion(&self, shape: ShapeId) -> Option<Motion> {
        let body = self.world.shape_body(shape).ok()?;
        let linear = to_glam(self.world.body_linear_velocity(body).ok()?);
        let angular = to_glam(self.world.body_angular_velocity(body).ok()?);
        let pivot = self.world.body_world_center_of_mass(body).ok()?;
        let pivot = Vec3::new(pivot.x, pivot.y, pivot.z);
        ([linear, angular] != [Vec3::ZERO; 2]).then(|| Motion::new(linear, angular, pivot))
    }
}

impl Box3dQuery<'_> {
    /// Box3D's own cast, which stops where the gap is under 1.25 mm.
    fn rough_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(ShapeId) -> bool,
    ) -> Option<Hit<ShapeId>> {
        let (origin, [a, b]) = origin_and_axis(capsule);
        let hits = ShapeProxy::capsule(a, b, capsule.radius() + SLOP)
            .and_then(|proxy| ShapeCastInput::new(proxy, (direction * distance).to_array()))
            .and_then(|input| self.world.cast_shape(origin, input, self.filter))
            .expect(USABLE);
        // Filtered afterwards, because the world refuses calls from inside its callbacks.
        let hit = hits
            .iter()
            .filter(|hit| self.blocks(hit.shape_id) && accept(hit.shape_id))
            .min_by(|a, b| a.fraction.total_cmp(&b.fraction))?;
        let point = Vec3::new(hit.point.x, hit.point.y, hit.point.z);
        let travel = hit.fraction * distance;
        Some(Hit::new(hit.shape_id, travel, point, to_glam(hit.normal)))
    }

    /// One overlap for each convex piece or triangle.
    fn overlaps(&self, capsule: &Capsule) -> Vec<Overlap<ShapeId>> {
        let (origin, [a, b]) = origin_and_axis(capsule);
        let mut found = Vec::new();
        let mut radius = capsule.radius();
        while radius > 0.0 {
            let mover = boxddd::Capsule::new(a, b, radius);
            let planes = self.world.collide_mover(origin, &mover, self.filter);
            let mut planes = planes.expect(USABLE);
            planes.retain(|plane| self.blocks(plane.shape_id));
            found.extend(planes.iter().map(|p| to_overlap(capsule, radius, p)));
            if planes.len() < PLANE_LIMIT {
                break;
            }
            // The deepest may be among those left out. A thinner capsule finds only deeper ones.
            radius -= planes.iter().fold(0.0, |d, p| p.plane.offset.max(d)) + TOUCHING;
        }
        found
    }

    fn blocks(&self, shape: ShapeId) -> bool {
        self.hit_sensors || !self.world.shape_sensor(shape).expect(USABLE)
    }
}

/// The hit among the pieces `near` a capsule that has come as far as `travel`, if it touches one.
fn first_touch(near: &[Overlap<ShapeId>], direction: Vec3, travel: f32) -> Option<Hit<ShapeId>> {
    let touching = near.iter().filter(|piece| {
        let (gap, is_closing) = (LOOKOUT - piece.depth, piece.normal.dot(direction) < 0.0);
        gap < if is_closing { TOUCHING } else { -TOUCHING }
    });
    // The smallest gap wins, so that at a seam the face beats its neighbour's edge.
    let by_gap = touching.map(|it| Hit::new(it.collider, LOOKOUT - it.depth, it.point, it.normal));
    let first = by_gap.reduce(|best, hit| if hit.precedes(&best) { hit } else { best })?;
    Some(Hit::new(first.collider, travel, first.point, first.normal))
}

/// How far the capsule can go before it meets the plane that a convex `piece` lies behind.
fn safe_step(piece: &Overlap<ShapeId>, direction: Vec3) -> f32 {
    let closing = -piece.normal.dot(direction);
    if closing > 0.0 {
        (LOOKOUT - piece.depth) / closing
    } else {
        f32::INFINITY
    }
}

/// Box3D measures from an origin, so nothing is rounded to the world's coordinates.
fn origin_and_axis(capsule: &Capsule) -> ([f32; 3], [[f32; 3]; 2]) {
    let (center, half) = (capsule.offset(), capsule.half_axis());
    let ends = [center - half, center + half];
    (capsule.origin().to_array(), ends.map(|end| end.to_array()))
}

/// The overlap of `capsule`, from a plane that was found with the given `radius`.
fn to_overlap(capsule: &Capsule, radius: f32, found: &MoverPlane) -> Overlap<ShapeId> {
    let normal = to_glam(found.plane.normal);
    let from_axis = radius - found.plane.offset;
    // For a sphere or a capsule Box3D gives a point of its core: bring it out to the surface.
    let point = to_glam(found.point);
    let below_axis = (capsule.offset() - point).dot(normal) - capsule.half_axis().dot(normal).abs();
    let point = capsule.origin() + (point + normal * (below_axis - from_axis));
    Overlap::new(found.shape_id, capsule.radius() - from_axis, point, normal)
}

/// One of Box3D's vectors as one of the core's.
pub(crate) fn to_glam(vector: boxddd::Vec3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}
