use std::f64::consts::TAU;

use avoidance_core::glam::{DVec2, DVec3};

use super::Apart;

/// A solid cylinder or cone about Y.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lathe {
    pub bottom_radius: f64,
    pub top_radius: f64,
    pub half_height: f64,
}

impl Lathe {
    pub fn apart(&self, ends: [DVec3; 2]) -> Apart {
        let at = |share: f64| ends[0].lerp(ends[1], share);
        let distance = |share: f64| at(share).distance(self.nearest(at(share)));
        let on_segment = at(least(0.0, 1.0, distance));
        match self.nearest(on_segment) {
            point if point == on_segment => self.way_out(ends),
            point => Apart::between(on_segment, point, DVec3::Y),
        }
    }

    /// The bottom rim and the top rim, as a radius and a height.
    fn rims(&self) -> [DVec2; 2] {
        [
            DVec2::new(self.bottom_radius, -self.half_height),
            DVec2::new(self.top_radius, self.half_height),
        ]
    }

    /// The outward normal of its side, as a radial and an upward part.
    fn side_normal(&self) -> DVec2 {
        let [bottom, top] = self.rims();
        (bottom - top).perp().normalize()
    }

    /// The point of the solid that is nearest to `point`.
    fn nearest(&self, point: DVec3) -> DVec3 {
        let flat = DVec2::new(point.with_y(0.0).length(), point.y);
        let [bottom, top] = self.rims();
        if point.y.abs() <= self.half_height && (flat - bottom).dot(self.side_normal()) <= 0.0 {
            return point;
        }
        let side = top - bottom;
        let on_side = bottom + side * ((flat - bottom).dot(side) / side.dot(side)).clamp(0.0, 1.0);
        let on_caps = [bottom, top].map(|rim| DVec2::new(flat.x.min(rim.x), rim.y));
        let nearer = |a: DVec2, b: DVec2| {
            if b.distance(flat) < a.distance(flat) {
                b
            } else {
                a
            }
        };
        revolve(on_caps.into_iter().fold(on_side, nearer), point)
    }

    /// The shortest way out is through a cap, through the side next to an end, or square to the
    /// segment, where it is searched for.
    fn way_out(&self, ends: [DVec3; 2]) -> Apart {
        const SECTORS: u32 = 90;
        let along = |normal: DVec3| {
            let flat = DVec2::new(normal.with_y(0.0).length(), normal.y);
            let [bottom, top] = self.rims();
            Apart::along(normal, bottom.dot(flat).max(top.dot(flat)), ends)
        };
        let (u, v) = (ends[1] - ends[0])
            .normalize_or(DVec3::Y)
            .any_orthonormal_pair();
        let square = |angle: f64| along(u * angle.cos() + v * angle.sin());
        let angle = |sector: u32| TAU * f64::from(sector) / f64::from(SECTORS);
        let searched = (0..SECTORS).map(|sector| {
            square(least(angle(sector), angle(sector + 1), |angle| {
                -square(angle).distance
            }))
        });
        let sides = ends.map(|end| revolve(self.side_normal(), end));
        let faces = sides.into_iter().chain([DVec3::NEG_Y, DVec3::Y]).map(along);
        Apart::shallowest(searched.chain(faces))
    }
}

/// A radius and a height, turned about Y until it lies toward `point`.
fn revolve(flat: DVec2, point: DVec3) -> DVec3 {
    (point.with_y(0.0).normalize_or(DVec3::X) * flat.x).with_y(flat.y)
}

/// Where a function with one valley is least, by golden-section search.
fn least(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    /// Leaves 3e-13 of the interval.
    const ROUNDS: u32 = 60;
    let sample = |at: f64| (at, function(at));
    let mut left = sample(high - GOLDEN * (high - low));
    let mut right = sample(low + GOLDEN * (high - low));
    for _ in 0..ROUNDS {
        if left.1 <= right.1 {
            (high, right) = (right.0, left);
            left = sample(high - GOLDEN * (high - low));
        } else {
            (low, left) = (left.0, right);
            right = sample(low + GOLDEN * (high - low));
        }
    }
    if left.1 <= right.1 { left.0 } else { right.0 }
}
