//! Takes each of parry's shapes apart into the convex pieces that lie in a region.

use std::ops::ControlFlow;

use avoidance_core::geometry::{HalfSpace, Segment, Triangle};
use avoidance_core::glam::{DVec3, IVec3};

use super::convert::{self, narrow, wide};
use super::parry3d::math::{IVector, Vector};
use super::parry3d::shape::{
    self as parry, CompositeShape, Cone, Cylinder, Shape, TypedShape, Voxels,
};
use super::piece::{Form, Piece};
use super::region::Region;
use super::surfaces::{heightfield, trimesh};
use super::tree::visit_region;
use crate::convex::{Fence, Frame, Frustum};

/// Receives the pieces of shapes that live for `'a`. Any method may break to end the walk.
pub(super) trait Sink<'a> {
    fn piece(&mut self, piece: Piece<'a>) -> ControlFlow<()>;

    /// The triangle of a surface, and a plane that it lies behind, measured from the region's centre.
    fn triangle(&mut self, triangle: Triangle, fence: Fence) -> ControlFlow<()>;

    /// A piece that a custom shape made for this call alone, or `None` for a triangle or a cell that
    /// was looked at in vain.
    fn passing(&mut self, piece: Option<&Piece>) -> ControlFlow<()>;
}

/// The sink that keeps nothing, and hands everything to one function as [`Sink::passing`] gets it.
pub(super) struct EachPiece<'f>(pub &'f mut dyn FnMut(Option<&Piece>) -> ControlFlow<()>);

impl<'a> Sink<'a> for EachPiece<'_> {
    #[inline]
    fn piece(&mut self, piece: Piece<'a>) -> ControlFlow<()> {
        self.0(Some(&piece))
    }

    #[inline]
    fn triangle(&mut self, triangle: Triangle, _: Fence) -> ControlFlow<()> {
        self.0(Some(&Form::Triangle(triangle).sharp()))
    }

    #[inline]
    fn passing(&mut self, piece: Option<&Piece>) -> ControlFlow<()> {
        self.0(piece)
    }
}

/// Gives `sink` every piece of `shape` that may reach into `region`.
pub(super) fn take_apart<'a>(
    shape: &'a dyn Shape,
    frame: &Frame,
    region: &Region,
    sink: &mut impl Sink<'a>,
) -> ControlFlow<()> {
    match shape.as_typed_shape() {
        // The commonest collider is spared the general way's copies.
        TypedShape::Cuboid(it) => sink.piece(cuboid(frame, it).sharp()),
        TypedShape::TriMesh(mesh) => trimesh(mesh, frame, region, sink),
        TypedShape::Polyline(line) => visit_region(line.bvh(), &region.within(frame), |index| {
            let parry::Segment { a, b } = line.segment(index);
            sink.piece(segment(frame, a, b).sharp())
        }),
        TypedShape::Compound(parts) => visit_region(parts.bvh(), &region.within(frame), |index| {
            let (pose, part) = &parts.shapes()[index as usize];
            take_apart(&**part, &frame.then(&convert::frame(pose)), region, sink)
        }),
        TypedShape::HeightField(field) => heightfield(field, frame, region, sink),
        TypedShape::Voxels(grid) => voxels(grid, frame, region, sink),
        typed => match convex(typed, frame) {
            Some(piece) => sink.piece(piece),
            None => custom(shape, frame, region, sink),
        },
    }
}

