//! Decomposes each of parry's shapes into the convex pieces that lie in a region.

use std::ops::ControlFlow;

use avoidance_core::Piece as PieceName;
use avoidance_core::geometry::{Cylinder, HalfSpace, Segment};
use avoidance_core::glam::{DVec3, IVec3};

use super::box_test::BoxTest;
use super::bvh::visit_region;
use super::collector::{CallbackCollector, PieceCollector};
use super::convert::{to_dvec3, to_frame, to_vec3, to_world_corners};
use super::heightfield::heightfield;
use super::meshes::trimesh;
use super::parry3d::math::{IVector, Vector};
use super::parry3d::shape::{self as parry, CompositeShape, Cone, Shape, TypedShape, Voxels};
use super::piece::{Piece, Primitive};
use super::region::Region;
use crate::convex::Frame;

/// Gives `collector` every piece of `shape` that may intersect `region`.
pub(super) fn decompose<'a>(
    shape: &'a dyn Shape,
    frame: &Frame,
    region: &Region,
    collector: &mut impl PieceCollector<'a>,
) -> ControlFlow<()> {
    match shape.as_typed_shape() {
        // Boxes are the commonest collider, so they skip the copies that `convex_piece` makes.
        TypedShape::Cuboid(it) => collector.piece(cuboid(frame, it).unrounded()),
        TypedShape::TriMesh(mesh) => trimesh(mesh, frame, region, collector),
        TypedShape::Polyline(line) => visit_region(
            line.bvh(),
            &region.in_frame(frame),
            collector,
            |index, collector| {
                let parry::Segment { a, b } = line.segment(index);
                collector.name(PieceName::Segment(index));
                collector.piece(segment(frame, a, b).unrounded())
            },
        ),
        TypedShape::Compound(parts) => visit_region(
            parts.bvh(),
            &region.in_frame(frame),
            collector,
            |index, collector| {
                let (pose, part) = &parts.shapes()[index as usize];
                collector.name(PieceName::Part(index));
                decompose(&**part, &frame.compose(&to_frame(pose)), region, collector)
            },
        ),
        TypedShape::HeightField(field) => heightfield(field, frame, region, collector),
        TypedShape::Voxels(grid) => voxels(grid, frame, region, collector),
        typed => match convex_piece(typed, frame) {
            Some(piece) => collector.piece(piece),
            None => custom(shape, frame, region, collector),
        },
    }
}

#[inline]
fn convex_piece<'a>(shape: TypedShape<'a>, frame: &Frame) -> Option<Piece<'a>> {
    let tapered = |half_height, bottom_radius, top_radius| {
        Primitive::TaperedCylinder(
            *frame,
            Cylinder::tapered(half_height, bottom_radius, top_radius),
        )
    };
    let cylinder = |it: &parry::Cylinder| tapered(it.half_height, it.radius, it.radius);
    let cone = |it: &Cone| tapered(it.half_height, it.radius, 0.0);
    Some(match shape {
        TypedShape::Ball(it) => segment(frame, Vector::ZERO, Vector::ZERO).rounded(it.radius),
        TypedShape::Segment(it) => segment(frame, it.a, it.b).unrounded(),
        TypedShape::Capsule(it) => segment(frame, it.segment.a, it.segment.b).rounded(it.radius),
        TypedShape::Triangle(it) => Primitive::Triangle(to_world_corners(frame, it)).unrounded(),
        TypedShape::RoundTriangle(it) => {
            Primitive::Triangle(to_world_corners(frame, &it.inner_shape)).rounded(it.border_radius)
        }
        TypedShape::RoundCuboid(it) => cuboid(frame, &it.inner_shape).rounded(it.border_radius),
        TypedShape::Cylinder(it) => cylinder(it).unrounded(),
        TypedShape::RoundCylinder(it) => cylinder(&it.inner_shape).rounded(it.border_radius),
        TypedShape::Cone(it) => cone(it).unrounded(),
        TypedShape::RoundCone(it) => cone(&it.inner_shape).rounded(it.border_radius),
        TypedShape::ConvexPolyhedron(it) => Primitive::Hull(*frame, it.points()).unrounded(),
        TypedShape::RoundConvexPolyhedron(it) => {
            Primitive::Hull(*frame, it.inner_shape.points()).rounded(it.border_radius)
        }
        TypedShape::HalfSpace(it) => {
            let normal = frame.vector_to_world(to_dvec3(it.normal));
            Primitive::HalfSpace(HalfSpace::new(frame.translation(), normal)).unrounded()
        }
        _ => return None,
    })
}

