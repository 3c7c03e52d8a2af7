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

    /// A walk that has left the ground keeps the rise that a slope gave it: the last one, or the one that
    /// it `stood_on` before, if the tick has led over a crest.
    pub fn launch_from_slope(&mut self, stood_on: Option<&Surface>, conveyor: DVec3) {
        let (Some((_, last)), None) = (self.last_stood, self.support.surface()) else {
            return;
        };
        let is_slope = |it: &&Surface| {
            it.feature == GroundFeature::Face || it.is_parallel_to(it.contact_normal)
        };
        let slopes = stood_on.into_iter().chain([&last]).filter(is_slope);
        let slope_speed = slopes
            .map(|it| self.rise_speed_on(it, conveyor))
            .reduce(f64::max)
            .unwrap_or(0.0);
        // The rise begins only now, so this tick's gravity takes none of it.
        self.rise_speed = match slope_speed + self.rise_speed > 0.0 {
            true => slope_speed,
            false => slope_speed + self.rise_speed,
        };
    }

    /// How fast the walk rises on `ground`. On a crest, only the foot's own normal tells that. A `conveyor`
    /// that runs downhill takes its share of the rise away.
    fn rise_speed_on(&self, ground: &Surface, conveyor: DVec3) -> f64 {
        let slope = Surface {
            normal: ground.contact_normal,
            ..*ground
        };
        let up = self.context.up;
        let velocity = self.velocity * self.context.pace(&slope, self.velocity);
        -slope.rise_over(velocity, up) - slope.rise_over(conveyor, up).max(0.0)
    }

    /// Takes off if a walk up the face `stood_on` has ended where the ground lifts it less than its own
    /// momentum would. A walk rises only as far as it must, so it would else stay on a plateau.
    pub fn launch_from_crest(&mut self, stood_on: Option<&Surface>, conveyor: DVec3) {
        let (Some(base), Some(end)) = (stood_on, self.support.surface()) else {
            return;
        };
        let context = self.context;
        if base.feature != GroundFeature::Face || !context.rests_at_walkable_angle(end) {
            return;
        }
        let (slope_speed, ground_speed) = (
            self.rise_speed_on(base, conveyor),
            self.rise_speed_on(end, conveyor),
        );
        // The tick's own speed of rise is what gravity takes in one tick.
        let rise_speed = slope_speed + self.rise_speed.min(0.0);
        if rise_speed > ground_speed.max(0.0) + NOISE_SPEED * context.mover.tolerance {
            (self.support, self.rise_speed) = (Support::Nothing, slope_speed);
        }
    }
}
