//! Probing for ground with small balls. The round foot meets an edge with a normal that depends only on where
//! the foot is. Only the surfaces beside the edge tell a stair from a slope.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use crate::character::context::CharacterContext;
use crate::stages::Contact;
use crate::tolerances::{FACE_RANGE, PROBE_RADIUS};

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// What a ball of `radius` hits on its way from `from` by `motion`. Other characters are left out. The normal
    /// is zero if it starts in touch.
    pub fn cast_ball(&self, from: DVec3, radius: f64, motion: DVec3) -> Option<Contact<Id>> {
        let (ball, world) = (self.mover.sphere_at(from, radius), self.mover.world);
        let (direction, length) = motion.normalize_and_length();
        let is_scenery = |collider| !world.is_character(collider);
        let hit = world.capsule_cast(&ball, direction.as_vec3(), length as f32, &is_scenery)?;
        let normal = if hit.distance > 0.0 {
            hit.normal
        } else {
            Vec3::ZERO
        };
        Some(Contact::new(hit.collider, hit.point, normal))
    }

    /// What such a ball lands on within `depth`.
    pub fn drop_ball(&self, from: DVec3, radius: f64, depth: f64) -> Option<Contact<Id>> {
        (depth > 0.0).then(|| self.cast_ball(from, radius, -self.up * depth))?
    }

    /// The same, if that is no lower than the height `lowest`.
    pub fn drop_ball_to(&self, from: DVec3, radius: f64, lowest: f64) -> Option<Contact<Id>> {
        let lowest = lowest - self.slack();
        (self.drop_ball(from, radius, self.height(from) - lowest))
            .filter(|hit| self.height(hit.point.as_dvec3()) >= lowest)
    }

    /// The first surface straight under `from`, if it is walkable and no lower than the height `lowest`.
    pub fn floor_under(&self, from: DVec3, lowest: f64) -> Option<Contact<Id>> {
        (self.drop_ball_to(from, PROBE_RADIUS * self.mover.padding, lowest))
            .filter(|hit| self.is_walkable(hit))
    }

    /// The normal of the walkable face that runs from `point` toward `side`.
    pub fn face_beside(&self, point: DVec3, side: DVec3) -> Option<Vec3> {
        let range = FACE_RANGE * self.mover.padding;
        let from = point + side * self.mover.padding + self.up * range;
        let floor = self.floor_under(from, self.height(point) - range)?;
        let off_plane = (point - floor.point.as_dvec3()).dot(floor.normal.as_dvec3());
        (off_plane.abs() <= 2.0 * self.slack()).then_some(floor.normal)
    }
}
