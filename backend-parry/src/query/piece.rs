//! The convex pieces that every shape is decomposed into.

use avoidance_core::geometry::{
    Axis, ConvexShape, Cuboid, Cylinder, HalfSpace, Hull, Obstacle, Segment, Separation, Support,
    Triangle,
};
use avoidance_core::glam::{DVec3, Vec3, Vec3A};

use super::convert::{to_dvec3, to_parry};
use super::parry3d::math::Vector;
use super::parry3d::shape::SupportMap;
use super::region::Region;
use crate::convex::{CullPlane, Frame};

/// One convex part of a collider, in the world: every point within `border_radius` of `primitive`.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub primitive: Primitive<'a>,
    pub border_radius: f32,
}

#[derive(Clone, Copy)]
pub(super) enum Primitive<'a> {
    Triangle([DVec3; 3]),
    Segment(Segment),
    HalfSpace(HalfSpace),
    /// The vector holds its half extents.
    Cuboid(Frame, Vec3),
    TaperedCylinder(Frame, Cylinder),
    Hull(Frame, &'a [Vector]),
    Custom(Frame, &'a dyn SupportMap),
}

impl<'a> Primitive<'a> {
    #[inline]
    pub fn unrounded(self) -> Piece<'a> {
        self.rounded(0.0)
    }

    #[inline]
    pub fn rounded(self, border_radius: f32) -> Piece<'a> {
        Piece {
            primitive: self,
            border_radius,
        }
    }
}

impl Piece<'_> {
    /// Whether a capsule is sure to pass it on the way through `region`.
    #[inline]
    pub fn is_beside(&self, region: &Region) -> bool {
        // An upright box is swept in less time than this takes.
        if matches!(&self.primitive, Primitive::Cuboid(frame, _) if !frame.is_rotated()) {
            return false;
        }
        let path = Axis {
            half: region.half_travel,
            ..region.axis
        };
        let plane = self.rough_plane(&path);
        let reach = plane.normal.dot(region.axis.half.as_vec3()).abs() + region.radius as f32;
        plane.min_distance(Vec3A::ZERO, path.half.as_vec3a()) > reach + region.cull_margin()
    }

    /// A plane that faces `axis` from the middle of a box, hull or cylinder, relative to the middle of that axis. It
    /// takes a fraction of the exact test's time.
    #[inline(never)]
    pub fn rough_plane(&self, axis: &Axis) -> CullPlane {
        let (Primitive::Cuboid(frame, _)
        | Primitive::Hull(frame, _)
        | Primitive::TaperedCylinder(frame, _)) = &self.primitive
        else {
            return CullPlane::UNKNOWN;
        };
        let middle = frame.translation() - axis.center;
        let along = middle.dot(axis.half) / axis.half.length_squared().max(f64::MIN_POSITIVE);
        let normal = (axis.half * along.clamp(-1.0, 1.0) - middle).normalize_or(DVec3::Y);
        let local = frame.vector_to_local(normal);
        let extent = match self.primitive {
            Primitive::Cuboid(_, half_extents) => local.abs().dot(half_extents.abs().as_dvec3()),
            Primitive::Hull(_, points) => local.dot(Hull::new(points).support(local)),
            Primitive::TaperedCylinder(_, cylinder) => local.dot(cylinder.support(local)),
            _ => f64::INFINITY,
        };
        CullPlane {
            normal: normal.as_vec3(),
            offset: (normal.dot(middle) + extent + f64::from(self.border_radius)) as f32,
        }
    }
}

impl Obstacle for Piece<'_> {
    #[inline(always)]
    fn separation(&self, axis: &Axis) -> Separation {
        self.separation_within(axis, f64::INFINITY)
    }

    #[inline(always)]
    fn separation_within(&self, axis: &Axis, reach: f64) -> Separation {
        let found = match &self.primitive {
            // Most floors and walls are axis-aligned boxes, whose test is cheaper than a function call.
            Primitive::Cuboid(frame, half_extents) if !frame.is_rotated() => {
                Cuboid::new(frame.translation(), *half_extents).separation(axis)
            }
            primitive => primitive.separation_within(axis, reach + f64::from(self.border_radius)),
        };
        found.rounded(self.border_radius.into())
    }
}

impl Primitive<'_> {
    fn separation_within(&self, axis: &Axis, reach: f64) -> Separation {
        match self {
            &Primitive::Triangle([a, b, c]) => Triangle::new(a, b, c).separation(axis),
            Primitive::Segment(segment) => segment.separation(axis),
            Primitive::HalfSpace(half_space) => half_space.separation(axis),
            Primitive::Cuboid(frame, half_extents) => frame.separation(axis, |axis| {
                Cuboid::new(DVec3::ZERO, *half_extents).separation(axis)
            }),
            Primitive::TaperedCylinder(frame, cylinder) => {
                frame.separation(axis, |axis| cylinder.separation(axis))
            }
            Primitive::Hull(frame, points) => frame.separation(axis, |axis| {
                Hull::new(points).separation_within(axis, reach)
            }),
            Primitive::Custom(frame, map) => {
                frame.separation(axis, |axis| ConvexShape::new(Custom(*map)).separation(axis))
            }
        }
    }
}

struct Custom<'a>(&'a dyn SupportMap);

impl Support for Custom<'_> {
    fn support(&self, direction: DVec3) -> DVec3 {
        let direction = to_parry(direction.normalize_or(DVec3::Y).as_vec3a());
        to_dvec3(self.0.local_support_point_toward(direction))
    }
}
