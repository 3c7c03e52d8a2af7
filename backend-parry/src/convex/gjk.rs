//! The distance from an axis to a convex solid, by the Gilbert-Johnson-Keerthi method.

use avoidance_core::geometry::{Axis, Separation};
use avoidance_core::glam::DVec3;

use super::{Corner, Solid, TOUCHING};

/// The search ends when a step could gain less than this share of the sizes involved.
const CONVERGED: f64 = 1e-13;

/// A hull needs a handful of steps, and a curved shape a few dozen.
const MAX_STEPS: usize = 96;

/// Three corners are in line, or four in a plane, when the sine between them is under this.
const FLAT: f64 = 1e-11;

/// The separation of `axis` from `solid`, or `None` if they touch.
pub(super) fn apart(solid: &impl Solid, axis: &Axis) -> Option<Separation> {
    let first = Corner::toward(solid, axis, axis.center);
    let size = first.offset.length() + axis.half.length();
    let mut simplex = Simplex::point(first);
    for _ in 0..MAX_STEPS {
        let distance = simplex.nearest.length();
        if distance <= TOUCHING * size {
            return None;
        }
        let corner = Corner::toward(solid, axis, -simplex.nearest);
        if simplex.nearest.dot(simplex.nearest - corner.offset) <= CONVERGED * size * distance {
            break;
        }
        let next = simplex.with(corner)?;
        // A gain too small for the distance to show can still straighten the normal.
        if next.nearest.length() > distance + CONVERGED * size || next.nearest == simplex.nearest {
            break;
        }
        simplex = next;
    }
    let distance = simplex.nearest.length();
    (distance > TOUCHING * size).then(|| {
        let [a, b, c] = simplex.corners.map(|corner| corner.on_solid);
        let weights = simplex.weights;
        let point = a * weights.x + b * weights.y + c * weights.z;
        Separation::new(distance, point, simplex.nearest / -distance)
            .with_face(a != b && b != c && c != a)
    })
}

/// The point, edge or triangle of corners that holds the nearest point to the origin so far.
#[derive(Clone, Copy)]
struct Simplex {
    /// Those past `len` repeat another, with no weight.
    corners: [Corner; 3],
    len: usize,
    weights: DVec3,
    nearest: DVec3,
}

impl Simplex {
    #[inline]
    fn point(a: Corner) -> Self {
        Self {
            corners: [a; 3],
            len: 1,
            weights: DVec3::X,
            nearest: a.offset,
        }
    }

    /// The nearest part after adding `new`, which is always in it. `None` if they enclose the origin.
    #[inline]
    fn with(&self, new: Corner) -> Option<Self> {
        let [a, b, c] = self.corners;
        match self.len {
            1 => Some(Self::edge(new, a)),
            2 => Some(Self::triangle(new, a, b)),
            _ => [(a, b, c), (b, c, a), (c, a, b)]
                .into_iter()
                .filter(|(a, b, opposite)| may_face_origin([new, *a, *b], opposite.offset))
                .map(|(a, b, _)| Self::triangle(new, a, b))
                .reduce(Self::nearer),
        }
    }

    #[inline]
    fn edge(new: Corner, old: Corner) -> Self {
        let edge = old.offset - new.offset;
        let (along, length_squared) = (-new.offset.dot(edge), edge.length_squared());
        if along <= 0.0 {
            return Self::point(new);
        }
        if along >= length_squared {
            return Self::point(old);
        }
        let share = along / length_squared;
        Self {
            corners: [new, old, old],
            len: 2,
            weights: DVec3::new(1.0 - share, share, 0.0),
            // Unlike the weighted sum, this is square to the edge however short it is.
            nearest: edge.cross(new.offset.cross(edge)) / length_squared,
        }
    }

    fn triangle(new: Corner, a: Corner, b: Corner) -> Self {
        let (to_a, to_b) = (a.offset - new.offset, b.offset - new.offset);
        let normal = to_a.cross(to_b);
        let area_squared = normal.length_squared();
        let share_a = to_b.cross(new.offset).dot(normal);
        let share_b = new.offset.cross(to_a).dot(normal);
        let has_area = area_squared > FLAT * FLAT * to_a.length_squared() * to_b.length_squared();
        if !has_area || share_a <= 0.0 || share_b <= 0.0 || share_a + share_b > area_squared {
            return Self::edge(new, a).nearer(Self::edge(new, b));
        }
        Self {
            corners: [new, a, b],
            len: 3,
            weights: DVec3::new(area_squared - share_a - share_b, share_a, share_b) / area_squared,
            nearest: normal * (normal.dot(new.offset) / area_squared),
        }
    }

    #[inline]
    fn nearer(self, other: Self) -> Self {
        if other.nearest.length_squared() < self.nearest.length_squared() {
            other
        } else {
            self
        }
    }
}

/// Whether the origin is outside this face of a tetrahedron, or the tetrahedron too flat to tell.
#[inline]
fn may_face_origin([a, b, c]: [Corner; 3], opposite: DVec3) -> bool {
    let normal = (b.offset - a.offset).cross(c.offset - a.offset);
    let inward = opposite - a.offset;
    let height = normal.dot(inward);
    height * normal.dot(a.offset) > 0.0
        || height * height <= FLAT * FLAT * normal.length_squared() * inward.length_squared()
}
