//! The horizontal part of a tick, cut into strides.

use core::fmt::Debug;

use glam::DVec3;

use super::record::Tick;
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::Support;
use crate::character::moves::{STRIDE, Stride, Upright};
use crate::stages::Observer;

/// Past this many, each stride starts with a dash: from 190 m/s at 60 Hz, for a radius of 0.4.
const MAX_STRIDES: usize = 16;

/// A stride that ends farther than this share from its target has fallen short.
const SHORTFALL: f64 = 0.005;

/// A walk gets on if it makes this share of its way. With less it may only be rocking in a pit.
const GETS_ON: f64 = 0.5;

/// How often one stride goes on from new ground.
const MAX_PARTS: usize = 4;

/// Into how many strides `motion` is cut.
#[inline]
pub(super) fn stride_count<Id>(context: &CharacterContext<Id>, motion: DVec3) -> usize {
    ((motion.length() / (STRIDE * context.mover.radius)) as usize).min(MAX_STRIDES - 1) + 1
}

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Moves by the horizontal `motion`. One that `may_walk` does so from the first ground on, and looks for the
    /// ground that it loses until the tick ends. Gives how high steps have lifted it in the air.
    #[inline]
    pub fn move_across(&mut self, motion: DVec3, may_walk: bool) -> f64 {
        let (count, mut lift) = (stride_count(self.context, motion), 0.0);
        if count > 1 && may_walk && self.walk_in_one_stride(motion) {
            return lift;
        }
        for _ in 0..count {
            let from = self.here.at;
            let stood = self
                .support
                .surface()
                .map(|&it| (from, it))
                .or(self.last_stood);
            match stood.filter(|_| may_walk) {
                Some((stood_at, ground)) => self.walk(stood_at, ground, motion / count as f64),
                None => lift += self.fly(motion / count as f64),
            }
            if self.here.at == from {
                break;
            }
        }
        lift
    }

    /// Walks all of the long `motion` in one stride, if that leads from a face to a face and meets no new wall.
    #[inline(never)]
    fn walk_in_one_stride(&mut self, motion: DVec3) -> bool {
        let (context, from, stride) = (self.context, self.here.at, &mut Stride::new());
        let is_face = |it: &&Surface| it.feature == GroundFeature::Face;
        let Some(&ground) = self.support.surface().filter(is_face) else {
            return false;
        };
        let target = motion * context.pace(&ground, motion);
        let is_plain = self
            .way(stride, target)
            .walk(&ground, context.config.snap.into())
            && stride.support.surface().is_some_and(|it| is_face(&it));
        if is_plain {
            self.follow_stride(stride);
            self.count_step(from, &ground, false);
        }
        is_plain
    }

    /// One stride on `ground`, where it last stood at `stood_at`. If that falls short on ground that has changed
    /// under it, as at the next stair or below an overhang, it goes on from the new ground.
    #[inline]
    fn walk(&mut self, stood_at: DVec3, mut ground: Surface, motion: DVec3) {
        let context = self.context;
        let mut counted = self.here.at;
        let target = self.dash(motion * context.pace(&ground, motion), Some(&ground));
        let (start, velocity) = (self.here.at, self.velocity);
        let mut snap = f64::from(context.config.snap) + context.height(counted - stood_at);
        for part in 0..MAX_PARTS {
            let from = self.here.at;
            let stride = &mut Stride::new();
            self.way(stride, target - context.horizontal(from - start))
                .walk(&ground, snap);
            let moved = context.horizontal(stride.end.at - start);
            // What a wall has left of the target leads straight into it, which is no dead end to a walk that gets on.
            let is_rest =
                stride.end.at == from && moved.dot(target) >= GETS_ON * target.length_squared();
            let is_sound = stride.support.surface().is_some()
                && moved.length() <= target.length() + context.mover.noise();
            if part > 0 && (is_rest || !is_sound) {
                return;
            }
            self.velocity = velocity;
            self.follow_stride(stride);
            self.count_step(counted, &ground, stride.has_stepped);
            let Support::Firm(_, end) = self.support else {
                self.last_stood = Some((stood_at, ground));
                return;
            };
            self.last_stood = None;
            let is_short =
                moved.distance_squared(target) > SHORTFALL * SHORTFALL * target.length_squared();
            if stride.walls.is_empty() || !is_short || !self.has_changed(&ground, &end) {
                return;
            }
            (ground, counted, snap) = (end, self.here.at, context.config.snap.into());
        }
    }

    /// Whether the foot has come from `ground` to another step, or off the plane in which that went on.
    fn has_changed(&self, ground: &Surface, end: &Surface) -> bool {
        let context = self.context;
        let is_on_an_edge = [ground, end]
            .iter()
            .any(|it| it.feature == GroundFeature::Edge);
        let change = match is_on_an_edge {
            true => end.footing(context.up) - ground.footing(context.up),
            false => ground.rise_to(end.point.as_dvec3(), context.up),
        };
        change.abs() > 2.0 * context.slack()
    }

    /// One stride in the air. Gives how high a step has lifted it.
    #[inline(never)]
    fn fly(&mut self, motion: DVec3) -> f64 {
        let (context, target) = (self.context, self.dash(motion, None));
        let (from, stride) = (self.here.at, &mut Stride::new());
        self.way(stride, target).fly_level();
        let leaves_safe_drop = |left: &Surface| {
            !context.is_safe_drop(stride.end.at, left) && context.is_safe_drop(from, left)
        };
        if context.config.max_drop.is_some()
            && self.walked_off.as_ref().is_some_and(leaves_safe_drop)
        {
            self.velocity = DVec3::ZERO;
            return 0.0;
        }
        self.follow_stride(stride);
        if stride.has_stepped {
            context.height(self.here.at - from).max(0.0)
        } else {
            0.0
        }
    }

    /// Takes all of `motion` that is too long for a stride through the stages, and gives the rest.
    #[inline]
    fn dash(&mut self, motion: DVec3, ground: Option<&Surface>) -> DVec3 {
        let (context, longest) = (self.context, STRIDE * self.context.mover.radius);
        let allowed = longest + context.mover.padding;
        if motion.length_squared() <= allowed * allowed {
            return motion;
        }
        let rest = motion.normalize() * longest;
        let face = ground.filter(|it| it.feature == GroundFeature::Face);
        self.support = Support::Nothing;
        self.slide_upright(face.map_or(motion - rest, |it| it.along(motion - rest, context.up)));
        rest
    }

    /// A move of any length that takes no steps.
    #[inline(never)]
    pub fn slide_upright(&mut self, motion: DVec3) {
        let rules = Upright(self.context);
        let slide = rules.slide(&self.here, motion);
        let walls = slide
            .contacts
            .iter()
            .filter_map(|it| Some((Some(*it), rules.wall(it)?)));
        // Ground that only lifts the character has not blocked it.
        self.follow(&slide, walls.clone().next().is_some());
        self.clip_by(walls, self.here.at);
    }
}
