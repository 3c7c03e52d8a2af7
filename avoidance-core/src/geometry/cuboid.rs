use glam::{DMat3, DQuat, DVec3, Quat};

use super::half_space::lowest_point;
use super::{Axis, Obstacle, Separation};
use crate::tolerances::exact::NO_GAP;

/// A solid box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cuboid {
    center: DVec3,
    half_extents: DVec3,
    /// `None` for a box along the world's axes, which saves turning every query.
    rotation: Option<DMat3>,
}

impl Cuboid {
    /// The box along the world's axes that reaches `half_extents` to each side of `center`.
    #[inline]
    pub fn new(center: impl Into<DVec3>, half_extents: impl Into<DVec3>) -> Self {
        Self {
            center: center.into(),
            half_extents: half_extents.into().abs(),
            rotation: None,
        }
    }

    /// The same box, turned from the world's axes about its centre.
    #[inline]
    #[must_use]
    pub fn with_rotation(mut self, rotation: Quat) -> Self {
        let turned = rotation != Quat::IDENTITY;
        self.rotation = turned.then(|| DMat3::from_quat(DQuat::normalize(rotation.as_dquat())));
        self
    }
}

impl Obstacle for Cuboid {
    #[inline(always)]
    fn separation(&self, axis: &Axis) -> Separation {
        let (center, extents) = (axis.center - self.center, self.half_extents);
        let found = match &self.rotation {
            None => separation(extents, center, axis.half),
            Some(rotation) => turned_separation(extents, rotation, center, axis.half),
        };
        found.translated(self.center)
    }
}

fn turned_separation(extents: DVec3, rotation: &DMat3, center: DVec3, half: DVec3) -> Separation {
    let inverse = rotation.transpose();
    let mut found = separation(extents, inverse * center, inverse * half);
    (found.point, found.normal) = (*rotation * found.point, *rotation * found.normal);
    found
}

/// The separation in the box's own frame.
#[inline(always)]
fn separation(extents: DVec3, center: DVec3, half: DVec3) -> Separation {
    (over_face::<1>(extents, center, half))
        .or_else(|| over_face::<0>(extents, center, half))
        .or_else(|| over_face::<2>(extents, center, half))
        .unwrap_or_else(|| anywhere(extents, center, half))
}

/// The usual case: the axis is clear of a face that looks along coordinate `K`, and its lowest
/// point is over that face.
#[inline]
fn over_face<const K: usize>(extents: DVec3, center: DVec3, half: DVec3) -> Option<Separation> {
    let distance = center[K].abs() - half[K].abs() - extents[K];
    if distance <= 0.0 {
        return None;
    }
    let side = 1.0_f64.copysign(center[K]);
    let (mut point, mut normal) = (center + lowest_point(half, half[K] * side), DVec3::ZERO);
    (point[K], normal[K]) = (extents[K] * side, side);
    let is_over = point.abs().cmple(extents).all() && distance.is_finite();
    is_over.then(|| Separation::new(distance, point, normal).with_face(true))
}

fn anywhere(extents: DVec3, center: DVec3, half: DVec3) -> Separation {
    let nearest = nearest_on_axis(extents, center, half);
    let point = clamp(nearest, extents);
    let gap = nearest - point;
    let size_squared = center.length_squared() + half.length_squared();
    if gap.length_squared() <= NO_GAP * NO_GAP * size_squared {
        return penetration(extents, center, half);
    }
    let distance = gap.length();
    let is_face = gap.cmpne(DVec3::ZERO).bitmask().is_power_of_two();
    Separation::new(distance, point, gap / distance).with_face(is_face)
}

#[inline]
fn clamp(point: DVec3, extents: DVec3) -> DVec3 {
    point.max(-extents).min(extents)
}

/// The point of the axis that is nearest to the box, and of several the one nearest its middle.
///
/// The slope of the squared distance along the axis only grows, and is straight between the places
/// where the axis crosses the plane of a face. So its zero is found between two of those.
#[inline]
fn nearest_on_axis(extents: DVec3, center: DVec3, half: DVec3) -> DVec3 {
    let outside = |point: DVec3| point - clamp(point, extents);
    let at_center = outside(center).dot(half);
    if at_center == 0.0 {
        return center;
    }
    let toward = if at_center < 0.0 { half } else { -half };
    let slope = |share: f64| outside(center + toward * share).dot(toward);
    let (mut low, mut high) = ((0.0, -at_center.abs()), (1.0, slope(1.0)));
    if high.1 < 0.0 {
        return center + toward;
    }
    for index in (0..3).filter(|&index| toward[index] != 0.0) {
        for plane in [-extents[index], extents[index]] {
            let share = (plane - center[index]) / toward[index];
            if low.0 < share && share < high.0 {
                let crossing = (share, slope(share));
                *(if crossing.1 < 0.0 {
                    &mut low
                } else {
                    &mut high
                }) = crossing;
            }
        }
    }
    center + toward * (low.0 + (high.0 - low.0) * (low.1 / (low.1 - high.1)))
}

/// The shortest way out for an axis that touches the box: through a face, or sideways over an edge.
#[cold]
fn penetration(extents: DVec3, center: DVec3, half: DVec3) -> Separation {
    let way_out = |line: DVec3| {
        let lean = [center.dot(line), half.dot(line)];
        let backward = lean[0] < 0.0 || (lean[0] == 0.0 && lean[1] < 0.0);
        let depth = extents.dot(line.abs()) + lean[1].abs() - lean[0].abs();
        (depth, if backward { -line } else { line })
    };
    // The first of equally short ways wins: up, then the other faces, then the edges.
    let faces = [DVec3::Y, DVec3::X, DVec3::Z];
    let edges = faces.map(|face| half.cross(face).try_normalize());
    let tie = NO_GAP * (extents.element_sum() + half.length());
    let mut best = way_out(faces[0]);
    for line in faces[1..].iter().chain(edges.iter().flatten()) {
        let other = way_out(*line);
        if other.0 < best.0 - tie {
            best = other;
        }
    }
    let (depth, normal) = best;
    let freed = nearest_on_axis(extents, center + normal * depth, half);
    Separation::new(-depth, clamp(freed, extents), normal).with_face(faces.contains(&normal.abs()))
}
