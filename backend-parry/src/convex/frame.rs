use avoidance_core::geometry::{Axis, Separation};
use avoidance_core::glam::{DQuat, DVec3, Quat, Vec3};

/// A pose in `f64`, so that a turned mesh far from the origin keeps its seams closed.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    translation: DVec3,
    /// `None` along the world's axes, which saves turning every point.
    rotation: Option<DQuat>,
}

impl Frame {
    #[inline]
    pub fn new(translation: Vec3, rotation: Quat) -> Self {
        let is_turned = rotation.xyz() != Vec3::ZERO;
        Self {
            translation: translation.as_dvec3(),
            rotation: is_turned.then(|| rotation.as_dquat().normalize()),
        }
    }

    #[inline]
    pub fn is_turned(&self) -> bool {
        self.rotation.is_some()
    }

    #[inline]
    pub fn origin(&self) -> DVec3 {
        self.translation
    }

    /// The frame of a part that is placed within this one.
    #[inline]
    pub fn then(&self, part: &Self) -> Self {
        Self {
            translation: self.point(part.translation),
            rotation: match (self.rotation, part.rotation) {
                (Some(outer), Some(inner)) => Some(outer * inner),
                (outer, inner) => outer.or(inner),
            },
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
        self.rotation.map_or(local, |rotation| rotation * local)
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
        (self.rotation).map_or(world, |rotation| rotation.conjugate() * world)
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
