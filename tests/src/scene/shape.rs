use std::path::PathBuf;
use std::sync::Arc;

use avoidance_core::glam::{IVec3, Vec3};

use super::Pose;

/// A collider's shape, in its own frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A box about its centre.
    Box {
        /// Whole extents.
        size: Vec3,
    },
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A capsule along Y.
    Capsule {
        /// Its radius.
        radius: f32,
        /// Tip to tip.
        height: f32,
    },
    /// A cylinder along Y.
    Cylinder {
        /// Its radius.
        radius: f32,
        /// Cap to cap.
        height: f32,
    },
    /// A cone with its tip at `height / 2` on Y and its base at `-height / 2`.
    Cone {
        /// The base's radius.
        radius: f32,
        /// Base to tip.
        height: f32,
    },
    /// The convex hull of some points.
    Hull {
        /// At least four, not all in one plane.
        points: Vec<Vec3>,
    },
    /// A box, cylinder, cone or hull, grown outward on every side.
    Rounded {
        /// The shape before it grows.
        inner: Box<Shape>,
        /// How far it grows.
        radius: f32,
    },
    /// Two-sided triangles.
    Mesh(Arc<Mesh>),
    /// Two-sided triangles over a grid.
    Heightfield(Arc<Heightfield>),
    /// The solid half-space below y = 0.
    Plane,
    /// Solid cells of a grid. Cell `c` spans from `c * size` to `(c + 1) * size`.
    Voxels {
        /// The extents of one cell.
        size: Vec3,
        /// The cells that are filled.
        cells: Vec<IVec3>,
    },
    /// Convex shapes that make one collider.
    Compound {
        /// At least one.
        parts: Vec<Part>,
    },
}

/// One convex shape of a compound.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// Its shape.
    pub shape: Shape,
    /// Its place in the compound.
    pub position: Vec3,
    /// Degrees about the compound's X, then Y, then Z.
    pub rotation: Vec3,
}

impl Part {
    /// A part from its fields.
    pub fn new(shape: Shape, position: Vec3, rotation: Vec3) -> Self {
        Self {
            shape,
            position,
            rotation,
        }
    }

    /// Where it stands in the compound.
    pub fn pose(&self) -> Pose {
        Pose::from_degrees(self.position, self.rotation)
    }
}

/// A triangle mesh.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The corners.
    pub vertices: Vec<Vec3>,
    /// Three indices into `vertices` each.
    pub triangles: Vec<[u32; 3]>,
    /// The file that holds exactly this mesh, which a written scene then refers to.
    pub file: Option<PathBuf>,
}

impl Mesh {
    /// A mesh that belongs to no file.
    pub fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Self {
        Self {
            vertices,
            triangles,
            file: None,
        }
    }

    /// The surface of a box with whole extents `size`, wound outward.
    pub fn cuboid(size: Vec3) -> Self {
        let side = |corner: u32, bit: u32| if corner & bit == 0 { -0.5 } else { 0.5 };
        let vertices = (0..8).map(|c| Vec3::new(side(c, 1), side(c, 2), side(c, 4)) * size);
        let faces = [
            [0, 4, 6, 2],
            [1, 3, 7, 5],
            [0, 1, 5, 4],
            [2, 6, 7, 3],
            [0, 2, 3, 1],
            [4, 5, 7, 6],
        ];
        let halves = |[a, b, c, d]: [u32; 4]| [[a, b, c], [a, c, d]];
        let triangles = faces.into_iter().flat_map(halves);
        Self::new(vertices.collect(), triangles.collect())
    }

    /// The corners of each triangle.
    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        let corners = |triangle: &[u32; 3]| triangle.map(|index| self.vertices[index as usize]);
        self.triangles.iter().map(corners)
    }

    /// The same triangles with every vertex put through `place`.
    #[must_use]
    pub fn mapped(&self, place: impl Fn(Vec3) -> Vec3) -> Self {
        let vertices = self.vertices.iter().map(|&vertex| place(vertex));
        Self::new(vertices.collect(), self.triangles.clone())
    }
}

