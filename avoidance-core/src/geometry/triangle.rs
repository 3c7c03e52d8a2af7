use glam::DVec3;

use super::half_space::lowest_point;
use super::segment::{Nearest, across, upward};
use super::{Axis, Obstacle, Separation};
use crate::tolerances::exact::{NO_AREA, SLIVER};

/// A two-sided triangle, which may be a sliver or have no area.
///
/// An axis that passes through it leaves along the face's normal, on the side of its own middle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    corners: [DVec3; 3],
}

impl Triangle {
    /// The triangle with these corners, in either winding.
    #[inline]
    pub fn new(a: impl Into<DVec3>, b: impl Into<DVec3>, c: impl Into<DVec3>) -> Self {
        Self {
            corners: [a.into(), b.into(), c.into()],
        }
    }
}

impl Obstacle for Triangle {
    // Inlined into a sweep's loop, the edges and the normal are worked out once. On the web, size counts more.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn separation(&self, axis: &Axis) -> Separation {
        let [a, b, c] = self.corners;
        let outline = Outline {
            corners: [a - axis.center, b - axis.center, c - axis.center],
            edges: [b - a, c - b, a - c],
        };
        outline.separation(axis.half).translated(axis.center)
    }
}

/// A triangle as seen from the middle of the axis. Each edge starts at the corner of its index.
struct Outline {
    corners: [DVec3; 3],
    edges: [DVec3; 3],
}

impl Outline {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn separation(&self, half: DVec3) -> Separation {
        let Self { corners, edges } = self;
        let mut winding = edges[0].cross(edges[1]);
        let sides = edges[0].length_squared() * edges[1].length_squared();
        if winding.length_squared() <= SLIVER * SLIVER * sides {
            if winding.length_squared() <= NO_AREA * NO_AREA * sides {
                return self.separation_without_area(half);
            }
            winding = winding.reject_from(self.lengthwise());
        }

        // The point of the axis that is nearest to the plane. Both heights are scaled by `winding`.
        let (height, rise) = (-winding.dot(corners[0]), winding.dot(half));
        let foot = if rise.abs() > height.abs() {
            half * (-height / rise)
        } else {
            lowest_point(half, rise * height)
        };

        // The nearest point is under the foot, or else on an edge that has the foot outside it.
        let outside = |i: usize| edges[i].cross(foot - corners[i]).dot(winding) < 0.0;
        let nearest = match (outside(0), outside(1), outside(2)) {
            (false, false, false) => return self.face(winding, half, foot),
            (true, true, _) => self.edge(0, half).nearer(self.edge(1, half)),
            (_, true, true) => self.edge(1, half).nearer(self.edge(2, half)),
            (true, _, true) => self.edge(2, half).nearer(self.edge(0, half)),
            (first, second, _) => self.edge(if first { 0 } else { 2 - usize::from(second) }, half),
        };
        match nearest.apart(self.size_squared(half)) {
            Some(found) => found,
            None => self.face(winding, half, nearest.point),
        }
    }

    /// The separation from the plane, at the point of it that is under `foot`.
    #[inline]
    fn face(&self, winding: DVec3, half: DVec3, foot: DVec3) -> Separation {
        let unit = winding / winding.length();
        let height = -unit.dot(self.corners[0]);
        let normal = if height > 0.0 {
            unit
        } else if height < 0.0 {
            -unit
        } else {
            upward(unit, half)
        };
        let point = foot - unit * (height + unit.dot(foot));
        Separation::new(height.abs() - unit.dot(half).abs(), point, normal).with_face(true)
    }

    #[inline]
    fn edge(&self, index: usize, half: DVec3) -> Nearest {
        Nearest::on_edge(self.corners[index], self.edges[index], half)
    }

    #[inline]
    fn size_squared(&self, half: DVec3) -> f64 {
        self.corners[0].length_squared() + self.edges[1].length_squared() + half.length_squared()
    }

    #[cold]
    fn separation_without_area(&self, half: DVec3) -> Separation {
        let [first, second, third] = [0, 1, 2].map(|index| self.edge(index, half));
        let nearest = first.nearer(second).nearer(third);
        nearest
            .apart(self.size_squared(half))
            .unwrap_or_else(|| Separation::new(0.0, nearest.point, across(half, self.lengthwise())))
    }

    /// The way that a sliver runs.
    #[cold]
    fn lengthwise(&self) -> DVec3 {
        let [first, second, _] = self.edges;
        if first.length_squared() > second.length_squared() {
            first
        } else {
            second
        }
    }
}
