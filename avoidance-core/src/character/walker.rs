//! What every part of a step shares: the body, up, and the limits.

use core::fmt::Debug;

use glam::DVec3;

use super::CharacterConfig;
use crate::stages::{Body, Free, Nearby, Slide, Touch};

/// Lets a slope of exactly the limit pass, in spite of its rounded normal. About 0.01°.
const SLOPE_SLACK: f64 = 1e-4;

/// A surface within this share of the tolerance touches the capsule: a backend's error and as much
/// again.
const TOUCHING: f64 = 0.5;

/// The character in its world, for the length of one step.
pub(super) struct Walker<'a, Id> {
    pub body: Body<'a, Id>,
    pub up: DVec3,
    pub config: &'a CharacterConfig,
    /// The least part along up of a walkable normal.
    pub min_lean: f64,
}

impl<'a, Id: Copy + Eq + Debug> Walker<'a, Id> {
    #[inline]
    pub fn new(body: Body<'a, Id>, up: DVec3, config: &'a CharacterConfig, cos: f64) -> Self {
        Self {
            body,
            up,
            config,
            min_lean: cos * (1.0 - SLOPE_SLACK),
        }
    }

    /// `vector` without its part along up.
    #[inline]
    pub fn level(&self, vector: DVec3) -> DVec3 {
        vector - self.up * vector.dot(self.up)
    }

    #[inline]
    pub fn is_walkable(&self, normal: DVec3) -> bool {
        normal.dot(self.up) >= self.min_lean
    }

    #[inline]
    pub fn is_character(&self, collider: Id) -> bool {
        self.body.world.is_character(collider)
    }

    /// The touches of `nearby` that have no gap to speak of.
    #[inline]
    pub fn touching<'n>(
        &'n self,
        nearby: &'n Nearby<Id>,
    ) -> impl Iterator<Item = &'n Touch<Id>> + Clone {
        nearby.touches.iter().filter(|touch| {
            let rounding = touch.normal().abs().dot(self.body.grid);
            -touch.depth() <= TOUCHING * self.body.tolerance + rounding
        })
    }

    /// The doubt in a height that is measured between two points of the world.
    #[inline]
    pub fn slack(&self) -> f64 {
        self.body.tolerance / 2.0 + self.up.abs().dot(self.body.grid)
    }

    /// The highest rise that counts as within the step limit.
    #[inline]
    pub fn step_limit(&self) -> f64 {
        f64::from(self.config.max_step).max(self.body.tolerance) + self.slack()
    }

    /// A move of the free mover.
    pub fn slide(&self, from: &Nearby<Id>, motion: DVec3) -> Slide<Id> {
        let mut slide = Slide::at(from.at);
        slide.run(&self.body, &Free, from, motion, self.body.padding);
        slide
    }
}
