use avoidance_core::geometry::{Axis, Separation};
use avoidance_core::glam::{DQuat, DVec3, Quat, Vec3};

/// A pose in `f64`, so that a turned mesh far from the origin keeps its seams closed.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    translation: DVec3,
    rotation: DQuat,
}

impl Frame {
    #[inline]
    pub fn new(translation: Vec3, rotation: Quat) -> Self {
        let mut frame = Self {
            translation: translation.as_dvec3(),
            rotation: rotation.as_dquat(),
        };
        if frame.is_turned() {
            frame.rotation = frame.rotation.normalize();
        }
        frame
    }

    #[inline]
    pub fn is_turned(&self) -> bool {
        self.rotation.xyz() != DVec3::ZERO
    }

    /// The frame of a part that is placed within this one.
    #[inline]
    pub fn then(&self, part: &Self) -> Self {
        Self {
            translation: self.point(part.translation),
            rotation: self.rotation * part.rotation,
        }
    }

    /// This frame, moved to one of its own points.
    #[inline]
    pub fn at(&self, point: DVec3) -> Self {
        Self {
            translation: self.point(point),
            rotation: self.rotation,
        }
    }

    #[inline]
    pub fn point(&self, local: DVec3) -> DVec3 {
        self.vector(local) + self.translation
    }

    #[inline]
    pub fn vector(&self, local: DVec3) -> DVec3 {
        if self.is_turned() {
            self.rotation * local
        } else {
            local
        }
    }

    #[inline]
    pub fn local_axis(&self, world: &Axis) -> Axis {
        Axis {
            center: self.local_vector(world.center - self.translation),
            half: self.local_vector(world.half),
        }
    }

    #[inline]
    pub fn local_vector(&self, world: DVec3) -> DVec3 {
        if self.is_turned() {
            self.rotation.conjugate() * world
        } else {
            world
        }
    }

    /// A separation in the world, from one that `measure` takes in this frame.
    #[inline]
    pub fn separation(&self, axis: &Axis, measure: impl FnOnce(&Axis) -> Separation) -> Separation {
        let mut found = measure(&self.local_axis(axis));
        found.point = self.point(found.point);
        found.normal = self.vector(found.normal);
        found
    }
}
