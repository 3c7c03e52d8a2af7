//! The input log, as `test/log.ts` makes it.

use avoidance_parry::glam::{Quat, Vec3};
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::parry3d::utils::Array2;
use serde::Deserialize;

use crate::Failure;

#[derive(Deserialize)]
pub struct Log {
    pub colliders: Vec<Placed>,
    pub people: Vec<Person>,
    /// How many of the first people walk alone. The rest are a crowd.
    pub loners: usize,
    pub ticks: Vec<Tick>,
}

#[derive(Deserialize)]
pub struct Placed {
    pub shape: Shape,
    pub position: Vec3,
    pub rotation: Quat,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Shape {
    Box {
        size: Vec3,
    },
    Sphere {
        radius: f32,
    },
    Capsule {
        radius: f32,
        height: f32,
    },
    Cylinder {
        radius: f32,
        height: f32,
    },
    Hull {
        points: Vec<Vec3>,
    },
    Mesh {
        points: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
    },
    Heightfield {
        rows: Vec<Vec<f32>>,
        side: f32,
    },
}

#[derive(Deserialize)]
pub struct Person {
    pub position: Vec3,
    pub radius: f32,
    pub height: f32,
    pub mass: f32,
}

#[derive(Deserialize)]
pub struct Tick {
    pub dt: f32,
    pub moves: Vec<Move>,
    pub commands: Vec<Command>,
}

#[derive(Deserialize)]
pub struct Move {
    pub collider: usize,
    pub position: Vec3,
    pub rotation: Quat,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    pub stick: Vec3,
    pub jump: bool,
    pub slide: bool,
    pub height: Option<f32>,
    pub knock_back: Option<Vec3>,
}

impl Shape {
    pub fn build(&self) -> Result<SharedShape, Failure> {
        Ok(match self {
            Self::Box { size } => SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
            Self::Sphere { radius } => SharedShape::ball(*radius),
            Self::Capsule { radius, height } => {
                SharedShape::capsule_y(height / 2.0 - radius, *radius)
            }
            Self::Cylinder { radius, height } => SharedShape::cylinder(height / 2.0, *radius),
            Self::Hull { points } => SharedShape::convex_hull(points).ok_or("a flat hull")?,
            Self::Mesh { points, triangles } => {
                SharedShape::trimesh(points.clone(), triangles.clone())?
            }
            Self::Heightfield { rows, side } => {
                let heights = Array2::from_fn(rows.len(), rows[0].len(), |z, x| rows[z][x]);
                SharedShape::heightfield(heights, Vec3::new(*side, 1.0, *side))
            }
        })
    }
}
