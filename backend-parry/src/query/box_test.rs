//! Bounds how near a box can be to a query, so that trees and grids are searched by distance to the
//! capsule. Its bounding box holds twenty times as much of a floor as the capsule touches.

use avoidance_core::glam::{Vec3A, Vec3Swizzles};

use super::region::Region;
use crate::tolerances::PATH_TEST_ROUNDING;

/// An axis whose box is thinner than this share of the radius is tested as that box.
const UPRIGHT: f32 = 0.02;

/// No rank is higher, whatever has overflowed.
const LAST_RANK: f32 = f32::MAX / 2.0;

/// The part of a region that a query still cares about. It only ever shrinks.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    /// An overlap wants no piece that is shallower than this.
    pub depth: f32,
    /// A cast wants no hit past this share of the region's path.
    pub share: f32,
    /// Whether the first piece ends the search, so that no order is better than another.
    pub is_any: bool,
}

impl Wanted {
    pub const ALL: Self = Self {
        depth: 0.0,
        share: 1.0,
        is_any: false,
    };
    pub const ANY: Self = Self {
        is_any: true,
        ..Self::ALL
    };
}

/// A region in `f32`, grown by all its rounding. No test rules out a box that holds a wanted piece.
pub(super) struct BoxTest {
    /// The box round the axis at the start of the path.
    low: Vec3A,
    high: Vec3A,
    radius: f32,
    /// The whole path, for a region that moves.
    path: Option<Path>,
    tilted: Option<TiltedAxis>,
}

impl BoxTest {
    /// `region` must be in the frame of the boxes.
    #[inline(always)]
    pub fn new(region: &Region) -> Self {
        let center = (region.axis.center - region.half_travel).as_vec3a();
        let (half, rounding) = (region.axis.half.as_vec3a(), region.rounding());
        let (extents, radius) = (half.abs(), region.radius as f32 + region.cull_margin());
        let is_tilted = extents.element_sum() - extents.max_element() > UPRIGHT * radius;
        Self {
            low: center - (extents + rounding),
            high: center + (extents + rounding),
            radius,
            path: region.moves().then(|| Path::new(region)),
            tilted: is_tilted.then_some(TiltedAxis {
                center,
                half,
                rounding,
            }),
        }
    }

    /// `None` if the box from `low` to `high` holds nothing that is `wanted`. Otherwise a finite rank, which
    /// is lower for the boxes to search first.
    #[inline(always)]
    pub fn rank(&self, low: Vec3A, high: Vec3A, wanted: Wanted) -> Option<f32> {
        match &self.path {
            None => self.rank_by_distance(low, high, wanted.depth),
            Some(path) => self.rank_by_travel(path, low, high, wanted.share),
        }
    }

    /// The cheapest test of a whole region that does not move, unless its axis is tilted.
    #[inline(always)]
    pub fn upright(&self) -> Option<impl Fn(Vec3A, Vec3A) -> bool + use<>> {
        let (own, radius_squared) = ((self.low, self.high), self.radius * self.radius);
        self.tilted.is_none().then_some(
            #[inline(always)]
            move |low, high| gap_between(own, (low, high)).length_squared() <= radius_squared,
        )
    }

    /// A piece that the axis passes through may have any depth, so a box that it touches is always wanted.
    #[inline(always)]
    fn rank_by_distance(&self, low: Vec3A, high: Vec3A, depth: f32) -> Option<f32> {
        let reach = reach_at_depth(self.radius, depth);
        let gap = gap_between((self.low, self.high), (low, high));
        let mut squared = gap.length_squared();
        if squared > reach * reach {
            return None;
        }
        if let Some(axis) = &self.tilted {
            squared = axis.longer_gap(gap, low, high).length_squared();
            if squared > reach * reach {
                return None;
            }
        }
        Some(if squared < LAST_RANK {
            squared
        } else {
            LAST_RANK
        })
    }

    /// The share of the path at which the capsule reaches the plane in front of the box.
    #[inline(always)]
    fn rank_by_travel(&self, path: &Path, low: Vec3A, high: Vec3A, share: f32) -> Option<f32> {
        if !path.may_meet(low, high) {
            return None;
        }
        let mut gap = self.upright_gap(low, high);
        if let Some(axis) = &self.tilted {
            gap = axis.longer_gap(gap, low, high);
        }
        if gap.length_squared() <= self.radius * self.radius {
            return Some(0.0);
        }
        let distance = gap.length();
        let (ahead, closing) = (distance - self.radius, -gap.dot(path.travel) / distance);
        let is_missed = distance.is_finite() && ahead > closing * share;
        (!is_missed).then(|| (ahead / closing).min(1.0))
    }

