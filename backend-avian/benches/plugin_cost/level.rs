//! The world that all apps walk in, and the walks.

use avoidance_avian::v0_7::avian3d::prelude::*;
use avoidance_avian::v0_7::bevy::prelude::*;

/// In metres. No walker comes near the edge.
const HALF_SIZE: usize = 64;

/// Between the places where walkers start, in metres. Their ways cross.
const SPACING: f32 = 2.5;
const WALKERS_IN_A_ROW: usize = 32;
const SPEED: f32 = 3.0;

/// The triangles of a level's file are walked on if their normals rise at least so steeply.
const LEVEL_COS: f32 = 0.9;

pub struct Level {
    pub name: String,
    colliders: Vec<(Collider, Transform)>,
    /// The walkers' feet.
    pub starts: Vec<Vec3>,
}

impl Level {
    /// One box, on which a bare step is at its cheapest.
    pub fn flat() -> Self {
        let size = 2.0 * HALF_SIZE as f32;
        let floor = (
            Collider::cuboid(size, 1.0, size),
            Transform::from_xyz(0.0, -0.5, 0.0),
        );
        Self::open_field("a box", vec![floor])
    }

    /// A mesh of 1 m cells, with boxes to step onto and to walk round.
    pub fn hills() -> Self {
        Self::open_field("hills", boxes().chain([(hills(), default())]).collect())
    }

    fn open_field(name: &str, colliders: Vec<(Collider, Transform)>) -> Self {
        let starts = (0..WALKERS_IN_A_ROW * WALKERS_IN_A_ROW)
            .map(start)
            .collect();
        Self {
            name: name.into(),
            colliders,
            starts,
        }
    }

    /// A Wavefront OBJ file in metres, with Y up.
    pub fn load(path: &str) -> Result<Self> {
        let options = tobj::LoadOptions {
            triangulate: true,
            ..default()
        };
        let mut corners = Vec::new();
        for mesh in tobj::load_obj(path, &options)?
            .0
            .into_iter()
            .map(|it| it.mesh)
        {
            corners.extend(
                mesh.indices
                    .iter()
                    .map(|&it| Vec3::from_slice(&mesh.positions[3 * it as usize..])),
            );
        }
        let indices =
            (0..corners.len() as u32 / 3).map(|it| [0, 1, 2].map(|corner| 3 * it + corner));
        let mesh = Collider::try_trimesh(corners.clone(), indices.collect())?;
        Ok(Self {
            name: path.rsplit('/').next().unwrap_or(path).into(),
            starts: clear_places(&mesh, corners.as_chunks().0),
            colliders: vec![(mesh, default())],
        })
    }

    pub fn spawn(&self, world: &mut World) {
        world.spawn_batch(
            self.colliders
                .iter()
                .map(|it| (RigidBody::Static, it.clone())),
        );
        spawn_bodies(world);
    }
}

/// Places on the floors of `mesh` with room for a walker, spread evenly by area.
fn clear_places(mesh: &Collider, triangles: &[[Vec3; 3]]) -> Vec<Vec3> {
    let (mut floors, mut total) = (Vec::new(), 0.0);
    for &[a, b, c] in triangles {
        let (normal, area) = (b - a).cross(c - a).normalize_and_length();
        if normal.y >= LEVEL_COS {
            total += area;
            floors.push((total, [a, b, c]));
        }
    }
    let mut places = Vec::<Vec3>::new();
    for index in 0..if floors.is_empty() { 0 } else { 20_000 } {
        // A sequence that fills the unit cube evenly.
        let [pick, u, v] = [0.819_172_5, 0.671_043_6, 0.549_700_5]
            .map(|it| (it * f64::from(index)).fract() as f32);
        let [a, b, c] = floors[floors.partition_point(|it| it.0 < pick * total)].1;
        let feet = a.lerp(b.lerp(c, v), u.sqrt()) + Vec3::Y * 0.1;
        let has_room = |height| {
            mesh.distance_to_point(Vec3::ZERO, Quat::IDENTITY, feet + Vec3::Y * height, false)
                > 0.41
        };
        if [0.4, 0.9, 1.4].into_iter().all(has_room)
            && places.iter().all(|it| it.distance(feet) > 1.0)
        {
            places.push(feet);
        }
    }
    places
}

/// A turning platform and some crates, so that the plugin takes no short cut for a world without any. No
/// walker reaches them, since the bare steps push nothing.
fn spawn_bodies(world: &mut World) {
    let (slab, cube) = (
        Collider::cuboid(9.0, 0.5, 9.0),
        Collider::cuboid(1.0, 1.0, 1.0),
    );
    let far = |y, z| Transform::from_xyz(500.0, y, z);
    world.spawn((
        RigidBody::Kinematic,
        slab.clone(),
        AngularVelocity(Vec3::Y),
        far(0.0, -20.0),
    ));
    world.spawn((RigidBody::Static, slab, far(0.0, 3.0)));
    for index in 0..4 {
        world.spawn((
            RigidBody::Dynamic,
            cube.clone(),
            far(0.75, 2.0 * index as f32),
        ));
    }
}

fn height(x: f32, z: f32) -> f32 {
    0.6 * (0.31 * x).sin() * (0.23 * z).cos() + 0.08 * (1.7 * x + 2.3 * z).sin()
}

fn hills() -> Collider {
    let side = 2 * HALF_SIZE as u32 + 1;
    let vertices = (0..side * side).map(|index| {
        let [x, z] = [index % side, index / side].map(|it| it as f32 - HALF_SIZE as f32);
        Vec3::new(x, height(x, z), z)
    });
    let corners = (0..side * (side - 1)).filter(|index| index % side != side - 1);
    let triangles = corners.flat_map(|a| [[a, a + side, a + 1], [a + 1, a + side, a + side + 1]]);
    Collider::trimesh(vertices.collect(), triangles.collect())
}

/// Low steps and high posts in turn, between the places where walkers start.
fn boxes() -> impl Iterator<Item = (Collider, Transform)> {
    (0..WALKERS_IN_A_ROW * WALKERS_IN_A_ROW)
        .step_by(5)
        .map(|index| {
            let Vec3 { x, z, .. } = start(index) + SPACING / 2.0;
            let tall = if index % 2 == 0 { 0.4 } else { 4.0 };
            let place = Transform::from_xyz(x, height(x, z), z);
            (Collider::cuboid(1.0, tall, 1.0), place)
        })
}

/// A walker's feet, a little above the highest hill.
fn start(walker: usize) -> Vec3 {
    let [x, z] = [walker % WALKERS_IN_A_ROW, walker / WALKERS_IN_A_ROW]
        .map(|it| (it as f32 - WALKERS_IN_A_ROW as f32 / 2.0) * SPACING);
    Vec3::new(x, 1.0, z)
}

/// Each walks in a circle 3 m across, from a heading of its own.
pub fn velocity(walker: usize, seconds: f32) -> Vec3 {
    Quat::from_rotation_y(2.4 * walker as f32 + 2.0 * seconds) * Vec3::X * SPEED
}
