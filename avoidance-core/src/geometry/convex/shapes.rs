//! The obstacles that are measured by GJK and EPA.

use glam::{DVec3, Vec3};

use super::gjk::gjk_distance;
use super::separation::{Convex, penetrating_separation};
use super::support::Support;
use crate::geometry::{Axis, Obstacle, Separation};

/// Any solid convex shape, given by its [`Support`] function.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ConvexShape<S>(S);

impl<S: Support> ConvexShape<S> {
    /// The shape that `support` describes.
    #[inline]
    pub fn new(support: S) -> Self {
        Self(support)
    }
}

impl<S: Support> Support for ConvexShape<S> {
    #[inline]
    fn support(&self, direction: DVec3) -> DVec3 {
        self.0.support(direction)
    }
}

impl<S: Support> Convex for ConvexShape<S> {}

impl<S: Support> Obstacle for ConvexShape<S> {
    #[inline]
    fn separation(&self, axis: &Axis) -> Separation {
        self.signed_distance(axis)
    }
}

/// The solid convex hull of some points. It borrows them, and needs no faces or edges.
///
/// A query takes time in proportion to the number of points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull<'a, Point = Vec3>(&'a [Point]);

impl<'a, Point: Copy + Into<[f32; 3]>> Hull<'a, Point> {
    /// The hull of `points`, which may be your engine's own vectors. With none, it is the origin.
    #[inline]
    pub fn new(points: &'a [Point]) -> Self {
        Self(points)
    }
}

impl<Point: Copy + Into<[f32; 3]>> Support for Hull<'_, Point> {
    #[inline]
    fn support(&self, direction: DVec3) -> DVec3 {
        let widened = |point: &Point| Vec3::from_array((*point).into()).as_dvec3();
        let mut best = (f64::NEG_INFINITY, None);
        for point in self.0 {
            let extent = widened(point).dot(direction);
            if extent > best.0 {
                best = (extent, Some(point));
            }
        }
        best.1.map_or(DVec3::ZERO, widened)
    }
}

impl<Point: Copy + Into<[f32; 3]>> Obstacle for Hull<'_, Point> {
    #[inline]
    fn separation(&self, axis: &Axis) -> Separation {
        self.separation_within(axis, f64::INFINITY)
    }

    #[inline]
    fn separation_within(&self, axis: &Axis, reach: f64) -> Separation {
        let shape = ConvexShape(*self);
        gjk_distance(&shape, axis, reach).unwrap_or_else(|| penetrating_separation(&shape, axis))
    }
}
