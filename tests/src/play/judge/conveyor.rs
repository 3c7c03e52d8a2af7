//! What a conveyor adds to a tick, by the oracle. On the ground it counts as a part of the wish, so
//! every clause of a walk holds for the sum.

use std::borrow::Cow;

use avoidance_core::glam::DVec3;

use super::Judge;
use super::ground::{Ground, MIN_UP_DOT};
use super::seam::Crossing;
use crate::oracle::Touch;
use crate::play::measure::STILL;
use crate::play::step::Step;

/// A sum under this share of the wish is `f32` rounding.
const CANCELLED: f64 = 1e-6;

/// What is remembered of a capsule's last tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Conveyed {
    /// The collider that it reported as its ground.
    ground: Option<usize>,
    /// The speed that it may have kept from a conveyor.
    speed: f64,
}

/// What geometry allows a walk that starts on one surface.
struct Fit {
    /// That surface's shift.
    first: DVec3,
    /// How far its collider moves.
    carry: DVec3,
    /// The mean shift lies between these.
    range: [DVec3; 2],
}

impl Fit {
    /// Mean shifts that are spread evenly over the range.
    fn shifts(&self) -> impl Iterator<Item = DVec3> {
        const PARTS: u8 = 32;
        (0..=PARTS).map(|it| self.range[0].lerp(self.range[1], f64::from(it) / f64::from(PARTS)))
    }
}

/// What a walk has made of its way.
struct Walk {
    motion: DVec3,
    /// The level normals of what it ends on.
    walls: Vec<DVec3>,
    /// The least share of the way that a slope may have left.
    pace: f64,
}

impl Walk {
    /// How far it is from a walk by `way`, freely or along one wall.
    fn miss(&self, way: DVec3) -> f64 {
        let along = self
            .walls
            .iter()
            .map(|&wall| way - wall * way.dot(wall).min(0.0));
        let miss = |way: DVec3| {
            let share = self.motion.dot(way) / way.length_squared().max(f64::MIN_POSITIVE);
            self.motion.distance(way * share.clamp(self.pace, 1.0))
        };
        along.map(miss).fold(miss(way), f64::min)
    }

    /// The shift between `from` and `to` that comes nearest to completing its `own` way, after its miss.
    fn nearest(&self, own: DVec3, [from, to]: [DVec3; 2]) -> (f64, DVec3) {
        let shifts = (self.shares(own + from, to - from)).map(|share| from.lerp(to, share));
        let nearer = |a: (f64, DVec3), b: (f64, DVec3)| if b.0 < a.0 { b } else { a };
        (shifts.map(|shift| (self.miss(own + shift), shift)))
            .fold((self.miss(own + from), from), nearer)
    }

    /// The shares of `span` that may complete `way`: to its end, to its heading, or along a wall.
    fn shares(&self, way: DVec3, span: DVec3) -> impl Iterator<Item = f64> {
        let ignored = [DVec3::ZERO, self.motion.normalize_or_zero()]
            .into_iter()
            .chain(self.walls.iter().copied());
        let share = move |axis: DVec3| {
            let span = span - axis * span.dot(axis);
            (self.motion - way).dot(span) / span.length_squared()
        };
        (ignored.map(share).filter(|it| it.is_finite())).map(|it| it.clamp(0.0, 1.0))
    }
}

