//! Feeling for surfaces with a tiny ball. The round foot meets an edge with a normal of its own
//! making; only the faces beside the edge tell a stair from a slope.

use core::fmt::Debug;

use glam::DVec3;

use super::walker::Walker;
use crate::stages::Contact;

/// The ball's radius as a share of the padding, which is also how far from an edge it feels.
const FEELER_RADIUS: f64 = 0.2;

/// How many paddings above and below a point a face beside it is looked for: enough for 70°.
const BESIDE_RANGE: f64 = 3.0;

/// Where a tread is looked for past a bevel or a sloped riser, as shares of the height that is left.
const BEVEL_DEPTHS: [f64; 2] = [1.0 / 3.0, 1.0];

/// A cast down and a cast across for each place, and one for a thin top.
pub(super) const TREAD_QUERIES: usize = 2 * (1 + BEVEL_DEPTHS.len()) + 1;

/// A point of the world, with its normal.
#[derive(Clone, Copy)]
pub(super) struct Felt {
    pub point: DVec3,
    pub normal: DVec3,
}

/// The walkable top of what a contact belongs to.
#[derive(Clone, Copy)]
pub(super) struct Tread {
    /// How far above the contact it is.
    pub height: f64,
    pub normal: DVec3,
}

impl<Id: Copy + Eq + Debug> Walker<'_, Id> {
    /// What the ball meets on its way from `from` by `motion`. A start that touches has no normal.
    fn feel(&self, from: DVec3, motion: DVec3) -> Option<Felt> {
        let ball = self.body.ball_at(from, FEELER_RADIUS * self.body.padding);
        let (direction, length) = motion.normalize_and_length();
        let is_solid = |collider| !self.is_character(collider);
        let world = self.body.world;
        let hit = world.capsule_cast(&ball, direction.as_vec3(), length as f32, &is_solid)?;
        let normal = hit.normal.as_dvec3();
        Some(Felt {
            point: hit.point.as_dvec3(),
            normal: if hit.distance > 0.0 {
                normal
            } else {
                DVec3::ZERO
            },
        })
    }

    /// The first surface from `above` over `point` to `below` under it.
    fn feel_down(&self, point: DVec3, above: f64, below: f64) -> Option<Felt> {
        self.feel(point + self.up * above, -self.up * (above + below))
    }

    /// Whether the first surface under `from` is walkable and no lower than `lowest`.
    pub fn has_floor(&self, from: DVec3, lowest: DVec3) -> bool {
        let depth = (from - lowest).dot(self.up) + self.slack();
        let is_floor =
            |felt: Felt| self.is_walkable(felt.normal) && (from - felt.point).dot(self.up) <= depth;
        depth > 0.0 && self.feel_down(from, 0.0, depth).is_some_and(is_floor)
    }

    /// The level direction from `contact` toward the capsule's axis.
    pub fn outward(&self, contact: &Contact<Id>) -> Option<DVec3> {
        self.level(contact.normal.as_dvec3()).try_normalize()
    }

    /// The normal of the walkable face that runs from `point` toward `side`.
    pub fn face_beside(&self, point: DVec3, side: DVec3) -> Option<DVec3> {
        let range = BESIDE_RANGE * self.body.padding;
        let felt = self.feel_down(point + side * self.body.padding, range, range)?;
        let joins = (felt.point - point).dot(felt.normal).abs() <= 2.0 * self.slack();
        (joins && self.is_walkable(felt.normal)).then_some(felt.normal)
    }

    /// The walkable top of what `contact` lies on, if that is at most `headroom` above it.
    pub fn tread(&self, contact: &Contact<Id>, headroom: f64) -> Option<Tread> {
        let inward = -self.outward(contact)?;
        let (point, padding) = (contact.point.as_dvec3(), self.body.padding);
        let (above, below) = (headroom + BESIDE_RANGE * padding, BESIDE_RANGE * padding);
        let is_in_range = |tread: &Tread| (-padding..=headroom).contains(&tread.height);
        let is_in_view = |spot: DVec3| self.is_in_view(contact, spot + self.up * above);

        let near = point + inward * padding;
        match self.feel_down(near, above, below) {
            Some(felt) if self.is_walkable(felt.normal) => {
                let height = (felt.point - point).dot(felt.normal) / felt.normal.dot(self.up);
                let normal = felt.normal;
                return Some(Tread { height, normal })
                    .filter(|t| is_in_range(t) && is_in_view(near));
            }
            None if is_in_view(near) => {
                let top = self.thin_top(point, above).filter(is_in_range);
                if top.is_some() {
                    return top;
                }
            }
            _ => {}
        }
        BEVEL_DEPTHS.into_iter().find_map(|share| {
            let spot = near + inward * (share * headroom).min(self.body.radius);
            let felt = self.feel_down(spot, above, below)?;
            let (height, normal) = ((felt.point - point).dot(self.up), felt.normal);
            Some(Tread { height, normal })
                .filter(|tread| self.is_walkable(normal) && is_in_range(tread) && is_in_view(spot))
        })
    }

    /// The top of a sill or a rail, too thin to have a face.
    fn thin_top(&self, point: DVec3, above: f64) -> Option<Tread> {
        let felt = self.feel_down(point, above, self.body.padding)?;
        self.is_walkable(felt.normal).then(|| Tread {
            height: (felt.point - point).dot(self.up),
            normal: self.up,
        })
    }

    /// Whether `spot` can be seen from the axis of the capsule at `contact`. A face that is hidden
    /// behind a wall of a mesh is no tread.
    fn is_in_view(&self, contact: &Contact<Id>, spot: DVec3) -> bool {
        let on_axis = contact.point.as_dvec3() + contact.normal.as_dvec3() * self.body.radius;
        let eye = on_axis + self.up * (spot - on_axis).dot(self.up).max(0.0);
        self.feel(eye, spot - eye).is_none()
    }
}
