use avoidance_core::glam::DVec3;

use super::Apart;
use super::triangle::{Triangle, nearer_pair};

/// A point nearer to a face than this share of the hull's size lies in it.
const COPLANAR: f64 = 1e-11;

/// A solid convex polyhedron, as triangles that face outward.
#[derive(Debug)]
pub(super) struct Hull {
    pub points: Vec<DVec3>,
    faces: Vec<Triangle>,
}

impl Hull {
    /// Grows a tetrahedron by one point after another. The points must span a volume.
    pub fn new(points: Vec<DVec3>) -> Self {
        let farthest = |measure: &dyn Fn(DVec3) -> f64| {
            let all = points.iter().copied();
            all.max_by(|&a, &b| measure(a).total_cmp(&measure(b)))
                .unwrap_or_default()
        };
        let a = farthest(&|point| point.x);
        let b = farthest(&|point| point.distance(a));
        let c = farthest(&|point| (point - a).cross(b - a).length());
        let base = Triangle::new([a, b, c]);
        let d = farthest(&|point| base.height(point).abs());
        let (b, c) = if base.height(d) > 0.0 { (c, b) } else { (b, c) };
        let tetrahedron = [[a, b, c], [b, a, d], [c, b, d], [a, c, d]];
        let mut faces = tetrahedron.map(Triangle::new).to_vec();

        let tolerance = COPLANAR * a.distance(b).max(a.distance(c));
        for &point in &points {
            let seen = faces.extract_if(.., |face| face.height(point) > tolerance);
            let edges: Vec<_> = seen.flat_map(|face| face.edges()).collect();
            let horizon = edges.iter().filter(|&&[a, b]| !edges.contains(&[b, a]));
            faces.extend(horizon.map(|&[a, b]| Triangle::new([a, b, point])));
        }
        Self { points, faces }
    }

    pub fn cuboid(size: DVec3) -> Self {
        let side = |corner: u8, bit: u8| f64::from(corner >> bit & 1) - 0.5;
        let corner = |c| DVec3::new(side(c, 0), side(c, 1), side(c, 2)) * size;
        Self::new((0..8).map(corner).collect())
    }

    /// Whether some face keeps all `points` over `reach` away.
    pub fn is_beyond(&self, points: &[DVec3; 4], reach: f64) -> bool {
        self.faces.iter().any(|face| face.is_behind(points, reach))
    }

    pub fn apart(&self, ends: [DVec3; 2]) -> Apart {
        let over_a_face = self.faces.iter().find_map(|it| it.nearest_in_front(ends));
        if let Some((on_segment, point)) = over_a_face {
            return Apart::between(on_segment, point, DVec3::Y);
        }
        if !self.meets(ends) {
            let seen = |face: &&Triangle| ends.iter().any(|&end| face.height(end) > 0.0);
            let pairs = self
                .faces
                .iter()
                .filter(seen)
                .map(|face| face.nearest(ends));
            if let Some((on_segment, point)) = pairs.reduce(nearer_pair) {
                return Apart::between(on_segment, point, DVec3::Y);
            }
        }
        self.way_out(ends)
    }

    /// Whether any of the segment is left once each face has cut off what lies in front of it.
    fn meets(&self, ends: [DVec3; 2]) -> bool {
        let (mut from, mut to) = (0.0_f64, 1.0_f64);
        for face in &self.faces {
            let [first, last] = ends.map(|end| face.height(end));
            match (first > 0.0, last > 0.0) {
                (true, true) => return false,
                (true, false) => from = from.max(first / (first - last)),
                (false, true) => to = to.min(first / (first - last)),
                (false, false) => {}
            }
        }
        from <= to
    }

    /// The shortest way out is along a face's normal, or across both an edge and the segment.
    fn way_out(&self, ends: [DVec3; 2]) -> Apart {
        let by_faces = self.faces.iter().filter(|face| face.normal != DVec3::ZERO);
        let by_faces =
            by_faces.map(|face| Apart::along(face.normal, face.corners[0].dot(face.normal), ends));
        let edges = self.faces.iter().flat_map(Triangle::edges);
        let across = edges.filter_map(|[a, b]| (b - a).cross(ends[1] - ends[0]).try_normalize());
        let by_edges = across.map(|normal| {
            let reaches = self.points.iter().map(|point| point.dot(normal));
            Apart::along(normal, reaches.fold(f64::MIN, f64::max), ends)
        });
        Apart::shallowest(by_edges.chain(by_faces))
    }
}
