//! What the oracle finds under a foot: supports, faces and edges.

use avoidance_core::glam::DVec3;

use super::MAX_DEPTH;
use crate::oracle::{Oracle, Pill, Strike, Touch};
use crate::play::measure::{CONTRACT_ERROR, NORMAL_ERROR, RESTING_GAP};
use crate::play::step::Step;
use crate::scene::Scene;

/// Within this many radians of the slope limit, a surface may count as walkable or not.
const SLOPE_DOUBT: f64 = 0.01;
/// A normal with less than this along up is a wall's, and holds nothing up.
pub(super) const MIN_UP_DOT: f64 = 0.005;
/// Over the short way of a probe, a face stays within this share of that way from its plane.
const FACE_BEND: f64 = 0.03;

/// The promise: an unwalkable floor under 5° is crossed as a flat one is. This is the distance between the two
/// unit normals, with the doubt in a slope.
const NEARLY_LEVEL: f64 = 0.087 + SLOPE_DOUBT;

/// A point that a foot or a ray touches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Support {
    pub collider: usize,
    pub point: DVec3,
    pub normal: DVec3,
}

/// A collider, and a normal of its surface.
#[derive(Clone, Copy)]
pub(in crate::play) struct Face(usize, DVec3);

impl Support {
    pub fn face(&self) -> Face {
        Face(self.collider, self.normal)
    }
}

impl Touch {
    pub(super) fn face(&self) -> Face {
        Face(self.collider, self.normal)
    }
}

impl Strike {
    pub(super) fn face(&self) -> Face {
        Face(self.collider, self.normal)
    }
}

impl From<&Touch> for Support {
    fn from(touch: &Touch) -> Self {
        Self {
            collider: touch.collider,
            point: touch.point,
            normal: touch.normal,
        }
    }
}

impl From<Strike> for Support {
    fn from(strike: Strike) -> Self {
        Self {
            collider: strike.collider,
            point: strike.point,
            normal: strike.normal,
        }
    }
}

/// The world as one character meets it on one tick. All lengths are the world's.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub scene: &'a Scene,
    pub oracle: &'a Oracle,
    pub up: DVec3,
    pub radius: f64,
    pub max_step: f64,
    pub snap: f64,
    /// Radians.
    pub max_slope: f64,
    /// How far rounding to `f32` can move a position.
    pub rounding: f64,
    /// That, and the contract's error.
    pub error: f64,
    /// That rounding, and the gap at which a capsule may rest.
    pub resting: f64,
}

impl<'a> Ground<'a> {
    pub fn new(scene: &'a Scene, oracle: &'a Oracle, step: &Step) -> Self {
        let rounding = step.f32_step() * 3.0_f64.sqrt();
        Self {
            scene,
            oracle,
            up: step.to.up.as_dvec3().normalize(),
            radius: step.to.pill.radius,
            max_step: (scene.max_step * scene.frame.scale).into(),
            snap: match step.skips_snap {
                true => 0.0,
                false => (scene.snap * scene.frame.scale).into(),
            },
            max_slope: f64::from(scene.max_slope).to_radians(),
            rounding,
            error: CONTRACT_ERROR * oracle.unit() + rounding,
            resting: RESTING_GAP * oracle.unit() + rounding,
        }
    }

    pub fn height(&self, point: DVec3) -> f64 {
        point.dot(self.up)
    }

    /// The height of the capsule's lower tip.
    pub fn feet(&self, pill: &Pill) -> f64 {
        self.height(pill.center) - pill.half_axis.length() - self.radius
    }

    /// The centre of the capsule's lower ball.
    pub fn foot_center(&self, pill: &Pill) -> DVec3 {
        pill.center - self.up * pill.half_axis.length()
    }

    pub fn horizontal(&self, vector: DVec3) -> DVec3 {
        vector.reject_from_normalized(self.up)
    }

    pub fn is_level(&self, normal: DVec3) -> bool {
        normal.distance(self.up) < NORMAL_ERROR
    }

    /// Whether it is walkable beyond doubt.
    pub fn is_walkable(&self, Face(collider, normal): Face) -> bool {
        self.scene.colliders[collider].walkable
            && normal.dot(self.up) >= (self.max_slope - SLOPE_DOUBT).max(NORMAL_ERROR).cos()
    }

    /// Whether it holds a foot, as a slope or as the edge of a step. Its collider may forbid that.
    pub fn may_bear(&self, support: &Support) -> bool {
        self.scene.colliders[support.collider].walkable
    }

    /// Whether it is too steep beyond doubt.
    pub fn is_steep(&self, Face(collider, normal): Face) -> bool {
        !self.scene.colliders[collider].walkable
            || normal.dot(self.up) < (self.max_slope + SLOPE_DOUBT).cos()
    }

    /// Whether it is unwalkable, and too nearly level to be sure that a character slides off.
    pub fn is_forbidden_floor(&self, Face(collider, normal): Face) -> bool {
        !self.scene.colliders[collider].walkable && normal.distance(self.up) < NEARLY_LEVEL
    }

