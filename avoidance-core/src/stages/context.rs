use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::Config;
use crate::contract::{PhysicsQuery, with_focus};
use crate::geometry::Capsule;
use crate::support::math::floor_to_power_of_two;
use crate::tolerances::{DEPENETRATION_DEPTH, FOCUS_MARGIN, NOISE, OFFSET_RANGE, REPAIR_DEPTH};

/// The capsule in its world, for the length of one move.
#[derive(Clone, Copy)]
pub(crate) struct MoveContext<'a, Id> {
    pub world: &'a dyn PhysicsQuery<ColliderId = Id>,
    /// At the move's start, with the caller's position as its origin.
    pub capsule: Capsule,
    pub radius: f64,
    pub padding: f64,
    pub tolerance: f64,
    /// The distance between neighbouring `f32` values here, on each axis.
    pub f32_ulp: DVec3,
    /// Whether a move ends on an `f32` position. The free mover's does, and a character keeps all of its own.
    pub rounds: bool,
}

impl<'a, Id: Copy + Eq + Debug> MoveContext<'a, Id> {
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
            f32_ulp: f32_ulp_at(extent),
            rounds: true,
        }
    }

    /// The same context for moves whose ends are not rounded.
    #[inline]
    pub fn exact(mut self) -> Self {
        self.rounds = false;
        self
    }

    /// Where a move to `at` ends.
    #[inline]
    pub fn round(&self, at: DVec3) -> DVec3 {
        match self.rounds {
            true => at.as_vec3().as_dvec3(),
            false => at,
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
    pub fn sphere_at(&self, center: DVec3, radius: f64) -> Capsule {
        self.capsule_at(center - self.capsule.offset().as_dvec3(), radius)
            .with_half_axis(Vec3::ZERO)
    }

    /// The distance that an exact backend's rounding alone can explain.
    #[inline]
    pub fn noise(&self) -> f64 {
        NOISE * self.tolerance
    }

    /// How far rounding a position to `f32` can move it along `normal`.
    #[inline]
    pub fn rounding_along(&self, normal: DVec3) -> f64 {
        normal.abs().dot(self.f32_ulp)
    }

    /// The distance along `normal` that the backend's and the position's rounding can explain.
    #[inline]
    pub fn noise_along(&self, normal: DVec3) -> f64 {
        self.noise() + self.rounding_along(normal)
    }

    /// The one test of touching: whether a surface with this `normal` and `depth` is at most
    /// `max_gap` away, but for the position's rounding.
    #[inline]
    pub fn is_within(&self, max_gap: f64, normal: DVec3, depth: f64) -> bool {
        -depth <= max_gap || self.rounds && -depth <= max_gap + self.rounding_along(normal)
    }

    /// The depth from which a start must be depenetrated.
    #[inline]
    pub fn depenetration_depth(&self) -> f64 {
        let depth = DEPENETRATION_DEPTH * self.tolerance;
        if self.rounds {
            return depth;
        }
        // The position that is reported is rounded, and must keep the promise too.
        let room = self.tolerance - self.noise() - self.f32_ulp.element_sum() / 2.0;
        depth.min(room.max(REPAIR_DEPTH * self.tolerance + self.noise()))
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
        let no_deeper = (start_depth + self.noise()).min(self.depenetration_depth());
        (no_deeper.max(start_depth)).max(REPAIR_DEPTH * self.tolerance)
    }
}

#[inline]
fn f32_ulp_at(point: Vec3) -> DVec3 {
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
    let region = capsule.with_radius(capsule.radius() + FOCUS_MARGIN * config.padding);
    with_focus(world, &region, travel, task);
}
