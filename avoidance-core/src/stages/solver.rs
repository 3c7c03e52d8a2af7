//! The plane solver: a pure function that knows nothing of the world.

use crate::tolerances::{PARALLEL_TO_PLANE, SOLVER_SLOP};
use glam::DVec3;

/// The points `x` with `normal · x >= offset`. The normal need not have unit length.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    /// How far `point` is behind the plane; negative in front.
    #[inline]
    pub fn depth(&self, point: DVec3) -> f64 {
        self.offset - self.normal.dot(point)
    }

    /// Moves `point` along `direction` onto the plane, unless that runs parallel to it.
    #[inline]
    fn meet(&self, point: DVec3, direction: DVec3) -> Option<DVec3> {
        let rate = self.normal.dot(direction);
        let scale = self.normal.length_squared() * direction.length_squared();
        (rate * rate > PARALLEL_TO_PLANE * PARALLEL_TO_PLANE * scale)
            .then(|| point + direction * (self.depth(point) / rate))
    }
}

/// The point nearest to `target` that is behind none of the `planes`, if there is one.
///
/// When the best point for the earlier planes is behind the next, the new best lies on that plane.
/// So the search narrows to a face, then to a crease, then to a corner.
#[inline]
pub(crate) fn project(target: DVec3, planes: &[Plane]) -> Option<DVec3> {
    let size = |largest: f64, plane: &Plane| largest.max(plane.offset);
    let forgiven = SOLVER_SLOP * planes.iter().fold(target.abs().max_element(), size);
    let mut best = target;
    for (index, face) in planes.iter().enumerate() {
        if face.depth(best) > forgiven {
            best = on_face(target, face, &planes[..index], forgiven)?;
        }
    }
    Some(best)
}

#[inline]
fn on_face(target: DVec3, face: &Plane, planes: &[Plane], forgiven: f64) -> Option<DVec3> {
    let nearest = face.meet(target, face.normal)?;
    let mut best = nearest;
    for (index, side) in planes.iter().enumerate() {
        if side.depth(best) > forgiven {
            let crease = face.normal.cross(side.normal);
            let on_both = side.meet(nearest, crease.cross(face.normal))?;
            best = on_crease(on_both, crease, &planes[..index], forgiven)?;
        }
    }
    Some(best)
}

fn on_crease(nearest: DVec3, crease: DVec3, planes: &[Plane], forgiven: f64) -> Option<DVec3> {
    let mut best = nearest;
    for (index, end) in planes.iter().enumerate() {
        if end.depth(best) > forgiven {
            best = end.meet(nearest, crease)?;
            if (planes[..index].iter()).any(|plane| plane.depth(best) > forgiven) {
                return None;
            }
        }
    }
    Some(best)
}

#[cfg(test)]
mod tests {
    use glam::DMat3;

    use super::*;

    /// Tries the target and its projection on every face, crease and corner.
    fn brute_force(target: DVec3, planes: &[Plane]) -> Option<DVec3> {
        let through = |normal: DVec3| Plane {
            normal,
            offset: normal.dot(target),
        };
        let corner = |[a, b, c]: [Plane; 3]| {
            let rows = DMat3::from_cols(a.normal, b.normal, c.normal).transpose();
            rows.inverse() * DVec3::new(a.offset, b.offset, c.offset)
        };
        let mut candidates = vec![target];
        for (i, &a) in planes.iter().enumerate() {
            candidates.push(target + a.normal * a.depth(target));
            for (j, &b) in planes[..i].iter().enumerate() {
                candidates.push(corner([a, b, through(a.normal.cross(b.normal))]));
                candidates.extend(planes[..j].iter().map(|&c| corner([a, b, c])));
            }
        }
        (candidates.into_iter())
            .filter(|&point| planes.iter().all(|plane| plane.depth(point) < 1e-9))
            .min_by(|a, b| a.distance(target).total_cmp(&b.distance(target)))
    }

    #[test]
    fn agrees_with_brute_force() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut next = || random.f64() * 2.0 - 1.0;
        let (mut solved, mut refused) = (0, 0);
        for case in 0..5000 {
            let target = DVec3::new(next(), next(), next()) * 2.0;
            let planes: Vec<_> = (0..case % 9)
                .map(|_| Plane {
                    normal: DVec3::new(next(), next(), next()).normalize(),
                    offset: next() * 0.5 - 0.2,
                })
                .collect();
            match (project(target, &planes), brute_force(target, &planes)) {
                (Some(fast), Some(slow)) if fast.distance(slow) < 1e-5 => solved += 1,
                (None, None) => refused += 1,
                other => panic!("case {case}: {other:?}"),
            }
        }
        assert!(solved > 1000 && refused > 100, "{solved} and {refused}");
    }

    #[test]
    fn facing_planes_leave_the_slot_between_them_free() {
        let walls = [DVec3::X, DVec3::NEG_X].map(|normal| Plane {
            normal,
            offset: 0.0,
        });
        let slid = project(DVec3::new(1.0, -2.0, 3.0), &walls);
        assert_eq!(slid, Some(DVec3::new(0.0, -2.0, 3.0)));
    }
}
