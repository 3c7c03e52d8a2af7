//! Penetration depth by the expanding polytope algorithm (EPA).

use glam::DVec3;

use super::buffer::Buffer;
use crate::tolerances::convex::EPA_COPLANAR;

/// Enough to find the depth in a round shape to a hundred-thousandth of its radius.
const MAX_VERTICES: usize = 160;

/// A closed surface of triangles has fewer than twice as many faces as vertices.
const MAX_FACES: usize = 2 * MAX_VERTICES;

/// The distance from the origin to the surface of a convex set that contains it, and the unit normal
/// there. `support` is the set's support function.
///
/// It starts from a tetrahedron, and expands the face closest to the origin until that face lies on
/// the surface. The depth is always the set's true extent along the normal, so moving by it ends the
/// overlap even if the search runs out of vertices first.
#[inline(never)]
pub(super) fn epa_penetration(support: &dyn Fn(DVec3) -> DVec3) -> (f64, DVec3) {
    let mut best = (support(DVec3::Y).y, DVec3::Y);
    let mut vertices = [DVec3::ZERO; MAX_VERTICES];
    let mut faces = [Face::default(); MAX_FACES];
    let mut horizon = [[0; 2]; MAX_FACES];
    let mut polytope = Polytope {
        vertices: Buffer::new(&mut vertices),
        faces: Buffer::new(&mut faces),
        horizon: Buffer::new(&mut horizon),
        tolerance: 0.0,
    };
    if let Err(flat_normal) = polytope.add_tetrahedron(support) {
        // A set with no volume, such as a segment against a flat hull, has no polytope to expand.
        return (support(flat_normal).dot(flat_normal), flat_normal);
    }
    while let Some(face) = polytope.closest_face() {
        let normal = face.outward(&polytope.vertices).normalize();
        let vertex = support(normal);
        let depth = vertex.dot(normal);
        if depth < best.0 - polytope.tolerance {
            best = (depth, normal);
        }
        if best.0 - face.distance <= 2.0 * polytope.tolerance || polytope.expand(vertex).is_none() {
            break;
        }
    }
    best
}

/// It is packed and keeps no normal, since the faces would else take a quarter of a step's stack.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
struct Face {
    /// Anticlockwise from outside.
    vertices: [u8; 3],
    distance: f64,
}

impl Face {
    #[inline]
    fn corner(self, index: usize, vertices: &[DVec3]) -> DVec3 {
        vertices[usize::from(self.vertices[index])]
    }

    /// Its normal, of any length.
    #[inline]
    fn outward(self, vertices: &[DVec3]) -> DVec3 {
        let a = self.corner(0, vertices);
        (self.corner(1, vertices) - a).cross(self.corner(2, vertices) - a)
    }

    /// Whether `point` is more than `tolerance` in front of it.
    #[inline]
    fn faces(self, point: DVec3, vertices: &[DVec3], tolerance: f64) -> bool {
        let outward = self.outward(vertices);
        // Most faces look away, which shows without a square root.
        outward.dot(point - self.corner(0, vertices)) > 0.0
            && outward.normalize().dot(point) - self.distance > tolerance
    }
}

struct Polytope<'a> {
    vertices: Buffer<'a, DVec3>,
    faces: Buffer<'a, Face>,
    /// Scratch for `expand`, kept here so that its slots are cleared only once.
    horizon: Buffer<'a, [u8; 2]>,
    tolerance: f64,
}

impl Polytope<'_> {
    /// Starts with a tetrahedron inside the set. If the set is flat, the error is a direction in which it has no
    /// thickness.
    fn add_tetrahedron(&mut self, support: &dyn Fn(DVec3) -> DVec3) -> Result<(), DVec3> {
        let a = support(DVec3::Y);
        let farthest_from_a = |lines: &[DVec3]| {
            let ends = lines.iter().flat_map(|&line| [line, -line]);
            ends.map(|direction| (direction, support(direction)))
                .map(|(direction, vertex)| (direction.dot(vertex - a), vertex))
                .fold(
                    (0.0, a),
                    |best, next| if next.0 > best.0 { next } else { best },
                )
        };
        let (size, b) = farthest_from_a(&DVec3::AXES);
        let tolerance = EPA_COPLANAR * size;
        let (tangent, bitangent) = (b - a)
            .try_normalize()
            .ok_or(DVec3::Y)?
            .any_orthonormal_pair();
        let (width, c) = farthest_from_a(&[tangent, bitangent]);
        let normal = (b - a).cross(c - a).try_normalize();
        let normal = normal.filter(|_| width > tolerance).ok_or(tangent)?;
        let (thickness, d) = farthest_from_a(&[normal]);
        if thickness <= tolerance {
            return Err(normal);
        }
        let vertices = if normal.dot(d - a) < 0.0 {
            [a, b, c, d]
        } else {
            [a, c, b, d]
        };
        for vertex in vertices {
            self.vertices.push(vertex);
        }
        self.tolerance = tolerance;
        for face in [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]] {
            self.add_face(face).ok_or(normal)?;
        }
        Ok(())
    }

    fn closest_face(&self) -> Option<Face> {
        let faces = self.faces.iter();
        faces
            .min_by(|a, b| f64::total_cmp(&{ a.distance }, &{ b.distance }))
            .copied()
    }

    fn add_face(&mut self, vertices: [u8; 3]) -> Option<()> {
        let mut face = Face {
            vertices,
            distance: 0.0,
        };
        let normal = face.outward(&self.vertices).try_normalize()?;
        face.distance = normal.dot(face.corner(0, &self.vertices));
        self.faces.push(face)
    }

    /// Replaces the faces that are visible from `vertex` by a fan from it to their horizon. Returns
    /// `None` if a buffer is full or a new face is degenerate.
    fn expand(&mut self, vertex: DVec3) -> Option<()> {
        let index = u8::try_from(self.vertices.len()).ok()?;
        self.vertices.push(vertex)?;
        let horizon = &mut self.horizon;
        horizon.truncate(0);
        self.faces.retain(|face| {
            let is_visible = face.faces(vertex, &self.vertices, self.tolerance);
            let [a, b, c] = face.vertices;
            for [from, to] in [[a, b], [b, c], [c, a]].into_iter().filter(|_| is_visible) {
                match horizon.iter().position(|&edge| edge == [to, from]) {
                    Some(shared) => horizon.swap_remove(shared),
                    None => _ = horizon.push([from, to]),
                }
            }
            !is_visible
        });
        (0..self.horizon.len()).try_for_each(|edge| {
            let [from, to] = self.horizon[edge];
            self.add_face([from, to, index])
        })
    }
}
