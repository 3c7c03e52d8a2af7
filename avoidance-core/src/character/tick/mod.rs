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
use super::ground::{Arrival, SUPPORT_QUERIES};
use super::moves::DESCENT_QUERIES;
use crate::stages::{DEPENETRATION_QUERIES, Observer, SLIDE_QUERIES};

const START_QUERIES: usize =
    4 + 2 * DEPENETRATION_QUERIES + SLIDE_QUERIES + SUPPORT_QUERIES + DESCENT_QUERIES;
pub(super) const TICK_QUERIES: usize = START_QUERIES + WALK_QUERIES + AIR_QUERIES;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    pub fn run(&mut self, state: &mut CharacterState, input: &Input) {
        let (context, dt) = (self.context, f64::from(input.dt));
        (self.here).measure(&context.mover, self.here.at, context.mover.padding);
        let mut stood_on = state.ground;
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
        self.reacquire_ground(stood_on.as_ref());
        let is_grounded = self.support.surface().is_some();
        if !is_grounded {
            self.inherited = context.horizontal(state.inherited.as_dvec3());
        }
        self.perform(&input.split(context.up, is_grounded), dt);
        self.leave_platform(platform);
        self.store(state);
    }

    /// Looks below for ground that has gone since the last tick, or that only a flat foot is on.
    #[inline]
    fn reacquire_ground(&mut self, stood_on: Option<&Surface>) {
        if let Some(surface) = stood_on.filter(|_| self.support.surface().is_none()) {
            let down = self.context.snap(&self.here, surface, self.here.at, 0.0);
            self.follow_down(&down);
        }
    }

    /// Jumps, or else walks as far as the ground lasts and falls for the rest of the tick.
    #[inline]
    fn perform(&mut self, wish: &Wish, dt: f64) {
        (self.velocity, self.rise_speed) = (wish.velocity, wish.rise_speed);
        let stride = wish.stride + self.inherited * dt;
        if wish.rises() {
            return self.jump(stride, wish.rise);
        }
        let left = self.walk(stride);
        if self.support.surface().is_none() {
            self.fall(left, -wish.rise);
        }
    }
}
