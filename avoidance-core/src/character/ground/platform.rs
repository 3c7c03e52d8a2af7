//! Platforms: finding the one that the character stood on, and going along with it.

use core::fmt::Debug;

use glam::{DQuat, DVec3};

use crate::character::context::CharacterContext;
use crate::character::data::Surface;
use crate::contract::{Motion, Overlap};
use crate::geometry::answers::compare_vectors;
use crate::stages::ContactSet;
use crate::support::math::sin_cos;
use crate::tolerances::SAME_MOTION;

/// What a platform did over one tick.
#[derive(Clone, Copy)]
pub(crate) struct PlatformMove {
    pub motion: Motion,
    pub turn: DQuat,
    dt: f64,
}

impl PlatformMove {
    fn new(motion: Motion, dt: f64) -> Self {
        let (axis, rate) = motion.angular.as_dvec3().normalize_and_length();
        let (sin, cos) = sin_cos(rate * dt / 2.0);
        Self {
            motion,
            turn: DQuat::from_vec4((axis * sin).extend(cos)),
            dt,
        }
    }

    /// How far the platform's point that was at `point` has moved, along its arc.
    pub fn shift(&self, point: DVec3) -> DVec3 {
        let travel = self.motion.linear.as_dvec3() * self.dt;
        let arm = point - (self.motion.pivot.as_dvec3() - travel);
        travel + (self.turn * arm - arm)
    }

    /// Whether something with `other` motion is fixed to the platform.
    pub fn includes(&self, other: Option<Motion>) -> bool {
        let Motion {
            linear,
            angular,
            pivot,
            ..
        } = self.motion;
        let size = linear.length() + angular.length();
        other.is_some_and(|other| {
            let difference =
                other.velocity_at(pivot).distance(linear) + other.angular.distance(angular);
            difference <= SAME_MOTION * size
        })
    }
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// The motion of `collider`, unless it stands still or its numbers are of no use.
    fn motion_of(&self, collider: Id) -> Option<Motion> {
        self.mover.world.motion(collider).filter(|motion| {
            let moves = motion.linear != glam::Vec3::ZERO || motion.angular != glam::Vec3::ZERO;
            let speed = motion
                .velocity_at(self.mover.capsule.origin())
                .as_dvec3()
                .length();
            let rim_speed = motion.angular.as_dvec3().length() * self.mover.radius;
            // Written so that a NaN is refused too.
            moves && speed + rim_speed <= self.config.mover.max_speed()
        })
    }

    /// What has become of `surface`, which the character stood on at `start` a tick ago.
    ///
    /// The state holds no id, so the platform is known by its fit: moved along with it, the old
    /// footprint lies on its surface again.
    #[inline]
    pub fn find_platform(
        &self,
        start: &ContactSet<Id>,
        surface: &Surface,
        dt: f64,
    ) -> Option<PlatformMove> {
        let mut under = start
            .contacts
            .iter()
            .filter(|near| near.normal().dot(self.up) > 0.0);
        let is_still_there = (self.touching(start)).any(|near| {
            near.point.distance_squared(surface.point)
                <= (self.mover.padding * self.mover.padding) as f32
        });
        if is_still_there && under.all(|near| self.motion_of(near.collider).is_none()) {
            return None;
        }
        let mut best: Option<(f64, DVec3, Option<PlatformMove>)> = None;
        let wide = self.mover.capsule_at(start.at, 2.0 * self.mover.radius);
        self.mover.world.overlap_capsule(&wide, &mut |overlap| {
            let platform = self
                .motion_of(overlap.collider)
                .map(|motion| PlatformMove::new(motion, dt));
            let shift = platform.map_or(DVec3::ZERO, |platform| {
                platform.shift(surface.point.as_dvec3())
            });
            let Some(mismatch) = self.mismatch(&overlap, surface, shift) else {
                return;
            };
            let beats = |&(known, known_shift, _): &(f64, DVec3, _)| {
                let by_shift = compare_vectors(shift.as_vec3(), known_shift.as_vec3());
                mismatch.total_cmp(&known).then(by_shift).is_lt()
            };
            if best.as_ref().is_none_or(beats) {
                best = Some((mismatch, shift, platform));
            }
        });
        best?.2
    }

    /// How far the character would be from touching this piece after a `shift`, if the piece can be
    /// the one that it stood on.
    fn mismatch(&self, overlap: &Overlap<Id>, surface: &Surface, shift: DVec3) -> Option<f64> {
        let (normal, radius) = (overlap.normal.as_dvec3(), self.mover.radius);
        let footprint = surface.point.as_dvec3() + shift;
        let off_plane = (footprint - overlap.point.as_dvec3()).dot(normal).abs();
        // Seen from where the character still is, an edge or a curve shows another plane.
        let doubt = self.mover.padding + shift.length_squared() / radius;
        let gap = radius - f64::from(overlap.depth) + shift.dot(normal);
        let can_be = off_plane <= doubt && normal.dot(self.up) > 0.0;
        (can_be && !self.mover.world.is_character(overlap.collider))
            .then_some(gap.abs() + off_plane)
    }
}
