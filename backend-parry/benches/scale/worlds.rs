use avoidance_parry::glam::{IVec3, Quat, Vec2, Vec3};
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::{Collider, World};
use fastrand::Rng;

const LANES_HALF_WIDTH: f32 = 354.0;

/// On level lanes, the triangles' flat boxes would spare a dash nearly all its work.
const LANES_SLOPE: f32 = 0.1;

/// Metres between two props.
const SPACING: f32 = 3.0;

/// A square mesh round the origin, with two triangles for each square metre.
fn terrain(half_width: u32, mut height: impl FnMut(f32, f32) -> f32) -> SharedShape {
    let side = 2 * half_width + 1;
    let vertices = (0..side * side).map(|index| {
        let [x, z] = [index % side, index / side].map(|step| step as f32 - half_width as f32);
        Vec3::new(x, height(x, z), z)
    });
    let cells = (0..side * (side - 1)).filter(|index| index % side < side - 1);
    let triangles = cells.flat_map(|a| [[a, a + side, a + 1], [a + 1, a + side, a + side + 1]]);
    SharedShape::trimesh(vertices.collect(), triangles.collect()).unwrap()
}

/// `count` props on a grid, in square rings round the origin. The first are the same for any count.
fn scatter(count: usize) -> impl Iterator<Item = Collider> {
    let shapes = [
        SharedShape::cuboid(0.5, 2.0, 0.3),
        SharedShape::ball(0.7),
        SharedShape::cylinder(2.0, 0.4),
    ];
    let sides = |ring: i32| {
        let turns = |(x, z): (i32, i32)| [(x, z), (-z, x), (-x, -z), (z, -x)];
        (-ring..ring).flat_map(move |along| turns((along, ring)))
    };
    let mut rng = Rng::with_seed(1);
    (1..).flat_map(sides).take(count).map(move |(x, z)| {
        Collider::new(shapes[rng.usize(..shapes.len())].clone())
            .with_position(IVec3::new(x, 0, z).as_vec3() * SPACING)
            .with_rotation(Quat::from_rotation_y(rng.f32() * 6.0))
    })
}

fn world_of(ground: SharedShape, props: usize) -> World {
    let mut world = World::new();
    for collider in scatter(props).chain([ground.into()]) {
        world.insert(collider).unwrap();
    }
    world
}

/// `count` colliders: a level floor, and props on it.
pub fn props(count: usize) -> World {
    world_of(SharedShape::halfspace(Vec3::Y), count - 1)
}

/// Gentle hills of 130,000 triangles, 256 m wide, with 7,000 props.
pub fn hills() -> World {
    let height = |x: f32, z: f32| 0.5 * (x * 0.3).sin() * (z * 0.2).cos();
    world_of(terrain(128, height), 7_000)
}

/// Rough ground of a million triangles, with a smooth lane along one edge and one along a diagonal.
pub fn lanes() -> World {
    let mut rng = Rng::with_seed(1);
    let height = |x: f32, z: f32| {
        let is_lane = z <= 1.0 - LANES_HALF_WIDTH || (x - z).abs() <= 2.0;
        let roughness = if is_lane { 0.0 } else { 0.5 * rng.f32() };
        roughness + LANES_SLOPE * (x + z)
    };
    world_of(terrain(LANES_HALF_WIDTH as u32, height), 0)
}

/// A point just over the lanes, measured from the corner where they start.
pub fn over_lanes(from_corner: Vec2) -> Vec3 {
    let Vec2 { x, y: z } = from_corner - LANES_HALF_WIDTH;
    Vec3::new(x, LANES_SLOPE * (x + z) + 0.01, z)
}
