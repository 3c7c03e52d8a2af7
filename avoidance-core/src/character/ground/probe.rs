//! Probing for ground by casting small spheres. The round foot meets an edge with a normal that
//! depends only on where the foot is. Only the faces beside the edge tell a stair from a slope.

use core::fmt::Debug;

use glam::DVec3;

use crate::character::context::{CharacterContext, ContactKind};
use crate::stages::Contact;
use crate::tolerances::{FACE_RANGE, PROBE_RADIUS};

/// A wide probe may meet a rounded edge this share of its own radius below the tread.
const ROUNDED_EDGE: f64 = 0.15;

/// A point of the world, with its normal. The normal is zero if the probe started in touch.
#[derive(Clone, Copy)]
pub(crate) struct ProbeHit {
    pub point: DVec3,
    pub normal: DVec3,
    pub is_walkable: bool,
}

impl ProbeHit {
    /// How far `point` is from this hit's plane, on either side.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        (point - self.point).dot(self.normal).abs()
    }
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// What a sphere of `radius` hits on its way from `from` by `motion`. Other characters are left out.
    pub fn cast_sphere(&self, from: DVec3, radius: f64, motion: DVec3) -> Option<Contact<Id>> {
        let (sphere, world) = (self.mover.sphere_at(from, radius), self.mover.world);
        let (direction, length) = motion.normalize_and_length();
        let is_solid = |collider| !world.is_character(collider);
        let hit = world.capsule_cast(&sphere, direction.as_vec3(), length as f32, &is_solid)?;
        let normal = if hit.distance > 0.0 {
            hit.normal
        } else {
            glam::Vec3::ZERO
        };
        Some(Contact::new(hit.collider, hit.point, normal))
    }

    /// What the tiny probe hits on its way from `from` by `motion`.
    pub fn probe(&self, from: DVec3, motion: DVec3) -> Option<ProbeHit> {
        let hit = self.cast_sphere(from, PROBE_RADIUS * self.mover.padding, motion)?;
        Some(ProbeHit {
            point: hit.point.as_dvec3(),
            normal: hit.normal.as_dvec3(),
            is_walkable: hit.normal != glam::Vec3::ZERO && self.is_walkable(&hit),
        })
    }

    /// The first surface from `above` over `point` to `below` under it.
    pub fn probe_down(&self, point: DVec3, above: f64, below: f64) -> Option<ProbeHit> {
        self.probe(point + self.up * above, -self.up * (above + below))
    }

    /// The first surface under `from`, if it is walkable and no lower than the height `lowest`.
    pub fn floor_under(&self, from: DVec3, lowest: f64) -> Option<ProbeHit> {
        let lowest = lowest - self.slack();
        let depth = self.height(from) - lowest;
        let hit = (depth > 0.0).then(|| self.probe_down(from, 0.0, depth))??;
        (hit.is_walkable && self.height(hit.point) >= lowest).then_some(hit)
    }

    /// The floor or tread that a sphere of `radius` lands on when it drops from `from`, if that is no lower
    /// than the height `lowest`. Unlike the tiny probe, it does not fall between open stairs.
    pub fn floor_within(&self, radius: f64, from: DVec3, lowest: f64) -> Option<Contact<Id>> {
        let lowest = lowest - self.slack();
        let depth = self.height(from) - lowest;
        let is_floor = |hit: &Contact<Id>| {
            let is_tread = || {
                self.tread(hit, self.mover.padding.max(ROUNDED_EDGE * radius))
                    .is_some()
            };
            self.height(hit.point.as_dvec3()) >= lowest
                && (self.kind(hit) == ContactKind::Walkable || is_tread())
        };
        (depth > 0.0)
            .then(|| self.cast_sphere(from, radius, -self.up * depth))?
            .filter(is_floor)
    }

    /// The horizontal direction from `contact` toward the capsule's axis.
    pub fn outward(&self, contact: &Contact<Id>) -> Option<DVec3> {
        self.horizontal(contact.normal.as_dvec3()).try_normalize()
    }

    /// The normal of the walkable face that runs from `point` toward `side`.
    pub fn face_beside(&self, point: DVec3, side: DVec3) -> Option<DVec3> {
        let range = FACE_RANGE * self.mover.padding;
        let hit = self.probe_down(point + side * self.mover.padding, range, range)?;
        let joins = hit.distance_to(point) <= 2.0 * self.slack();
        (joins && hit.is_walkable).then_some(hit.normal)
    }
}