    /// How much a plane with this normal rises under the horizontal `motion`.
    pub fn rise_under(&self, normal: DVec3, motion: DVec3) -> f64 {
        -motion.dot(normal) / normal.dot(self.up)
    }

    pub fn is_one_way(&self, support: &Support) -> bool {
        self.scene.colliders[support.collider].one_way
    }

    /// Whether a touch is deeper than a solid collider allows, as in a one-way platform.
    pub fn is_inside(&self, touch: &Touch) -> bool {
        touch.depth > MAX_DEPTH * self.oracle.unit() + self.rounding
    }

    /// The touches that may hold the capsule up, lowest first.
    pub fn supports(&self, touches: &[Touch]) -> Vec<Support> {
        // The next triangle of a floor is within the resting gap too, with a normal this far off.
        let spread = 2.0 * (self.resting / self.radius).sqrt();
        let holds =
            |touch: &&Touch| touch.normal.dot(self.up) > MIN_UP_DOT && !self.is_inside(touch);
        let mut holding: Vec<_> = touches.iter().filter(holds).collect();
        holding.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        let mut supports: Vec<Support> = Vec::new();
        for touch in holding {
            if supports
                .iter()
                .all(|it| it.normal.distance(touch.normal) > spread)
            {
                supports.push(touch.into());
            }
        }
        supports.sort_by(|a, b| self.height(a.point).total_cmp(&self.height(b.point)));
        supports
    }

    pub fn supports_at(&self, pill: &Pill) -> Vec<Support> {
        self.supports(&self.oracle.overlaps(pill, self.resting))
    }

    /// How far the capsule can be lowered, up to `reach`, and what it then rests on.
    pub fn lower(&self, pill: &Pill, reach: f64) -> Option<(f64, Support)> {
        let strike = self.oracle.advance(pill, -self.up * reach.max(0.0))?;
        Some((strike.distance, strike.into()))
    }

    /// The first surface on a line. Its distance is zero if the line starts in a solid.
    pub fn ray(&self, center: DVec3, travel: DVec3) -> Option<Strike> {
        self.ray_among(center, travel, |_| true)
    }

    pub fn ray_among(
        &self,
        center: DVec3,
        travel: DVec3,
        accept: impl Fn(usize) -> bool,
    ) -> Option<Strike> {
        // A thin ball, since the normal at a distance of zero would be only rounding.
        let radius = CONTRACT_ERROR * self.oracle.unit() / 100.0;
        let ball = Pill {
            center,
            half_axis: DVec3::ZERO,
            radius,
        };
        self.oracle.cast(&ball, travel, accept)
    }

    /// The surface under `point`, between two heights.
    pub fn surface(&self, point: DVec3, top: f64, bottom: f64) -> Option<Support> {
        let start = point + self.up * (top - self.height(point));
        let strike = self.ray(start, -self.up * (top - bottom).max(0.0))?;
        (strike.distance > 0.0).then(|| strike.into())
    }

    /// That surface, if it is walkable.
    pub fn floor(&self, point: DVec3, top: f64, bottom: f64) -> Option<Support> {
        (self.surface(point, top, bottom)).filter(|floor| self.is_walkable(floor.face()))
    }

    /// The horizontal direction from the foot toward what it touches.
    pub fn inward(&self, support: &Support) -> DVec3 {
        (-self.horizontal(support.normal)).normalize_or(self.up.any_orthonormal_vector())
    }

    /// How far beside a touch a probe looks.
    pub fn beside(&self) -> f64 {
        2.0 * RESTING_GAP * self.oracle.unit()
    }

    /// The four points that are that far from `point`, on its level.
    pub fn around(&self, point: DVec3) -> [DVec3; 4] {
        let (side, front) = self.up.any_orthonormal_pair();
        [side, -side, front, -front].map(|aside| point + aside * self.beside())
    }

    /// How far the capsule's axis is from the point that it touches, seen from above.
    pub fn overhang(&self, support: &Support) -> f64 {
        self.horizontal(support.normal).length() * self.radius
    }

    /// Whether the surface goes on to both sides of the touch. If not, that is on an edge.
    pub fn is_face(&self, support: &Support) -> bool {
        self.flat_sides(support) == 2
    }

    /// On how many of its two sides the surface goes on in the plane of the touch.
    pub fn flat_sides(&self, support: &Support) -> usize {
        let (Support { point, normal, .. }, beside) = (*support, self.beside());
        let uphill = (self.inward(support) + self.up)
            .reject_from(normal)
            .normalize();
        let is_flat = |side: &DVec3| {
            let side = *side;
            let strike = self.ray(point + (side + normal) * beside, -normal * 2.0 * beside);
            strike.is_some_and(|strike| (strike.distance - beside).abs() < FACE_BEND * beside)
        };
        [uphill, -uphill].into_iter().filter(is_flat).count()
    }
}
