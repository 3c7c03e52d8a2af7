//! Validates poses, velocities and shapes before they enter the world.

use avoidance_core::glam::{Quat, Vec3};
use parry3d::shape::{CompositeShape, Shape, ShapeType, TypedShape};

use super::arena::ColliderHandle;
use crate::tolerances::ROTATION_DRIFT;

/// Why a [`World`](super::World) refused an edit. It is then unchanged.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WorldError {
    /// The handle's collider was removed.
    #[error("{0:?} names no collider in this world: it may have been removed")]
    UnknownHandle(ColliderHandle),
    /// A position is NaN or infinite.
    #[error("the collider's position {0} is not finite")]
    Position(Vec3),
    /// A rotation is not a unit quaternion.
    #[error("the collider's rotation {0} is not a unit quaternion")]
    Rotation(Quat),
    /// A linear or angular velocity is NaN or infinite.
    #[error("the collider's velocity {0} is not finite")]
    Velocity(Vec3),
    /// A shape, or a part of it, has a size or a point that is NaN, infinite or negative.
    #[error("the {0:?} shape has a size that is negative, or a size or point that is not finite")]
    InvalidShape(ShapeType),
    /// A custom shape, or a part of one, gives no way to find its surface.
    #[error("a custom shape must offer `as_support_map` or `as_composite_shape`")]
    UnsupportedShape,
}

pub(super) fn pose(position: Vec3, rotation: Quat) -> Result<(), WorldError> {
    if !position.is_finite() {
        return Err(WorldError::Position(position));
    }
    let is_unit = (rotation.length_squared() - 1.0).abs() <= ROTATION_DRIFT;
    is_unit.then_some(()).ok_or(WorldError::Rotation(rotation))
}

pub(super) fn velocity(linear: Vec3, angular: Vec3) -> Result<(), WorldError> {
    let bad = [linear, angular].into_iter().find(|it| !it.is_finite());
    bad.map_or(Ok(()), |velocity| Err(WorldError::Velocity(velocity)))
}

pub(super) fn shape(shape: &dyn Shape) -> Result<(), WorldError> {
    let sizes = |sizes: &[f32]| sizes.iter().all(|size| (0.0..=f32::MAX).contains(size));
    let points = |points: &[Vec3]| points.iter().all(|point| point.is_finite());
    let rounded = |inner: &dyn Shape, border| self::shape(inner).is_ok() && sizes(&[border]);
    let is_valid = match shape.as_typed_shape() {
        TypedShape::Ball(it) => sizes(&[it.radius]),
        TypedShape::Cuboid(it) => sizes(&it.half_extents.to_array()),
        TypedShape::Capsule(it) => rounded(&it.segment, it.radius),
        TypedShape::Segment(it) => points(&[it.a, it.b]),
        TypedShape::Triangle(it) => points(&[it.a, it.b, it.c]),
        TypedShape::Cylinder(it) => sizes(&[it.radius, it.half_height]),
        TypedShape::Cone(it) => sizes(&[it.radius, it.half_height]),
        TypedShape::ConvexPolyhedron(it) => points(it.points()),
        TypedShape::RoundCuboid(it) => rounded(&it.inner_shape, it.border_radius),
        TypedShape::RoundTriangle(it) => rounded(&it.inner_shape, it.border_radius),
        TypedShape::RoundCylinder(it) => rounded(&it.inner_shape, it.border_radius),
        TypedShape::RoundCone(it) => rounded(&it.inner_shape, it.border_radius),
        TypedShape::RoundConvexPolyhedron(it) => rounded(&it.inner_shape, it.border_radius),
        TypedShape::HalfSpace(it) => it.normal.try_normalize().is_some(),
        TypedShape::TriMesh(it) => points(it.vertices()),
        TypedShape::Polyline(it) => points(it.vertices()),
        TypedShape::Voxels(it) => points(&[it.voxel_size()]) && it.voxel_size().min_element() > 0.0,
        TypedShape::HeightField(it) => {
            let is_finite = |height: &f32| (height * it.scale().y).is_finite();
            points(&[it.scale()]) && it.heights().data().iter().all(is_finite)
        }
        TypedShape::Compound(it) => return parts(it),
        TypedShape::Custom(_) => match (shape.as_composite_shape(), shape.as_support_map()) {
            (Some(composite), _) => return parts(composite),
            (None, Some(_)) => {
                let bounds = shape.compute_local_aabb();
                points(&[bounds.mins, bounds.maxs])
            }
            (None, None) => return Err(WorldError::UnsupportedShape),
        },
    };
    is_valid
        .then_some(())
        .ok_or(WorldError::InvalidShape(shape.shape_type()))
}

fn parts(composite: &dyn CompositeShape) -> Result<(), WorldError> {
    composite.bvh().leaves(|_| true).try_for_each(|index| {
        let mut checked = Ok(());
        composite.map_part_at(index, &mut |part_pose, part, _| {
            let pose_checked = part_pose.map_or(Ok(()), |it| pose(it.translation, it.rotation));
            checked = pose_checked.and_then(|()| shape(part));
        });
        checked
    })
}
