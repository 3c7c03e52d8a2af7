use std::sync::Arc;

use avoidance_core::glam::{DQuat, DVec3, IVec3};

use super::corridor::Corridor;
use super::hull::Hull;
use super::piece::{Core, Piece, Place};
use super::tree::{Bounds, Tree};
use super::triangle::Triangle;
use super::{Apart, Pill};
use crate::scene::{Mesh, Pose, Shape};

/// A collider: its pieces in its own frame, and where it is.
#[derive(Debug)]
pub(super) struct Solid {
    pub blocks: bool,
    place: Place,
    pieces: Tree<Piece>,
}

impl Solid {
    pub fn new(shape: &Shape, pose: Pose, blocks: bool) -> Self {
        Self {
            blocks,
            place: pose.into(),
            pieces: Tree::new(pieces(shape)),
        }
    }

    pub fn place(&mut self, pose: Pose) {
        self.place = pose.into();
    }

    pub fn is_bounded(&self) -> bool {
        self.pieces.bounds().is_finite()
    }

    pub fn bounds(&self) -> Bounds {
        self.pieces.bounds().placed(&self.place)
    }

    pub fn each_piece(&self, corridor: &Corridor, visit: &mut dyn FnMut(&Piece)) {
        self.pieces.each_from_near(corridor, visit);
    }

    pub fn to_local(&self, pill: &Pill, travel: DVec3) -> (Pill, DVec3) {
        let back = self.place.rotation.inverse();
        let local = Pill {
            center: self.place.inward(pill.center),
            half_axis: back * pill.half_axis,
            radius: pill.radius,
        };
        (local, back * travel)
    }

    /// The point and the normal.
    pub fn to_world(&self, apart: &Apart) -> (DVec3, DVec3) {
        let normal = self.place.rotation * apart.normal;
        (self.place.outward(apart.point), normal)
    }
}

fn bounded(pieces: impl IntoIterator<Item = Piece>) -> Vec<(Bounds, Piece)> {
    (pieces.into_iter().map(|piece| (piece.bounds(), piece))).collect()
}

fn pieces(shape: &Shape) -> Vec<(Bounds, Piece)> {
    match shape {
        Shape::Mesh(mesh) => triangles(mesh),
        Shape::Heightfield(field) => triangles(&field.to_mesh()),
        Shape::Plane => bounded([Piece::HalfSpace]),
        Shape::Voxels { size, cells } => voxels(size.as_dvec3(), cells),
        Shape::Compound { parts } => bounded(
            parts
                .iter()
                .filter_map(|part| Piece::convex(&part.shape, part.pose().into())),
        ),
        convex => bounded(Piece::convex(convex, Place::default())),
    }
}

fn triangles(mesh: &Mesh) -> Vec<(Bounds, Piece)> {
    let widened = mesh.corners().map(|corners| corners.map(DVec3::from));
    bounded(widened.map(Triangle::new).map(Piece::Triangle))
}

fn voxels(size: DVec3, cells: &[IVec3]) -> Vec<(Bounds, Piece)> {
    let cube = Arc::new(Hull::cuboid(size));
    let voxel = |cell: &IVec3| Piece::Convex {
        core: Core::Hull(cube.clone()),
        skin: 0.0,
        place: Place {
            position: (cell.as_dvec3() + 0.5) * size,
            rotation: DQuat::IDENTITY,
        },
    };
    bounded(cells.iter().map(voxel))
}
