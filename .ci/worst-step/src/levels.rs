//! Ordinary walks, to show that what speeds up the worst step does not slow the usual one.

use std::error::Error;

use current::glam::{Quat, Vec3};
use current::parry3d::shape::{HeightField, SharedShape};
use current::parry3d::utils::Array2;
use fastrand::Rng;

use crate::scenes::{Placed, RADIUS, Scene, Walk, at, floor, heading};

pub const WALKS: usize = 150;

/// A walk, a run and a dash, in metres a second.
const SPEEDS: [f32; 3] = [1.5, 5.0, 30.0];

/// A walk has two legs of this many steps.
const LEG: usize = 30;

/// The built-in worlds and the levels in `files`.
pub fn all(files: &[&str]) -> Result<Vec<Scene>, Box<dyn Error>> {
    let levels = files.iter().map(|file| load(file, WALKS));
    built_in(WALKS).into_iter().map(Ok).chain(levels).collect()
}

pub fn built_in(walks: usize) -> Vec<Scene> {
    let wall = at(
        SharedShape::cuboid(2.0, 2.0, 50.0),
        Vec3::new(3.0, 2.0, 0.0),
    );
    let within = |reach: f32, y: f32| move |rng: &mut Rng| (vector(rng) * reach).with_y(y);
    vec![
        scene(
            "floor and wall",
            vec![floor(), wall],
            walks,
            within(4.0, 0.0),
        ),
        scene("hills", vec![hills()], walks, within(30.0, 3.0)),
        scene("clutter", clutter(1), walks, within(20.0, 0.0)),
        scene("rubble", rubble(), walks, within(6.0, 1.0)),
    ]
}

/// The clutter, 500 times over.
pub fn city(walks: usize) -> Scene {
    let spot = |rng: &mut Rng| (vector(rng) * 500.0).with_y(0.0);
    scene("city", clutter(500), walks, spot)
}

/// A level with walks from its floors. Only the vertices and faces of the OBJ file are read.
pub fn load(path: &str, walks: usize) -> Result<Scene, Box<dyn Error>> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for line in text.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["v", x, y, z, ..] => vertices.push(Vec3::new(x.parse()?, y.parse()?, z.parse()?)),
            ["f", ref corners @ ..] if corners.len() >= 3 => {
                let index = |corner: &&str| {
                    let number = corner.split('/').next()?.parse::<u32>().ok()?;
                    number
                        .checked_sub(1)
                        .filter(|&it| (it as usize) < vertices.len())
                };
                let fan: Option<Vec<u32>> = corners.iter().map(index).collect();
                let fan =
                    fan.ok_or_else(|| format!("{path}: \"{line}\" names no earlier vertex"))?;
                triangles.extend(fan[1..].windows(2).map(|edge| [fan[0], edge[0], edge[1]]));
            }
            _ => {}
        }
    }
    let corners = triangles
        .iter()
        .map(|it| it.map(|index| vertices[index as usize]));
    let floors: Vec<Vec3> = corners
        .filter(|&[a, b, c]| (b - a).cross(c - a).normalize_or_zero().y > 0.71)
        .map(|[a, b, c]| (a + b + c) / 3.0)
        .collect();
    let mesh = at(SharedShape::trimesh(vertices, triangles)?, Vec3::ZERO);
    let name = path.rsplit('/').next().unwrap_or(path);
    let scene = scene(name, vec![mesh], walks, |rng| {
        *rng.choice(&floors).unwrap_or(&Vec3::NAN)
    });
    match scene.walks.is_empty() {
        true => Err(format!("{path} has no floor with room to stand").into()),
        false => Ok(scene),
    }
}

