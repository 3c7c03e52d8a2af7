use std::collections::HashMap;

use avoidance_conformance::backend::{Ability, Backend, Borrower};
use avoidance_conformance::scene::{Body, Heightfield, Mesh, Pose, Scene, Shape};
use avoidance_core::Motion;
use avoidance_core::glam::{Quat, Vec3};
use boxddd::{
    BodyId, BodyType, BoxHull, Filter, Foundation, HeightField, Hull, MeshData, QueryFilter,
    ShapeDef, ShapeId, Sphere, Transform, World,
};

use super::Box3dQuery;

/// The category of the character's own shapes. The scene's layers take the bits below it.
const OWN: u64 = 1 << u32::BITS;
/// The most corners that a Box3D hull can have.
const HULL_CORNERS: i32 = 255;

const KNOWN: &str = "the suite names only colliders that it has inserted";

/// A Box3D world built from a scene, with one body for each collider.
#[derive(Debug)]
pub struct Box3d {
    foundation: &'static Foundation,
    world: World,
    filter: QueryFilter,
    hit_sensors: bool,
    /// Each body, with the way from its collider's origin to its own.
    bodies: HashMap<usize, (BodyId, Vec3)>,
    indices: HashMap<ShapeId, usize>,
}

impl Backend for Box3d {
    type Id = ShapeId;

    const NAME: &'static str = "box3d";

    const LACKS: &'static [Ability] = &[
        Ability::Cylinder,
        Ability::Cone,
        Ability::Rounded,
        Ability::Plane,
        Ability::Voxels,
        Ability::MovingMeshes,
        Ability::DeepOverlaps,
        Ability::ExactSeams,
        Ability::TrianglesWithoutArea,
    ];

    fn new(scene: &Scene) -> Self {
        let foundation = Foundation::initialize_default().expect("Box3D is set up in metres");
        let world = foundation.create_world(foundation.world_def());
        Self {
            foundation,
            world: world.expect("Box3D has room for another world"),
            filter: QueryFilter::new().mask_bits(scene.mask.into()),
            hit_sensors: scene.hit_sensors,
            bodies: HashMap::new(),
            indices: HashMap::new(),
        }
    }

    fn insert(&mut self, index: usize, body: &Body) -> Result<(), String> {
        self.add_body(index, body).map_err(|e| e.to_string())
    }

    fn place(&mut self, index: usize, pose: Pose, motion: Option<Motion>) {
        let (world, (body, shift)) = (&mut self.world, self.bodies[&index]);
        let position = pose.position + pose.rotation * shift;
        let linear = motion.map_or(Vec3::ZERO, |motion| motion.velocity_at(position));
        let angular = motion.map_or(Vec3::ZERO, |motion| motion.angular);
        world
            .set_body_transform(body, position.to_array(), turn(pose.rotation))
            .and_then(|()| world.set_body_linear_velocity(body, linear.to_array()))
            .and_then(|()| world.set_body_angular_velocity(body, angular.to_array()))
            .expect(KNOWN);
    }

    fn remove(&mut self, index: usize) {
        self.world.destroy_body(self.bodies[&index].0).expect(KNOWN);
    }

    fn lend(&mut self, borrower: &mut Borrower<ShapeId>) {
        let query = Box3dQuery {
            world: &self.world,
            filter: self.filter,
            hit_sensors: self.hit_sensors,
        };
        borrower(&query, &|shape| self.indices[&shape]);
    }
}

type Built<T> = Result<T, Box<dyn std::error::Error>>;

impl Box3d {
    /// The engine's own world.
    pub fn world(&self) -> &World {
        &self.world
    }

    fn add_body(&mut self, index: usize, body: &Body) -> Built<()> {
        let body_type = if body.moves {
            BodyType::Kinematic
        } else {
            BodyType::Static
        };
        // Box3D's height fields start at a corner, and a scene's are centred.
        let shift = match &body.shape {
            Shape::Heightfield(field) => field.size.with_y(0.0) / -2.0,
            _ => Vec3::ZERO,
        };
        let def = self.foundation.body_def_builder().body_type(body_type);
        let def = def.position((body.pose.position + body.pose.rotation * shift).to_array());
        let def = def.rotation(turn(body.pose.rotation));
        let id = self
            .world
            .create_body(def.enabled(!body.disabled).build()?)?;

        let filter = Filter {
            category_bits: if body.own { OWN } else { body.layers.into() },
            ..Filter::default()
        };
        let def = self.foundation.shape_def_builder().filter(filter);
        let def = def.sensor(body.sensor).build()?;
        if let Shape::Compound { parts } = &body.shape {
            for part in parts {
                self.add_shape(id, &def, &part.shape, part.pose())?;
            }
        } else {
            self.add_shape(id, &def, &body.shape, Pose::default())?;
        }

        self.bodies.insert(index, (id, shift));
        let shapes = self.world.body_shapes(id)?.into_iter();
        self.indices.extend(shapes.map(|shape| (shape, index)));
        Ok(())
    }

    fn add_shape(&mut self, body: BodyId, def: &ShapeDef, shape: &Shape, at: Pose) -> Built<()> {
        let world = &mut self.world;
        let placed =
            |point: Vec3| boxddd::Vec3::from((at.position + at.rotation * point).to_array());
        match shape {
            Shape::Box { size } => {
                let transform = Transform::new(placed(Vec3::ZERO), turn(at.rotation));
                let half = size / 2.0;
                let hull = BoxHull::transformed(half.x, half.y, half.z, transform)?;
                world.create_hull_shape(body, def, &hull)
            }
            Shape::Sphere { radius } => {
                world.create_sphere_shape(body, def, &Sphere::new(placed(Vec3::ZERO), *radius))
            }
            Shape::Capsule { radius, height } => {
                let half = Vec3::Y * (height / 2.0 - radius);
                let capsule = boxddd::Capsule::new(placed(-half), placed(half), *radius);
                world.create_capsule_shape(body, def, &capsule)
            }
            Shape::Hull { points } => {
                let points: Vec<_> = points.iter().copied().map(placed).collect();
                let hull = Hull::from_points(points, HULL_CORNERS)?;
                world.create_created_hull_shape(body, def, &hull)
            }
            Shape::Mesh(mesh) => world.create_mesh_shape(body, def, mesh_data(mesh)?, [1.0; 3]),
            Shape::Heightfield(field) => {
                world.create_height_field_shape(body, def, height_field(field)?)
            }
            other => return Err(format!("Box3D has no {}", other.name()).into()),
        }?;
        Ok(())
    }
}

fn mesh_data(mesh: &Mesh) -> boxddd::Result<MeshData> {
    // One triangle without area would have the whole mesh refused.
    let has_area = |triangle: &&[u32; 3]| {
        let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize]);
        (b - a).cross(c - a).length_squared() > f32::MIN_POSITIVE
    };
    let indices = mesh.triangles.iter().filter(has_area).flatten();
    let indices: Vec<_> = indices.map(|&index| index as i32).collect();
    let vertices: Vec<_> = mesh.vertices.iter().map(|v| v.to_array().into()).collect();
    MeshData::builder(vertices, indices).build()
}

fn height_field(field: &Heightfield) -> boxddd::Result<HeightField> {
    let (rows, columns) = (field.heights.len(), field.heights[0].len());
    let cells = Vec3::new((columns - 1) as f32, 1.0, (rows - 1) as f32);
    HeightField::builder(rows as i32, columns as i32, field.heights.concat())
        .build((field.size / cells).to_array())
}

fn turn(rotation: Quat) -> boxddd::Quat {
    boxddd::Quat::new(rotation.xyz().to_array().into(), rotation.w)
}
