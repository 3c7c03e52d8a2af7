//! The scenes in which a step is slowest.

use std::f32::consts::{FRAC_PI_2, TAU};

use current::glam::{IVec3, Quat, Vec3};
use current::parry3d::shape::{Cuboid, HeightField, SharedShape};
use current::parry3d::utils::Array2;
use fastrand::Rng;

pub const RADIUS: f32 = 0.4;
pub const HEIGHT: f32 = 1.8;
pub const TICK: f32 = 1.0 / 60.0;

/// Every step also asks to go down at this speed, so that it presses on the floor.
const PUSH_DOWN: f32 = 2.0;

/// A shape, its position and its rotation.
pub type Placed = (SharedShape, Vec3, Quat);

pub struct Scene {
    pub name: String,
    pub colliders: Vec<Placed>,
    pub walks: Vec<Walk>,
    /// Whether every step must report that it is stuck, or none may. It keeps a scene true to its name.
    pub is_stuck: Option<bool>,
}

impl Scene {
    pub fn steps(&self) -> usize {
        self.walks.iter().map(|walk| walk.velocities.len()).sum()
    }
}

pub struct Walk {
    pub start: Vec3,
    pub velocities: Vec<Vec3>,
}

/// The velocity of a walk at `speed`, whose heading is given in turns.
pub fn heading(turns: f32, speed: f32) -> Vec3 {
    let (sin, cos) = (turns * TAU).sin_cos();
    Vec3::new(cos * speed, -PUSH_DOWN, sin * speed)
}

pub fn at(shape: SharedShape, position: Vec3) -> Placed {
    (shape, position, Quat::IDENTITY)
}

pub fn floor() -> Placed {
    at(SharedShape::cuboid(50.0, 0.5, 50.0), Vec3::NEG_Y * 0.5)
}

pub fn worst() -> Vec<Scene> {
    let mut rng = Rng::with_seed(1);
    let flat = field(300, 0.01, || 0.0);
    let rough = field(100, 0.03, || 0.01 * rng.f32());
    let wall = |x: f32| {
        let upright = Quat::from_rotation_z(FRAC_PI_2);
        (mesh(&flat), Vec3::new(x, 1.5, 0.0), upright)
    };
    let hull = SharedShape::convex_hull(&sphere(3000, 2.0)).unwrap();
    let cells = (0..60 * 60 * 60).map(|i| IVec3::new(i % 60, i / 60 % 60, i / 3600) - 30);
    let voxels = SharedShape::voxels(Vec3::splat(0.1), &cells.collect::<Vec<_>>());
    let alone = |shape| vec![at(shape, Vec3::ZERO)];
    let round_it = |shape| vec![floor(), at(shape, Vec3::Y)];
    let (flat_field, rough_field) = (
        SharedShape::new(flat.clone()),
        SharedShape::new(rough.clone()),
    );
    vec![
        walking("on a mesh floor of 1 cm cells", alone(mesh(&flat))),
        walking("on a heightfield of 1 cm cells", alone(flat_field)),
        walking("on a rough mesh of 3 cm cells", alone(mesh(&rough))),
        walking("on a rough heightfield of 3 cm cells", alone(rough_field)),
        along_wall("along a wall of 1 cm cells", vec![floor(), wall(RADIUS)]),
        along_wall("pinned between a box and a wire fence", fence()),
        stuck(
            "wedged between two walls of 1 cm cells",
            vec![floor(), wall(-0.3), wall(0.3)],
        ),
        stuck("stuck in a hull of 3,000 points", round_it(hull)),
        stuck(
            "stuck in a cylinder",
            round_it(SharedShape::cylinder(2.0, 2.0)),
        ),
        stuck("buried in voxels of 10 cm", round_it(voxels)),
    ]
}

/// Eight walks of 20 steps at 3 m/s, outward from the middle.
fn walking(name: &str, colliders: Vec<Placed>) -> Scene {
    let walk = |index: u8| Walk {
        start: Vec3::Y * 0.011,
        velocities: vec![heading(0.03 + f32::from(index) / 8.0, 3.0); 20],
    };
    Scene {
        name: name.into(),
        colliders,
        walks: (0..8).map(walk).collect(),
        is_stuck: Some(false),
    }
}

/// One walk of 20 steps that presses on a wall toward +X.
fn along_wall(name: &str, colliders: Vec<Placed>) -> Scene {
    let mut scene = walking(name, colliders);
    scene.walks = vec![scene.walks.swap_remove(1)];
    scene
}

/// One step from the middle, and one from beside it.
fn stuck(name: &str, colliders: Vec<Placed>) -> Scene {
    let walk = |start: Vec3| Walk {
        start,
        velocities: vec![heading(0.1, 3.0)],
    };
    Scene {
        name: name.into(),
        colliders,
        walks: [Vec3::ZERO, Vec3::new(0.023, 0.0, 0.117)].map(walk).into(),
        is_stuck: Some(true),
    }
}

/// A fence of crossed wires on one side of the start, and a box on the other that leaves no room to spare.
fn fence() -> Vec<Placed> {
    const WIRES: u8 = 60;
    const WIRE_RADIUS: f32 = 0.002;
    let (wire, mut vertices, mut triangles) = (
        Cuboid::new(Vec3::new(WIRE_RADIUS, 1.5, WIRE_RADIUS)),
        vec![],
        vec![],
    );
    for (index, lean) in (0..WIRES).flat_map(|index| [(index, -0.8), (index, 0.8)]) {
        let middle = Vec3::Z * 0.07 * (f32::from(index) - f32::from(WIRES / 2));
        let ((corners, faces), first) = (wire.to_trimesh(), vertices.len() as u32);
        vertices.extend(
            corners
                .iter()
                .map(|&it| Quat::from_rotation_x(lean) * it + middle),
        );
        triangles.extend(faces.iter().map(|face| face.map(|it| first + it)));
    }
    let wires = SharedShape::trimesh(vertices, triangles).unwrap();
    vec![
        floor(),
        at(wires, Vec3::new(RADIUS + WIRE_RADIUS, 1.0, 0.0)),
        at(
            SharedShape::cuboid(0.5, 2.0, 3.0),
            Vec3::NEG_X * (RADIUS + 0.5),
        ),
    ]
}

/// A square of `cells` by `cells`, each `size` wide.
fn field(cells: usize, size: f32, height: impl FnMut() -> f32) -> HeightField {
    let (side, width) = (cells + 1, cells as f32 * size);
    let heights = std::iter::repeat_with(height).take(side * side).collect();
    HeightField::new(
        Array2::new(side, side, heights),
        Vec3::new(width, 1.0, width),
    )
}

fn mesh(field: &HeightField) -> SharedShape {
    let (vertices, triangles) = field.to_trimesh();
    SharedShape::trimesh(vertices, triangles).unwrap()
}

/// Points that are spread evenly over a sphere.
fn sphere(count: u16, radius: f32) -> Vec<Vec3> {
    const GOLDEN_TURN: f32 = 0.381_966;
    let point = |index: u16| {
        let y = 2.0 * (f32::from(index) + 0.5) / f32::from(count) - 1.0;
        heading(f32::from(index) * GOLDEN_TURN, (1.0 - y * y).sqrt()).with_y(y) * radius
    };
    (0..count).map(point).collect()
}
