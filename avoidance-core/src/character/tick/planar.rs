//! The tick of planar mode, for top-down games: one horizontal move, with no gravity, steps or snap.

use core::fmt::Debug;

use glam::DVec3;

use super::record::Tick;
use crate::character::data::Input;
use crate::character::ground::Arrival;
use crate::character::moves::WalkPlaneRules;
use crate::stages::Observer;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Moves by the horizontal part of `input`. The ground is only reported.
    #[inline(never)]
    pub fn run_planar(&mut self, input: &Input) {
        let mut wish = input.split(self.context.up, None, 0.0);
        let conveyed = self.ride_conveyor() * self.dt;
        wish.stride += conveyed;
        self.velocity = wish.velocity;
        if wish.stride != DVec3::ZERO {
            let across = WalkPlaneRules::off_ground(self.context).run(&self.here, wish.stride);
            self.follow_across(&across);
            self.here = across.slide.end;
        }
        self.report_conveyed(conveyed);
        self.support = self.context.support(&self.here, Arrival::Fell);
    }
}
