use avoidance_core::glam::DVec3;

use super::Apart;

/// The point of a segment that is nearest to `point`.
fn nearest_on_segment([a, b]: [DVec3; 2], point: DVec3) -> DVec3 {
    let along = b - a;
    match along.length_squared() {
        0.0 => a,
        squared => a + along * ((point - a).dot(along) / squared).clamp(0.0, 1.0),
    }
}

/// The nearest points of two segments, on the first and on the second.
pub(super) fn nearest_of_segments(first: [DVec3; 2], second: [DVec3; 2]) -> (DVec3, DVec3) {
    let (u, v) = (first[1] - first[0], second[1] - second[0]);
    let across = u.cross(v);
    // Where the first comes nearest to the second's line. Parallel ones may start anywhere.
    let share = match across.length_squared() {
        0.0 => 0.0,
        squared => ((second[0] - first[0]).cross(v).dot(across) / squared).clamp(0.0, 1.0),
    };
    let on_second = nearest_on_segment(second, first[0] + u * share);
    (nearest_on_segment(first, on_second), on_second)
}

/// A triangle, which may have no area.
#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub corners: [DVec3; 3],
    /// Zero if it has no area.
    pub normal: DVec3,
}

impl Triangle {
    pub fn new(corners: [DVec3; 3]) -> Self {
        /// With a smaller sine at its first corner, rounding would decide the normal.
        const MIN_SINE: f64 = 1e-11;
        let (u, v) = (corners[1] - corners[0], corners[2] - corners[0]);
        let normal = match u.cross(v) {
            area if area.length() > MIN_SINE * u.length() * v.length() => area.normalize(),
            _ => DVec3::ZERO,
        };
        Self { corners, normal }
    }

    pub fn edges(&self) -> [[DVec3; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }

    /// How far `point` is in front of its plane.
    pub fn height(&self, point: DVec3) -> f64 {
        (point - self.corners[0]).dot(self.normal)
    }

    /// Whether `point` lies straight over or under it.
    fn covers(&self, point: DVec3) -> bool {
        let inside = |[a, b]: [DVec3; 2]| (b - a).cross(point - a).dot(self.normal) >= 0.0;
        self.normal != DVec3::ZERO && self.edges().into_iter().all(inside)
    }

    /// Whether all `points` are over `reach` in front of its plane.
    pub fn is_behind(&self, points: &[DVec3; 4], reach: f64) -> bool {
        points.iter().all(|&point| self.height(point) > reach)
    }

    /// Whether its plane, or one that stands on an edge, keeps all `points` over `reach` away.
    pub fn is_beyond(&self, points: &[DVec3; 4], reach: f64) -> bool {
        let is_past = |origin: DVec3, outward: DVec3| {
            let least = reach * outward.length();
            points.iter().all(|&it| (it - origin).dot(outward) > least)
        };
        is_past(self.corners[0], self.normal)
            || is_past(self.corners[0], -self.normal)
            || (self.edges().into_iter()).any(|[a, b]| is_past(a, (b - a).cross(self.normal)))
    }

    /// The nearest points, if the segment is in front of it and its nearer end is straight over it.
    pub fn nearest_in_front(&self, ends: [DVec3; 2]) -> Option<(DVec3, DVec3)> {
        let heights = ends.map(|end| self.height(end));
        let nearer = usize::from(heights[1] < heights[0]);
        let (end, height) = (ends[nearer], heights[nearer]);
        (height > 0.0 && self.covers(end)).then(|| (end, end - self.normal * height))
    }

    /// A segment that pierces it leaves along the face's normal, on the side of its middle.
    pub fn apart(&self, ends: [DVec3; 2]) -> Apart {
        let heights = ends.map(|end| self.height(end));
        let facing = self.normal * (heights[0] + heights[1]).signum();
        if heights[0] * heights[1] < 0.0 {
            let pierced = ends[0].lerp(ends[1], heights[0] / (heights[0] - heights[1]));
            if self.covers(pierced) {
                return Apart {
                    point: pierced,
                    ..Apart::along(facing, self.corners[0].dot(facing), ends)
                };
            }
        }
        let (on_segment, point) =
            (self.nearest_in_front(ends)).unwrap_or_else(|| self.nearest(ends));
        Apart::between(on_segment, point, facing.normalize_or(DVec3::Y))
    }

    /// The nearest points of a segment that does not pierce it, on the segment and on it.
    pub fn nearest(&self, ends: [DVec3; 2]) -> (DVec3, DVec3) {
        let to_edges = self.edges().map(|edge| nearest_of_segments(ends, edge));
        let over_face = ends.into_iter().filter(|&end| self.covers(end));
        let to_face = over_face.map(|end| (end, end - self.normal * self.height(end)));
        to_face.chain(to_edges).fold(to_edges[0], nearer_pair)
    }
}

pub(super) fn nearer_pair(a: (DVec3, DVec3), b: (DVec3, DVec3)) -> (DVec3, DVec3) {
    match b.0.distance_squared(b.1) < a.0.distance_squared(a.1) {
        true => b,
        false => a,
    }
}