/// Heights over a grid that is centred on the origin. Each cell is cut along the diagonal from its
/// (−x, +z) corner to its (+x, −z) corner.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heightfield {
    /// The whole extents along X and Z, and in Y a factor on the heights.
    pub size: Vec3,
    /// Rows from −z to +z, each from −x to +x. At least two by two.
    pub heights: Vec<Vec<f32>>,
}

impl Heightfield {
    /// A heightfield from its fields.
    pub fn new(size: Vec3, heights: Vec<Vec<f32>>) -> Self {
        Self { size, heights }
    }

    /// The same surface as a mesh, wound upward.
    pub fn to_mesh(&self) -> Mesh {
        let rows = self.heights.len() as u32;
        let columns = self.heights.first().map_or(0, Vec::len) as u32;
        let spread = |index: u32, count: u32| index as f32 / (count - 1) as f32 - 0.5;
        let mut mesh = Mesh::default();
        for (row, heights) in (0..).zip(&self.heights) {
            for (column, &height) in (0..).zip(heights) {
                let vertex = Vec3::new(spread(column, columns), height, spread(row, rows));
                mesh.vertices.push(vertex * self.size);
                if row + 1 < rows && column + 1 < columns {
                    let near = row * columns + column;
                    let far = near + columns;
                    mesh.triangles.push([near, far, near + 1]);
                    mesh.triangles.push([far, far + 1, near + 1]);
                }
            }
        }
        mesh
    }
}

impl From<Mesh> for Shape {
    fn from(mesh: Mesh) -> Self {
        Self::Mesh(Arc::new(mesh))
    }
}

impl From<Heightfield> for Shape {
    fn from(heightfield: Heightfield) -> Self {
        Self::Heightfield(Arc::new(heightfield))
    }
}

impl Shape {
    /// Its `shape` key in a scene file.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Box { .. } => "box",
            Self::Sphere { .. } => "sphere",
            Self::Capsule { .. } => "capsule",
            Self::Cylinder { .. } => "cylinder",
            Self::Cone { .. } => "cone",
            Self::Hull { .. } => "hull",
            Self::Rounded { inner, .. } => inner.name(),
            Self::Mesh(_) => "mesh",
            Self::Heightfield(_) => "heightfield",
            Self::Plane => "plane",
            Self::Voxels { .. } => "voxels",
            Self::Compound { .. } => "compound",
        }
    }

    /// This box, cylinder, cone or hull, grown outward by `radius`.
    #[must_use]
    pub fn rounded(self, radius: f32) -> Self {
        let inner = Box::new(self);
        Self::Rounded { inner, radius }
    }

    /// The same shape with every length multiplied by `factor`.
    #[must_use]
    pub fn scaled(&self, factor: f32) -> Self {
        let mut shape = self.clone();
        if factor == 1.0 {
            return shape;
        }
        match &mut shape {
            Self::Box { size } | Self::Voxels { size, .. } => *size *= factor,
            Self::Sphere { radius } => *radius *= factor,
            Self::Capsule { radius, height }
            | Self::Cylinder { radius, height }
            | Self::Cone { radius, height } => {
                *radius *= factor;
                *height *= factor;
            }
            Self::Hull { points } => points.iter_mut().for_each(|point| *point *= factor),
            Self::Rounded { inner, radius } => {
                **inner = inner.scaled(factor);
                *radius *= factor;
            }
            Self::Mesh(mesh) => *mesh = Arc::new(mesh.mapped(|vertex| vertex * factor)),
            Self::Heightfield(field) => Arc::make_mut(field).size *= factor,
            Self::Plane => {}
            Self::Compound { parts } => {
                for part in parts {
                    part.shape = part.shape.scaled(factor);
                    part.position *= factor;
                }
            }
        }
        shape
    }
}
