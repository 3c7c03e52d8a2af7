//! The shortest way out of a convex set, by growing a polytope inside it.

use arrayvec::ArrayVec;
use avoidance_core::glam::DVec3;

/// Enough to find the depth in a round shape to a hundred-thousandth of its radius.
const MAX_CORNERS: usize = 160;

/// A closed surface of triangles has fewer than twice as many faces as corners.
const MAX_FACES: usize = 2 * MAX_CORNERS;

/// A corner is in a face's plane when it is within this share of the set's size of it.
const IN_PLANE: f64 = 1e-11;

/// The least distance from the origin to the surface of a convex set that holds it, and the unit
/// direction of it. `farthest` gives the set's farthest point in a direction.
///
/// The distance is always the set's true reach in that direction, so it is a way out even where
/// the search ends early.
pub(super) fn way_out(farthest: &dyn Fn(DVec3) -> DVec3) -> (f64, DVec3) {
    let mut best = (farthest(DVec3::Y).y, DVec3::Y);
    let mut polytope = match Polytope::inside(farthest) {
        Ok(polytope) => polytope,
        Err(across) => return (farthest(across).dot(across), across),
    };
    while let Some(face) = polytope.nearest_face() {
        let corner = farthest(face.normal);
        let reach = corner.dot(face.normal);
        if reach < best.0 - polytope.tolerance {
            best = (reach, face.normal);
        }
        if best.0 - face.distance <= 2.0 * polytope.tolerance || polytope.grow(corner).is_none() {
            break;
        }
    }
    best
}

#[derive(Clone, Copy)]
struct Face {
    corners: [usize; 3],
    /// Unit length, outward.
    normal: DVec3,
    distance: f64,
}

struct Polytope {
    corners: ArrayVec<DVec3, MAX_CORNERS>,
    faces: ArrayVec<Face, MAX_FACES>,
    tolerance: f64,
}

impl Polytope {
    /// A tetrahedron in the set, or else a direction in which the set has no thickness.
    fn inside(farthest: &dyn Fn(DVec3) -> DVec3) -> Result<Self, DVec3> {
        let a = farthest(DVec3::Y);
        let farthest_off = |lines: &[DVec3]| {
            let ends = lines.iter().flat_map(|&line| [line, -line]);
            ends.map(|direction| (direction, farthest(direction)))
                .map(|(direction, corner)| (direction.dot(corner - a), corner))
                .fold(
                    (0.0, a),
                    |best, next| if next.0 > best.0 { next } else { best },
                )
        };
        let (size, b) = farthest_off(&DVec3::AXES);
        let tolerance = IN_PLANE * size;
        let (aside, other_side) = (b - a)
            .try_normalize()
            .ok_or(DVec3::Y)?
            .any_orthonormal_pair();
        let (width, c) = farthest_off(&[aside, other_side]);
        let normal = (b - a).cross(c - a).try_normalize();
        let normal = normal.filter(|_| width > tolerance).ok_or(aside)?;
        let (thickness, d) = farthest_off(&[normal]);
        if thickness <= tolerance {
            return Err(normal);
        }
        let corners = if normal.dot(d - a) < 0.0 {
            [a, b, c, d]
        } else {
            [a, c, b, d]
        };
        let mut polytope = Self {
            corners: corners.into_iter().collect(),
            faces: ArrayVec::new(),
            tolerance,
        };
        for face in [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]] {
            polytope.add_face(face).ok_or(normal)?;
        }
        Ok(polytope)
    }

    fn nearest_face(&self) -> Option<Face> {
        self.faces
            .iter()
            .copied()
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn add_face(&mut self, corners: [usize; 3]) -> Option<()> {
        let [a, b, c] = corners.map(|index| self.corners[index]);
        let normal = (b - a).cross(c - a).try_normalize()?;
        let distance = normal.dot(a);
        self.faces
            .try_push(Face {
                corners,
                normal,
                distance,
            })
            .ok()
    }

    /// Replaces the faces that `corner` sees by a fan round it. `None` when it can grow no further.
    fn grow(&mut self, corner: DVec3) -> Option<()> {
        let index = self.corners.len();
        self.corners.try_push(corner).ok()?;
        let mut horizon = ArrayVec::<[usize; 2], { 3 * MAX_FACES }>::new();
        self.faces.retain(|face| {
            let is_seen = face.normal.dot(corner) - face.distance > self.tolerance;
            let [a, b, c] = face.corners;
            for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|_| is_seen) {
                match horizon.iter().position(|&edge| edge == [to, from]) {
                    Some(shared) => _ = horizon.swap_remove(shared),
                    None => horizon.push([from, to]),
                }
            }
            !is_seen
        });
        horizon
            .into_iter()
            .try_for_each(|[from, to]| self.add_face([from, to, index]))
    }
}