/// Walks that start on the ground near those of the `spot`s that have room.
fn scene(
    name: &str,
    colliders: Vec<Placed>,
    walks: usize,
    spot: impl Fn(&mut Rng) -> Vec3,
) -> Scene {
    use current::{Capsule, Collider, PhysicsQuery, World};
    let (mut world, rng) = (World::new(), &mut Rng::with_seed(1));
    for (shape, position, rotation) in colliders.iter().cloned() {
        let collider = Collider::new(shape).with_position(position);
        world.insert(collider.with_rotation(rotation)).unwrap();
    }
    let land = |spot: Vec3| {
        let feet = spot + Vec3::Y * 0.3;
        let roomy = Capsule::new(feet + Vec3::Y * 0.9, Vec3::Y * 0.5, RADIUS + 0.025);
        let hit = world.capsule_cast(&roomy, Vec3::NEG_Y, 10.0, &|_| true)?;
        (hit.distance > 0.0 && hit.normal.y > 0.71).then(|| feet - Vec3::Y * hit.distance)
    };
    let spots = (0..100 * walks).map(|_| spot(rng));
    let starts: Vec<Vec3> = spots.filter_map(land).take(walks).collect();
    let walk = |(start, &speed)| Walk {
        start,
        velocities: [(); 2].map(|()| [heading(rng.f32(), speed); LEG]).concat(),
    };
    Scene {
        name: name.into(),
        colliders,
        walks: starts
            .into_iter()
            .zip(SPEEDS.iter().cycle())
            .map(walk)
            .collect(),
        is_stuck: None,
    }
}

/// Each part lies between −1 and 1.
fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| 2.0 * rng.f32() - 1.0))
}

fn hills() -> Placed {
    const SIDE: usize = 129;
    let height = |index: usize| {
        let (x, z) = ((index / SIDE) as f32, (index % SIDE) as f32);
        2.0 * (x * 0.15).sin() * (z * 0.11).cos() + 0.25 * (x * 0.7 + z * 0.5).sin()
    };
    let heights = Array2::new(SIDE, SIDE, (0..SIDE * SIDE).map(height).collect());
    let field = HeightField::new(heights, Vec3::new(128.0, 1.0, 128.0));
    at(SharedShape::new(field), Vec3::ZERO)
}

/// Boxes, spheres, capsules, cylinders and hulls on a floor, 400 for each of `blocks`.
fn clutter(blocks: u16) -> Vec<Placed> {
    let (rng, width) = (&mut Rng::with_seed(7), f32::from(blocks).sqrt());
    let place = |index: usize| {
        let size = 0.6 + 0.3 * vector(rng);
        let shape = match index % 5 {
            0 => SharedShape::cuboid(size.x, size.y, size.z),
            1 => SharedShape::ball(size.x),
            2 => SharedShape::capsule_y(size.x, size.x / 2.0),
            3 => SharedShape::cylinder(size.x, size.y),
            _ => {
                let rock = [(); 16].map(|()| vector(rng).normalize() * (size.x + 0.2));
                SharedShape::convex_hull(&rock).unwrap()
            }
        };
        let position = vector(rng) * Vec3::new(24.0 * width, 0.4, 24.0 * width) + Vec3::Y * 0.4;
        (shape, position, Quat::from_scaled_axis(3.0 * vector(rng)))
    };
    let floor = at(
        SharedShape::cuboid(50.0 * width, 0.5, 50.0 * width),
        Vec3::NEG_Y * 0.5,
    );
    (0..400 * usize::from(blocks))
        .map(place)
        .chain([floor])
        .collect()
}

/// Overlapping stones and bricks on a floor, most of them low enough to step on.
fn rubble() -> Vec<Placed> {
    let rng = &mut Rng::with_seed(9);
    let place = |index: usize| {
        let size = 0.16 + 0.08 * vector(rng);
        let shape = match index % 2 {
            0 => SharedShape::cuboid(size.x, size.y / 2.0, size.z),
            _ => {
                let stone = [(); 12].map(|()| vector(rng).normalize() * size);
                SharedShape::convex_hull(&stone).unwrap()
            }
        };
        let position = vector(rng) * Vec3::new(9.0, 0.05, 9.0) + Vec3::Y * 0.05;
        (shape, position, Quat::from_scaled_axis(3.0 * vector(rng)))
    };
    (0..2000).map(place).chain([floor()]).collect()
}
