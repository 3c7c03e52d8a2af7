use glam::{DVec3, Vec3};

/// A capsule placed in the world: every point within `radius` of its axis.
///
/// The centre is kept as an origin plus an offset, because one `f32` resolves only half a
/// millimetre at 5 km. [`center`](Self::center) rounds their sum, which is enough near the world's
/// origin. [`relative`](Self::relative) and [`exact_center`](Self::exact_center) lose nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    origin: Vec3,
    offset: Vec3,
    half_axis: Vec3,
    radius: f32,
}

impl Capsule {
    /// A capsule whose axis runs from `center - half_axis` to `center + half_axis`.
    /// A zero `half_axis` makes a sphere.
    #[inline]
    pub const fn new(center: Vec3, half_axis: Vec3, radius: f32) -> Self {
        Self {
            origin: center,
            offset: Vec3::ZERO,
            half_axis,
            radius,
        }
    }

    /// The same capsule, moved by `offset` without rounding to the world's coordinates.
    #[inline]
    #[must_use]
    pub fn translated(mut self, offset: Vec3) -> Self {
        self.offset += offset;
        self
    }

    /// The same axis with another radius.
    #[inline]
    #[must_use]
    pub const fn with_radius(mut self, radius: f32) -> Self {
        self.radius = radius;
        self
    }

    /// The same centre with another axis.
    #[inline]
    #[must_use]
    pub const fn with_half_axis(mut self, half_axis: Vec3) -> Self {
        self.half_axis = half_axis;
        self
    }

    /// The middle of the axis, rounded to `f32`.
    #[inline]
    pub fn center(&self) -> Vec3 {
        self.origin + self.offset
    }

    /// The middle of the axis, unrounded.
    #[inline]
    pub fn exact_center(&self) -> DVec3 {
        self.origin.as_dvec3() + self.offset.as_dvec3()
    }

    /// A world point at or near the capsule. All queries of one move share it.
    #[inline]
    pub const fn origin(&self) -> Vec3 {
        self.origin
    }

    /// The way from [`origin`](Self::origin) to the centre.
    #[inline]
    pub const fn offset(&self) -> Vec3 {
        self.offset
    }

    /// The way from the centre to one end of the axis.
    #[inline]
    pub const fn half_axis(&self) -> Vec3 {
        self.half_axis
    }

    /// The distance from the axis to the surface.
    #[inline]
    pub const fn radius(&self) -> f32 {
        self.radius
    }

    /// The way from the centre to a world `point`, as exact far from the world's origin as near it.
    #[inline]
    pub fn relative(&self, point: Vec3) -> Vec3 {
        (point - self.origin) - self.offset
    }

    /// The lowest and highest corner of a world-aligned box that holds the capsule, rounded outward.
    #[inline]
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.swept_bounds(Vec3::ZERO)
    }

    /// Like [`bounds`](Self::bounds), for all that the capsule passes while it moves by `travel`.
    #[inline]
    pub fn swept_bounds(&self, travel: Vec3) -> (Vec3, Vec3) {
        let center = self.center();
        let reach = self.half_axis.abs() + self.radius;
        let rounding = (center.abs() + travel.abs() + reach) * (2.0 * f32::EPSILON);
        (
            center + (travel.min(Vec3::ZERO) - reach - rounding),
            center + (travel.max(Vec3::ZERO) + reach + rounding),
        )
    }
}
