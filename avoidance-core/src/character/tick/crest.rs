//! A walk with no snap leaves a slope with its rise, also at a crest behind which the ground only rises less.

use core::fmt::Debug;

use glam::DVec3;

use super::record::Tick;
use crate::character::data::{GroundFeature, Surface, Wish};
use crate::character::ground::Support;
use crate::stages::Observer;
use crate::tolerances::NOISE_SPEED;

/// A walk that walls leave less than this share of does not launch. It would hop against them for ever.
const MIN_LAUNCH_SHARE: f64 = 0.5;

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// Whether the walls have left enough of `wish` for a launch.
    pub fn keeps_momentum(&self, wish: &Wish) -> bool {
        self.velocity.dot(wish.velocity) >= MIN_LAUNCH_SHARE * wish.velocity.length_squared()
    }

    /// A walk that has left a slope keeps the rise that the slope gave it.
    pub fn launch_from_slope(&mut self) {
        if let (Some((_, base)), None) = (self.last_stood, self.support.surface())
            && (base.feature == GroundFeature::Face || base.is_parallel_to(base.contact_normal))
        {
            self.rise_speed -= base.rise_over(self.velocity_on(&base), self.context.up);
        }
    }

    /// The horizontal velocity that the walk had on `surface`.
    fn velocity_on(&self, surface: &Surface) -> DVec3 {
        self.velocity * self.context.pace(surface, self.velocity)
    }

    /// Takes off if a walk up the face `stood_on` has ended where the ground lifts it less than its own
    /// momentum would. A walk rises only as far as it must, so it would else stay on a plateau.
    pub fn launch_from_crest(&mut self, stood_on: Option<&Surface>) {
        let (Some(base), Some(end)) = (stood_on, self.support.surface()) else {
            return;
        };
        let context = self.context;
        if base.feature != GroundFeature::Face || !context.rests_at_walkable_angle(end) {
            return;
        }
        let velocity = self.velocity_on(base);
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
