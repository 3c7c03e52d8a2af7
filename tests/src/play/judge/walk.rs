//! The oracle's own walk, which proves that the straight way of a tick was free.

use avoidance_core::glam::DVec3;

use super::ground::{Ground, Support};
use super::tick::Tick;
use crate::oracle::{Pill, Touch};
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
    let least_share = match scene.constant_ground_speed {
        true => ground.max_slope.cos(),
        false => 1.0,
    };
    let level = || {
        let (share, step) = (least_share, None);
        // A way that ends over a steep face is not free: the foot would slide back down it.
        let is_bare = || {
            let below = ground.lower(&pill.translated(tick.wish), ground.snap + ground.radius);
            below.is_none_or(|(_, support)| ground.is_walkable(support.face()))
        };
        // On a longer way it follows the ground down, where other things can bar it.
        let is_short = way.length() <= STRIDE_SUB_STEPS as f64 * SUB_STEP * ground.radius;
        (scene.max_drop.is_none() && is_short && is_level_free() && is_bare())
            .then_some(Way { share, step })
    };
    let Some(walk) = Walk::along(tick, pill, way) else {
        return level();
    };
    let slope = ground.rise_under(walk.support.normal, way.normalize());
    let share = match scene.constant_ground_speed && walk.is_on_one_plane {
        true => slope.hypot(1.0).recip(),
        false => least_share,
    };
    Some(Way {
        share,
        step: walk.step,
    })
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
    pill: Pill,
    support: Support,
    /// The height of the ground after each sub-step.
    heights: Vec<f64>,
    step: Option<f64>,
    is_on_one_plane: bool,
}

impl<'a> Walk<'a> {
    /// Follows the ground for the whole horizontal `way`, if that can be done.
    fn along(tick: &'a Tick, pill: Pill, way: DVec3) -> Option<Self> {
        let (ground, support) = (&tick.ground, *tick.from.supports.first()?);
        let count = (way.length() / (SUB_STEP * ground.radius)).ceil() as usize;
        // This walk has a round foot. A flat one is held higher over an edge, where other things bar it.
        let is_held_level = ground.scene.flat_foot && !ground.is_walkable(support.face());
        if count > MAX_SUB_STEPS || is_held_level {
            return None;
        }
        let is_same_face = |touch: &Touch| {
            touch.depth < -ground.error || touch.normal.distance(support.normal) < NORMAL_ERROR
        };
        // A shallow ledge is no place to step up from, so no step may be owed from its height.
        let stood = match ground.is_ledge_among(&support, tick.from.touches) {
            true => ground.feet(&pill),
            false => ground.height(support.point),
        };
        let mut walk = Self {
            ground,
            pill,
            support,
            heights: vec![stood],
            step: None,
            is_on_one_plane: ground.is_walkable(support.face())
                && tick.from.supports.len() == 1
                && tick.from.touches.iter().all(is_same_face),
        };
        walk.keep_to_max_drop()?;
        for _ in 0..count {
            let start = ground.feet(&walk.pill);
            walk.cross(way / count as f64)?;
            walk.come_down(start)?;
            walk.keep_to_max_drop()?;
        }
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

    fn rise_to_tread(&mut self, riser: &Support) -> Option<()> {
        let ground = self.ground;
        let tread = ground.tread(riser, self.highest_step())?;
        let lift = tread + ground.resting - ground.feet(&self.pill);
        let lift = (lift > ground.error).then_some(ground.up * lift)?;
        ground
            .oracle
            .advance(&self.pill, lift)
            .is_none()
            .then_some(())?;
        self.pill = self.pill.translated(lift);
        self.step.get_or_insert(tread - self.base());
        self.is_on_one_plane = false;
        Some(())
    }

    /// Lowers the capsule onto the ground, at most `snap` below where the feet were at `start`.
    fn come_down(&mut self, start: f64) -> Option<()> {
        let ground = self.ground;
        let reach = (ground.feet(&self.pill) - start + ground.snap).max(ground.resting);
        let (drop, support) = ground.lower(&self.pill, reach)?;
        self.pill = self.pill.translated(-ground.up * drop);
        if !ground.is_walkable(support.face()) {
            ground.tread(&support, self.highest_step())?;
        }
        self.stand_on(support)?;
        self.heights.push(ground.height(support.point));
        Some(())
    }

    fn stand_on(&mut self, support: Support) -> Option<()> {
        let (ground, last) = (self.ground, self.support);
        let is_same_plane = support.normal.distance(last.normal) < NORMAL_ERROR
            && (support.point - last.point).dot(last.normal).abs() < ground.error;
        self.is_on_one_plane &= is_same_plane;
        self.support = support;
        let is_slope = is_same_plane && ground.is_walkable(support.face());
        (is_slope || ground.height(support.point) <= self.highest_step()).then_some(())
    }

    /// The guard may stop a walk once no floor is straight under the foot within `max_drop`.
    fn keep_to_max_drop(&self) -> Option<()> {
        let (ground, scene) = (self.ground, self.ground.scene);
        let Some(max_drop) = scene.max_drop else {
            return Some(());
        };
        let foot = ground.foot_center(&self.pill);
        let stood = self.recent_heights().fold(f64::MIN, f64::max);
        let bottom = stood - f64::from(max_drop * scene.frame.scale) + ground.resting;
        // A mover's probe has a width, and so may find a steep face just beside that line.
        let (side, front) = ground.up.any_orthonormal_pair();
        [side, -side, front, -front]
            .into_iter()
            .try_for_each(|aside| {
                let point = foot + aside * ground.beside();
                ground.floor(point, ground.height(foot), bottom).map(|_| ())
            })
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