#[inline]
fn cuboid(frame: &Frame, local: &parry::Cuboid) -> Primitive<'static> {
    // A mirroring scale leaves half-extents that are negative.
    Primitive::Cuboid(*frame, to_vec3(local.half_extents).abs())
}

#[inline]
fn segment(frame: &Frame, a: Vector, b: Vector) -> Primitive<'static> {
    Primitive::Segment(Segment::new(
        frame.point_to_world(to_dvec3(a)),
        frame.point_to_world(to_dvec3(b)),
    ))
}

#[cold]
#[inline(never)]
fn custom<'a>(
    shape: &'a dyn Shape,
    frame: &Frame,
    region: &Region,
    collector: &mut impl PieceCollector<'a>,
) -> ControlFlow<()> {
    if let Some(parts) = shape.as_composite_shape() {
        return visit_region(
            parts.bvh(),
            &region.in_frame(frame),
            collector,
            |index, collector| {
                collector.name(PieceName::Part(index));
                let wanted = collector.wanted();
                let mut forward = |piece: Option<(&Piece, ())>| {
                    match piece {
                        Some((piece, ())) => collector.temporary_piece(piece)?,
                        None => collector.culled()?,
                    }
                    ControlFlow::Continue(collector.wanted())
                };
                let forward = &mut CallbackCollector::new(&mut forward, wanted);
                custom_part(parts, index, frame, region, forward)
            },
        );
    }
    if let Some(map) = shape.as_support_map() {
        return collector.piece(Primitive::Custom(*frame, map).unrounded());
    }
    // Its surface is unknown. Use its bounding box, so that characters do not pass through it.
    let bounds = shape.compute_local_aabb();
    let [low, high] =
        [bounds.mins, bounds.maxs].map(|end| to_dvec3(end.min(Vector::MAX).max(Vector::MIN)));
    let half_extents = (0.5 * (high - low)).as_vec3();
    collector.piece(
        Primitive::Cuboid(frame.translated_local(0.5 * (low + high)), half_extents).unrounded(),
    )
}

fn custom_part(
    parts: &dyn CompositeShape,
    index: u32,
    frame: &Frame,
    region: &Region,
    collector: &mut CallbackCollector<()>,
) -> ControlFlow<()> {
    let mut flow = ControlFlow::Continue(());
    parts.map_part_at(index, &mut |pose, part, _| {
        let frame = pose.map_or(*frame, |pose| frame.compose(&to_frame(pose)));
        flow = decompose(part, &frame, region, collector);
    });
    flow
}

#[inline(never)]
fn voxels<'a>(
    grid: &Voxels,
    frame: &Frame,
    region: &Region,
    collector: &mut impl PieceCollector<'a>,
) -> ControlFlow<()> {
    /// Keeps parry's sums of keys from overflowing, for a region far outside the grid.
    const MAX_VOXEL_KEY: f64 = (i32::MAX / 2) as f64;
    let (local, size) = (region.in_frame(frame), to_dvec3(grid.voxel_size()));
    let (aabb, test) = (local.aabb(), BoxTest::new(&local));
    let [a, b] = [aabb.mins, aabb.maxs].map(|end| {
        let key = (to_dvec3(end) / size).floor();
        key.clamp(DVec3::splat(-MAX_VOXEL_KEY), DVec3::splat(MAX_VOXEL_KEY))
            .as_ivec3()
    });
    let [first, past_last] =
        [a.min(b), a.max(b) + 1].map(|key| IVector::from_array(key.to_array()));
    grid.voxels_in_range(first, past_last)
        .try_for_each(|voxel| {
            let center = (IVec3::from_array(voxel.grid_coords.to_array()).as_dvec3() + 0.5) * size;
            let [low, high] = [-0.5, 0.5].map(|side| (center + side * size.abs()).as_vec3a());
            if voxel.state.is_empty() || test.rank(low, high, collector.wanted()).is_none() {
                return collector.culled();
            }
            collector.name(PieceName::Voxel(voxel.grid_coords.to_array()));
            collector.piece(
                Primitive::Cuboid(frame.translated_local(center), (0.5 * size).as_vec3())
                    .unrounded(),
            )
        })
}
