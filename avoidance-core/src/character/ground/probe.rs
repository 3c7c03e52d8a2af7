//! Probing for ground by casting a tiny sphere. The round foot meets an edge with a normal of its own
//! making; only the faces beside the edge tell a stair from a slope.

use core::fmt::Debug;

use glam::DVec3;

use crate::character::context::CharacterContext;
use crate::character::data::Tread;
use crate::stages::Contact;
use crate::tolerances::{FACE_RANGE, PROBE_RADIUS};

/// Where a tread is looked for past a bevel or a sloped riser, as shares of the height that is left.
const BEVEL_DEPTHS: [f64; 2] = [1.0 / 3.0, 1.0];

/// A cast down and a cast across for each place, and one for a thin top.
pub(crate) const TREAD_QUERIES: usize = 2 * (1 + BEVEL_DEPTHS.len()) + 1;

/// A point of the world, with its normal.
#[derive(Clone, Copy)]
pub(crate) struct ProbeHit {
    pub point: DVec3,
    pub normal: DVec3,
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// What the sphere hits on its way from `from` by `motion`. A start that touches has no normal.
    fn probe(&self, from: DVec3, motion: DVec3) -> Option<ProbeHit> {
        let sphere = self
            .mover
            .sphere_at(from, PROBE_RADIUS * self.mover.padding);
        let (direction, length) = motion.normalize_and_length();
        let is_solid = |collider| !self.is_character(collider);
        let world = self.mover.world;
        let hit = world.capsule_cast(&sphere, direction.as_vec3(), length as f32, &is_solid)?;
        let normal = hit.normal.as_dvec3();
        Some(ProbeHit {
            point: hit.point.as_dvec3(),
            normal: if hit.distance > 0.0 {
                normal
            } else {
                DVec3::ZERO
            },
        })
    }

    /// The first surface from `above` over `point` to `below` under it.
    fn probe_down(&self, point: DVec3, above: f64, below: f64) -> Option<ProbeHit> {
        self.probe(point + self.up * above, -self.up * (above + below))
    }

    /// Whether the first surface under `from` is walkable and no lower than `lowest`.
    pub fn has_floor(&self, from: DVec3, lowest: DVec3) -> bool {
        let depth = (from - lowest).dot(self.up) + self.slack();
        let is_floor = |hit: ProbeHit| {
            self.is_walkable(hit.normal) && (from - hit.point).dot(self.up) <= depth
        };
        depth > 0.0 && self.probe_down(from, 0.0, depth).is_some_and(is_floor)
    }

    /// The horizontal direction from `contact` toward the capsule's axis.
    pub fn outward(&self, contact: &Contact<Id>) -> Option<DVec3> {
        self.horizontal(contact.normal.as_dvec3()).try_normalize()
    }

    /// The normal of the walkable face that runs from `point` toward `side`.
    pub fn face_beside(&self, point: DVec3, side: DVec3) -> Option<DVec3> {
        let range = FACE_RANGE * self.mover.padding;
        let hit = self.probe_down(point + side * self.mover.padding, range, range)?;
        let joins = (hit.point - point).dot(hit.normal).abs() <= 2.0 * self.slack();
        (joins && self.is_walkable(hit.normal)).then_some(hit.normal)
    }

    /// The walkable top of what `contact` lies on, if that is at most `headroom` above it.
    pub fn tread(&self, contact: &Contact<Id>, headroom: f64) -> Option<Tread> {
        let inward = -self.outward(contact)?;
        let (point, padding) = (contact.point.as_dvec3(), self.mover.padding);
        let (above, below) = (headroom + FACE_RANGE * padding, FACE_RANGE * padding);
        let is_in_range = |tread: &Tread| (-padding..=headroom).contains(&tread.height);
        let is_in_view = |spot: DVec3| self.is_in_view(contact, spot + self.up * above);

        let near = point + inward * padding;
        match self.probe_down(near, above, below) {
            Some(hit) if self.is_walkable(hit.normal) => {
                let height = (hit.point - point).dot(hit.normal) / hit.normal.dot(self.up);
                let normal = hit.normal;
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
            let spot = near + inward * (share * headroom).min(self.mover.radius);
            let hit = self.probe_down(spot, above, below)?;
            let (height, normal) = ((hit.point - point).dot(self.up), hit.normal);
            Some(Tread { height, normal })
                .filter(|tread| self.is_walkable(normal) && is_in_range(tread) && is_in_view(spot))
        })
    }

    /// The top of a sill or a rail, too thin to have a face.
    fn thin_top(&self, point: DVec3, above: f64) -> Option<Tread> {
        let hit = self.probe_down(point, above, self.mover.padding)?;
        self.is_walkable(hit.normal).then(|| Tread {
            height: (hit.point - point).dot(self.up),
            normal: self.up,
        })
    }

    /// Whether `spot` can be seen from the axis of the capsule at `contact`. A face that is hidden
    /// behind a wall of a mesh is no tread.
    fn is_in_view(&self, contact: &Contact<Id>, spot: DVec3) -> bool {
        let on_axis = contact.point.as_dvec3() + contact.normal.as_dvec3() * self.mover.radius;
        let eye = on_axis + self.up * (spot - on_axis).dot(self.up).max(0.0);
        self.probe(eye, spot - eye).is_none()
    }
}
