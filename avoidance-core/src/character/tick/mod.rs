//! One step, in order: be carried, be pushed, find the ground, then walk, jump, fall or slide.

mod air;
mod carry;
mod conveyor;
mod crest;
mod open;
mod record;
mod slide;
#[cfg(test)]
mod tests;
mod walk;

use core::fmt::Debug;

use glam::DVec3;

pub(super) use self::record::Tick;
use super::data::{CharacterState, Input, Surface, Wish};
use super::ground::Support;
use super::moves::Stride;
use super::ride::{Movers, Travel};
use crate::contract::PhysicsQuery;
use crate::stages::Observer;
use crate::support::math::sqrt;
use crate::tolerances::SETTLED;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    pub fn run(&mut self, state: &mut CharacterState, input: &Input, movers: &Movers) {
        self.dt = movers.dt;
        if state.is_in_the_open
            && self.is_left_alone(state, movers)
            && self.run_in_the_open(state, input, movers)
        {
            self.store(state);
        } else {
            self.ride_and_act(state, *input, movers);
        }
        // A step that takes no time has used up no motion.
        if self.dt > 0.0 {
            state.stamp = self.stamp(movers);
        }
        state.is_new = false;
    }

    #[inline]
    fn ride_and_act(&mut self, state: &mut CharacterState, mut input: Input, movers: &Movers) {
        let (context, mut stood_on) = (self.context, state.ground);
        context.look_into(&mut self.here, self.start);
        let was_inside = self.is_inside();
        let may_be_escorted = state.is_new && stood_on.is_none() || state.take_off.is_some();
        let escort = may_be_escorted
            .then(|| self.escort(state, movers))
            .flatten();
        let carrier = escort.or_else(|| self.carrier(state, movers));
        if let Some(travel) = &carrier {
            self.carry(travel, state, movers);
            stood_on = stood_on.map(|it| travel.moved(it));
        }
        if escort.is_some() && stood_on.is_none() {
            // Its rise is in the world's frame, and must change with that of its escort.
            let before = core::mem::replace(&mut state.inherited, self.frame.as_vec3());
            input = input.lifted(context.up, context.height(self.frame - before.as_dvec3()));
        }
        // A new character may have been put behind something fast that had already passed.
        let slow = state.is_new.then(|| movers.within(context.mover.radius));
        let movers = slow.as_ref().unwrap_or(movers);
        if self.is_inside() || context.is_swept(movers, self.here.at) {
            self.give_way(state, movers);
        }
        self.may_be_shoved = stood_on.is_some() && carrier.is_none() && !movers.shifts.is_empty();
        match carrier.is_none() && movers.shifts.is_empty() {
            true => self.act(state, &input, stood_on.as_ref()),
            false => self.act_in_motion(carrier, was_inside, state, &input, stood_on.as_ref()),
        }
    }

    /// Makes the rest of the step where it has a `carrier`, or things move near it. Fellow riders that have yet to
    /// step are seen where they are about to be.
    #[inline]
    fn act_in_motion(
        &mut self,
        carrier: Option<Travel>,
        was_inside: bool,
        state: &mut CharacterState,
        input: &Input,
        stood_on: Option<&Surface>,
    ) {
        let (context, start, at) = (self.context, self.start, self.here.at);
        let was_in =
            |counts: &dyn Fn(Id) -> bool| was_inside && context.is_in_another(start, counts);
        let reach = input.split(context.up, None, 0.0).stride.length();
        let (mut riders, mut was_clear) = (None, false);
        if let Some(travel) = carrier {
            was_clear = !was_in(&|it| context.is_pending(it));
            riders = context.riders(travel, at, reach);
        } else if stood_on.is_none() {
            // A vehicle or its rider may have moved into it. The way out may lie where the other riders stand now.
            was_clear = !was_in(&|_| true);
            if !was_clear || self.stepped.pushed_by.is_some() {
                riders = context.riders_below(at, reach, self.dt);
            }
        }
        match &riders {
            Some(riders) => self.act_among(riders, was_clear, state, input, stood_on),
            None => self.act(state, input, stood_on),
        }
    }

    /// Makes the rest of the step in the world of `riders`.
    #[inline(never)]
    fn act_among(
        &mut self,
        riders: &dyn PhysicsQuery<ColliderId = Id>,
        expects_riders: bool,
        state: &mut CharacterState,
        input: &Input,
        stood_on: Option<&Surface>,
    ) {
        let context = self.context.among(riders);
        self.here
            .measure(&context.mover, self.here.at, context.mover.padding);
        Tick {
            context: &context,
            stepped: &mut *self.stepped,
            observer: &mut *self.observer,
            expects_riders,
            ..*self
        }
        .act(state, input, stood_on);
    }

    /// All of the tick after the carry.
    fn act(&mut self, state: &mut CharacterState, input: &Input, stood_on: Option<&Surface>) {
        let context = self.context;
        if self.is_inside() && !self.stepped.status.is_stuck() {
            self.part_from_others();
        }
        if self.stepped.status.is_stuck() {
            return self.act_stuck(state, input, stood_on);
        }
        self.support = match stood_on {
            Some(known) => context.support_as_before(&self.here, known),
            None => context.support(&self.here, None),
        };
        let take_off = self.take_off(state);
        if context.config.planar {
            self.run_planar(input);
            self.frame = DVec3::ZERO;
        } else if let Some(momentum) = input.momentum() {
            let momentum = self.keep_frame_at_seam(momentum, state);
            self.run_sliding(momentum, stood_on);
        } else {
            self.run_walking(state, input, stood_on);
        }
        if stood_on.is_none() {
            self.report_impact(state, input);
        }
        self.store(state);
        state.take_off = take_off.filter(|_| !self.is_on_scenery());
    }

    /// Whether it stands, and not on heads, which report no motion.
    fn is_on_scenery(&self) -> bool {
        matches!(self.support, Support::Firm(collider, _) if !self.context.mover.world.is_character(collider))
    }

    /// The ground that it stays with, if this tick ends in the air. A conveyor's velocity is only inherited.
    #[inline]
    fn take_off(&self, state: &CharacterState) -> Option<Surface> {
        let (context, config) = (self.context, self.context.config);
        (config.stay_with_platform && config.inherit_platform_velocity).then_some(())?;
        match self.support {
            Support::Firm(collider, it) if self.is_on_scenery() => {
                (context.surface_velocity(collider, &it) == DVec3::ZERO).then_some(it)
            }
            _ => state.take_off,
        }
    }

    /// The tick of a character that goes where it wishes.
    #[inline]
    fn run_walking(&mut self, state: &CharacterState, input: &Input, stood_on: Option<&Surface>) {
        let context = self.context;
        if let Some(stood_on) = stood_on.filter(|_| !self.is_seated()) {
            self.reacquire_ground(stood_on);
        }
        let flown_in = self.frame;
        let on_ground = self.wish_on_ground(input, stood_on.is_some());
        let mut wish = on_ground.unwrap_or_else(|| self.wish_in_air(state, input, stood_on));
        let conveyor = on_ground.map_or(DVec3::ZERO, |_| self.ride_conveyor());
        let conveyed = match conveyor == DVec3::ZERO || wish.rises() {
            true => conveyor * self.dt,
            false => self.conveyed(conveyor, wish.stride),
        };
        wish.stride += conveyed;
        self.perform(&wish);
        if stood_on.is_none() && !state.is_new {
            self.land(on_ground.map(|_| flown_in));
        }
        self.report_conveyed(conveyed);
        if !input.snaps() && self.keeps_momentum(&wish) {
            self.launch_from_slope(stood_on, conveyor);
            self.launch_from_crest(stood_on, conveyor);
        }
        if stood_on.is_none() {
            self.rest_if_held_up(self.start + self.carried, -wish.rise);
        }
        if (on_ground.is_some() || stood_on.is_some()) && !context.config.inherit_platform_velocity
        {
            self.frame = DVec3::ZERO;
        }
    }

    /// Makes its velocity relative to the ground that it has come to, if any. One that began the tick in touch
    /// with that has already left the frame that it had `flown_in`.
    fn land(&mut self, flown_in: Option<DVec3>) {
        let context = self.context;
        if let Support::Firm(collider, ground) = &mut self.support
            && self.here.has_coplanar
        {
            *collider = context.flush_platform(&self.here, *collider, ground);
        }
        let ground = match self.support {
            Support::Firm(collider, it) if self.is_on_scenery() => {
                context.ground_velocity(collider, &it, self.here.at)
            }
            _ => self.frame,
        };
        self.velocity += context.horizontal(flown_in.unwrap_or(self.frame) - ground);
    }

    /// Reports the speed at which a character that began the tick in the air, as `before`, has met
    /// the ground. It moves only along the ground after that, so its whole way along the normal was a fall.
    fn report_impact(&mut self, before: &CharacterState, input: &Input) {
        let (context, Support::Firm(collider, ground)) = (self.context, self.support) else {
            return;
        };
        let (wish, normal) = (input.split(context.up, None, 0.0), ground.normal.as_dvec3());
        let ground_velocity = context.velocity_of(collider, ground.point);
        let level = wish.velocity + context.horizontal(before.inherited.as_dvec3());
        // A slope turns the fall aside, and leaves this share of it downward.
        let share = self.slope_sine * self.slope_sine;
        let end_speed =
            -(level + context.up * (share * wish.rise_speed) - ground_velocity).dot(normal);
        let pull = share * wish.gravity * context.height(normal);
        let start_speed = end_speed - pull * self.dt;
        let way = self.here.at - self.start - ground_velocity * self.dt;
        let squared = start_speed * start_speed - 2.0 * pull * way.dot(normal);
        self.stepped.impact_speed = sqrt(squared.max(0.0)).min(end_speed).max(0.0) as f32;
    }

    /// Whether it stands, and has not drifted off its ground by a platform's rounding.
    #[inline]
    fn is_seated(&self) -> bool {
        let is_near = || {
            self.here
                .contacts
                .first()
                .is_none_or(|it| -it.depth() <= SETTLED * self.context.mover.tolerance)
        };
        self.support.surface().is_some()
            && (self.carried == DVec3::ZERO || self.context.config.flat_foot || is_near())
    }

    /// Looks below for ground that has gone since the last tick.
    #[inline(never)]
    fn reacquire_ground(&mut self, stood_on: &Surface) {
        let context = self.context;
        let stride = &mut Stride::new();
        self.way(stride, DVec3::ZERO)
            .walk(stood_on, context.config.snap.into());
        if stride.support.surface().is_some() {
            let from = self.here.at;
            self.follow_stride(stride);
            self.count_step(from, stood_on, false);
        }
    }

    /// The tick of planar mode, for top-down games: one horizontal move. The ground is only reported.
    #[inline(never)]
    fn run_planar(&mut self, input: &Input) {
        let wish = input.split(self.context.up, None, 0.0);
        let conveyed = self.ride_conveyor() * self.dt;
        self.velocity = wish.velocity;
        if wish.stride + conveyed != DVec3::ZERO {
            self.slide_upright(wish.stride + conveyed);
        }
        self.report_conveyed(conveyed);
        self.support = self.context.support(&self.here, None);
    }

    /// The input of a character that stands. One that was airborne stands on what it touches, and enters
    /// that frame, unless it is rising away from it.
    #[inline]
    fn wish_on_ground(&mut self, input: &Input, was_grounded: bool) -> Option<Wish> {
        let (context, Support::Firm(collider, _)) = (self.context, self.support) else {
            return None;
        };
        let on_ground = Some(context.mover.tolerance);
        if was_grounded {
            return Some(input.split(context.up, on_ground, 0.0));
        }
        let ground = context.velocity_of(collider, self.here.at.as_vec3());
        let mut wish = input.split(context.up, on_ground, context.height(ground));
        // A lift that outruns the jump has caught it up. It must land, or a held jump would hover.
        let is_outrun = wish.is_jump
            && wish.rise <= context.height(ground) * self.dt + 2.0 * context.slack()
            && context.height(ground) > 0.0;
        if is_outrun && !context.config.inherit_platform_velocity {
            (wish.rise, wish.rise_speed, wish.is_jump) = (0.0, 0.0, false);
        }
        (wish.is_jump || !wish.rises()).then(|| {
            self.frame = ground;
            wish
        })
    }

    /// The input of a character in the air, in its frame. The part of the carry that was blocked is
    /// asked again, since its own motion may take it away from what blocked that.
    fn wish_in_air(
        &mut self,
        state: &CharacterState,
        input: &Input,
        stood_on: Option<&Surface>,
    ) -> Wish {
        let context = self.context;
        if stood_on.is_some() {
            // A wedge opens when a character in it moves, and a crouch can lift the feet. The jump that the ground
            // promised still fires.
            return input.split(context.up, Some(context.mover.tolerance), 0.0);
        }
        self.walked_off = state.walked_off;
        let mut wish = input.split(context.up, None, context.height(self.frame));
        if self.has_shortfall() {
            wish.stride += context.horizontal(self.shortfall);
            wish.rise += context.height(self.shortfall);
        }
        wish
    }

    /// Jumps, or else walks as far as the ground lasts and falls for the rest of the tick.
    #[inline]
    fn perform(&mut self, wish: &Wish) {
        (self.velocity, self.rise_speed) = (wish.velocity, wish.rise_speed);
        self.gravity = wish.gravity;
        if wish.rises() && wish.rise >= 0.0 {
            self.walked_off = None;
            return self.jump(wish);
        }
        if self.support.surface().is_none() {
            return self.fall(wish);
        }
        if wish.stride != DVec3::ZERO {
            self.move_across(wish.stride, true);
        }
        if let Some((from, base)) = self.last_stood {
            self.fall_from(from, &base, -wish.rise);
        }
    }
}
