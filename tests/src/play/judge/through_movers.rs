//! Never through a collider that moves, which is tested in its own frame.

use avoidance_core::glam::DVec3;

use super::frame::{Frame, carried};
use super::movers::Shift;
use super::path::Bound;
use super::{Judge, Seen};
use crate::oracle::{Pill, Strike, Touch};
use crate::play::measure::RESTING_GAP;
use crate::play::step::Step;
use crate::play::{Clause, Failure};

/// Normals whose dot product is under this are on opposite sides of a collider.
const OPPOSITE: f64 = -0.5;

/// The promise: nothing up to this many metres a second passes through a character that has room.
const TOP_SPEED: f64 = 100.0;

/// A moving collider that a capsule is inside.
#[derive(Clone, Copy)]
pub(super) struct Crusher {
    collider: usize,
    /// The normal of the side that came into it.
    entry: DVec3,
}

impl Judge<'_> {
    pub(super) fn through_movers(&self, seen: &Seen) -> Option<Failure> {
        let (step, frame) = (seen.step, seen.frame);
        let is_slow =
            |shift: &Shift| frame.is_within_limit(shift, step) || self.has_room(seen, shift);
        // A hit beyond the promise's limit can stop or throw it in front of any other collider.
        let mut touched = seen.touches[1].iter();
        if frame.movers.is_empty()
            || frame.is_lost
            || !touched.all(|touch| is_slow(&self.movers.shift(touch.collider)))
        {
            return None;
        }
        let mut slow = frame.movers.iter().filter(|shift| is_slow(shift));
        let crossed = slow.find_map(|shift| self.crossed_in_frame(seen, shift));
        let actual = match crossed {
            Some(collider) => format!("the axis through {}", self.scene.label(collider)),
            None => {
                // The free mover keeps no state, so it cannot know which side came into it.
                step.gait?;
                let mut crushers = self.crushers[step.who].iter();
                let left = crushers.find(|it| self.left_by_trailing_side(seen, it))?;
                let name = self.scene.label(left.collider);
                format!("a way out by the trailing side of {name}")
            }
        };
        let actual = format!("{actual}, from {}", step.from.position);
        let expected = "to cross no surface";
        Some(Failure::new(Clause::Through, step.tick, expected, actual))
    }

    /// Whether a character could go along with this motion for the whole tick, and meet nothing else.
    fn has_room(&self, seen: &Seen, shift: &Shift) -> bool {
        let (step, frame, unit) = (seen.step, seen.frame, self.oracle.unit());
        let carry = frame.carry.at(frame.point);
        let closing = shift.at(frame.point) - carry;
        let thin = step
            .from
            .pill
            .with_radius(step.from.pill.radius - RESTING_GAP * unit);
        let is_other = |it| !self.movers.shift(it).is_same(shift, frame.point);
        step.gait.is_some()
            && frame.is_sure
            && seen.last_depth <= self.max_depth(step)
            && (frame.movers.iter())
                .all(|it| it.is_same(shift, frame.point) || it.is_same(&frame.carry, frame.point))
            && closing.length() <= TOP_SPEED * unit * f64::from(step.dt)
            && self
                .oracle
                .cast(&thin.translated(carry), closing, is_other)
                .is_none()
    }

    /// A collider with this motion that the capsule crosses, as seen from that collider.
    ///
    /// The reported path begins with the carry, and does not say where that ends. So the straight way
    /// is tried, and then the way through each tail of the path.
    fn crossed_in_frame(&self, seen: &Seen, shift: &Shift) -> Option<usize> {
        let Frame { point, carry, .. } = *seen.frame;
        // A crushed capsule stays put while the crusher goes on, and may come back out in front.
        // That takes colliders with two motions: no crowd may press a rider out of its carriage.
        let is_mixed = self
            .last_mixed
            .is_some_and(|last| seen.step.tick <= last + 1);
        let crushers = &self.crushers[seen.step.who];
        let is_crusher = |it| is_mixed && crushers.iter().any(|c| c.collider == it);
        let counts = |collider| {
            self.movers.contains(collider)
                && self.movers.shift(collider).is_same(shift, point)
                && !is_crusher(collider)
        };
        let mut step = carried(seen.step, shift.at(point));
        let corners = std::mem::take(&mut step.corners);
        let straight = self.crossed_on_path(&step, seen.last_depth, counts)?;
        let closing = shift.at(point).distance(carry.at(point));
        let has_way = (0..corners.len()).any(|first| {
            step.corners = corners[first..].to_vec();
            let bound = Bound::new(self.scene, &step, closing + seen.company.max_shove);
            bound.check(&step).is_none()
                && (self.crossed_on_path(&step, seen.last_depth, counts)).is_none()
        });
        (!has_way).then_some(straight)
    }

    /// Whether it came out behind a crusher that it would still be in, had it stayed put.
    fn left_by_trailing_side(&self, seen: &Seen, crusher: &Crusher) -> bool {
        let (step, frame) = (seen.step, seen.frame);
        let (shift, carry) = (
            self.movers.shift(crusher.collider),
            frame.carry.at(frame.point),
        );
        let deepest =
            |pill: &Pill, margin| deepest_of(&self.oracle.overlaps(pill, margin), crusher.collider);
        // What it is crushed against stops the carry too.
        let is_still =
            |it: &Strike, _| !self.movers.contains(it.collider) && self.is_solid(it.collider);
        let stop = self.oracle.advance_among(&step.from.pill, carry, is_still);
        let way = stop.map_or(carry, |it| carry.clamp_length_max(it.distance));
        let stayed = deepest(&step.from.pill.translated(way), 0.0);
        stayed.is_some_and(|touch| touch.depth > RESTING_GAP * self.oracle.unit())
            && deepest(&step.to.pill, self.reach(step, carry)).is_some_and(|exit| {
                let velocity = shift.at(frame.point) - way;
                exit.depth <= self.max_depth(step)
                    && exit.normal.dot(shift.turned(crusher.entry)) < OPPOSITE
                    && exit.normal.dot(velocity) < 0.0
            })
    }

    /// Notes the movers that the step ends inside, among its `touches`.
    pub(super) fn remember_crushers(&mut self, step: &Step, touches: &[Touch]) {
        let known = std::mem::take(&mut self.crushers[step.who]);
        let mut crushers: Vec<Crusher> = Vec::new();
        for &Touch { collider, .. } in touches {
            let is_new = crushers.iter().all(|it| it.collider != collider);
            if is_new
                && self.movers.contains(collider)
                && self.is_solid(collider)
                && let Some(touch) = deepest_of(touches, collider)
                && touch.depth > self.max_depth(step)
            {
                let known = known.iter().find(|it| it.collider == collider);
                let turned = |it: &Crusher| self.movers.shift(collider).turned(it.entry);
                let entry = known.map(turned).or_else(|| self.side_met(step, collider));
                let entry = entry.unwrap_or(touch.normal);
                crushers.push(Crusher { collider, entry });
            }
        }
        self.crushers[step.who] = crushers;
    }

    /// The side of `collider` that has met the capsule, if it is so fast that another may be nearest by now.
    fn side_met(&self, step: &Step, collider: usize) -> Option<DVec3> {
        let (pill, shift) = (
            step.from.pill,
            self.movers.shift(collider).at(step.from.pill.center),
        );
        let (start, way) = (
            pill.with_radius(pill.radius / 2.0).translated(shift),
            step.motion() - shift,
        );
        let strike = self.oracle.cast(&start, way, |it| it == collider)?;
        (strike.distance > 0.0).then_some(strike.normal)
    }
}

fn deepest_of(touches: &[Touch], collider: usize) -> Option<Touch> {
    let own = touches.iter().filter(|touch| touch.collider == collider);
    own.max_by(|a, b| a.depth.total_cmp(&b.depth)).copied()
}
