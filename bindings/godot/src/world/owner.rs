//! The node behind a body of the physics server.

use godot::classes::{
    ConcavePolygonShape3D, ConvexPolygonShape3D, CsgShape3D, GridMap, PhysicsBody3D, Shape3D,
    StaticBody3D,
};
use godot::prelude::*;

use super::data::{Data, Snapshot};

pub enum Owner {
    /// And the same node again, if it can have constant velocities.
    Body(Gd<PhysicsBody3D>, Option<Gd<StaticBody3D>>),
    Csg(Gd<CsgShape3D>),
    Grid(Gd<GridMap>),
    /// A script or a plug-in made the body on the server.
    Unknown,
}

impl Owner {
    pub fn of(body: Rid, object: Option<InstanceId>) -> Self {
        let node = || {
            let object = Gd::<Object>::try_from_instance_id(object?).ok()?;
            match object.try_cast::<PhysicsBody3D>() {
                Ok(node) => {
                    (node.get_rid() == body).then(|| Self::Body(node.clone(), node.try_cast().ok()))
                }
                Err(other) => (other.try_cast().map(Self::Csg))
                    .or_else(|it| it.try_cast().map(Self::Grid))
                    .ok(),
            }
        };
        node().unwrap_or(Self::Unknown)
    }

    pub fn is_freed(&self) -> bool {
        match self {
            Self::Body(node, _) => !node.is_instance_valid(),
            Self::Csg(node) => !node.is_instance_valid(),
            Self::Grid(node) => !node.is_instance_valid(),
            Self::Unknown => false,
        }
    }

    /// Whether [`is_enabled`](Self::is_enabled) is right. The server tells that only through a query.
    pub const fn knows_what_is_enabled(&self) -> bool {
        !matches!(self, Self::Unknown)
    }

    pub fn is_enabled(&self, index: i32) -> bool {
        match self {
            Self::Body(node, _) => {
                shape_owner(node, index).is_none_or(|it| !node.is_shape_owner_disabled(it))
            }
            _ => true,
        }
    }

    /// A cheap way to learn of edits to the mesh or hull `shape`, which is at `index` in the body.
    pub fn watch(&self, shape: Rid, index: i32) -> Watch {
        let resources: Vec<Gd<Shape3D>> = match self {
            Self::Body(node, _) => shape_owner(node, index).map_or(Vec::new(), |owner| {
                let count = node.shape_owner_get_shape_count(owner);
                (0..count)
                    .filter_map(|it| node.shape_owner_get_shape(owner, it))
                    .collect()
            }),
            Self::Grid(grid) => library_shapes(grid),
            Self::Csg(node) => return Watch::Csg(node.clone(), csg_mesh(node)),
            Self::Unknown => Vec::new(),
        };
        let resource = resources.into_iter().find(|it| it.get_rid() == shape);
        match resource.map(Gd::try_cast::<ConcavePolygonShape3D>) {
            Some(Ok(mesh)) => Watch::Mesh {
                corners: Snapshot(mesh.get_faces()),
                is_two_sided: mesh.is_backface_collision_enabled(),
                mesh,
            },
            Some(Err(other)) => other.try_cast().map_or(Watch::Nothing, Watch::Hull),
            None => Watch::Nothing,
        }
    }
}

/// How to tell whether a shape has been edited.
pub enum Watch {
    /// Godot Physics copies a whole mesh to describe it, which is too slow for each move.
    Mesh {
        mesh: Gd<ConcavePolygonShape3D>,
        corners: Snapshot<Vector3>,
        is_two_sided: bool,
    },
    /// A rebuild keeps the shape and emits nothing, but replaces the mesh that is drawn.
    Csg(Gd<CsgShape3D>, Option<InstanceId>),
    /// Godot Physics also rounds a hull's points, so they are read from here.
    Hull(Gd<ConvexPolygonShape3D>),
    Nothing,
}

impl Watch {
    /// Whether `data` still describes the shape. `read` asks the server.
    pub fn is_current(&mut self, data: &mut Data, read: impl FnOnce() -> Option<Data>) -> bool {
        let now = match self {
            Self::Mesh {
                mesh,
                corners,
                is_two_sided,
            } => {
                let before = std::mem::replace(corners, Snapshot(mesh.get_faces()));
                return before == *corners && *is_two_sided == mesh.is_backface_collision_enabled();
            }
            Self::Csg(node, mesh) => return node.is_instance_valid() && csg_mesh(node) == *mesh,
            Self::Nothing if matches!(data, Data::Mesh { .. }) => return true,
            Self::Hull(_) => self.data(),
            Self::Nothing => read(),
        };
        // Taking an equal array makes the next comparison one of addresses.
        now.filter(|it| it == data).map(|it| *data = it).is_some()
    }

    /// What it knows better than the server.
    pub fn data(&self) -> Option<Data> {
        match self {
            Self::Hull(hull) => Some(Data::Hull(Snapshot(hull.get_points()))),
            _ => None,
        }
    }
}

/// `None` for a shape that was added on the server, behind the node's back.
fn shape_owner(node: &Gd<PhysicsBody3D>, index: i32) -> Option<u32> {
    Some(node.shape_find_owner(index)).filter(|&it| it != u32::MAX)
}

fn csg_mesh(node: &Gd<CsgShape3D>) -> Option<InstanceId> {
    node.get_meshes().get(1)?.object_id()
}

fn library_shapes(grid: &Gd<GridMap>) -> Vec<Gd<Shape3D>> {
    let Some(library) = grid.get_mesh_library() else {
        return Vec::new();
    };
    let mut shapes = Vec::new();
    for &item in library.get_item_list().as_slice() {
        let entries = library.get_item_shapes(item);
        shapes.extend(entries.iter_shared().filter_map(|it| it.try_to().ok()));
    }
    shapes
}
