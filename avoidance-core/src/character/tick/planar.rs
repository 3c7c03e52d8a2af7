//! The tick of planar mode, for top-down games: one horizontal move, with no gravity, steps or snap.

use core::fmt::Debug;

use super::record::Tick;
use crate::character::data::Input;
use crate::character::ground::Arrival;
use crate::stages::Observer;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Moves by the horizontal part of `input`. The ground is only reported.
    pub fn run_planar(&mut self, input: &Input) {
        let wish = input.split(self.context.up, false);
        self.velocity = wish.velocity;
        self.move_in_air(wish.stride);
        self.support = self.context.support(&self.here, Arrival::Fell);
    }
}
