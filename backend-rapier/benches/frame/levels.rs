//! The worlds, and where walkers start in them.

use std::path::Path;

use avoidance_rapier::glam::{Vec3, vec3};
use avoidance_rapier::rapier3d::prelude::*;
use avoidance_rapier::{Character, View, refresh};
use fastrand::Rng;

/// Of the made-up levels, in metres. A thousand walkers then have ten square metres each.
const HALF_WIDTH: f32 = 50.0;

pub struct Level {
    pub name: String,
    solids: Vec<(SharedShape, Vec3)>,
    /// The centres of loose crates.
    crates: Vec<Vec3>,
}

impl Level {
    fn new(name: &str, solids: impl IntoIterator<Item = (SharedShape, Vec3)>) -> Self {
        let (name, solids) = (name.into(), solids.into_iter().collect());
        Self {
            name,
            solids,
            crates: Vec::new(),
        }
    }

    pub fn floor() -> Self {
        let slab = SharedShape::cuboid(HALF_WIDTH, 0.5, HALF_WIDTH);
        Self::new("box", [(slab, Vec3::ZERO)])
    }

    /// The floor with 900 fixed posts.
    pub fn posts() -> Self {
        let post = SharedShape::cuboid(0.3, 1.5, 0.3);
        let place = |index: u16| (f32::from(index) / 15.0 - 1.0) * HALF_WIDTH;
        let posts = (0..900).map(|it| (post.clone(), vec3(place(it % 30), 2.0, place(it / 30))));
        Self::new("posts", Self::floor().solids.into_iter().chain(posts))
    }

    /// The floor with 900 crates of 12.5 kg, which characters push and bare steps take for walls.
    pub fn crates() -> Self {
        let centers = Self::posts()
            .solids
            .into_iter()
            .skip(1)
            .map(|it| (it.1 * 0.98).with_y(1.0));
        Self {
            crates: centers.collect(),
            ..Self::new("crates", Self::floor().solids)
        }
    }

    /// Gentle hills, with two triangles to each square metre.
    pub fn hills() -> Self {
        let side = 2 * HALF_WIDTH as u32 + 1;
        let vertices = (0..side * side).map(|index| {
            let [x, z] = [index % side, index / side].map(|it| it as f32 - HALF_WIDTH);
            vec3(x, 0.5 * (x * 0.3).sin() * (z * 0.2).cos(), z)
        });
        let cells = (0..side * (side - 1)).filter(|index| index % side < side - 1);
        let triangles = cells.flat_map(|a| [[a, a + side, a + 1], [a + 1, a + side, a + side + 1]]);
        let mesh = SharedShape::trimesh(vertices.collect(), triangles.collect());
        Self::new("hills", [(mesh.expect("it has triangles"), Vec3::ZERO)])
    }

    /// An OBJ file in metres with +Y up, as one mesh.
    pub fn read(path: &Path) -> Result<Self, Box<dyn std::error::Error>> {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for tobj::Model { mesh, .. } in tobj::load_obj(path, &tobj::GPU_LOAD_OPTIONS)?.0 {
            let first = u32::try_from(vertices.len())?;
            triangles
                .extend((mesh.indices.as_chunks::<3>().0.iter()).map(|it| it.map(|it| it + first)));
            vertices.extend(
                mesh.positions
                    .as_chunks()
                    .0
                    .iter()
                    .copied()
                    .map(Vec3::from_array),
            );
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self::new(
            &name,
            [(SharedShape::trimesh(vertices, triangles)?, Vec3::ZERO)],
        ))
    }

    pub fn world(&self) -> PhysicsWorld {
        let mut world = PhysicsWorld::new();
        for (shape, position) in &self.solids {
            let body = RigidBodyBuilder::fixed().translation(*position);
            world.insert(body, ColliderBuilder::new(shape.clone()).density(0.0));
        }
        for &center in &self.crates {
            let block = ColliderBuilder::cuboid(0.5, 0.5, 0.5).mass(12.5);
            world.insert(RigidBodyBuilder::dynamic().translation(center), block);
        }
        world
    }

    /// Places on walkable ground, clear of the level and of each other. `None` if it has no room for so many.
    pub fn starts(&self, character: &Character, count: usize) -> Option<Vec<Vec3>> {
        let (mut world, mut rng, mut starts) =
            (self.world(), Rng::with_seed(1), Vec::<Vec3>::new());
        refresh(&mut world);
        let (view, bounds) = (View::new(&world), world.query_pipeline().bvh.root_aabb());
        for _ in 0..count * 1000 {
            let feet =
                bounds.mins + (bounds.extents() + Vec3::Y) * vec3(rng.f32(), rng.f32(), rng.f32());
            let state = character.spawn(feet);
            if character
                .fits(&view, &state, feet, state.height())
                .ok()?
                .blocker()
                .is_none()
                && let Some(ground) = character.ground_below(&view, &state, 5.0).ok()?
                && ground.is_walkable
                && let feet = feet - Vec3::Y * ground.distance
                && starts
                    .iter()
                    .all(|it| it.distance(feet) > 2.5 * character.radius())
            {
                starts.push(feet);
            }
            if starts.len() == count {
                return Some(starts);
            }
        }
        None
    }
}
