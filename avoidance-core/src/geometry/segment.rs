use glam::DVec3;

use super::{Axis, Obstacle, Separation};
use crate::tolerances::exact::{NO_GAP, PARALLEL_LINES};

/// A line segment, which may have no length. [`Rounded`](super::Rounded) makes a capsule of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    start: DVec3,
    end: DVec3,
}

impl Segment {
    /// The segment between two points.
    #[inline]
    pub fn new(start: impl Into<DVec3>, end: impl Into<DVec3>) -> Self {
        Self {
            start: start.into(),
            end: end.into(),
        }
    }
}

impl Obstacle for Segment {
    #[inline]
    fn separation(&self, axis: &Axis) -> Separation {
        let (start, edge) = (self.start - axis.center, self.end - self.start);
        let nearest = Nearest::on_edge(start, edge, axis.half);
        nearest
            .apart(start.length_squared() + axis.half.length_squared())
            .unwrap_or_else(|| Separation::new(0.0, nearest.point, across(axis.half, edge)))
            .translated(axis.center)
    }
}

/// The nearest points of an edge and an axis, measured from the axis's middle.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    /// The point on the edge.
    pub point: DVec3,
    /// The way from there to the axis.
    gap: DVec3,
    gap_squared: f64,
}

impl Nearest {
    /// For the edge from `start` to `start + edge`, and the axis from `-half` to `half`.
    #[inline(always)]
    pub fn on_edge(start: DVec3, edge: DVec3, half: DVec3) -> Self {
        let (edge_squared, half_squared) = (edge.length_squared(), half.length_squared());
        // Cross products stay exact for nearly parallel lines, where the usual dot products cancel.
        let normal = half.cross(edge);
        let skew = normal.length_squared();
        let on_line = if skew > PARALLEL_LINES * PARALLEL_LINES * edge_squared * half_squared {
            share(start.cross(edge).dot(normal), skew, -1.0)
        } else {
            0.0
        };
        let point = start + edge * share((half * on_line - start).dot(edge), edge_squared, 0.0);
        let gap = half * share(point.dot(half), half_squared, -1.0) - point;
        Self {
            point,
            gap,
            gap_squared: gap.length_squared(),
        }
    }

    #[inline]
    pub fn nearer(self, other: Self) -> Self {
        if other.gap_squared < self.gap_squared {
            other
        } else {
            self
        }
    }

    /// Their separation, unless they touch, as judged against the square of the sizes involved.
    #[inline]
    pub fn apart(&self, size_squared: f64) -> Option<Separation> {
        if self.gap_squared <= NO_GAP * NO_GAP * size_squared {
            return None;
        }
        let distance = self.gap.length();
        Some(Separation::new(distance, self.point, self.gap / distance))
    }
}

/// `part / whole`, kept between `least` and 1. A `whole` of zero gives one of those bounds.
#[inline]
fn share(part: f64, whole: f64, least: f64) -> f64 {
    if part >= whole {
        1.0
    } else if part <= least * whole {
        least
    } else {
        part / whole
    }
}

/// A unit vector at right angles to both an axis and an edge that touch: the shortest way apart.
#[cold]
pub(super) fn across(half: DVec3, edge: DVec3) -> DVec3 {
    let normal = half.cross(edge);
    let sizes = half.length_squared() * edge.length_squared();
    if normal.length_squared() > PARALLEL_LINES * PARALLEL_LINES * sizes {
        return upward(normal.normalize(), half);
    }
    let Some(line) = half.try_normalize().or_else(|| edge.try_normalize()) else {
        return DVec3::Y;
    };
    let aside = if line.x.abs() < 0.75 {
        DVec3::X
    } else {
        DVec3::Y
    };
    aside.reject_from_normalized(line).normalize()
}

/// Chooses between `normal` and its opposite where the geometry does not: the one along the axis,
/// else along +Y, +X or +Z. So the winding of a triangle never shows.
#[cold]
pub(super) fn upward(normal: DVec3, half: DVec3) -> DVec3 {
    let along_axis = normal.dot(half.normalize_or_zero());
    let parts = [along_axis, normal.y, normal.x, normal.z];
    match parts.into_iter().find(|part| part.abs() > NO_GAP) {
        Some(lean) if lean < 0.0 => -normal,
        _ => normal,
    }
}
