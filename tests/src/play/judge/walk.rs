//! The oracle's own walk, which proves that the straight way of a tick was free.

use avoidance_core::glam::DVec3;

use super::ground::{Ground, Support};
use super::tick::Tick;
use super::{flat_foot, guard, hump};
use crate::oracle::Pill;
use crate::play::measure::NORMAL_ERROR;

/// The walk goes in sub-steps of at most this share of the radius.
const SUB_STEP: f64 = 0.125;
/// A longer way proves nothing.
const MAX_SUB_STEPS: usize = 128;
/// Nor does a sub-step that meets more surfaces than this.
const MAX_STRIKES: usize = 8;
/// A step is measured from the lowest ground of this many sub-steps, as a mover's stride may be.
const STRIDE_SUB_STEPS: usize = 4;

/// A way that is free.
pub(super) struct Way {
    /// The share of the wish that is owed on it.
    pub share: f64,
    /// The rise of the first step on it, if it has one.
    pub step: Option<f64>,
}

pub(super) fn free_way(tick: &Tick) -> Option<Way> {
    let (ground, scene) = (&tick.ground, tick.ground.scene);
    if tick
        .from
        .touches
        .iter()
        .any(|touch| ground.is_inside(touch))
    {
        return None;
    }
    // A mover may stop a resting gap short of what is ahead.
    let way = tick.wish + tick.wish.normalize() * ground.resting;
    let pill = widened(tick);
    let is_level_free = || ground.oracle.advance(&pill, way).is_none();
    if scene.planar {
        return is_level_free().then_some(Way {
            share: 1.0,
            step: None,
        });
    }
    let walked = Walk::along(tick, pill, way).map(|walk| Way {
        share: walk.share,
        step: walk.step,
    });
    walked.or_else(|| level_way(tick, &pill, way))
}

/// The way on which the capsule keeps its height, whatever it stands on.
fn level_way(tick: &Tick, pill: &Pill, way: DVec3) -> Option<Way> {
    let (ground, end) = (&tick.ground, pill.translated(tick.wish));
    // A way that ends over a steep face is not free: the foot would slide back down it.
    let is_bare = || {
        let below = ground.lower(&end, ground.snap + ground.radius);
        below.is_none_or(|(_, support)| ground.is_walkable(support.face()))
            || flat_foot::held_by(ground, &end).is_some()
    };
    // On a longer way it follows the ground down, where other things can bar it.
    let is_free = way.length() <= STRIDE_SUB_STEPS as f64 * SUB_STEP * ground.radius
        && ground.oracle.advance(pill, way).is_none()
        && is_bare()
        && guard::allows_level(ground, &tick.from.pill, way);
    is_free.then(|| Way {
        share: share_on_slope(ground, f64::INFINITY),
        step: None,
    })
}

/// The share of the wish that is owed where the way rises or falls by `slope` for each length.
fn share_on_slope(ground: &Ground, slope: f64) -> f64 {
    match ground.scene.constant_ground_speed {
        true => slope.hypot(1.0).recip().max(ground.max_slope.cos()),
        false => 1.0,
    }
}

/// The capsule, wider by what an engine may err. Beside a wall it grows only up to that wall, so
/// that it still passes the wall's seams.
fn widened(tick: &Tick) -> Pill {
    let (ground, pill) = (&tick.ground, tick.from.pill);
    let walls = tick
        .from
        .touches
        .iter()
        .filter(|touch| !ground.is_walkable(touch.face()));
    let margin = walls.fold(ground.error, |margin, wall| margin.min(-wall.depth));
    pill.with_radius(pill.radius + margin)
}

struct Walk<'a> {
    ground: &'a Ground<'a>,
    /// It has a round foot, which is lower than a flat one over an edge.
    pill: Pill,
    /// The unit direction of the way.
    heading: DVec3,
    support: Support,
    /// The height of the ground after each sub-step.
    heights: Vec<f64>,
    /// The highest of all those, and of the feet at the start. A flat foot may still be held there.
    highest: f64,
    step: Option<f64>,
    /// What is owed on the steepest ground so far.
    share: f64,
}