#[inline]
fn convex<'a>(shape: TypedShape<'a>, frame: &Frame) -> Option<Piece<'a>> {
    let frustum = |half_height, bottom_radius, top_radius| {
        Form::Frustum(
            *frame,
            Frustum {
                half_height,
                bottom_radius,
                top_radius,
            },
        )
    };
    let cylinder = |it: &Cylinder| frustum(it.half_height, it.radius, it.radius);
    let cone = |it: &Cone| frustum(it.half_height, it.radius, 0.0);
    Some(match shape {
        TypedShape::Ball(it) => segment(frame, Vector::ZERO, Vector::ZERO).rounded(it.radius),
        TypedShape::Segment(it) => segment(frame, it.a, it.b).sharp(),
        TypedShape::Capsule(it) => segment(frame, it.segment.a, it.segment.b).rounded(it.radius),
        TypedShape::Triangle(it) => Form::Triangle(triangle(frame, it)).sharp(),
        TypedShape::RoundTriangle(it) => {
            Form::Triangle(triangle(frame, &it.inner_shape)).rounded(it.border_radius)
        }
        TypedShape::RoundCuboid(it) => cuboid(frame, &it.inner_shape).rounded(it.border_radius),
        TypedShape::Cylinder(it) => cylinder(it).sharp(),
        TypedShape::RoundCylinder(it) => cylinder(&it.inner_shape).rounded(it.border_radius),
        TypedShape::Cone(it) => cone(it).sharp(),
        TypedShape::RoundCone(it) => cone(&it.inner_shape).rounded(it.border_radius),
        TypedShape::ConvexPolyhedron(it) => Form::Hull(*frame, it.points()).sharp(),
        TypedShape::RoundConvexPolyhedron(it) => {
            Form::Hull(*frame, it.inner_shape.points()).rounded(it.border_radius)
        }
        TypedShape::HalfSpace(it) => {
            let normal = frame.vector(wide(it.normal));
            Form::HalfSpace(HalfSpace::new(frame.origin(), normal)).sharp()
        }
        _ => return None,
    })
}

#[inline]
pub(super) fn triangle(frame: &Frame, local: &parry::Triangle) -> Triangle {
    let place = |corner| frame.point(wide(corner));
    Triangle::new(place(local.a), place(local.b), place(local.c))
}

#[inline]
fn cuboid(frame: &Frame, local: &parry::Cuboid) -> Form<'static> {
    Form::Cuboid(*frame, narrow(local.half_extents))
}

#[inline]
fn segment(frame: &Frame, a: Vector, b: Vector) -> Form<'static> {
    Form::Segment(Segment::new(frame.point(wide(a)), frame.point(wide(b))))
}

#[cold]
fn custom<'a>(
    shape: &'a dyn Shape,
    frame: &Frame,
    region: &Region,
    sink: &mut impl Sink<'a>,
) -> ControlFlow<()> {
    if let Some(parts) = shape.as_composite_shape() {
        return composite(
            parts,
            frame,
            region,
            &mut EachPiece(&mut |piece| sink.passing(piece)),
        );
    }
    if let Some(map) = shape.as_support_map() {
        return sink.piece(Form::Custom(*frame, map).sharp());
    }
    // Nothing says where its surface is, and it must not be read as empty space.
    let bounds = shape.compute_local_aabb();
    let [low, high] =
        [bounds.mins, bounds.maxs].map(|end| wide(end.min(Vector::MAX).max(Vector::MIN)));
    let half_extents = (0.5 * (high - low)).as_vec3();
    sink.piece(Form::Cuboid(frame.at(0.5 * (low + high)), half_extents).sharp())
}

fn composite(
    parts: &dyn CompositeShape,
    frame: &Frame,
    region: &Region,
    sink: &mut EachPiece,
) -> ControlFlow<()> {
    visit_region(parts.bvh(), &region.within(frame), |index| {
        let mut flow = ControlFlow::Continue(());
        parts.map_part_at(index, &mut |pose, part, _| {
            let frame = pose.map_or(*frame, |pose| frame.then(&convert::frame(pose)));
            flow = take_apart(part, &frame, region, sink);
        });
        flow
    })
}

fn voxels<'a>(
    grid: &Voxels,
    frame: &Frame,
    region: &Region,
    sink: &mut impl Sink<'a>,
) -> ControlFlow<()> {
    /// Keeps parry's sums of keys from overflowing, for a region far outside the grid.
    const FARTHEST_KEY: f64 = (i32::MAX / 2) as f64;
    let (aabb, size) = (region.within(frame).aabb(), wide(grid.voxel_size()));
    let [a, b] = [aabb.mins, aabb.maxs].map(|end| {
        let key = (wide(end) / size).floor();
        key.clamp(DVec3::splat(-FARTHEST_KEY), DVec3::splat(FARTHEST_KEY))
            .as_ivec3()
    });
    let [first, past_last] =
        [a.min(b), a.max(b) + 1].map(|key| IVector::from_array(key.to_array()));
    grid.voxels_in_range(first, past_last)
        .try_for_each(|voxel| {
            if voxel.state.is_empty() {
                return sink.passing(None);
            }
            let center = (IVec3::from_array(voxel.grid_coords.to_array()).as_dvec3() + 0.5) * size;
            sink.piece(Form::Cuboid(frame.at(center), (0.5 * size).as_vec3()).sharp())
        })
}
