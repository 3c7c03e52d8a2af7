//! Godot's shapes as parry's, with their scale built in.

use avoidance_parry::glam::{Mat3, Quat, Vec3};
use avoidance_parry::parry3d::bounding_volume::{Aabb, BoundingVolume};
use avoidance_parry::parry3d::math::Pose;
use avoidance_parry::parry3d::query::PointQuery;
use avoidance_parry::parry3d::shape::{HeightField, HeightFieldCellStatus, SharedShape};
use avoidance_parry::parry3d::transformation::try_convex_hull;
use avoidance_parry::parry3d::utils::Array2;
use godot::builtin::{Basis, Vector3};

use super::data::Data;
use crate::convert::{mat3, rounding, vec3};

/// Scales that differ by less than this share differ only by the rounding of a basis.
const SAME_SCALE: f32 = 4e-6;
/// Terrain tools mark a hole with NaN, or with a height beyond this.
const HOLE_HEIGHT: f32 = 1e30;
/// A contact's point is within this many metres of its triangle, near the origin.
const ON_SURFACE: f32 = 0.001;
/// A contact is behind a triangle if it is more than 3° past that triangle's plane.
const BEHIND_SINE: f32 = -0.05;

/// The scale, mirroring and shear of a basis.
#[derive(Clone, Copy)]
pub struct Stretch(Mat3);

impl Stretch {
    /// Splits `basis` into a rotation that follows a stretch. `None` if it is flat or not finite.
    pub fn split(basis: Basis) -> Option<(Quat, Self)> {
        if basis == Basis::IDENTITY {
            return Some((Quat::IDENTITY, Self(Mat3::IDENTITY)));
        }
        let basis = mat3(basis);
        let x = basis.x_axis.try_normalize()?;
        let z = x.cross(basis.y_axis).try_normalize()?;
        let rotation = Mat3::from_cols(x, z.cross(x), z);
        let (stretch, none) = (Self(rotation.transpose() * basis), Self(Mat3::IDENTITY));
        let stretch = if stretch.is_like(&none) {
            none
        } else {
            stretch
        };
        (stretch.0.determinant().is_normal())
            .then(|| (Quat::from_mat3(&rotation).normalize(), stretch))
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (self.0).abs_diff_eq(other.0, SAME_SCALE * self.scale().abs().max_element())
    }

    fn scale(&self) -> Vec3 {
        Vec3::new(self.0.x_axis.x, self.0.y_axis.y, self.0.z_axis.z)
    }

    fn has_shear(&self) -> bool {
        !self.is_like(&Self(Mat3::from_diagonal(self.scale())))
    }

    fn points(&self, points: &[Vector3]) -> Option<Vec<Vec3>> {
        let stretched = points.iter().map(|&it| self.0 * vec3(it));
        stretched.map(|it| it.is_finite().then_some(it)).collect()
    }
}

pub struct Solid {
    pub shape: SharedShape,
    /// Where the shape's origin is in Godot's shape. Only a world boundary has another.
    pub offset: Vec3,
    bounds: Aabb,
    is_one_sided: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Away,
    Back,
    Front,
}

impl Solid {
    /// `None` for a shape that is empty or not finite.
    pub fn new(data: &Data, stretch: &Stretch) -> Option<Self> {
        let shape = shape(data, stretch)?;
        let bounds = shape.compute_local_aabb();
        let offset = match data {
            Data::Boundary(plane) => {
                stretch.0 * vec3(plane.normal) * plane.d / plane.normal.length_squared()
            }
            _ => Vec3::ZERO,
        };
        let is_sound =
            (bounds.center() + offset).is_finite() && bounds.mins.cmple(bounds.maxs).all();
        is_sound.then_some(Self {
            shape,
            offset,
            bounds,
            is_one_sided: matches!(
                data,
                Data::Mesh {
                    is_two_sided: false,
                    ..
                }
            ),
        })
    }

    pub fn bounds_at(&self, pose: &Pose) -> Aabb {
        (self.bounds.transform_by(pose)).loosened(ON_SURFACE + rounding(pose.translation))
    }

    pub const fn is_one_sided(&self) -> bool {
        self.is_one_sided
    }

