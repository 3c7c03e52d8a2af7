//! One step, in order: ride the platform, depenetrate, find the ground, then walk, jump or fall.

mod air;
mod carry;
mod flat_ground;
mod planar;
mod record;
mod walk;

use core::fmt::Debug;

use self::air::AIR_QUERIES;
pub(super) use self::record::Tick;
use self::walk::WALK_QUERIES;
use super::data::{CharacterState, Input, Surface, Wish};
use super::ground::{Arrival, Lean, SUPPORT_QUERIES};
use super::moves::{DESCENT_QUERIES, Goal};
use crate::stages::{DEPENETRATION_QUERIES, Observer, SLIDE_QUERIES};

const START_QUERIES: usize =
    4 + 2 * DEPENETRATION_QUERIES + SLIDE_QUERIES + SUPPORT_QUERIES + 2 * DESCENT_QUERIES;
pub(super) const TICK_QUERIES: usize = START_QUERIES + WALK_QUERIES + AIR_QUERIES;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    pub fn run(&mut self, state: &mut CharacterState, input: &Input) {
        let (context, dt) = (self.context, f64::from(input.dt));
        (self.here).measure(&context.mover, self.here.at, context.mover.padding);
        let mut stood_on = state.stands_on().copied();
        let platform = (stood_on.as_mut()).and_then(|surface| self.carry(surface, dt));
        self.depenetrate(&context.mover);
        let arrival = stood_on.as_ref().map_or(Arrival::Fell, Arrival::Stayed);
        self.support = context.support(&self.here, arrival);
        if self.stepped.status.is_stuck() {
            return self.store(state);
        }
        if context.config.planar {
            self.run_planar(input);
            return self.store(state);
        }
        if let Some(stood_on) = stood_on
            .as_ref()
            .filter(|_| self.support.surface().is_none())
        {
            self.reacquire_ground(stood_on);
        }
        let is_grounded = self.support.surface().is_some();
        if !is_grounded {
            self.inherited = context.horizontal(state.inherited.as_dvec3());
            self.walked_off = state.walked_off();
        }
        let on_ground = is_grounded.then_some(context.mover.tolerance);
        self.perform(&input.split(context.up, on_ground), dt);
        self.leave_platform(platform);
        self.store(state);
    }

    /// Looks below for ground that has gone since the last tick, or that only a flat foot is on.
    #[inline]
    fn reacquire_ground(&mut self, stood_on: &Surface) {
        let (context, start) = (self.context, self.here.at);
        if let Some(support) = context.same_ground(&self.here, stood_on) {
            self.support = support;
            return;
        }
        let down = context.snap(&self.here, stood_on, start, Lean::OverFloor);
        if context.is_straight_down(start, down.end.at) {
            self.follow_down(&down);
            self.count_step(start, stood_on, false);
        }
    }

    /// Jumps, or else walks as far as the ground lasts and falls for the rest of the tick.
    #[inline]
    fn perform(&mut self, wish: &Wish, dt: f64) {
        (self.velocity, self.rise_speed) = (wish.velocity, wish.rise_speed);
        let motion = wish.stride + self.inherited * dt;
        if wish.rises() {
            self.walked_off = None;
            return self.jump(motion, wish);
        }
        if self.support.surface().is_none() {
            return self.fall(motion, -wish.rise);
        }
        let goal = Goal {
            start: self.here.at,
            motion,
        };
        let rest = self.walk(motion);
        if let Some((from, base)) = self.last_stood {
            self.fall_from(&base, &goal, rest, -wish.rise);
            self.count_step(from, &base, true);
        }
    }
}
