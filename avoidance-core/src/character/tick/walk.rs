//! The part of a tick that is spent on the ground, cut into strides.

use core::fmt::Debug;

use glam::DVec3;

use super::flat_ground::FLAT_GROUND_QUERIES;
use super::record::Tick;
use crate::character::data::Surface;
use crate::character::ground::SUPPORT_QUERIES;
use crate::character::moves::{GUARDED_QUERIES, LATERAL_QUERIES, LedgeNormals, Stride};
use crate::stages::{Observer, clip};

/// A stride is at most this share of the radius, so that the foot meets each stair.
const STRIDE: f64 = 0.5;

/// Past this many the strides grow longer: from 190 m/s at 60 Hz, for a radius of 0.4.
const MAX_STRIDES: usize = 16;

pub(super) const WALK_QUERIES: usize =
    FLAT_GROUND_QUERIES + LATERAL_QUERIES + SUPPORT_QUERIES + MAX_STRIDES * GUARDED_QUERIES;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Walks as much of `motion` as is on the ground, and gives the rest.
    #[inline]
    pub fn walk(&mut self, motion: DVec3) -> DVec3 {
        let Some(&surface) = self.support.surface().filter(|_| motion != DVec3::ZERO) else {
            return motion;
        };
        if self.walk_flat_ground(&surface, motion) {
            return DVec3::ZERO;
        }
        self.walk_in_strides(surface, motion)
    }

    /// The general walk, from `surface`. It gives what is left of `motion` when the ground ends.
    pub fn walk_in_strides(&mut self, surface: Surface, motion: DVec3) -> DVec3 {
        let context = self.context;
        let count =
            ((motion.length() / (STRIDE * context.mover.radius)) as usize).min(MAX_STRIDES - 1) + 1;
        if count > 1 && context.config.max_drop.is_none() {
            let whole = motion * context.pace(&surface, motion);
            if let Some(stride) = context.plain_stride(&self.here, &surface, whole) {
                self.take(&stride, &surface);
                return DVec3::ZERO;
            }
        }
        let part = motion / count as f64;
        for done in 0..count {
            let (from, Some(&surface)) = (self.here.at, self.support.surface()) else {
                return part * (count - done) as f64;
            };
            self.stride(&surface, part * context.pace(&surface, part));
            if self.here.at == from {
                break;
            }
        }
        DVec3::ZERO
    }

    #[inline]
    fn stride(&mut self, surface: &Surface, motion: DVec3) {
        let context = self.context;
        let Some(max_drop) = context.config.max_drop else {
            return self.take(&context.stride(&self.here, surface, motion), surface);
        };
        let mut ledges = LedgeNormals::new();
        match context.guarded_stride(&self.here, surface, motion, max_drop.into(), &mut ledges) {
            Some(stride) => self.take(&stride, surface),
            None => self.velocity = DVec3::ZERO,
        }
        self.velocity = clip(self.velocity, ledges.iter().map(|&outward| -outward));
    }

    #[inline]
    fn take(&mut self, stride: &Stride<Id>, surface: &Surface) {
        self.stepped.step_height += self.context.step_height(self.here.at, surface, stride) as f32;
        if let Some(lift) = &stride.lift {
            for corner in lift.corners.iter().chain([&lift.end.at]) {
                self.observer.passed(corner.as_vec3());
            }
        }
        self.follow_across(&stride.across);
        self.follow_down(&stride.down);
    }
}