    /// From which side a contact at `point` with `normal` meets it. A triangle that `eye` is not in front
    /// of shows its back to any contact.
    pub fn side(&self, pose: &Pose, point: Vec3, normal: Vec3, eye: Option<Vec3>) -> Side {
        let (local, normal) = (
            pose.inverse_transform_point(point),
            pose.rotation.inverse() * normal,
        );
        let reach = ON_SURFACE + rounding(point).max(rounding(local));
        let Some(mesh) = self.shape.as_trimesh().filter(|_| self.is_one_sided) else {
            let is_near = self.shape.distance_to_local_point(local, true) <= reach;
            return if is_near { Side::Front } else { Side::Away };
        };
        let around = Aabb::from_half_extents(local, Vec3::splat(reach));
        let (mut side, to_eye) = (
            Side::Away,
            eye.map(|it| pose.rotation.inverse() * (it - point)),
        );
        for triangle in mesh
            .bvh()
            .intersect_aabb(&around)
            .map(|it| mesh.triangle(it))
        {
            if let Some(front) = triangle.scaled_normal().try_normalize()
                && triangle.distance_to_local_point(local, true) <= reach
            {
                if front.dot(normal) >= BEHIND_SINE && to_eye.is_none_or(|it| front.dot(it) > reach)
                {
                    return Side::Front;
                }
                side = Side::Back;
            }
        }
        side
    }
}

/// Round shapes take the mean of an uneven scale, as they do on Jolt.
fn shape(data: &Data, stretch: &Stretch) -> Option<SharedShape> {
    let scale = stretch.scale().abs();
    let (mean, across) = (scale.element_sum() / 3.0, scale.x.midpoint(scale.z));
    Some(match data {
        Data::Box { half_size } if stretch.has_shear() => {
            let corners = Aabb::from_half_extents(Vec3::ZERO, vec3(*half_size)).vertices();
            hull(&corners.map(|it| stretch.0 * it))?
        }
        Data::Box { half_size } => {
            let half = vec3(*half_size) * scale;
            SharedShape::cuboid(half.x, half.y, half.z)
        }
        Data::Sphere { radius } => SharedShape::ball(radius * mean),
        Data::Capsule { radius, height } => {
            SharedShape::capsule_y((height / 2.0 - radius).max(0.0) * mean, radius * mean)
        }
        Data::Cylinder { radius, height } => {
            SharedShape::cylinder(height / 2.0 * scale.y, radius * across)
        }
        Data::Boundary(plane) => SharedShape::halfspace(
            (stretch.0.inverse().transpose() * vec3(plane.normal)).try_normalize()?,
        ),
        Data::Hull(points) => hull(&stretch.points(points.0.as_slice())?)?,
        Data::Mesh { corners, .. } => mesh(corners.0.as_slice(), stretch)?,
        Data::Heights {
            columns,
            rows,
            heights,
        } => height_field(
            *rows as usize,
            *columns as usize,
            heights.0.as_slice(),
            stretch.scale(),
        )?,
    })
}

fn hull(points: &[Vec3]) -> Option<SharedShape> {
    let (corners, triangles) = try_convex_hull(points).ok()?;
    // A flat hull has no inside, and is only its faces.
    SharedShape::convex_mesh(corners.clone(), &triangles)
        .or_else(|| SharedShape::trimesh(corners, triangles).ok())
}

/// Godot's fronts are wound clockwise, and parry's the other way. Mirroring turns them once more.
fn mesh(corners: &[Vector3], stretch: &Stretch) -> Option<SharedShape> {
    let order = if stretch.0.determinant() > 0.0 {
        [0, 2, 1]
    } else {
        [0, 1, 2]
    };
    let count = u32::try_from(corners.len() / 3).ok()?;
    let triangles = (0..count).map(|triangle| order.map(|corner| 3 * triangle + corner));
    SharedShape::trimesh(stretch.points(corners)?, triangles.collect()).ok()
}

fn height_field(rows: usize, columns: usize, heights: &[f32], scale: Vec3) -> Option<SharedShape> {
    if rows < 2 || columns < 2 || heights.len() != rows * columns {
        return None;
    }
    let height = |row: usize, column: usize| {
        Some(heights[row * columns + column]).filter(|it| it.abs() < HOLE_HEIGHT)
    };
    let filled = Array2::from_fn(rows, columns, |row, column| {
        height(row, column).unwrap_or(0.0)
    });
    let size = Vec3::new((columns - 1) as f32, 1.0, (rows - 1) as f32);
    let mut field = HeightField::new(filled, size * scale);
    for (row, column) in (1..rows).flat_map(|row| (1..columns).map(move |column| (row, column))) {
        let is_cut = height(row - 1, column).is_none() || height(row, column - 1).is_none();
        let mut status = HeightFieldCellStatus::empty();
        status.set(
            HeightFieldCellStatus::LEFT_TRIANGLE_REMOVED,
            is_cut || height(row - 1, column - 1).is_none(),
        );
        status.set(
            HeightFieldCellStatus::RIGHT_TRIANGLE_REMOVED,
            is_cut || height(row, column).is_none(),
        );
        field.set_cell_status(row - 1, column - 1, status);
    }
    Some(SharedShape::new(field))
}