    /// The shortest way from the box to the axis's box. The box lies behind the plane that this faces.
    #[inline(always)]
    fn upright_gap(&self, low: Vec3A, high: Vec3A) -> Vec3A {
        (self.low - high).max(Vec3A::ZERO) + (self.high - low).min(Vec3A::ZERO)
    }
}

/// How far apart two boxes are on each axis.
#[inline(always)]
fn gap_between(a: (Vec3A, Vec3A), b: (Vec3A, Vec3A)) -> Vec3A {
    (a.0 - b.1).max(b.0 - a.1).max(Vec3A::ZERO)
}

/// How far from the axis a piece can be and still be `depth` deep in `radius`, which includes the margin
/// for rounding. The rest of that margin keeps a piece that the axis passes through.
#[inline(always)]
pub(super) fn reach_at_depth(radius: f32, depth: f32) -> f32 {
    /// Far more than a cull plane's error, and too little to cost anything.
    const LEAST_SHARE: f32 = 1.0 / 16.0;
    let (reach, least) = (radius - depth, LEAST_SHARE * radius);
    if reach > least { reach } else { least }
}

/// An axis that does not run along X, Y or Z, so that its box is mostly empty.
struct TiltedAxis {
    center: Vec3A,
    half: Vec3A,
    rounding: f32,
}

impl TiltedAxis {
    /// `gap`, or a longer one that faces from the box to the nearest point of the axis.
    #[inline(never)]
    fn longer_gap(&self, gap: Vec3A, low: Vec3A, high: Vec3A) -> Vec3A {
        let (low, high) = (
            low - self.center - self.rounding,
            high - self.center + self.rounding,
        );
        let per_length = self.half / self.half.length_squared();
        let on_box = |point: Vec3A| point.max(low).min(high);
        let on_axis = |point: Vec3A| self.half * point.dot(per_length).clamp(-1.0, 1.0);
        let nearest = on_box(on_axis(on_box(Vec3A::ZERO)));
        let normal = on_axis(nearest) - nearest;
        let overhang =
            (normal * low).max(normal * high).element_sum() + normal.dot(self.half).abs();
        let other = normal * (-overhang / normal.length_squared());
        let is_longer = overhang < 0.0 && other.length_squared() > gap.length_squared();
        if is_longer && other.is_finite() {
            other
        } else {
            gap
        }
    }
}

/// The volume that a moving capsule's box sweeps.
struct Path {
    travel: Vec3A,
    low: Vec3A,
    high: Vec3A,
    /// For a path that is longer than the capsule is thick, whose box is mostly empty.
    long: Option<LongPath>,
}

struct LongPath {
    center: Vec3A,
    direction: Vec3A,
    margin: Vec3A,
}

impl Path {
    #[inline]
    fn new(region: &Region) -> Self {
        let (low, high) = region.bounds();
        let travel = region.half_travel.as_vec3a() * 2.0;
        let is_long = region.half_travel.length_squared() > region.radius * region.radius;
        let is_diagonal = travel.cmpne(Vec3A::ZERO).bitmask().count_ones() > 1;
        let long = || {
            let capsule = (region.axis.half.abs() + region.radius).as_vec3a();
            let farthest = low.abs().max(high.abs());
            LongPath {
                center: region.axis.center.as_vec3a(),
                direction: region.half_travel.normalize().as_vec3a(),
                margin: capsule + (farthest * PATH_TEST_ROUNDING).element_sum(),
            }
        };
        Self {
            travel,
            low,
            high,
            long: (is_long && is_diagonal).then(long),
        }
    }

    /// A separating-axis test on X, Y and Z, and for a long path on their cross products with it.
    #[inline(always)]
    fn may_meet(&self, low: Vec3A, high: Vec3A) -> bool {
        let is_on_path = |path: &LongPath| {
            let offset = path.direction.cross(0.5 * (low + high) - path.center).abs();
            let size = (0.5 + PATH_TEST_ROUNDING) * (high - low) + path.margin;
            let direction = path.direction.abs();
            let allowed = direction.yzx() * size.zxy() + direction.zxy() * size.yzx();
            !offset.cmpgt(allowed).any()
        };
        (low.cmple(self.high) & high.cmpge(self.low)).all()
            && self.long.as_ref().is_none_or(is_on_path)
    }
}
