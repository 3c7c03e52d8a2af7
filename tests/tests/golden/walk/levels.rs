//! The levels. Each is about 8 m across, and its first solid is the floor.

use avoidance_core::glam::{Quat, Vec3, vec3};
use avoidance_parry::parry3d::math::{IVector, Pose};
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::parry3d::utils::Array2;

use super::numbers::{Random, rotation};
use super::worlds::Solid;

fn solid(shape: SharedShape, position: [f32; 3]) -> Solid {
    Solid {
        shape,
        position: position.into(),
        rotation: Quat::IDENTITY,
        linear: Vec3::ZERO,
        angular: Vec3::ZERO,
    }
}

fn block([x, y, z]: [f32; 3], position: [f32; 3]) -> Solid {
    solid(SharedShape::cuboid(x / 2.0, y / 2.0, z / 2.0), position)
}

fn turned(solid: Solid, [x, y, z]: [f64; 3]) -> Solid {
    let rotation = rotation(x, y, z);
    Solid { rotation, ..solid }
}

fn moving(solid: Solid, linear: Vec3, angular: Vec3) -> Solid {
    Solid {
        linear,
        angular,
        ..solid
    }
}

fn on_a_floor(solids: impl IntoIterator<Item = Solid>) -> Vec<Solid> {
    let floor = block([60.0, 1.0, 60.0], [0.0, -0.5, 0.0]);
    [floor].into_iter().chain(solids).collect()
}

/// Every kind of shape, by name.
pub fn shapes() -> [(&'static str, SharedShape); 15] {
    let (corners, faces) = octahedron();
    let hull = SharedShape::convex_mesh(corners.clone(), &faces).unwrap();
    let round_hull = SharedShape::round_convex_mesh(corners, &faces, 0.1).unwrap();
    [
        ("box", SharedShape::cuboid(1.0, 0.8, 0.6)),
        ("sphere", SharedShape::ball(1.0)),
        ("capsule", SharedShape::capsule_y(0.6, 0.6)),
        ("cylinder", SharedShape::cylinder(0.8, 0.9)),
        ("cone", SharedShape::cone(0.8, 1.1)),
        ("hull", hull),
        ("round_box", SharedShape::round_cuboid(0.8, 0.6, 0.5, 0.2)),
        ("round_cylinder", SharedShape::round_cylinder(0.7, 0.8, 0.1)),
        ("round_cone", SharedShape::round_cone(0.7, 1.0, 0.1)),
        ("round_hull", round_hull),
        ("mesh", mesh()),
        ("heightfield", heightfield(5, vec3(3.0, 0.8, 3.0))),
        ("plane", SharedShape::halfspace(Vec3::Y)),
        ("voxels", voxels()),
        ("compound", compound()),
    ]
}

/// Given with its faces, since parry finds a hull by way of trigonometry.
fn octahedron() -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let corners = vec![
        vec3(1.2, 0.0, 0.1),
        vec3(0.1, 0.1, -1.0),
        vec3(-1.1, 0.0, 0.0),
        vec3(0.0, -0.1, 1.3),
        vec3(0.1, 0.8, 0.0),
        vec3(0.0, -0.9, 0.1),
    ];
    let faces = (0..4).flat_map(|at| [[at, (at + 1) % 4, 4], [(at + 1) % 4, at, 5]]);
    (corners, faces.collect())
}

fn mesh() -> SharedShape {
    const SIDE: u32 = 6;
    let mut random = Random::new();
    let jitter = [vec3(-1.6, 0.0, -1.6), vec3(-1.4, 0.7, -1.4)];
    let vertex = |at| vec3((at % SIDE) as f32, 0.0, (at / SIDE) as f32) * 0.6;
    let vertices = (0..SIDE * SIDE).map(|at| vertex(at) + random.point(jitter));
    let cells = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE < SIDE - 1);
    let halves = |at| [[at, at + SIDE, at + 1], [at + 1, at + SIDE, at + SIDE + 1]];
    SharedShape::trimesh(vertices.collect(), cells.flat_map(halves).collect()).unwrap()
}

fn heightfield(side: usize, size: Vec3) -> SharedShape {
    let mut random = Random::new();
    let heights = (0..side * side).map(|_| random.fraction()).collect();
    SharedShape::heightfield(Array2::new(side, side, heights), size)
}

fn voxels() -> SharedShape {
    let column = |(x, z): (i32, i32)| (0..=(x + z).abs()).map(move |y| IVector::new(x, y, z));
    let columns = (-2..2).flat_map(|x| (-2..2).map(move |z| (x, z)));
    let cells: Vec<_> = columns.flat_map(column).collect();
    SharedShape::voxels(vec3(0.6, 0.25, 0.6), &cells)
}

fn compound() -> SharedShape {
    let at = |x, y, z| Pose::from_parts(vec3(x, y, z), Quat::IDENTITY);
    SharedShape::compound(vec![
        (at(0.0, 0.0, 0.0), SharedShape::cuboid(1.2, 0.2, 0.5)),
        (at(0.8, 0.6, 0.0), SharedShape::ball(0.5)),
        (at(-0.7, 0.5, 0.4), SharedShape::cylinder(0.7, 0.3)),
    ])
}