impl<'a> Walk<'a> {
    /// Follows the ground for the whole horizontal `way`, if that can be done.
    fn along(tick: &'a Tick, pill: Pill, way: DVec3) -> Option<Self> {
        let ground = &tick.ground;
        let count = (way.length() / (SUB_STEP * ground.radius)).ceil() as usize;
        (count <= MAX_SUB_STEPS).then_some(())?;
        let mut walk = Self::new(tick, pill, way.normalize())?;
        walk.keep_to_settings()?;
        for _ in 0..count {
            let start = ground.feet(&walk.pill);
            walk.cross(way / count as f64)?;
            walk.come_down(start)?;
            walk.keep_to_settings()?;
        }
        Some(walk)
    }

    fn new(tick: &'a Tick, pill: Pill, heading: DVec3) -> Option<Self> {
        let ground = &tick.ground;
        let (sunk, support) = match tick.from.supports.first() {
            Some(&support) => (0.0, support),
            None if ground.scene.flat_foot => ground.lower(&pill, ground.radius)?,
            None => return None,
        };
        let (feet, touch) = (ground.feet(&pill), ground.height(support.point));
        // A steep edge above a flat foot may be one that it only brushes, while it is held level over another.
        if ground.scene.flat_foot
            && touch > feet + ground.resting
            && !ground.is_walkable(support.face())
        {
            return None;
        }
        // A shallow ledge or a steep face is no place to step up from, so no step is owed from there.
        let is_steep_face = !ground.is_walkable(support.face()) && ground.is_face(&support);
        let stood = match is_steep_face || ground.may_be_ledge(&support) {
            true => feet.min(touch),
            false => touch,
        };
        let mut walk = Self {
            ground,
            pill: pill.translated(-ground.up * sunk),
            heading,
            support,
            heights: vec![stood],
            highest: feet.max(touch),
            step: None,
            share: 1.0,
        };
        walk.slow_for(&support);
        Some(walk)
    }

    /// Moves along walkable ground, and straight up in front of a step.
    fn cross(&mut self, mut left: DVec3) -> Option<()> {
        let ground = self.ground;
        let mut floor = ground
            .is_walkable(self.support.face())
            .then_some(self.support.normal);
        for _ in 0..MAX_STRIKES {
            let rise = floor.map_or(0.0, |normal| ground.rise_under(normal, left));
            let travel = left + ground.up * rise;
            let Some(strike) = ground.oracle.advance(&self.pill, travel) else {
                self.pill = self.pill.translated(travel);
                return Some(());
            };
            let share = strike.distance / travel.length();
            self.pill = self.pill.translated(travel * share);
            left *= 1.0 - share;
            floor = ground.is_walkable(strike.face()).then_some(strike.normal);
            match floor {
                Some(_) => self.stand_on(strike.into())?,
                None => self.rise_to_tread(&strike.into())?,
            }
        }
        None
    }

    /// The top of the step, the bevel or the hump that the foot touches, if it is within a step.
    fn top_of(&self, riser: &Support) -> Option<f64> {
        let (ground, top) = (self.ground, self.highest_step());
        (ground.height(riser.point) <= top + ground.resting).then_some(())?;
        let is_ahead = ground.may_bear(riser) && riser.normal.dot(self.heading) < 0.0;
        let beyond = || {
            let crest = || {
                let is_hump = !hump::is_foot_of_a_bank(ground, riser, top);
                is_hump.then(|| hump::crest(ground, &self.pill, self.heading, top))?
            };
            is_ahead.then(|| ground.bevelled_tread(riser, top).or_else(crest))?
        };
        ground.tread(riser, top).or_else(beyond)
    }

