//! A stride: a short part of a walk, made of a move up, a move across and a move down.

use core::fmt::Debug;

use glam::DVec3;

use super::descend::Descent;
use super::lateral::LateralMove;
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::stages::Slide;

/// On the way down, a leaning wall may lengthen a stride by this much. More is a slide down a slope,
/// which gravity must drive.
const MAX_PACE: f64 = 1.009;

/// A stride that may still be thrown away.
pub(crate) struct Stride<'a, Id> {
    /// The way up to a step's height.
    pub lift: Option<Slide<Id>>,
    pub across: LateralMove<'a, Id>,
    pub down: Descent<Id>,
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// Whether going from `start` to `end` is no faster than a stride of `length`.
    pub fn keeps_pace(&self, start: DVec3, end: DVec3, length: f64) -> bool {
        self.horizontal(end - start).length()
            <= length * MAX_PACE + self.mover.f32_ulp.length() + self.slack()
    }

    /// How much of the height that `stride` gained from `surface` is due to a step.
    #[inline]
    pub fn step_height(&self, from: DVec3, surface: &Surface, stride: &Stride<Id>) -> f64 {
        let Some(end) = stride.down.support.surface() else {
            return 0.0;
        };
        let changes_level = surface.is_parallel_to(end.normal)
            && surface.rise_to(end.top(self.up), self.up).abs() > 2.0 * self.slack();
        let is_on_edge =
            surface.feature == GroundFeature::Edge || end.feature == GroundFeature::Edge;
        if changes_level || is_on_edge || stride.lift.is_some() {
            surface.rise_over(stride.down.end.at - from, self.up)
        } else {
            0.0
        }
    }
}
