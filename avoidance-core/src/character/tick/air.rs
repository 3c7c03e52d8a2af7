//! The part of a tick that is spent off the ground.

use core::fmt::Debug;

use glam::DVec3;

use super::record::Tick;
use crate::character::context::ContactKind;
use crate::character::data::{GroundFeature, Surface, Wish};
use crate::character::ground::{Arrival, FLOOR_QUERIES, Lean, SUPPORT_QUERIES, Support};
use crate::character::moves::{
    DESCENT_QUERIES, Descent, Goal, LateralMove, STEP_UP_QUERIES, Stride, WalkPlaneRules,
};
use crate::stages::{Contact, Observer, SLIDE_QUERIES, clip};
use crate::support::math::sqrt;
use crate::tolerances::DEAD_END;

/// What leaves less than this share of a rise is a ceiling: all that is within 45° of level.
const MIN_RISE_SHARE: f64 = 0.5;

/// A character that moves by under this share of its fall is held up.
const MAX_HELD_SHARE: f64 = 0.02;

/// The cosine of 60°. A way that is nearer than this to straight uphill does not run along a slope.
const UPHILL_COS: f64 = 0.5;

pub(crate) const AIR_QUERIES: usize = 2
    + 3 * SLIDE_QUERIES
    + STEP_UP_QUERIES
    + 3 * (DESCENT_QUERIES + FLOOR_QUERIES)
    + SUPPORT_QUERIES;