impl Judge<'_> {
    /// The step with a conveyor's part in it.
    pub(super) fn conveyed<'s>(&mut self, step: &'s Step) -> Cow<'s, Step> {
        let Some(gait) = step.gait.filter(|_| self.fastest_conveyor > 0.0) else {
            return Cow::Borrowed(step);
        };
        let (shifts, mut conveyed) = (self.shifts_under(step), step.clone());
        let fastest = shifts.iter().map(|it| it.1.length()).fold(0.0, f64::max);
        let is_walking = self.scene.planar || gait.was_grounded && step.slide.is_none();
        let ground = gait.ground.map(|it| it.collider);
        let stood_on = std::mem::replace(&mut self.conveyed[step.who].ground, ground);
        let mut kept = if gait.was_grounded {
            0.0
        } else {
            self.conveyed[step.who].speed
        };
        if is_walking {
            let first = self.carrying(step, &shifts, stood_on);
            conveyed.asked += self
                .across_a_seam(step, &shifts, first)
                .unwrap_or(first)
                .as_vec3();
            // A walk against the belt at its own speed leaves only the rounding of the two.
            let rest = conveyed.level_asked();
            if rest.length() <= CANCELLED * step.level_asked().length() {
                conveyed.asked -= rest.as_vec3();
            }
        } else {
            conveyed.drift = fastest + kept * f64::from(step.dt);
        }
        if self.scene.inherit_platform_velocity || step.slide.is_some() {
            kept = kept.max(fastest / f64::from(step.dt));
        }
        self.conveyed[step.who].speed = kept;
        // A slide can reach a conveyor within the tick, and its velocity is then relative to that.
        if step.slide.is_some() && conveyed.drift == 0.0 {
            conveyed.drift = self.fastest_at_end(step);
        }
        Cow::Owned(conveyed)
    }

    /// Which of the `shifts` has carried it. On a border that is any which explains its motion, and else
    /// that of the collider which it `stood_on`.
    fn carrying(&self, step: &Step, shifts: &[(usize, DVec3)], stood_on: Option<usize>) -> DVec3 {
        let point = step.from.position.as_dvec3();
        let miss = |&(collider, shift): &(usize, DVec3)| {
            let carry = self
                .movers
                .shift(collider)
                .at(point)
                .reject_from(step.to.up.as_dvec3());
            step.level_motion()
                .distance(step.level_asked() + shift + carry)
        };
        let nearest = shifts.iter().min_by(|a, b| miss(a).total_cmp(&miss(b)));
        let ground = Ground::new(self.scene, &self.oracle, step);
        // A still collider explains only that an idle character stands still.
        let error = |shift: DVec3| match step.level_asked() + shift == DVec3::ZERO {
            true => STILL * self.oracle.unit() + ground.rounding,
            false => ground.error,
        };
        (nearest.filter(|it| miss(it) <= error(it.1)))
            .or(shifts.iter().find(|it| Some(it.0) == stood_on))
            .or(nearest)
            .map_or(DVec3::ZERO, |it| it.1)
    }

    /// A walk that leaves a conveyor is carried by each surface while its foot is on that. `None` if
    /// none of the `shifts` takes it to a seam. Its motion chooses only within the doubt in geometry.
    fn across_a_seam(
        &self,
        step: &Step,
        shifts: &[(usize, DVec3)],
        likeliest: DVec3,
    ) -> Option<DVec3> {
        let ground = Ground::new(self.scene, &self.oracle, step);
        let (point, own) = (step.from.position.as_dvec3(), step.level_asked());
        let (mut fits, mut has_seam) = (Vec::<Fit>::new(), false);
        for (index, &(collider, first)) in shifts.iter().enumerate() {
            if shifts[..index].contains(&(collider, first)) {
                continue;
            }
            let carry = self.movers.shift(collider).at(point);
            let crossing = Crossing {
                ground,
                start: step.from.pill.translated(carry),
                own,
                first,
                shift_of: &|it| self.shift_of(it, step),
            };
            // A conveyor takes hold with the first tick that starts on it.
            let carries = match first == DVec3::ZERO {
                true => vec![[first; 2]],
                false => crossing.carries(),
            };
            has_seam |= carries != [[first; 2]];
            fits.extend(carries.into_iter().map(|range| Fit {
                first,
                carry,
                range,
            }));
        }
        has_seam.then_some(())?;
        let placed = |fit: &Fit| {
            let walk = self.walk(step, step.level_motion() - ground.horizontal(fit.carry));
            walk.nearest(own, fit.range)
        };
        let best = |fits: &mut dyn Iterator<Item = &Fit>| {
            fits.map(placed).min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let error = STILL * self.oracle.unit() + ground.rounding;
        let explained = best(&mut fits.iter()).filter(|it| it.0 <= error);
        // Something has hindered it, and then its motion tells nothing of the seam.
        let may_stay = fits
            .iter()
            .any(|it| it.first == likeliest && it.range[0] == likeliest);
        let nearest = explained
            .or_else(|| best(&mut fits.iter().filter(|it| it.first == likeliest && !may_stay)));
        let nearest = nearest.map(|it| it.1);
        // The seam may lie anywhere within its doubt, so a walk has gained or gone backward only if it has for all.
        let excess = |fit: &Fit, shift: DVec3| {
            let (moved, wish) = (
                step.level_motion() - ground.horizontal(fit.carry),
                own + shift,
            );
            moved.length().max(moved.distance(wish)) - wish.length()
        };
        let is_kept = |fit: &Fit| excess(fit, nearest.unwrap_or(likeliest)) <= error;
        let allowed = |fit: &Fit| fit.shifts().find(|&shift| excess(fit, shift) <= error);
        (!fits.iter().any(is_kept))
            .then(|| fits.iter().find_map(allowed))
            .flatten()
            .or(nearest)
    }

    fn walk(&self, step: &Step, motion: DVec3) -> Walk {
        let ground = Ground::new(self.scene, &self.oracle, step);
        let touches =
            [step.from.pill, step.to.pill].map(|it| self.oracle.overlaps(&it, ground.resting));
        let up_dots = touches.iter().flatten().map(|it| ground.height(it.normal));
        let slopes = up_dots.filter(|&it| it > MIN_UP_DOT && self.scene.constant_ground_speed);
        let stands_on = step.gait.and_then(|it| it.ground).map(|it| it.collider);
        let is_wall = |it: &&Touch| {
            ground.is_steep(it.face()) && (Some(it.collider) != stands_on || touches[1].len() > 1)
        };
        let walls = (touches[1].iter().filter(is_wall))
            .filter_map(|it| ground.horizontal(it.normal).try_normalize());
        Walk {
            motion,
            walls: walls.collect(),
            pace: slopes.fold(1.0, f64::min).max(ground.max_slope.cos()),
        }
    }

    /// How far each surface that may hold the capsule at the step's start carries it in a tick.
    fn shifts_under(&self, step: &Step) -> Vec<(usize, DVec3)> {
        let ground = Ground::new(self.scene, &self.oracle, step);
        // A platform has moved since, by up to this much.
        let point = step.from.position.as_dvec3();
        let moved = (self.movers.iter().map(|(_, it)| it.at(point).length())).fold(0.0, f64::max);
        let overhang = if self.scene.flat_foot {
            ground.radius / 2.0
        } else {
            0.0
        };
        let pills = [step.from.pill].into_iter().chain(step.resized_from);
        let touches: Vec<_> = pills
            .flat_map(|it| self.oracle.overlaps(&it, ground.resting + moved + overhang))
            .collect();
        let under = touches
            .iter()
            .filter(|it| it.normal.dot(ground.up) > MIN_UP_DOT);
        let mut colliders: Vec<_> = under.map(|it| it.collider).collect();
        // A flat foot is held over its edge, and a foot that a resize has lifted may be snapped back.
        if step.gait.is_some_and(|gait| gait.was_grounded) {
            let below = ground.lower(&step.from.pill, ground.radius.max(ground.snap));
            colliders.extend(below.map(|(_, support)| support.collider));
        }
        colliders
            .into_iter()
            .map(|it| (it, self.shift_of(it, step)))
            .collect()
    }

    fn fastest_at_end(&self, step: &Step) -> f64 {
        let margin = Ground::new(self.scene, &self.oracle, step).resting;
        let touches = self.oracle.overlaps(&step.to.pill, margin).into_iter();
        (touches.map(|it| self.shift_of(it.collider, step).length())).fold(0.0, f64::max)
    }

    fn shift_of(&self, collider: usize, step: &Step) -> DVec3 {
        let velocity = self
            .scene
            .frame
            .vector(self.scene.colliders[collider].surface_velocity);
        (velocity.as_dvec3() * f64::from(step.dt)).reject_from(step.to.up.as_dvec3())
    }
}
