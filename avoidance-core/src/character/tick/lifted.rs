//! The tick after a resize has pulled the feet off the ground. The character still has that ground's
//! velocity, and can still jump from it.

use core::fmt::Debug;

use super::record::Tick;
use crate::character::data::Surface;
use crate::stages::Observer;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Whether the foot is farther from where it touched `ground` than a step can have left it.
    pub fn is_lifted_off(&self, ground: &Surface) -> bool {
        let (context, mover) = (self.context, &self.context.mover);
        let foot = self.here.at + context.up * mover.radius;
        // A flat foot is held up to 0.42 radii from an edge.
        let max_gap = match context.config.flat_foot {
            true => mover.radius / 2.0,
            false => mover.padding,
        };
        context.height(foot - ground.point.as_dvec3()) > mover.radius + max_gap
    }
}
