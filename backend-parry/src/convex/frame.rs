//! A shape's local coordinate frame.

use avoidance_core::geometry::{Axis, Separation};
use avoidance_core::glam::{DQuat, DVec3, Quat, Vec3};

/// A pose in `f64`, so that a rotated mesh far from the origin keeps its seams closed.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    translation: DVec3,
    /// `None` for the identity, which saves rotating every point.
    rotation: Option<DQuat>,
}

impl Frame {
    #[inline]
    pub fn new(translation: Vec3, rotation: Quat) -> Self {
        let is_rotated = rotation.xyz() != Vec3::ZERO;
        Self {
            translation: translation.as_dvec3(),
            rotation: is_rotated.then(|| rotation.as_dquat().normalize()),
        }
    }

    #[inline]
    pub fn is_rotated(&self) -> bool {
        self.rotation.is_some()
    }

    #[inline]
    pub fn translation(&self) -> DVec3 {
        self.translation
    }

    /// The world frame of a part whose frame relative to this one is `part`.
    #[inline]
    pub fn compose(&self, part: &Self) -> Self {
        Self {
            translation: self.point_to_world(part.translation),
            rotation: match (self.rotation, part.rotation) {
                (Some(outer), Some(inner)) => Some(outer * inner),
                (outer, inner) => outer.or(inner),
            },
        }
    }

    /// This frame with its origin moved to the local `point`.
    #[inline]
    pub fn translated_local(&self, point: DVec3) -> Self {
        Self {
            translation: self.point_to_world(point),
            rotation: self.rotation,
        }
    }

    #[inline]
    pub fn point_to_world(&self, local: DVec3) -> DVec3 {
        self.vector_to_world(local) + self.translation
    }

    #[inline(always)]
    pub fn points_to_world(&self, local: [DVec3; 3]) -> [DVec3; 3] {
        let [a, b, c] = match &self.rotation {
            None => local,
            Some(rotation) => rotate(rotation, &local),
        };
        let origin = self.translation;
        [a + origin, b + origin, c + origin]
    }

    #[inline]
    pub fn vector_to_world(&self, local: DVec3) -> DVec3 {
        self.rotation.map_or(local, |rotation| rotation * local)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn axis_to_local(&self, world: &Axis) -> Axis {
        Axis {
            center: self.vector_to_local(world.center - self.translation),
            half: self.vector_to_local(world.half),
        }
    }

    #[inline]
    pub fn vector_to_local(&self, world: DVec3) -> DVec3 {
        (self.rotation).map_or(world, |rotation| rotation.conjugate() * world)
    }

    /// Runs `in_local` on `axis` in this frame, and returns its result in world space.
    #[inline]
    pub fn separation(
        &self,
        axis: &Axis,
        in_local: impl FnOnce(&Axis) -> Separation,
    ) -> Separation {
        let mut found = in_local(&self.axis_to_local(axis));
        found.point = self.point_to_world(found.point);
        found.normal = self.vector_to_world(found.normal);
        found
    }
}

fn rotate(rotation: &DQuat, [a, b, c]: &[DVec3; 3]) -> [DVec3; 3] {
    [*rotation * *a, *rotation * *b, *rotation * *c]
}
