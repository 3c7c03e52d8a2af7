//! Shapes that parry does not know.

use avoidance_parry::glam::Vec3;
use avoidance_parry::parry3d::bounding_volume::{Aabb, BoundingSphere};
use avoidance_parry::parry3d::mass_properties::MassProperties;
use avoidance_parry::parry3d::math::Pose;
use avoidance_parry::parry3d::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use avoidance_parry::parry3d::shape::{
    CompositeShape, FeatureId, Shape, ShapeType, SharedShape, SupportMap, TypedShape,
};
use avoidance_parry::v0_31::{Colliders, Visitor, Walk};
use avoidance_parry::{Capsule, PhysicsQuery, World, WorldError};

use crate::random::{Random, cast, overlaps, world_of};

/// Wraps a shape as a custom one. It offers the support map and parts only if `exposes_geometry`.
#[derive(Clone)]
struct CustomShape {
    inner: SharedShape,
    exposes_geometry: bool,
}

impl RayCast for CustomShape {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        limit: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        self.inner.cast_local_ray_and_get_normal(ray, limit, solid)
    }
}

impl PointQuery for CustomShape {
    fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
        self.inner.project_local_point(point, solid)
    }
    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        self.inner.project_local_point_and_get_feature(point)
    }
}

impl Shape for CustomShape {
    fn compute_local_aabb(&self) -> Aabb {
        self.inner.compute_local_aabb()
    }
    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.inner.compute_local_bounding_sphere()
    }
    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }
    fn scale_dyn(&self, _: Vec3, _: u32) -> Option<Box<dyn Shape>> {
        None
    }
    fn mass_properties(&self, density: f32) -> MassProperties {
        self.inner.mass_properties(density)
    }
    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }
    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }
    fn ccd_thickness(&self) -> f32 {
        0.0
    }
    fn ccd_angular_thickness(&self) -> f32 {
        0.0
    }
    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        self.inner
            .as_support_map()
            .filter(|_| self.exposes_geometry)
    }
    fn as_composite_shape(&self) -> Option<&(dyn CompositeShape + Sync)> {
        self.inner
            .as_composite_shape()
            .filter(|_| self.exposes_geometry)
    }
}

impl Colliders for CustomShape {
    type Id = ();

    fn near<'a>(&'a self, _: &Aabb, visit: &mut Visitor<'_, 'a, ()>) {
        _ = visit((), &Pose::from_translation(Vec3::X * 5.0), self);
    }
}

#[test]
fn support_maps_and_composites_answer_as_the_shapes_that_they_wrap() {
    let parts = vec![
        (Pose::from_translation(Vec3::X), SharedShape::ball(1.0)),
        (Pose::IDENTITY, SharedShape::cone(1.0, 1.0)),
    ];
    for inner in [
        SharedShape::ball(1.0),
        SharedShape::cylinder(1.0, 1.5),
        SharedShape::cuboid(1.0, 2.0, 1.0),
        SharedShape::compound(parts),
    ] {
        let known = world_of([inner.clone()]);
        let custom = world_of([SharedShape::new(CustomShape {
            inner,
            exposes_geometry: true,
        })]);
        let mut random = Random::new(1);
        for _ in 0..500 {
            let (direction, aim) = (random.direction(), random.vector() * 0.2);
            let start = random.capsule(aim - direction * 6.0);
            let [hit, expected] =
                [&custom, &known].map(|world| cast(world, &start, direction, 9.0).unwrap());
            let error = (hit.distance - expected.distance) * expected.normal.dot(direction);
            assert!(
                error.abs() < 2e-4 && hit.normal.distance(expected.normal) < 0.01,
                "{hit:?}, {expected:?}"
            );
            let penetrating =
                start.translated(direction * (hit.distance + random.pick([0.1, 0.5])));
            let [depth, expected] = [&custom, &known].map(|world| {
                overlaps(world, &penetrating)
                    .first()
                    .map_or(0.0, |it| it.depth)
            });
            assert!((depth - expected).abs() < 2e-4, "{depth}, {expected}");
        }
    }
}

#[test]
fn a_shape_that_cannot_be_measured_is_refused_or_solid_but_never_empty() {
    let opaque = CustomShape {
        inner: SharedShape::ball(1.0),
        exposes_geometry: false,
    };
    let shape = SharedShape::new(opaque.clone());
    for shape in [
        SharedShape::compound(vec![(Pose::IDENTITY, shape.clone())]),
        shape,
    ] {
        assert_eq!(
            World::new().insert(shape),
            Err(WorldError::UnsupportedShape)
        );
    }
    let past_the_ball = Capsule::new(Vec3::new(0.0, 1.0, 1.0), Vec3::ZERO, 0.25);
    let hit = Walk(&opaque).capsule_cast(&past_the_ball, Vec3::X, 9.0, &|()| true);
    assert!((hit.unwrap().distance - 3.75).abs() < 1e-6);
}
