use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::{Config, Nearby, Touch};
use crate::contract::{PhysicsQuery, with_focus};
use crate::geometry::Capsule;
use crate::support::math::floor_to_power_of_two;

/// Depths and gaps under this share of the tolerance are an exact backend's rounding.
const NOISE: f64 = 0.02;

/// A move's end is repaired from this share of the tolerance on, which leaves a margin.
const REPAIR_FROM: f64 = 0.5;

/// The share of the tolerance that is left after a backend's permitted error of 0.2 mm.
const SURELY_CLEAR: f64 = 0.8;

/// Within this many paddings of a capsule's origin, its `f32` offset resolves under the noise.
const OFFSET_RANGE: f64 = 1000.0;

/// The capsule in its world, for the length of one move.
#[derive(Clone, Copy)]
pub(crate) struct Body<'a, Id> {
    pub world: &'a dyn PhysicsQuery<ColliderId = Id>,
    /// At the move's start, with the caller's position as its origin.
    pub capsule: Capsule,
    pub radius: f64,
    pub padding: f64,
    pub tolerance: f64,
    /// The distance between neighbouring `f32` values here, on each axis.
    pub grid: DVec3,
}

impl<'a, Id: Copy + Eq + Debug> Body<'a, Id> {
    #[inline]
    pub fn new(
        world: &'a dyn PhysicsQuery<ColliderId = Id>,
        capsule: Capsule,
        config: &Config,
    ) -> Self {
        let extent = capsule.origin().abs() + capsule.offset().abs();
        Self {
            world,
            capsule,
            radius: f64::from(capsule.radius()),
            padding: f64::from(config.padding),
            tolerance: f64::from(config.tolerance),
            grid: grid_at(extent),
        }
    }

    #[inline]
    pub fn start(&self) -> DVec3 {
        self.capsule.origin().as_dvec3()
    }

    /// The capsule when the caller's position is `at`, with another radius.
    #[inline]
    pub fn capsule_at(&self, at: DVec3, radius: f64) -> Capsule {
        let mut origin = self.capsule.origin();
        if (at - self.start()).abs().max_element() > OFFSET_RANGE * self.padding {
            origin = at.as_vec3();
        }
        let offset = (at - origin.as_dvec3()) + self.capsule.offset().as_dvec3();
        Capsule::new(origin, self.capsule.half_axis(), radius as f32).translated(offset.as_vec3())
    }

    /// A sphere with its centre at `center`.
    pub fn ball_at(&self, center: DVec3, radius: f64) -> Capsule {
        self.capsule_at(center - self.capsule.offset().as_dvec3(), radius)
            .with_half_axis(Vec3::ZERO)
    }

    /// What is within one padding of the capsule when it is `at`.
    #[inline]
    pub fn probe(&self, at: DVec3) -> Nearby<Id> {
        let mut nearby = Nearby::unmeasured(at);
        nearby.measure(self, at, self.padding);
        nearby
    }

    /// The distance that an exact backend's rounding alone can explain.
    #[inline]
    pub fn noise(&self) -> f64 {
        NOISE * self.tolerance
    }

    /// Whether rounding alone can explain the gap to `touch`, if there is one.
    #[inline]
    pub fn meets(&self, touch: &Touch<Id>) -> bool {
        -touch.depth() <= self.noise_along(touch.normal())
    }

    /// The distance along `normal` that rounding alone can explain.
    #[inline]
    pub fn noise_along(&self, normal: DVec3) -> f64 {
        self.noise() + normal.abs().dot(self.grid)
    }

    /// The depth from which a start must be freed.
    #[inline]
    pub fn clear_depth(&self) -> f64 {
        SURELY_CLEAR * self.tolerance
    }

    /// The depth to which rounding may take an end that is then sure to pass the verify.
    #[inline]
    pub fn harmless_depth(&self) -> f64 {
        self.allowed_depth(0.0) - self.noise()
    }

    /// The depth at which a move may end when it starts `start_depth` deep. A capsule that is
    /// wedged within the tolerance must still be able to slide.
    #[inline]
    pub fn allowed_depth(&self, start_depth: f64) -> f64 {
        let no_deeper = (start_depth + self.noise()).min(self.clear_depth());
        (no_deeper.max(start_depth)).max(REPAIR_FROM * self.tolerance)
    }
}

#[inline]
fn grid_at(point: Vec3) -> DVec3 {
    (point.map(floor_to_power_of_two) * f32::EPSILON).as_dvec3()
}

/// Runs `task` on a view of `world` that is focused on a move of `capsule` by `travel`.
#[inline]
pub(crate) fn focused<W: PhysicsQuery + ?Sized>(
    world: &W,
    capsule: &Capsule,
    config: &Config,
    travel: Vec3,
    task: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = W::ColliderId>),
) {
    // Probes reach one padding past the capsule.
    let region = capsule.with_radius(capsule.radius() + 1.5 * config.padding);
    with_focus(world, &region, travel, task);
}
