//! The worlds that are walked: seven built in, and the user's levels.

use std::f32::consts::TAU;
use std::iter::once;
use std::path::Path;

use avoidance_conformance::scene::{Collider, Heightfield, Mesh, Scene, SceneError, Shape};
use avoidance_core::glam::Vec3;
use fastrand::Rng;

use super::name_of;
use super::walks::{WALKABLE, between};

/// The worlds are the same in every run, whatever the seed of the walks.
const WORLD_SEED: u64 = 7;

/// A world that needs no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum BuiltIn {
    /// Two boxes of 40 m.
    FloorAndWall,
    /// One box of 1000 m.
    HugeFloor,
    /// Two walls that meet at 135° on a floor.
    Corner,
    /// Rolling hills of 128 m, in cells of 1 m.
    Heightfield,
    /// 400 boxes, spheres, capsules and hulls on a floor.
    Clutter,
    /// Bumpy ground as a scan gives it: one mesh of 51,200 triangles, in cells of 10 cm.
    Dense,
    /// 2,000 stones and bricks that lie on each other, most of them low enough to step on.
    Rubble,
}

/// A world, and where in it to walk.
pub struct Arena {
    pub name: String,
    pub scene: Scene,
    /// Walks start at or under these triangles, and turn back at the box round them.
    pub ground: Mesh,
}

impl Arena {
    /// A level file, walked from its floors.
    pub fn load(path: &Path) -> Result<Self, SceneError> {
        let mesh = avoidance_tool::level::load_mesh(path)?;
        let facing = |up: f32| {
            let is_floor = |triangle: &[u32; 3]| {
                let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize]);
                (b - a).cross(c - a).normalize_or_zero().y * up >= WALKABLE
            };
            let floors = mesh.triangles.iter().copied().filter(is_floor);
            Mesh::new(mesh.vertices.clone(), floors.collect())
        };
        // Ceilings face down, but so do the floors of a level that is wound the other way.
        let floors = Some(facing(1.0)).filter(|floors| !floors.triangles.is_empty());
        Ok(Self {
            name: (path.file_stem().unwrap_or_default().to_string_lossy()).into_owned(),
            ground: floors.unwrap_or_else(|| facing(-1.0)),
            scene: Scene::of([Collider::new(mesh)]),
        })
    }
}

impl BuiltIn {
    pub fn arena(self) -> Arena {
        // Each with the half-width and the height of the square over which walks start.
        let (colliders, reach, height) = match self {
            Self::FloorAndWall => (vec![floor(40.0), wall(0.0)], 4.0, 0.0),
            Self::HugeFloor => (vec![floor(1000.0)], 450.0, 0.0),
            Self::Corner => (vec![floor(40.0), wall(22.5), wall(-22.5)], 3.0, 0.0),
            Self::Heightfield => (vec![hills()], 50.0, 3.0),
            Self::Clutter => (clutter(), 20.0, 0.0),
            Self::Dense => (vec![scan()], 6.0, 0.4),
            Self::Rubble => (rubble(), 7.0, 0.5),
        };
        let corner = |(x, z): (f32, f32)| Vec3::new(x * reach, height, z * reach);
        let square = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(corner);
        Arena {
            name: name_of(&self),
            scene: Scene::of(colliders),
            ground: Mesh::new(square.to_vec(), vec![[0, 1, 2], [0, 2, 3]]),
        }
    }
}

fn floor(width: f32) -> Collider {
    Collider::cuboid([width, 1.0, width]).at([0.0, -0.5, 0.0])
}

/// A thick wall whose face runs through (1, 0, 0), turned by `degrees` from facing −x.
fn wall(degrees: f32) -> Collider {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let center = Vec3::new(1.0 + 2.0 * cos, 2.0, -2.0 * sin);
    let wall = Collider::cuboid([4.0, 4.0, 40.0]).at(center);
    wall.turned([0.0, degrees, 0.0])
}

fn hills() -> Collider {
    const CELLS: u8 = 128;
    let height = |x: f32, z: f32| {
        2.0 * (x * 0.15).sin() * (z * 0.11).cos() + 0.25 * (x * 0.7 + z * 0.5).sin()
    };
    let row = |z: u8| (0..=CELLS).map(|x| height(x.into(), z.into())).collect();
    let size = Vec3::new(CELLS.into(), 1.0, CELLS.into());
    Collider::new(Heightfield::new(size, (0..=CELLS).map(row).collect()))
}

fn scan() -> Collider {
    const CELLS: u8 = 160;
    const CELL: f32 = 0.1;
    /// The noise of each vertex, in metres.
    const GRAIN: f32 = 0.01;
    let rng = &mut Rng::with_seed(WORLD_SEED);
    let mut height = |x: u8, z: u8| {
        let (x, z) = (f32::from(x) * CELL, f32::from(z) * CELL);
        0.3 * (x * 0.8).sin() * (z * 0.6).cos() + between(rng, -GRAIN, GRAIN)
    };
    let row = |z: u8| (0..=CELLS).map(|x| height(x, z)).collect();
    let width = f32::from(CELLS) * CELL;
    let size = Vec3::new(width, 1.0, width);
    Collider::new(Heightfield::new(size, (0..=CELLS).map(row).collect()).to_mesh())
}

fn rubble() -> Vec<Collider> {
    let rng = &mut Rng::with_seed(WORLD_SEED);
    let piece = |index: usize| {
        let radius = between(rng, 0.1, 0.3);
        let shape = match index % 2 {
            0 => rock(rng, radius),
            _ => Shape::Box {
                size: Vec3::new(2.0, 0.6, 1.0) * radius,
            },
        };
        let position = within(rng, [-9.0, 0.0, -9.0].into(), [9.0, 0.1, 9.0].into());
        let degrees = within(rng, Vec3::ZERO, Vec3::splat(360.0));
        Collider::new(shape).at(position).turned(degrees)
    };
    once(floor(100.0)).chain((0..2000).map(piece)).collect()
}

/// Only shapes that every peer has: Box3D lacks cylinders and cones.
fn clutter() -> Vec<Collider> {
    let rng = &mut Rng::with_seed(WORLD_SEED);
    let mut colliders = vec![floor(100.0)];
    for index in 0..400 {
        let radius = between(rng, 0.3, 0.9);
        let shape = match index % 4 {
            0 => Shape::Box {
                size: within(rng, Vec3::splat(0.4), Vec3::splat(2.0)),
            },
            1 => Shape::Sphere { radius },
            2 => Shape::Capsule {
                radius: radius / 2.0,
                height: radius * 3.0,
            },
            _ => rock(rng, radius + 0.2),
        };
        let position = within(rng, [-24.0, 0.0, -24.0].into(), [24.0, 0.8, 24.0].into());
        let degrees = within(rng, Vec3::ZERO, Vec3::splat(360.0));
        colliders.push(Collider::new(shape).at(position).turned(degrees));
    }
    colliders
}

/// The hull of sixteen points on a sphere.
fn rock(rng: &mut Rng, radius: f32) -> Shape {
    let on_sphere = |_| {
        let (y, (sin, cos)) = (between(rng, -1.0, 1.0), (rng.f32() * TAU).sin_cos());
        let ring = (1.0 - y * y).sqrt();
        Vec3::new(ring * cos, y, ring * sin) * radius
    };
    let points = (0..16).map(on_sphere).collect();
    Shape::Hull { points }
}

fn within(rng: &mut Rng, low: Vec3, high: Vec3) -> Vec3 {
    low + (high - low) * Vec3::new(rng.f32(), rng.f32(), rng.f32())
}
