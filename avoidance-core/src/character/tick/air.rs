//! The part of a tick that is spent off the ground. A jump goes up and then across, and a fall across and then
//! down. So a steep slope cannot turn speed into height, and pushing into one does not slow a fall.

use core::fmt::Debug;

use glam::DVec3;

use super::record::Tick;
use crate::character::context::ContactKind;
use crate::character::data::{GroundFeature, Surface, Wish};
use crate::character::ground::Support;
use crate::character::moves::Stride;
use crate::stages::{Contact, NearContact, Observer, clip};
use crate::support::math::sqrt;
use crate::tolerances::DEAD_END;

/// What leaves less than this share of a rise is a ceiling: all that is within 45° of level.
const MIN_RISE_SHARE: f64 = 0.5;

/// A character that moves by under this share of its fall is held up.
const MAX_HELD_SHARE: f64 = 0.02;

/// A slide has come to the end of its face once its sine is under this share of that of the way on.
const END_OF_FACE: f64 = 0.999;

/// Friction leaves some of the pull. A character that stuck to a steep slope could neither walk nor jump.
const MAX_FRICTION_SHARE: f64 = 0.9;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Makes a flight by `stride` and `rise` in one go, if that meets at most walls and floors.
    #[inline]
    fn fly_plainly(&mut self, stride: DVec3, rise: f64) -> bool {
        let flight = &mut Stride::new();
        if self.walked_off.is_some() {
            return false;
        }
        let is_plain = self.way(flight, stride).fly_plainly(rise);
        if is_plain {
            self.follow_stride(flight);
        }
        is_plain
    }

    pub fn jump(&mut self, wish: &Wish) {
        let (start, was_supported) = (self.here.at, self.support.surface().is_some());
        self.support = Support::Nothing;
        if self.fly_plainly(wish.stride, wish.rise) {
            return;
        }
        if wish.rise > 0.0 {
            self.rise(wish.rise);
        }
        let top = self.here.at;
        let lift = if wish.stride == DVec3::ZERO {
            0.0
        } else {
            self.move_across(wish.stride, false)
        };
        let is_pinched = self.stepped.hit_ceiling && self.support.surface().is_some();
        if is_pinched || self.context.height(top - self.here.at) > self.context.slack() {
            // It is between a floor and a ceiling, or the head has glided down under one.
            (self.rise_speed, self.stepped.hit_ceiling) = (self.rise_speed.min(0.0), true);
        }
        if lift > 0.0 && self.rise_speed > 0.0 {
            // A stair's height comes out of the jump, so that it ends no higher for it.
            self.rise_speed =
                sqrt((self.rise_speed * self.rise_speed - 2.0 * wish.gravity * lift).max(0.0));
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
            self.support = context.support(&self.here, None);
            if self.stepped.pushed_by.is_some() {
                // What has pushed it onto the ground would do so on each tick, and a held jump would never land.
                let height = context.height(self.here.at - start) + context.slack();
                self.follow_down(&context.fall_straight(&self.here, height, None));
            }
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
        let (context, up) = (self.context, self.context.up);
        let slide = context.slide(&self.here, up * height);
        let normals = (slide.contacts.iter()).map(|contact| contact.normal.as_dvec3());
        if clip(up, normals).dot(up) < MIN_RISE_SHARE {
            self.stepped.hit_ceiling = true;
            let speed = |it: &Contact<Id>| self.rise_left_by(it);
            self.rise_speed = slide
                .contacts
                .iter()
                .map(speed)
                .fold(self.rise_speed, f64::min);
        }
        self.follow(&slide, true);
    }

    /// The speed of rise that the ceiling at `contact` leaves: its own, and what a run out from under it allows.
    fn rise_left_by(&self, contact: &Contact<Id>) -> f64 {
        let (context, normal) = (self.context, contact.normal.as_dvec3());
        let own = context.height(context.velocity_of(contact.collider, contact.point) - self.frame);
        match context.kind(contact) {
            ContactKind::Character => 0.0,
            ContactKind::Ceiling => {
                own + (self.velocity.dot(normal) / -context.height(normal)).max(0.0)
            }
            _ => own,
        }
    }

    pub fn fall(&mut self, wish: &Wish) {
        if self.fly_plainly(wish.stride, wish.rise) {
            return;
        }
        let motion = wish.stride + self.context.up * wish.rise;
        let slope = wish.keeps_momentum.then(|| self.steep_slope()).flatten();
        self.slope_sine = self.sine_of_steep_support(motion);
        let depth = self.slowed_by_friction(-wish.rise);
        if wish.stride != DVec3::ZERO {
            self.move_across(wish.stride, true);
        }
        if self.support.surface().is_none() {
            self.drop_by(depth);
        }
        // On a slope only this share of the stored speed is real. Where the way gets steeper, or
        // free, the real speed must stay the same.
        // A slope that has pushed it must not slow it so on each tick, or it would surf there for good.
        if self.slope_sine < 1.0 && self.rise_speed < 0.0 && self.stepped.pushed_by.is_none() {
            let share = self.slope_sine / self.sine_of_steep_support(motion);
            let is_past_eave = share < END_OF_FACE && self.support.surface().is_none();
            // A foot that only rolls off the edge of a floor drops beside that.
            let is_rim = |it: &Contact<Id>| self.context.has_tread(it, it.point.as_dvec3());
            match slope.filter(|it| is_past_eave && !is_rim(&it.0)) {
                Some((_, face)) => self.leave_face(face),
                None => self.rise_speed *= share.min(1.0),
            }
        }
    }

    /// What it slides down, and the normal of the plane that stands for that and all else that it touches.
    fn steep_slope(&self) -> Option<(Contact<Id>, DVec3)> {
        let context = self.context;
        let slope = context.underfoot(&self.here).next()?.contact();
        let way = context.fall_along(context.touching(&self.here).map(NearContact::normal));
        Some((slope, (context.up + way).try_normalize()?))
    }

    /// Makes the slide down the steep `face` that it has left its velocity, so that it flies on as it slid.
    fn leave_face(&mut self, face: DVec3) {
        let (context, outward) = (self.context, self.context.outward(face));
        // Steering into the face is no part of that, or it would turn into a rise.
        let steering = outward * self.velocity.dot(outward).min(0.0);
        let falling = self.velocity - steering + context.up * self.rise_speed;
        let slide = clip(falling, [face].into_iter());
        (self.velocity, self.rise_speed) =
            (context.horizontal(slide) + steering, context.height(slide));
    }

    /// What `steep_friction` leaves of a fall by `depth`. It takes as much from the speed of that fall.
    fn slowed_by_friction(&mut self, depth: f64) -> f64 {
        let (friction, sine) = (self.context.config.steep_friction, self.slope_sine);
        if friction == 0.0 || self.rise_speed >= 0.0 {
            return depth;
        }
        let share = f64::from(friction) * sqrt((1.0 - sine * sine).max(0.0)) / sine;
        let loss = (share.min(MAX_FRICTION_SHARE) * self.gravity * self.dt).min(-self.rise_speed);
        self.rise_speed += loss;
        (depth - loss * self.dt / 2.0).max(0.0)
    }

    /// The sine of the slope that it slides down, or 1. There is none where its `motion` leads away.
    fn sine_of_steep_support(&self, motion: DVec3) -> f64 {
        let (context, None) = (self.context, self.support.surface()) else {
            return 1.0;
        };
        // Round an edge it is out of touch on some ticks, so all that is near counts.
        let is_side = |kind| matches!(kind, ContactKind::Steep | ContactKind::Character);
        let sides = (self.here.contacts.iter())
            .filter(|it| it.normal().dot(motion) <= 0.0 && is_side(context.kind(&it.contact())));
        context
            .fall_along(sides.map(|it| it.normal()))
            .length()
            .max(DEAD_END)
    }

    /// Falls by `depth`, down all that is too steep.
    #[inline(never)]
    fn drop_by(&mut self, depth: f64) {
        let context = self.context;
        let down = context.descend(&self.here, depth, None);
        self.follow_down(&down);
        match self.support {
            Support::Firm(..) => {}
            Support::Steep(floor) if context.is_forbidden_floor(&floor) => self.rise_speed = 0.0,
            _ if down.left > context.slack() => self.slide_down(down.left),
            _ => {}
        }
    }

    /// Falls by what is `left`, since rough ground can use up the rounds of a descent.
    fn slide_down(&mut self, left: f64) {
        let context = self.context;
        let slide = context.slide(&self.here, -context.up * left);
        self.follow(&slide, true);
        self.support = context.support(&self.here, None);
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

    /// A push or its own steering can undo a fall, as on the saddle between two heads. If a fall by `depth` has
    /// left it at its `start`, or as high if it was pushed, it stands on what holds it, and can walk or jump away.
    #[inline]
    pub fn rest_if_held_up(&mut self, start: DVec3, depth: f64) {
        let context = self.context;
        let moved = match self.stepped.pushed_by {
            Some(_) => context.height(self.here.at - start).abs(),
            None => self.here.at.distance(start),
        };
        let is_held = depth > context.mover.padding && moved < MAX_HELD_SHARE * depth;
        if is_held && self.support.surface().is_none() {
            self.support = context.wedged_support(&self.here).unwrap_or(self.support);
        }
    }

    /// The rest of a tick in which a walk from `from` on `base` has lost the ground. It snaps or drops by `depth`, and
    /// slides only from the next tick on: a tick that ends on the ground counts as a walk, and must keep its pace.
    #[inline(never)]
    pub fn fall_from(&mut self, from: DVec3, base: &Surface, depth: f64) {
        let context = self.context;
        self.walked_off = context.config.max_drop.map(|_| *base);
        let snap = f64::from(context.config.snap) + context.height(self.here.at - from);
        let mut down = context.fall_straight(&self.here, depth.max(snap), Some(base));
        if snap > depth && down.support.surface().is_none() {
            down = context.fall_straight(&self.here, depth, Some(base));
        }
        self.follow_down(&down);
        self.count_step(from, base, true);
    }
}