/// The shape upright, leaning by 27°, and sunk into the floor.
pub fn three_of(shape: &SharedShape) -> Vec<Solid> {
    on_a_floor([
        solid(shape.clone(), [-1.5, 0.1, -1.0]),
        turned(solid(shape.clone(), [1.5, 0.6, -0.5]), [0.1, 0.3, 0.23]),
        turned(solid(shape.clone(), [0.0, -0.6, 1.8]), [-0.05, -0.4, 0.0]),
    ])
}

/// A pyramid of stairs whose rises are on both sides of the default step height, with a wall and a
/// ramp of 28°.
pub fn stairs() -> Vec<Solid> {
    let treads = [(7.0, 0.15), (6.2, 0.4), (5.6, 0.6), (4.4, 0.89), (2.0, 1.3)];
    let tread = |(side, top): (f32, f32)| block([side, top, side], [0.0, top / 2.0, 0.0]);
    let wall = block([0.2, 4.0, 3.0], [2.5, 2.0, 0.0]);
    let ramp = turned(block([1.5, 0.2, 3.0], [-1.0, 0.7, 3.0]), [0.25, 0.0, 0.0]);
    on_a_floor(treads.map(tread).into_iter().chain([wall, ramp]))
}

/// A table to fall from, a kerb, ramps of 23° and 58°, a sharp corner, and a low roof.
pub fn course() -> Vec<Solid> {
    on_a_floor([
        block([2.5, 1.0, 2.5], [-2.0, 0.5, -2.0]),
        block([3.0, 0.2, 1.5], [0.0, 0.1, 0.5]),
        turned(block([3.0, 0.2, 2.0], [0.5, 0.3, -2.0]), [0.0, 0.0, -0.2]),
        turned(block([3.0, 0.2, 2.0], [3.0, 0.8, 0.5]), [0.0, 0.0, 0.55]),
        turned(block([3.0, 3.0, 0.1], [1.5, 1.5, 3.2]), [0.0, 0.15, 0.0]),
        turned(block([3.0, 3.0, 0.1], [1.5, 1.5, 2.2]), [0.0, -0.15, 0.0]),
        block([2.5, 0.2, 2.0], [-2.2, 1.6, 2.0]),
        block([2.0, 0.2, 2.0], [-0.5, 2.5, 0.5]),
    ])
}

/// Two steep faces whose crease slopes gently.
pub fn gully() -> Vec<Solid> {
    let face = |side: f64| {
        let slab = block([8.0, 0.2, 12.0], [0.0, 0.6, 0.0]);
        turned(slab, [0.05, 0.03 * side, 0.55 * side])
    };
    on_a_floor([face(1.0), face(-1.0)])
}

pub fn rough_ground() -> Vec<Solid> {
    let field = heightfield(25, vec3(12.0, 0.5, 12.0));
    on_a_floor([solid(field, [0.0, 0.1, 0.0])])
}

/// A ball of radius 3 about the origin, far above the floor.
pub fn planet() -> Vec<Solid> {
    vec![
        block([60.0, 1.0, 60.0], [0.0, -30.0, 0.0]),
        solid(SharedShape::ball(3.0), [0.0; 3]),
        block([6.4, 0.8, 0.8], [0.0; 3]),
    ]
}

/// Shelves to jump through, one of which rises and sinks.
pub fn shelves() -> Vec<Solid> {
    let lift = block([3.0, 0.1, 3.0], [2.0, 0.5, 2.0]);
    on_a_floor([
        block([5.0, 0.1, 4.0], [-1.0, 0.7, -1.0]),
        block([4.0, 0.1, 5.0], [0.0, 1.4, 0.0]),
        moving(lift, Vec3::Y, Vec3::ZERO),
    ])
}

/// A deck that moves, under a beam and beside a post that do not.
pub fn platform(linear: Vec3, angular: Vec3) -> Vec<Solid> {
    on_a_floor([
        moving(block([6.0, 0.4, 6.0], [0.0, 0.05, 0.0]), linear, angular),
        solid(SharedShape::cylinder(2.0, 0.3), [1.5, 2.0, 1.0]),
        block([1.0, 0.3, 8.0], [-2.0, 2.8, 0.0]),
    ])
}

/// A wall that closes on another, and a bar that sweeps round.
pub fn pushers() -> Vec<Solid> {
    let piston = block([0.5, 3.0, 4.0], [0.0, 1.5, -2.0]);
    let bar = block([4.0, 1.0, 0.3], [0.0, 0.8, 2.0]);
    on_a_floor([
        moving(piston, Vec3::X * 2.0, Vec3::ZERO),
        block([0.5, 3.0, 4.0], [2.6, 1.5, -2.0]),
        moving(bar, Vec3::ZERO, Vec3::Y * 1.5),
    ])
}

/// Solids to start inside, one of them too large to get out of.
pub fn rocks() -> Vec<Solid> {
    on_a_floor([
        block([12.0, 12.0, 12.0], [-6.5, 1.0, 0.0]),
        solid(SharedShape::cylinder(1.0, 1.0), [1.0, 1.0, -2.0]),
        solid(SharedShape::ball(1.0), [1.0, 0.8, 0.0]),
        solid(mesh(), [1.5, 0.5, 2.0]),
        solid(voxels(), [2.5, 0.5, -0.5]),
        block([6.0, 0.3, 3.0], [1.0, 1.7, 2.0]),
    ])
}
