//! One step, in order: ride the platform, depenetrate, find the ground, then walk, jump, fall or slide.

mod air;
mod carry;
mod conveyor;
mod crest;
mod open;
mod overlap;
mod record;
mod slide;
#[cfg(test)]
mod tests;
mod walk;

use core::fmt::Debug;

use glam::{DVec3, Vec3};

pub(super) use self::record::Tick;
use super::data::{CharacterState, GroundFeature, Input, Surface, Wish};
use super::ground::{PlatformMove, Support};
use super::moves::Stride;
use crate::contract::PhysicsQuery;
use crate::stages::{Observer, Status};
use crate::support::math::sqrt;
use crate::tolerances::{MIN_SUPPORT_UP_DOT, SETTLED};

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    pub fn run(&mut self, state: &mut CharacterState, input: &Input) {
        let context = self.context;
        (self.dt, self.crush) = (input.dt.into(), state.crush.map(|it| it.as_dvec3()));
        if state.is_in_the_open && self.run_in_the_open(state, input) {
            return self.store(state);
        }
        context.look_into(&mut self.here, self.start);
        let stood_on = state.ground;
        let Some(platform) = self.platform(state, stood_on.as_ref()) else {
            if stood_on.is_none() && self.is_pushed() {
                return self.act_when_pushed(state, input);
            }
            return self.act(state, input, stood_on.as_ref());
        };
        self.ride(platform, state, input, stood_on);
    }

    /// The step of a character in the air that a vehicle or its rider has moved into. The other riders
    /// are about to be carried too, so the way out may lie where they stand now.
    #[cold]
    fn act_when_pushed(&mut self, state: &mut CharacterState, input: &Input) {
        let context = self.context;
        let reach = input.split(context.up, None, 0.0).stride.length();
        let was_clear = !(self.deep_contacts()).any(|near| context.is_character(&near.contact()));
        match &context.riders_below(self.here.at, reach, self.dt) {
            Some(riders) => self.act_among(riders, was_clear, state, input, None),
            None => self.act(state, input, None),
        }
    }

    /// Goes along with `platform`, and makes the rest of the step in its frame.
    #[inline(never)]
    fn ride(
        &mut self,
        platform: PlatformMove,
        state: &mut CharacterState,
        input: &Input,
        mut stood_on: Option<Surface>,
    ) {
        let context = self.context;
        let was_in_a_rider = self.is_in_a_rider();
        self.carry(&platform, stood_on.is_some());
        if let Some(surface) = &mut stood_on {
            let point = surface.point.as_dvec3();
            surface.point = (point + platform.shift(point)).as_vec3();
        }
        let wish = input.split(context.up, None, context.height(self.frame));
        match &context.riders(platform, self.here.at, wish.stride.length()) {
            Some(riders) => {
                self.act_among(riders, !was_in_a_rider, state, input, stood_on.as_ref())
            }
            None => self.act(state, input, stood_on.as_ref()),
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

    /// What carries the character on this tick: its ground, or in the air the velocity that it inherited.
    #[inline]
    fn platform(&self, state: &CharacterState, stood_on: Option<&Surface>) -> Option<PlatformMove> {
        let inherited = || {
            (state.inherited != Vec3::ZERO).then(|| PlatformMove::steady(state.inherited, self.dt))
        };
        let Some(surface) = stood_on else {
            return inherited();
        };
        let expected = state.inherited.as_dvec3() * self.dt;
        let found = (self.context).find_platform(&self.here, surface, expected, self.dt);
        let found = found.or_else(|| inherited().filter(|_| self.is_lifted_off(surface)));
        found.or_else(|| inherited().filter(|_| self.was_on_heads(surface)))
    }

    /// Whether `surface` was a wedge between other characters, which no still collider holds up.
    fn was_on_heads(&self, surface: &Surface) -> bool {
        let context = self.context;
        surface.feature == GroundFeature::Crease
            && context.touching(&self.here).all(|near| {
                context.mover.world.is_character(near.collider)
                    || context.height(near.normal()) < MIN_SUPPORT_UP_DOT
                    || context.motion_of(near.collider).is_some()
            })
    }

    /// All of the tick after the carry.
    fn act(&mut self, state: &mut CharacterState, input: &Input, stood_on: Option<&Surface>) {
        let (context, was_pushed) = (self.context, self.stepped.status == Status::Recovered);
        let start = self.here.at;
        self.depenetrate(context);
        if was_pushed {
            self.undo_push_if_stuck(state.crush.map(|it| it.as_dvec3()));
        }
        if self.stepped.status.is_stuck() {
            self.support = self.support_while_stuck(stood_on);
            if self.is_stuck_in_expected_riders() {
                // A collider that has pushed it there is still reported.
                match was_pushed || self.here.at != start {
                    true => self.stepped.status = Status::Recovered,
                    false => (self.stepped.status, self.stepped.pushed_by) = (Status::Clear, None),
                }
                // Held for a second tick, it must not hang there.
                if self.support.surface().is_none()
                    && state.velocity
                        == (context.up * context.height(state.inherited.as_dvec3())).as_vec3()
                {
                    self.support = context.wedged_support(&self.here).unwrap_or(self.support);
                }
                return self.store(state);
            }
            return self.store_stuck(state);
        }
        self.support = match stood_on {
            Some(known) => context.support_as_before(&self.here, known),
            None => context.support(&self.here, None),
        };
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
    }

    /// The tick of a character that goes where it wishes.
    #[inline]
    fn run_walking(&mut self, state: &CharacterState, input: &Input, stood_on: Option<&Surface>) {
        let context = self.context;
        if let Some(stood_on) = stood_on.filter(|_| !self.is_seated()) {
            self.reacquire_ground(stood_on);
        }
        let on_ground = self.wish_on_ground(input, stood_on.is_some());
        let mut wish = on_ground.unwrap_or_else(|| self.wish_in_air(state, input, stood_on));
        let conveyor = on_ground.map_or(DVec3::ZERO, |_| self.ride_conveyor());
        let conveyed = conveyor * self.dt;
        wish.stride += conveyed;
        self.perform(&wish);
        self.report_conveyed(conveyed);
        if !input.snaps() && self.keeps_momentum(&wish) {
            self.launch_from_slope(stood_on, conveyor);
            self.launch_from_crest(stood_on, conveyor);
        }
        if self.stepped.status != Status::Clear && stood_on.is_none() {
            self.rest_if_held_up(self.start + self.carried, -wish.rise);
        }
        if (on_ground.is_some() || stood_on.is_some()) && !context.config.inherit_platform_velocity
        {
            self.frame = DVec3::ZERO;
        }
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

    /// Whether the foot is farther from where it touched `ground` than a step can have left it, as when a resize
    /// has pulled the feet up. It still has that ground's velocity, and can still jump from it.
    fn is_lifted_off(&self, ground: &Surface) -> bool {
        let (context, mover) = (self.context, &self.context.mover);
        context.height(context.foot(self.here.at) - ground.point.as_dvec3())
            > mover.radius + mover.padding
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
            return self.fall(wish.stride, -wish.rise);
        }
        if wish.stride != DVec3::ZERO {
            self.move_across(wish.stride, true);
        }
        if let Some((from, base)) = self.last_stood {
            self.fall_from(from, &base, -wish.rise);
        }
    }
}