/// How far a horizontal move in the air has lifted the character.
#[derive(Clone, Copy, Default)]
struct Lift {
    by_slope: f64,
    by_step: f64,
}

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// The fast path in open air: makes two moves if one overlap query shows that nothing is near either.
    #[inline]
    fn fly_freely(&mut self, first: DVec3, second: DVec3) -> bool {
        let (mover, start) = (&self.context.mover, self.here.at);
        if !self.here.contacts.is_empty() || self.walked_off.is_some() {
            return false;
        }
        // The moves are at right angles, so the sphere round the whole way holds its corner too.
        let (half, mut is_clear) = ((first + second) / 2.0, true);
        let reach = mover.radius + mover.padding + half.length() + 2.0 * mover.f32_ulp.length();
        if half.length() > mover.radius {
            return false;
        }
        (mover.world).overlap_capsule(&mover.capsule_at(start + half, reach), &mut |_| {
            is_clear = false
        });
        if is_clear {
            for motion in [first, second] {
                self.here.at = (self.here.at + motion).as_vec3().as_dvec3();
                self.observer.passed(self.here.at.as_vec3());
            }
        }
        is_clear
    }

    /// Up, then across. A steep slope then cannot turn speed into height.
    pub fn jump(&mut self, wish: &Wish) {
        let (start, was_supported) = (self.here.at, self.support.surface().is_some());
        self.support = Support::Nothing;
        if self.fly_freely(self.context.up * wish.rise, wish.stride) {
            return;
        }
        if wish.rise > 0.0 {
            self.rise(wish.rise);
        }
        let top = self.here.at;
        let lift = self.move_in_air(wish.stride);
        if lift.by_slope > 0.0 {
            self.drop_by(lift.by_slope);
        }
        if lift.by_step > 0.0 && self.rise_speed > 0.0 {
            // A stair's height comes out of the jump, so that it ends no higher for it.
            let energy = self.rise_speed * self.rise_speed - 2.0 * wish.gravity * lift.by_step;
            self.rise_speed = sqrt(energy.max(0.0));
        }
        let keeps_ground = was_supported && self.keeps_ground(start, top, wish);
        let is_rising = self.rise_speed > 0.0 || wish.gravity == 0.0;
        if is_rising && !keeps_ground && (wish.is_jump || !self.is_outrun()) {
            self.support = Support::Nothing;
        }
    }

    /// Whether what it has come to rest on rises as fast as it does.
    fn is_outrun(&self) -> bool {
        let (context, Support::Firm(collider, ground)) = (self.context, self.support) else {
            return false;
        };
        let speed = context.height(context.velocity_of(collider, ground.point) - self.frame);
        speed > 0.0 && speed >= self.rise_speed
    }

    /// Whether a character that was supported at `start`, and rose to `top`, ends on the ground after all.
    fn keeps_ground(&mut self, start: DVec3, top: DVec3, wish: &Wish) -> bool {
        let context = self.context;
        if context.height(self.here.at - start) < MIN_RISE_SHARE * wish.rise {
            // A ceiling has held it down.
            self.support = context.support(&self.here, Arrival::Fell);
            return true;
        }
        // Ground that rises faster than the character takes it back. A take-off always leaves it, and
        // so does a jump that only brushes the edge of a step.
        let is_overtaken = |ground: &Surface| {
            context.rests_at_walkable_angle(ground)
                && (ground.feature != GroundFeature::Edge
                    || context.height(self.here.at - top) > wish.rise)
        };
        !wish.is_jump && self.support.surface().is_some_and(is_overtaken)
    }

    #[inline(never)]
    fn rise(&mut self, height: f64) {
        let up = self.context.up;
        let slide = self.context.slide(&self.here, up * height);
        let normals = (slide.contacts.iter()).map(|contact| contact.normal.as_dvec3());
        if clip(up, normals).dot(up) < MIN_RISE_SHARE {
            self.stepped.hit_ceiling = true;
            let speed = |it: &Contact<Id>| match self.context.kind(it) {
                ContactKind::Character => 0.0,
                _ => up.dot(self.context.velocity_of(it.collider, it.point) - self.frame),
            };
            self.rise_speed = slide
                .contacts
                .iter()
                .map(speed)
                .fold(self.rise_speed, f64::min);
        }
        self.follow(&slide);
        self.here = slide.end;
    }

    /// Across, then down.
    pub fn fall(&mut self, stride: DVec3, depth: f64) {
        if self.fly_freely(stride, -self.context.up * depth) {
            return;
        }
        let downhill = self.way_down_steep_support();
        self.slope_sine = downhill.map_or(1.0, DVec3::length);
        self.fall_among_contacts(stride, depth, downhill);
        // On a slope only this share of the stored speed is real. Where the way gets steeper, or
        // free, the real speed must stay the same.
        // A slope that has pushed it must not slow it so on each tick, or it would surf there for good.
        if self.slope_sine < 1.0 && self.rise_speed < 0.0 && self.stepped.pushed_by.is_none() {
            let sine = self.way_down_steep_support().map_or(1.0, DVec3::length);
            if sine > self.slope_sine {
                self.rise_speed *= self.slope_sine / sine;
            }
        }
    }

    /// What the slope that it slides down leaves of a unit fall. Its length is the sine of that slope.
    fn way_down_steep_support(&self) -> Option<DVec3> {
        let (context, Support::Steep(_)) = (self.context, self.support) else {
            return None;
        };
        let sides =
            (context.touching(&self.here)).filter(|it| !context.is_character(&it.contact()));
        Some(clip(-context.up, sides.map(|it| it.normal())))
    }

    /// Whether a move from `start` has led against `downhill`, by no more height than rounding and the depth that
    /// a move is allowed. On a gentle face that is a long way. The fall would take it back, and it would shake.
    fn has_crept_up(&self, start: DVec3, downhill: DVec3) -> bool {
        let context = self.context;
        let (way, downhill) = (self.here.at - start, context.horizontal(downhill));
        let (length, slope) = (way.length(), downhill.length());
        length * slope < 2.0 * context.slack()
            && slope > DEAD_END
            && -way.dot(downhill) > UPHILL_COS * length * slope
    }

    fn fall_among_contacts(&mut self, stride: DVec3, depth: f64, downhill: Option<DVec3>) {
        let start = self.here.at;
        let mut lift = self.move_in_air(stride);
        if self.support.surface().is_some() {
            return;
        }
        if downhill.is_some_and(|downhill| self.has_crept_up(start, downhill)) {
            (self.here, lift) = (self.context.mover.contacts_at(start), Lift::default());
            self.observer.passed(start.as_vec3());
        }
        let (context, top) = (self.context, self.here.at);
        let left = self.drop_by(depth + lift.by_slope);
        if self.support.surface().is_some() {
            return;
        }
        if left <= context.slack() {
            return self.land_after_slide(top);
        }
        self.slide_down(left);
    }

    /// Falls by what is `left`, since rough ground can use up the rounds of a descent.
    #[inline(never)]
    fn slide_down(&mut self, left: f64) {
        let context = self.context;
        let slide = context.slide(&self.here, -context.up * left);
        self.follow(&slide);
        self.here = slide.end;
        self.support = context.support(&self.here, Arrival::Fell);
        // What holds it may be sinking, as heads in a lift do.
        let way_on = clip(
            -context.up,
            context.touching(&self.here).map(|it| it.normal()),
        );
        let is_held = context.height(slide.start - self.here.at) <= context.mover.noise()
            || way_on.length() <= DEAD_END;
        if is_held && self.support.surface().is_none() {
            self.rise_speed = 0.0;
            self.support = context.wedged_support(&self.here).unwrap_or(self.support);
        }
    }

    /// Pushes can lift a character as fast as it falls, as between heads and a moving wall. If a fall by
    /// `depth` has left it as high as its `start`, it stands on what holds it, and can walk or jump away.
    #[cold]
    pub fn rest_if_held_up(&mut self, start: DVec3, depth: f64) {
        let context = self.context;
        let is_held = depth > context.mover.padding
            && context.height(self.here.at - start).abs() < MAX_HELD_SHARE * depth;
        if is_held && self.support.surface().is_none() {
            self.support = context.wedged_support(&self.here).unwrap_or(self.support);
        }
    }

    /// A slide from `top` leaves a round edge along its tangent, and can end just over a place that holds.
    /// It must land there, or each tick would push it up that edge and slide it down again.
    #[inline(never)]
    fn land_after_slide(&mut self, top: DVec3) {
        let context = self.context;
        if context.is_straight_down(top, self.here.at) || self.here.contacts.is_empty() {
            return;
        }
        let down = context.descend(&self.here, context.mover.padding, Arrival::Fell);
        if down.support.surface().is_some() && context.is_straight_down(self.here.at, down.end.at) {
            self.land(&down);
        }
    }

    /// The rest of a tick in which a walk toward `goal` from `base` has lost the ground.
    ///
    /// If it ends on the ground again, it counts as one walk and must keep a walk's pace. A landing
    /// that does not is put off until the next tick.
    pub fn fall_from(&mut self, base: &Surface, goal: &Goal, rest: DVec3, depth: f64) {
        let (context, feature) = (self.context, GroundFeature::WalkedOff);
        self.walked_off = (context.config.max_drop).map(|_| Surface { feature, ..*base });
        let lift = self.move_in_air(rest);
        if self.support.surface().is_some() {
            return;
        }
        self.fall_and_snap(base, goal, depth + lift.by_slope);
    }

    #[inline(never)]
    fn fall_and_snap(&mut self, base: &Surface, goal: &Goal, depth: f64) {
        let (context, top) = (self.context, self.here.at);
        let fall = context.descend(&self.here, depth, Arrival::Fell);
        let snap = (fall.support.surface().is_none())
            .then(|| context.snap(&fall.end, base, fall.end.at, Lean::OverFloor))
            .filter(|snap| {
                snap.support.surface().is_some()
                    && !context.is_deflected(goal, fall.end.at, snap.end.at)
            });
        let is_sound = |down: &Descent<Id>| {
            !context.is_deflected(goal, top, down.end.at) || context.keeps_pace(goal, down.end.at)
        };
        if fall.support.surface().is_some() && !is_sound(&fall) {
            self.support = Support::Nothing;
            return;
        }
        self.land(&fall);
        if let Some(snap) = snap.filter(is_sound) {
            self.follow_down(&snap);
        }
    }

    /// Makes a horizontal move, over a stair if one is in the way. It may end standing on that.
    #[inline(never)]
    fn move_in_air(&mut self, motion: DVec3) -> Lift {
        if motion == DVec3::ZERO {
            return Lift::default();
        }
        let (context, start) = (self.context, self.here.at);
        let mut across = LateralMove::at(context, start);
        WalkPlaneRules::off_ground(context).run_in(&mut across, &self.here, motion);
        if self.leaves_safe_drop(across.slide.end.at) {
            self.velocity = DVec3::ZERO;
            return Lift::default();
        }
        let goal = Goal { start, motion };
        let mut stride = Stride::at(context, start);
        if context.step_up_in_air(&mut stride, &self.here, &goal, &across) {
            self.follow_stride(&stride);
            let by_step = context.height(self.here.at - start).max(0.0);
            return Lift {
                by_step,
                by_slope: 0.0,
            };
        }
        self.follow_across(&across);
        self.here = across.slide.end;
        let by_slope = match across.slide.contacts.is_empty() {
            true => 0.0,
            false => context.height(self.here.at - start).max(0.0),
        };
        Lift {
            by_slope,
            by_step: 0.0,
        }
    }

    /// Whether moving to `end` would carry the character from over a drop that the ledge guard allowed
    /// to over one that it does not.
    fn leaves_safe_drop(&self, end: DVec3) -> bool {
        let context = self.context;
        let to_foot = context.up * context.mover.radius;
        (self.walked_off.as_ref().zip(context.config.max_drop)).is_some_and(|(left, max_drop)| {
            let is_safe = |feet: DVec3| context.is_safe_drop(feet + to_foot, left, max_drop.into());
            !is_safe(end) && is_safe(self.here.at)
        })
    }

    /// Gives how much of `depth` is left.
    #[inline(never)]
    fn drop_by(&mut self, depth: f64) -> f64 {
        let down = self.context.descend(&self.here, depth, Arrival::Fell);
        self.land(&down);
        down.left
    }

    fn land(&mut self, down: &Descent<Id>) {
        for &(_, contact) in down.stops.iter() {
            self.stepped.contacts.add(contact);
        }
        self.follow_down(down);
    }
}
