//! Snapping to the ground after a stride, so that the character follows slopes and stairs down.

use core::fmt::Debug;

use glam::DVec3;

use super::descend::Descent;
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::{Arrival, Lean, Support};
use crate::stages::{ContactSet, NearContact};
use crate::tolerances::{SAME_FACE, same_normal};

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// Follows the ground down from `from`, where a stride led from `start` on `base`. The foot drops
    /// by at most the snap distance, and stays at `from` if nothing holds it there.
    #[inline(always)]
    pub fn snap(
        &self,
        from: &ContactSet<Id>,
        base: &Surface,
        start: DVec3,
        lean: Lean,
    ) -> Descent<Id> {
        let mut down = Descent::at(from.at);
        self.snap_in(&mut down, from, base, start, lean);
        down
    }

    /// Like [`snap`](Self::snap), but the result replaces `down`.
    pub fn snap_in(
        &self,
        down: &mut Descent<Id>,
        from: &ContactSet<Id>,
        base: &Surface,
        start: DVec3,
        lean: Lean,
    ) {
        let snap = f64::from(self.config.snap) + self.slack();
        let lowest = self.height(from.at).min(self.height(start)) - snap;
        // A flat foot looks for the edge that the round one would sink onto.
        let extra = match self.config.flat_foot {
            true => (self.mover.radius - snap).max(0.0),
            false => 0.0,
        };
        let arrival = Arrival::Walked {
            base,
            start: self.height(start),
            lowest,
            lean,
        };
        self.descend_in(down, from, self.height(from.at) - lowest + extra, arrival);
        if down.end.at == from.at {
            return;
        }
        match down.support.surface() {
            Some(end) if self.holds_flat_foot(end, from.at, down.end.at) => down.stay(from),
            Some(_) if extra == 0.0 || self.height(down.end.at) >= lowest => {}
            _ => {
                down.support = Support::Nothing;
                down.stay(from);
            }
        }
    }

    /// Whether `to` is under `from`, but for rounding.
    pub fn is_straight_down(&self, from: DVec3, to: DVec3) -> bool {
        self.horizontal(to - from).length() <= self.mover.noise() + self.mover.f32_ulp.length()
    }

    /// The ground of a character that stood on `base` a tick ago and no longer quite touches it: by
    /// rounding, or because its flat foot is held level over an edge.
    pub fn same_ground(&self, from: &ContactSet<Id>, base: &Surface) -> Option<Support<Id>> {
        let is_same = |near: &&NearContact<Id>| {
            same_normal(near.normal, base.contact_normal, SAME_FACE)
                && self
                    .mover
                    .is_within(self.mover.tolerance, near.normal(), near.depth())
        };
        if let Some(near) = from
            .contacts
            .iter()
            .find(is_same)
            .filter(|_| base.feature != GroundFeature::Crease)
        {
            return Some(Support::Firm(
                near.collider,
                Surface {
                    point: near.point,
                    ..*base
                },
            ));
        }
        if !self.config.flat_foot || base.feature != GroundFeature::Edge {
            return None;
        }
        let down = self.descend(from, self.mover.radius, Arrival::Stayed(base));
        let edge = down.support.surface()?;
        self.holds_flat_foot(edge, from.at, down.end.at)
            .then_some(down.support)
    }

    /// Whether a flat foot at `feet` rests on the `edge` that the round one finds straight below, at `sunk`.
    fn holds_flat_foot(&self, edge: &Surface, feet: DVec3, sunk: DVec3) -> bool {
        self.config.flat_foot
            && edge.feature == GroundFeature::Edge
            && edge.rise_to(feet, self.up) <= 2.0 * self.slack()
            && f64::from(edge.tread_height) <= self.mover.padding
            && self.is_straight_down(feet, sunk)
    }
}
