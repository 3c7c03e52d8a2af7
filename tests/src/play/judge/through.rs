//! Never through: along the path that the mover reports, and by where it ends.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use avoidance_core::glam::{DVec3, IVec3};

use super::path::Bound;
use super::{Judge, MAX_DEPTH};
use crate::oracle::Pill;
use crate::play::step::Step;
use crate::play::{Clause, Failure};

/// A search for a way gives up, and proves nothing, after this many points.
const MAX_POINTS: usize = 300_000;

impl Judge<'_> {
    /// The reported path is the true one as seen from the colliders that stand still.
    pub(super) fn through(
        &self,
        step: &Step,
        depth: f64,
        raised: Option<usize>,
    ) -> Option<Failure> {
        let counts = |it| !self.movers.contains(it) && Some(it) != raised;
        let collider = self.crossed_on_path(step, depth, counts)?;
        let name = self.scene.label(collider);
        let actual = format!("the axis through {name}, from {}", step.from.position);
        let expected = "to cross no surface";
        Some(Failure::new(Clause::Through, step.tick, expected, actual))
    }

    /// A collider that `counts` and that the step's path crosses. It starts at most `depth` inside.
    pub(super) fn crossed_on_path(
        &self,
        step: &Step,
        depth: f64,
        counts: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let to_center = step.to.pill.center - step.to.position.as_dvec3();
        let corners = (step.corners.iter()).map(|corner| corner.as_dvec3() + to_center);
        let path = || corners.clone().chain([step.to.pill.center]);
        let mut pill = step.from.pill;
        let swing = pill.half_axis.distance(step.to.pill.half_axis);
        let clearance = pill.radius - depth - swing;
        if path().all(|center| center.distance(pill.center) < clearance) {
            return None;
        }
        let crossed = path().find_map(|center| {
            let end = Pill {
                center,
                ..step.to.pill
            };
            let start = std::mem::replace(&mut pill, end);
            self.crossed(&start, center - start.center, |it| {
                self.is_solid(it) && counts(it)
            })
        });
        crossed.filter(|_| !self.may_have_gone_round(step))
    }

    /// A yielding crowd reports no path. A move longer than the capsule is wide may pass a corner
    /// that its straight line cuts.
    fn may_have_gone_round(&self, step: &Step) -> bool {
        self.scene.yielding
            && step.motion().length() > 2.0 * step.to.pill.radius
            && !self.has_no_way(step, &Bound::new(self.scene, step, step.motion().length()))
    }

    fn crossed(&self, pill: &Pill, travel: DVec3, counts: impl Fn(usize) -> bool) -> Option<usize> {
        // An axis that is in a collider leaves by way of its other pieces: then the centre counts.
        let axis = pill.with_radius(MAX_DEPTH * self.oracle.unit());
        let center = Pill {
            half_axis: DVec3::ZERO,
            ..axis
        };
        [axis, center].iter().find_map(|probe| {
            self.oracle.crossed_among(probe, travel, &counts)?;
            let enclosing = self.oracle.overlaps(probe, 0.0);
            let is_outside = |collider| enclosing.iter().all(|touch| touch.collider != collider);
            (self.oracle).crossed_among(probe, travel, |it| counts(it) && is_outside(it))
        })
    }

    /// Whatever path was reported, a wall is between the two ends and no way leads round it.
    pub(super) fn walled_off(&self, step: &Step, bound: &Bound) -> Option<Failure> {
        let (from, to) = (step.from.pill.center, step.to.pill.center);
        if from.distance(to) < step.to.pill.radius {
            return None;
        }
        let name = self.scene.label(self.between(from, to)?);
        self.has_no_way(step, bound).then(|| {
            let expected = format!("an end that a way leads to from {}", step.from.position);
            let actual = format!("{}, behind {name}", step.to.position);
            Failure::new(Clause::Through, step.tick, expected, actual)
        })
    }

    /// Floods a grid from the start, nearest to the end first. The points are one radius apart, so
    /// wherever the capsule's centre can go, a chain of them leads too.
    fn has_no_way(&self, step: &Step, bound: &Bound) -> bool {
        let (from, to) = (step.from.pill.center, step.to.pill.center);
        let spacing = step.to.pill.radius;
        let point = |cell: IVec3| from + cell.as_dvec3() * spacing;
        let mut seen = HashSet::from([IVec3::ZERO]);
        let mut open = BinaryHeap::from([(Reverse(0), [0; 3])]);
        while let Some((_, cell)) = open.pop() {
            let (cell, here) = (IVec3::from(cell), point(cell.into()));
            let has_arrived = here.distance(to) < spacing && self.between(here, to).is_none();
            if has_arrived || seen.len() > MAX_POINTS {
                return false;
            }
            for next in IVec3::AXES
                .into_iter()
                .flat_map(|axis| [cell + axis, cell - axis])
            {
                let there = point(next);
                if !seen.contains(&next)
                    && bound.contains(there - from, spacing)
                    && self.between(here, there).is_none()
                {
                    seen.insert(next);
                    // Positive floats sort as their bits do.
                    open.push((Reverse(there.distance(to).to_bits()), next.to_array()));
                }
            }
        }
        true
    }

    /// A solid collider on the line between two points.
    fn between(&self, center: DVec3, to: DVec3) -> Option<usize> {
        let point = Pill {
            center,
            ..Pill::default()
        };
        (self.oracle).crossed_among(&point, to - center, |collider| self.is_solid(collider))
    }
}
