//! Turns a glTF mesh's lists, strips and fans into triangles.

use std::collections::HashMap;
use std::rc::Rc;

use avoidance_core::glam::{DAffine3, Vec3};

use super::document::{Attributes, Primitive, Whole};
use super::draco::Unpacked;
use super::pose::Pose;
use super::{Data, Document, Result, check_triangles, item};
use avoidance_conformance::scene::MAX_VERTICES;
use avoidance_conformance::scene::Mesh;

/// The `mode` of a list of triangles. Those below it are points and lines.
const LIST: usize = 4;
const STRIP: usize = 5;
const FAN: usize = 6;

/// The meshes of a file in their own frames.
pub(super) struct Meshes<'a> {
    document: &'a Document,
    pub data: Data<'a>,
    /// Those that no node has bent, each read once.
    shared: HashMap<usize, Rc<Mesh>>,
    /// By accessor, since many primitives may share one.
    positions: HashMap<usize, Rc<Vec<Vec3>>>,
    vertices_kept: usize,
    triangles_read: usize,
}

/// A primitive's attributes, in its accessors or in its Draco data.
pub(super) struct Vertices<'a> {
    pub primitive: &'a Primitive,
    draco: Option<(Unpacked, &'a Attributes)>,
}

impl<'a> Vertices<'a> {
    fn new(primitive: &'a Primitive, data: &mut Data) -> Result<Self> {
        let extensions = primitive.extensions.as_ref();
        let draco = match extensions.and_then(|it| it.draco.as_ref()) {
            Some(draco) => Some((data.unpack_draco(draco.buffer_view)?, &draco.attributes)),
            None => None,
        };
        Ok(Self { primitive, draco })
    }

    /// The attribute that `pick` chooses, if the primitive has it.
    pub fn read<const N: usize>(
        &self,
        data: &mut Data,
        pick: impl Fn(&Attributes) -> Option<Whole>,
    ) -> Result<Option<Vec<[f64; N]>>> {
        let packed = (self.draco.as_ref()).and_then(|(all, ids)| Some((all, pick(ids)?)));
        let read = |accessor| match packed {
            Some((all, id)) => data.as_meant(accessor, all.read(id)?),
            None => data.read(accessor),
        };
        pick(&self.primitive.attributes).map(read).transpose()
    }
}

impl<'a> Meshes<'a> {
    pub fn new(document: &'a Document, data: Data<'a>) -> Self {
        Self {
            document,
            data,
            shared: HashMap::new(),
            positions: HashMap::new(),
            vertices_kept: 0,
            triangles_read: 0,
        }
    }

    /// A mesh in the pose that it has of itself.
    pub fn shared(&mut self, Whole(index): Whole) -> Result<Rc<Mesh>> {
        if !self.shared.contains_key(&index) {
            let mesh = self.posed(Whole(index), None, Vec::new())?;
            self.shared.insert(index, Rc::new(mesh));
        }
        Ok(self.shared[&index].clone())
    }

    /// A mesh with a node's `weights` in place of its own, and bent by `joints`.
    pub fn posed(
        &mut self,
        Whole(index): Whole,
        weights: Option<&[f64]>,
        joints: Vec<DAffine3>,
    ) -> Result<Mesh> {
        let source = item(&self.document.meshes, index, "mesh")?;
        let weights = weights.or(source.weights.as_deref()).unwrap_or_default();
        let (pose, mut mesh) = (Pose { weights, joints }, Mesh::default());
        self.data.spend(source.primitives.len())?;
        for primitive in &source.primitives {
            self.add(primitive, &pose, &mut mesh)?;
        }
        Ok(mesh)
    }

    fn add(&mut self, primitive: &Primitive, pose: &Pose, mesh: &mut Mesh) -> Result<()> {
        let mode = primitive.mode.map_or(LIST, |it| it.0);
        let Some(accessor) = primitive.attributes.position.filter(|_| mode >= LIST) else {
            return Ok(());
        };
        let vertices = Vertices::new(primitive, &mut self.data)?;
        let mut triangles = match &vertices.draco {
            Some((unpacked, _)) => unpacked.triangles(),
            None => self.triangles(mode, primitive.indices, accessor)?,
        };
        self.triangles_read += triangles.len();
        check_triangles(self.triangles_read)?;
        // Strips are joined by triangles that repeat a vertex. Those are not drawn, and must not block.
        triangles.retain(|&[a, b, c]| a != b && b != c && c != a);
        if triangles.is_empty() {
            return Ok(());
        }
        let positions = self.positions(&vertices, accessor, pose)?;
        add_triangles(mesh, &triangles, &positions)
    }

    fn triangles(
        &mut self,
        mode: usize,
        indices: Option<Whole>,
        positions: Whole,
    ) -> Result<Vec<[usize; 3]>> {
        let length = self.data.count(indices.unwrap_or(positions))?;
        let (count, corners): (usize, fn(usize) -> [usize; 3]) = match mode {
            LIST => (length / 3, |n| [3 * n, 3 * n + 1, 3 * n + 2]),
            STRIP => (length.saturating_sub(2), |n| {
                [n, n + 1 + n % 2, n + 2 - n % 2]
            }),
            FAN => (length.saturating_sub(2), |n| [0, n + 1, n + 2]),
            _ => return Err("its `mode` is not one that glTF has".into()),
        };
        check_triangles(count)?;
        let indices = indices.map(|it| self.data.read::<1>(it)).transpose()?;
        let vertex = |place: usize| indices.as_ref().map_or(place, |all| all[place][0] as usize);
        Ok((0..count).map(|n| corners(n).map(vertex)).collect())
    }

    fn positions(
        &mut self,
        vertices: &Vertices,
        accessor: Whole,
        pose: &Pose,
    ) -> Result<Rc<Vec<Vec3>>> {
        if vertices.draco.is_some() || !pose.is_plain() {
            return pose.positions(vertices, &mut self.data).map(Rc::new);
        }
        if !self.positions.contains_key(&accessor.0) {
            self.vertices_kept += self.data.count(accessor)?;
            if self.vertices_kept > MAX_VERTICES {
                return Err(format!(
                    "the level is over the limit of {MAX_VERTICES} vertices"
                ));
            }
            let positions = pose.positions(vertices, &mut self.data)?;
            self.positions.insert(accessor.0, Rc::new(positions));
        }
        Ok(self.positions[&accessor.0].clone())
    }
}

/// Adds only the vertices that the triangles use.
fn add_triangles(mesh: &mut Mesh, triangles: &[[usize; 3]], positions: &[Vec3]) -> Result<()> {
    let (count, mut numbers) = (positions.len(), HashMap::new());
    for triangle in triangles {
        if let Some(index) = triangle.iter().find(|&&index| index >= count) {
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
