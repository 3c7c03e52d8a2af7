//! A shape as the physics server describes it.

use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::ShapeType;
use godot::meta::PackedElement;
use godot::prelude::*;

#[derive(PartialEq)]
pub enum Data {
    Box {
        half_size: Vector3,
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
    Boundary(Plane),
    Hull(Snapshot<Vector3>),
    Mesh {
        corners: Snapshot<Vector3>,
        is_two_sided: bool,
    },
    Heights {
        columns: u32,
        rows: u32,
        heights: Snapshot<f32>,
    },
}

/// Godot copies an array before it writes to one that is held twice. So while we hold this, an array at
/// the same address has the same content, however long it is.
pub struct Snapshot<T: PackedElement>(pub PackedArray<T>);

impl<T: PackedElement + PartialEq> PartialEq for Snapshot<T> {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.0.as_slice(), other.0.as_slice());
        std::ptr::eq(ours, theirs) || ours == theirs
    }
}

/// Reads shapes. It keeps the keys of their dictionaries, which cost more to make than to look up.
pub struct Reader {
    server: Gd<PhysicsServer3D>,
    radius: Variant,
    height: Variant,
    width: Variant,
    depth: Variant,
    heights: Variant,
}

impl Reader {
    pub fn new() -> Self {
        Self {
            server: PhysicsServer3D::singleton(),
            radius: "radius".to_variant(),
            height: "height".to_variant(),
            width: "width".to_variant(),
            depth: "depth".to_variant(),
            heights: "heights".to_variant(),
        }
    }

    /// `None` for what blocks no character, such as a separation ray.
    pub fn read(&self, shape: Rid) -> Option<Data> {
        let data = self.server.shape_get_data(shape);
        Some(match self.server.shape_get_type(shape) {
            ShapeType::BOX => Data::Box {
                half_size: data.try_to().ok()?,
            },
            ShapeType::SPHERE => Data::Sphere {
                radius: data.try_to().ok()?,
            },
            ShapeType::WORLD_BOUNDARY => Data::Boundary(data.try_to().ok()?),
            ShapeType::CONVEX_POLYGON => Data::Hull(Snapshot(data.try_to().ok()?)),
            kind => return self.read_fields(kind, &data.try_to().ok()?),
        })
    }

    fn read_fields(&self, kind: ShapeType, fields: &VarDictionary) -> Option<Data> {
        Some(match kind {
            ShapeType::CAPSULE => Data::Capsule {
                radius: field(fields, &self.radius)?,
                height: field(fields, &self.height)?,
            },
            ShapeType::CYLINDER => Data::Cylinder {
                radius: field(fields, &self.radius)?,
                height: field(fields, &self.height)?,
            },
            ShapeType::CONCAVE_POLYGON => Data::Mesh {
                corners: Snapshot(field(fields, &"faces".to_variant())?),
                is_two_sided: field(fields, &"backface_collision".to_variant())?,
            },
            ShapeType::HEIGHTMAP => Data::Heights {
                columns: field(fields, &self.width)?,
                rows: field(fields, &self.depth)?,
                heights: Snapshot(field(fields, &self.heights)?),
            },
            _ => return None,
        })
    }
}

pub fn field<T: FromGodot>(fields: &VarDictionary, key: &Variant) -> Option<T> {
    fields.get_or_nil(key).try_to().ok()
}