    fn rise_to_tread(&mut self, riser: &Support) -> Option<()> {
        let (ground, tread) = (self.ground, self.top_of(riser)?);
        let lift = tread + ground.resting - ground.feet(&self.pill);
        let lift = (lift > ground.error).then_some(ground.up * lift)?;
        ground
            .oracle
            .advance(&self.pill, lift)
            .is_none()
            .then_some(())?;
        self.pill = self.pill.translated(lift);
        self.step.get_or_insert(tread - self.base());
        self.slow_for(riser);
        Some(())
    }

    /// Lowers the capsule onto the ground, at most `snap` below where the feet were at `start`.
    fn come_down(&mut self, start: f64) -> Option<()> {
        let ground = self.ground;
        let reach = (ground.feet(&self.pill) - start + ground.snap).max(ground.resting);
        let (drop, support) = ground.lower(&self.pill, reach)?;
        self.pill = self.pill.translated(-ground.up * drop);
        if !ground.is_walkable(support.face()) {
            self.top_of(&support)?;
        }
        self.stand_on(support)?;
        self.heights.push(ground.height(support.point));
        self.highest = self.highest.max(ground.height(support.point));
        Some(())
    }

    fn stand_on(&mut self, support: Support) -> Option<()> {
        let (ground, last) = (self.ground, self.support);
        let is_same_plane = support.normal.distance(last.normal) < NORMAL_ERROR
            && (support.point - last.point).dot(last.normal).abs() < ground.error;
        self.slow_for(&support);
        self.support = support;
        let is_slope = is_same_plane && ground.is_walkable(support.face());
        (is_slope || ground.height(support.point) <= self.highest_step()).then_some(())
    }

    /// With `constant_ground_speed`, a mover may take its pace from any surface that the foot is on or
    /// nearly on, and at an edge from either of its faces.
    fn slow_for(&mut self, support: &Support) {
        let ground = self.ground;
        if !ground.scene.constant_ground_speed {
            return;
        }
        let (height, range) = (ground.height(support.point), SUB_STEP * ground.radius);
        let faces = (ground.around(support.point).into_iter())
            .filter_map(|point| ground.surface(point, height + range, height - range));
        let touches = ground.oracle.overlaps(&self.pill, ground.resting);
        let near = (touches.iter().map(Support::from)).filter(|it| ground.is_walkable(it.face()));
        let near = near.chain(ground.supports(&touches));
        for it in faces.chain(near).chain([*support]) {
            let slope = match ground.is_walkable(it.face()) {
                true => ground.rise_under(it.normal, self.heading),
                false => f64::INFINITY,
            };
            self.share = self.share.min(share_on_slope(ground, slope));
        }
    }

    /// `None` if `max_drop` may stop it here, or if a flat foot may be held too high to pass.
    fn keep_to_settings(&self) -> Option<()> {
        let ground = self.ground;
        let stood = match ground.scene.flat_foot {
            true => self.highest,
            false => self.recent_heights().fold(f64::MIN, f64::max),
        };
        let has_headroom = || {
            let held = (stood - ground.feet(&self.pill)).min(ground.radius) + ground.resting;
            ground
                .oracle
                .advance(&self.pill, ground.up * held)
                .is_none()
        };
        let is_allowed =
            guard::allows(ground, &self.pill, Some(&self.support), self.heading, stood);
        (is_allowed && (!ground.scene.flat_foot || has_headroom())).then_some(())
    }

    /// The highest ground that is, beyond doubt, within a step.
    fn highest_step(&self) -> f64 {
        self.base() + self.ground.max_step - self.ground.resting
    }

    fn base(&self) -> f64 {
        self.recent_heights().fold(f64::MAX, f64::min)
    }

    fn recent_heights(&self) -> impl Iterator<Item = f64> {
        self.heights
            .iter()
            .rev()
            .take(STRIDE_SUB_STEPS + 1)
            .copied()
    }
}
