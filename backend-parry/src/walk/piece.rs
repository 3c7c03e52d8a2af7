use avoidance_core::geometry::{Axis, Cuboid, HalfSpace, Obstacle, Segment, Separation, Triangle};
use avoidance_core::glam::{DVec3, Vec3};

use super::convert::{vector, wide};
use super::parry3d::math::Vector;
use super::parry3d::shape::SupportMap;
use crate::convex::{Frame, Frustum, Solid};

/// One convex part of a collider, placed in the world: every point within `border` of `form`.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub form: Form<'a>,
    pub border: f32,
}

#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    Triangle(Triangle),
    Segment(Segment),
    HalfSpace(HalfSpace),
    /// By its half extents.
    Cuboid(Frame, Vec3),
    Frustum(Frame, Frustum),
    Hull(Frame, &'a [Vector]),
    Custom(Frame, &'a dyn SupportMap),
}

impl<'a> Form<'a> {
    #[inline]
    pub fn sharp(self) -> Piece<'a> {
        self.rounded(0.0)
    }

    #[inline]
    pub fn rounded(self, border: f32) -> Piece<'a> {
        Piece { form: self, border }
    }
}

impl Obstacle for Piece<'_> {
    #[inline(always)]
    fn separation(&self, axis: &Axis) -> Separation {
        let found = match &self.form {
            // Most floors and walls are such boxes, and cost less to measure than to call for.
            Form::Cuboid(frame, half_extents) if !frame.is_turned() => {
                Cuboid::new(frame.origin(), *half_extents).separation(axis)
            }
            form => form.separation(axis),
        };
        found.rounded(self.border.into())
    }
}

impl Obstacle for Form<'_> {
    fn separation(&self, axis: &Axis) -> Separation {
        match self {
            Form::Triangle(triangle) => triangle.separation(axis),
            Form::Segment(segment) => segment.separation(axis),
            Form::HalfSpace(half_space) => half_space.separation(axis),
            Form::Cuboid(frame, half_extents) => frame.separation(axis, |axis| {
                Cuboid::new(DVec3::ZERO, *half_extents).separation(axis)
            }),
            Form::Frustum(frame, frustum) => frame.separation(axis, |axis| frustum.measure(axis)),
            Form::Hull(frame, points) => frame.separation(axis, |axis| Hull(points).measure(axis)),
            Form::Custom(frame, map) => frame.separation(axis, |axis| Custom(*map).measure(axis)),
        }
    }
}

struct Hull<'a>(&'a [Vector]);

impl Solid for Hull<'_> {
    #[inline]
    fn farthest(&self, direction: DVec3) -> DVec3 {
        let mut best = (f64::NEG_INFINITY, &Vector::ZERO);
        for point in self.0 {
            let reach = wide(*point).dot(direction);
            if reach > best.0 {
                best = (reach, point);
            }
        }
        wide(*best.1)
    }
}

struct Custom<'a>(&'a dyn SupportMap);

impl Solid for Custom<'_> {
    fn farthest(&self, direction: DVec3) -> DVec3 {
        let direction = vector(direction.normalize_or(DVec3::Y).as_vec3a());
        wide(self.0.local_support_point_toward(direction))
    }
}
