//! Snapping to the ground after a stride, so that the character follows slopes and stairs down.

use core::fmt::Debug;

use glam::DVec3;

use super::descend::Descent;
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::{Arrival, Support};
use crate::stages::ContactSet;
use crate::support::List;

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// Follows the ground down from `from`, where a stride of `length` led from `start` on `surface`.
    /// Stays at `from` if there is none within the snap distance.
    #[inline]
    pub fn snap(
        &self,
        from: &ContactSet<Id>,
        surface: &Surface,
        start: DVec3,
        length: f64,
    ) -> Descent<Id> {
        let gained = (from.at - start).dot(self.up).max(0.0);
        let snap = f64::from(self.config.snap) + self.slack();
        let reach = if self.config.flat_foot {
            snap.max(self.mover.radius)
        } else {
            snap
        };
        let mut down = self.descend(from, gained + reach, Arrival::Walked(surface));
        if down.end.at == from.at {
            return down;
        }
        let keeps_pace = self.keeps_pace(start, down.end.at, length);
        let is_followed = |end: &&Surface| {
            let top = end.top(self.up);
            let rise = (top - surface.top(self.up)).dot(self.up);
            rise.max(surface.rise_to(top, self.up)) >= -snap && keeps_pace
        };
        let stays_level = match down.support.surface().filter(is_followed) {
            Some(end) => self.holds_level(end, from.at),
            None => {
                down.support = Support::Nothing;
                true
            }
        };
        if stays_level {
            down.end = *from;
            down.stops = List::new();
        }
        down
    }

    /// Whether a flat foot at `feet` rests on the edge that the round one finds lower down.
    fn holds_level(&self, edge: &Surface, feet: DVec3) -> bool {
        self.config.flat_foot
            && edge.feature == GroundFeature::Edge
            && edge.rise_to(feet, self.up) <= 2.0 * self.slack()
    }
}
