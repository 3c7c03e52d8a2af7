use glam::{DVec3, Vec3};

use super::Capsule;
use super::answers::{Hit, Overlap};
use crate::tolerances::exact::{ARRIVED, EDGE_DELAY, LAST_STEP, ROUNDING};

/// The slowest sweep only touches a round surface, and quarters its gap with each step. This many
/// steps take any gap down to rounding.
const MAX_STEPS: usize = 48;

/// The line segment in the middle of a capsule, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    /// Its middle.
    pub center: DVec3,
    /// The way from the middle to one end. Zero for a sphere.
    pub half: DVec3,
}

impl From<&Capsule> for Axis {
    #[inline]
    fn from(capsule: &Capsule) -> Self {
        Self {
            center: capsule.exact_center(),
            half: capsule.half_axis().as_dvec3(),
        }
    }
}

/// How an [`Axis`] lies to an [`Obstacle`], which is wholly behind the plane through `point` that
/// faces along `normal`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Separation {
    /// The gap between them. When they cross it is negative: the way out along `normal`.
    pub distance: f64,
    /// The point of the obstacle's surface that is nearest to the axis, or would leave it last.
    pub point: DVec3,
    /// Unit length, from the obstacle to the axis.
    pub normal: DVec3,
    /// Whether `normal` is that of a flat face, and not of an edge, a corner or a curve.
    pub is_face: bool,
}

impl Separation {
    /// A separation from an edge, a corner or a curved surface.
    #[inline]
    pub const fn new(distance: f64, point: DVec3, normal: DVec3) -> Self {
        Self {
            distance,
            point,
            normal,
            is_face: false,
        }
    }

    /// The same separation, marked as being from a flat face or not.
    #[inline]
    #[must_use]
    pub const fn with_face(mut self, is_face: bool) -> Self {
        self.is_face = is_face;
        self
    }

    /// The separation from the same obstacle, grown by `radius` in every direction.
    #[inline]
    #[must_use]
    pub fn rounded(mut self, radius: f64) -> Self {
        self.distance -= radius;
        self.point += self.normal * radius;
        self
    }

    #[inline]
    pub(super) fn translated(mut self, offset: DVec3) -> Self {
        self.point += offset;
        self
    }

    /// The normal in `f32`, where a component that is zero but for rounding is exactly zero.
    #[inline]
    fn clean_normal(&self) -> Vec3 {
        /// Adding this and taking it away again rounds to a multiple of 2⁻³².
        const GRID: f64 = 1_572_864.0;
        ((self.normal + GRID) - GRID).as_vec3()
    }
}

/// A convex shape, placed in the world, that a capsule can be tested against.
pub trait Obstacle {
    /// How `axis` lies to this shape.
    fn separation(&self, axis: &Axis) -> Separation;

    /// The [`separation`](Self::separation) if that is within `reach`. Beyond, it may be any plane that the shape lies
    /// behind, with a distance between `reach` and the true one. A hull finds that sooner.
    #[inline(always)]
    #[allow(unused_variables)]
    fn separation_within(&self, axis: &Axis, reach: f64) -> Separation {
        self.separation(axis)
    }

    /// How deep `capsule` is in this shape, reported under the id `collider`. `None` when they are
    /// apart or only touch.
    #[inline]
    fn overlap<Id>(&self, capsule: &Capsule, collider: Id) -> Option<Overlap<Id>>
    where
        Self: Sized,
    {
        let found = self.separation_within(&capsule.into(), capsule.radius().into());
        let depth = (f64::from(capsule.radius()) - found.distance) as f32;
        (depth > 0.0).then(|| {
            Overlap::new(collider, depth, found.point.as_vec3(), found.clean_normal())
                .with_face(found.is_face)
        })
    }

    /// Where `capsule` first touches this shape when it moves up to `distance` along the unit
    /// `direction`, reported under the id `collider`. A start in overlap is a hit at distance 0.
    ///
    /// `distance` only decides whether the hit is reported, and changes none of its bits. A backend
    /// may therefore pass the distance of its best hit so far, and keep the one that
    /// [`precedes`](Hit::precedes) the other.
    #[inline]
    fn sweep<Id>(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        collider: Id,
    ) -> Option<Hit<Id>>
    where
        Self: Sized,
    {
        let (travel, found) = approach(self, capsule, direction.as_dvec3(), distance)?;
        let travel = if found.is_face || travel == 0.0 {
            travel as f32
        } else {
            ((travel + EDGE_DELAY * f64::from(capsule.radius())) as f32).next_up()
        };
        (travel <= distance).then(|| {
            Hit::new(
                collider,
                travel,
                found.point.as_vec3(),
                found.clean_normal(),
            )
        })
    }
}

/// Newton's method on the gap. The gap is convex along a straight move, so no step passes the hit.
#[inline]
fn approach(
    obstacle: &impl Obstacle,
    capsule: &Capsule,
    direction: DVec3,
    distance: f32,
) -> Option<(f64, Separation)> {
    let start = Axis::from(capsule);
    let radius = f64::from(capsule.radius());
    let arrived = radius * ARRIVED + start.center.abs().element_sum() * ROUNDING;
    let limit = f64::from(distance.next_up());
    let mut found = obstacle.separation(&start);
    let mut travel = 0.0;
    for _ in 0..MAX_STEPS {
        let gap = found.distance - radius;
        if gap < 0.0 {
            break;
        }
        let closing = -found.normal.dot(direction);
        let step = gap / closing;
        travel += step;
        // Written so that a NaN is a miss too.
        let in_reach = closing > 0.0 && travel <= limit;
        if !in_reach {
            return None;
        }
        if gap <= arrived + travel * ROUNDING && step <= radius * LAST_STEP {
            break;
        }
        let center = start.center + direction * travel;
        found = obstacle.separation(&Axis { center, ..start });
    }
    Some((travel, found))
}
