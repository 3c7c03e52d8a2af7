//! A walk with no snap leaves a crest, also one behind which the ground only rises less.

use core::fmt::Debug;

use super::record::Tick;
use crate::character::data::{GroundFeature, Input, Surface};
use crate::character::ground::Support;
use crate::stages::Observer;
use crate::tolerances::NOISE_SPEED;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Takes off if a walk up the face `stood_on` has ended where the ground lifts it less than its own
    /// momentum would. A walk rises only as far as it must, so it would else stay on a plateau.
    #[inline]
    pub fn launch_from_crest(&mut self, input: &Input, stood_on: Option<&Surface>) {
        let (false, Some(base), Some(end)) = (input.snaps(), stood_on, self.support.surface())
        else {
            return;
        };
        let context = self.context;
        if base.feature != GroundFeature::Face || !context.rests_at_walkable_angle(end) {
            return;
        }
        let velocity = self.velocity * context.pace(base, self.velocity);
        let slope_speed = -base.rise_over(velocity, context.up);
        let normal = end.contact_normal.as_dvec3();
        let ground_speed = -velocity.dot(normal) / context.height(normal);
        // The tick's own speed of rise is what gravity takes in one tick.
        let rise_speed = slope_speed + self.rise_speed.min(0.0);
        if rise_speed > ground_speed.max(0.0) + NOISE_SPEED * context.mover.tolerance {
            (self.support, self.rise_speed) = (Support::Nothing, slope_speed);
        }
    }
}
