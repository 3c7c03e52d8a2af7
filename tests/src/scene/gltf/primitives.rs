//! Turns a glTF mesh's lists, strips and fans into triangles.

use std::collections::HashMap;

use avoidance_core::glam::{DVec3, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;

use super::data::valid;
use super::{Data, Document, Result, check_triangles, item};
use crate::scene::Mesh;
use crate::scene::validate::MAX_VERTICES;

/// The meshes of a file in their own frames, each read once.
pub(super) struct Meshes<'a> {
    document: &'a Document,
    data: Data<'a>,
    meshes: HashMap<usize, Mesh>,
    /// By accessor, since many primitives may share one.
    positions: HashMap<usize, Vec<Vec3>>,
    vertices_read: usize,
    triangles_read: usize,
}

impl<'a> Meshes<'a> {
    pub fn new(document: &'a Document, data: Data<'a>) -> Self {
        Self {
            document,
            data,
            meshes: HashMap::new(),
            positions: HashMap::new(),
            vertices_read: 0,
            triangles_read: 0,
        }
    }

    pub fn get(&mut self, index: usize) -> Result<&Mesh> {
        if !self.meshes.contains_key(&index) {
            let mut mesh = Mesh::default();
            for primitive in &item(&self.document.meshes, index, "mesh")?.primitives {
                self.add(primitive, &mut mesh)?;
            }
            self.meshes.insert(index, mesh);
        }
        Ok(&self.meshes[&index])
    }

    /// Adds the primitive's triangles, and only the vertices that they use.
    fn add(&mut self, primitive: &Primitive, mesh: &mut Mesh) -> Result<()> {
        let Some(positions) = primitive
            .attributes
            .get(&Checked::Valid(Semantic::Positions))
        else {
            return Ok(());
        };
        let triangles = self.triangles(primitive, positions.value())?;
        if triangles.is_empty() {
            return Ok(());
        }
        let (positions, mut numbers) = (self.positions(positions.value())?, HashMap::new());
        for triangle in triangles {
            if let Some(index) = triangle.iter().find(|&&index| index >= positions.len()) {
                let count = positions.len();
                return Err(format!(
                    "a triangle uses vertex {index}, but there are {count}, counted from 0"
                ));
            }
            mesh.triangles.push(triangle.map(|index| {
                *numbers.entry(index).or_insert_with(|| {
                    mesh.vertices.push(positions[index]);
                    mesh.vertices.len() as u32 - 1
                })
            }));
        }
        Ok(())
    }

    /// Points and lines give none.
    fn triangles(&mut self, primitive: &Primitive, positions: usize) -> Result<Vec<[usize; 3]>> {
        let indices = primitive.indices.map(|accessor| accessor.value());
        let length = self.data.count(indices.unwrap_or(positions))?;
        let (count, corners): (usize, fn(usize) -> [usize; 3]) =
            match valid(primitive.mode, "mode")? {
                Mode::Triangles => (length / 3, |n| [3 * n, 3 * n + 1, 3 * n + 2]),
                Mode::TriangleStrip => (length.saturating_sub(2), |n| {
                    [n, n + 1 + n % 2, n + 2 - n % 2]
                }),
                Mode::TriangleFan => (length.saturating_sub(2), |n| [0, n + 1, n + 2]),
                _ => return Ok(Vec::new()),
            };
        self.triangles_read += count;
        check_triangles(self.triangles_read)?;
        let indices = indices.map(|it| self.data.read::<1>(it)).transpose()?;
        let vertex = |place: usize| indices.as_ref().map_or(place, |all| all[place][0] as usize);
        // Strips are joined by triangles that repeat a vertex. Those are not drawn, and must not block.
        let is_drawn = |&[a, b, c]: &[usize; 3]| a != b && b != c && c != a;
        Ok((0..count)
            .map(|n| corners(n).map(vertex))
            .filter(is_drawn)
            .collect())
    }

    fn positions(&mut self, accessor: usize) -> Result<&[Vec3]> {
        if !self.positions.contains_key(&accessor) {
            self.vertices_read += self.data.count(accessor)?;
            if self.vertices_read > MAX_VERTICES {
                return Err(format!(
                    "the level is over the limit of {MAX_VERTICES} vertices"
                ));
            }
            let points = self.data.read(accessor)?.into_iter();
            (self.positions).insert(
                accessor,
                points.map(|it| DVec3::from(it).as_vec3()).collect(),
            );
        }
        Ok(&self.positions[&accessor])
    }
}
