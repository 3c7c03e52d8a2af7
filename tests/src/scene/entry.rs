//! A `[[collider]]` table: all keys of all shapes side by side, so that an error keeps its line.

use std::path::{Path, PathBuf};

use avoidance_core::glam::{IVec3, Vec3};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::error::Invalid;
use super::{Collider, Heightfield, MAX_COLLIDERS, Mesh, Part, Shape};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    name: Option<String>,
    shape: String,
    size: Option<Vec3>,
    radius: Option<f32>,
    height: Option<f32>,
    rounding: Option<f32>,
    points: Option<Vec<Vec3>>,
    vertices: Option<Vec<Vec3>>,
    triangles: Option<Vec<[u32; 3]>>,
    file: Option<PathBuf>,
    heights: Option<Vec<Vec<f32>>>,
    cells: Option<Vec<IVec3>>,
    parts: Option<Vec<Entry>>,
    position: Option<Vec3>,
    rotation: Option<Vec3>,
    velocity: Option<Vec3>,
    spin: Option<Vec3>,
    pivot: Option<Vec3>,
    sway: Option<Vec3>,
    period: Option<f32>,
    layers: Option<u32>,
    sensor: Option<bool>,
    own: Option<bool>,
    disabled: Option<bool>,
    absent: Option<bool>,
    one_way: Option<bool>,
    surface_velocity: Option<Vec3>,
    walkable: Option<bool>,
    repeat: Option<Vec<Repeat>>,
}

/// `count` copies of a collider, each `step` on from the last.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Repeat {
    count: u32,
    step: Vec3,
}

/// Gives the triangles of a level file, by the path that the scene has.
pub(super) type ReadMesh<'a> = &'a dyn Fn(&Path) -> Result<Mesh, super::SceneError>;

fn need<T>(slot: &mut Option<T>, key: &str, shape: &str) -> Result<T, Invalid> {
    let missing = || Invalid::new(key, format!("is missing, and a {shape} needs it"));
    slot.take().ok_or_else(missing)
}

impl Entry {
    /// The collider, and where its copies stand relative to it.
    pub fn into_collider(mut self, read_mesh: ReadMesh) -> Result<(Collider, Vec<Vec3>), Invalid> {
        let plain = Collider::new(self.take_shape(read_mesh)?);
        self.refuse_other_shape_keys()?;
        let collider = Collider {
            name: self.name.unwrap_or_default(),
            position: self.position.unwrap_or_default(),
            rotation: self.rotation.unwrap_or_default(),
            velocity: self.velocity.unwrap_or_default(),
            spin: self.spin.unwrap_or_default(),
            pivot: self.pivot,
            sway: self.sway.unwrap_or_default(),
            period: self.period.unwrap_or(plain.period),
            layers: self.layers.unwrap_or(plain.layers),
            sensor: self.sensor.unwrap_or_default(),
            own: self.own.unwrap_or_default(),
            disabled: self.disabled.unwrap_or_default(),
            absent: self.absent.unwrap_or_default(),
            one_way: self.one_way.unwrap_or_default(),
            surface_velocity: self.surface_velocity.unwrap_or_default(),
            walkable: self.walkable.unwrap_or(plain.walkable),
            shape: plain.shape,
        };
        Ok((collider, shifts(&self.repeat.unwrap_or_default())?))
    }

    fn take_shape(&mut self, read_mesh: ReadMesh) -> Result<Shape, Invalid> {
        let name = self.shape.clone();
        let shape = match name.as_str() {
            "box" => Shape::Box {
                size: need(&mut self.size, "size", &name)?,
            },
            "sphere" => Shape::Sphere {
                radius: need(&mut self.radius, "radius", &name)?,
            },
            "capsule" | "cylinder" | "cone" => {
                let radius = need(&mut self.radius, "radius", &name)?;
                let height = need(&mut self.height, "height", &name)?;
                match name.as_str() {
                    "capsule" => Shape::Capsule { radius, height },
                    "cylinder" => Shape::Cylinder { radius, height },
                    _ => Shape::Cone { radius, height },
                }
            }
            "hull" => Shape::Hull {
                points: need(&mut self.points, "points", &name)?,
            },
            "mesh" => self.take_mesh(read_mesh)?.into(),
            "heightfield" => {
                let size = need(&mut self.size, "size", &name)?;
                Heightfield::new(size, need(&mut self.heights, "heights", &name)?).into()
            }
            "plane" => Shape::Plane,
            "voxels" => Shape::Voxels {
                size: need(&mut self.size, "size", &name)?,
                cells: need(&mut self.cells, "cells", &name)?,
            },
            "compound" => self.take_compound(read_mesh)?,
            _ => {
                let known = "box, sphere, capsule, cylinder, cone, hull, mesh, heightfield, \
                             plane, voxels or compound";
                return Err(Invalid::new("shape", format!("is {name:?}, not {known}")));
            }
        };
        Ok(match self.rounding.take() {
            Some(radius) => shape.rounded(radius),
            None => shape,
        })
    }

    fn take_mesh(&mut self, read_mesh: ReadMesh) -> Result<Mesh, Invalid> {
        let Some(file) = self.file.take() else {
            let vertices = need(&mut self.vertices, "vertices", "mesh without `file`")?;
            let triangles = need(&mut self.triangles, "triangles", "mesh without `file`")?;
            return Ok(Mesh::new(vertices, triangles));
        };
        if self.vertices.is_some() || self.triangles.is_some() {
            let cause = "cannot stand beside `vertices` or `triangles`";
            return Err(Invalid::new("file", cause));
        }
        read_mesh(&file).map_err(|error| Invalid::new("file", error))
    }

    fn take_compound(&mut self, read_mesh: ReadMesh) -> Result<Shape, Invalid> {
        let mut parts = Vec::new();
        for (index, entry) in (0..).zip(need(&mut self.parts, "parts", "compound")?) {
            let under = |invalid: Invalid| invalid.under(format!("parts.{index}"));
            let (part, shifts) = entry.into_collider(read_mesh).map_err(under)?;
            let bare = Collider::new(part.shape.clone()).at(part.position);
            if part != bare.turned(part.rotation) || shifts.len() > 1 {
                let cause = "take only a shape's keys, `position` and `rotation`";
                return Err(Invalid::new("parts", cause));
            }
            parts.push(Part::new(part.shape, part.position, part.rotation));
        }
        Ok(Shape::Compound { parts })
    }

    fn refuse_other_shape_keys(&self) -> Result<(), Invalid> {
        let keys = [
            ("size", self.size.is_some()),
            ("radius", self.radius.is_some()),
            ("height", self.height.is_some()),
            ("points", self.points.is_some()),
            ("vertices", self.vertices.is_some()),
            ("triangles", self.triangles.is_some()),
            ("file", self.file.is_some()),
            ("heights", self.heights.is_some()),
            ("cells", self.cells.is_some()),
            ("parts", self.parts.is_some()),
        ];
        match keys.into_iter().find(|&(_, given)| given) {
            Some((key, _)) => Err(Invalid::new(key, format!("is no key of a {}", self.shape))),
            None => Ok(()),
        }
    }

    fn of_collider(collider: &Collider) -> Self {
        let plain = Collider::new(Shape::Plane);
        Self {
            name: unless(collider.name.clone(), plain.name),
            velocity: unless(collider.velocity, plain.velocity),
            spin: unless(collider.spin, plain.spin),
            pivot: collider.pivot,
            sway: unless(collider.sway, plain.sway),
            period: unless(collider.period, plain.period),
            layers: unless(collider.layers, plain.layers),
            sensor: unless(collider.sensor, false),
            own: unless(collider.own, false),
            disabled: unless(collider.disabled, false),
            absent: unless(collider.absent, false),
            one_way: unless(collider.one_way, false),
            surface_velocity: unless(collider.surface_velocity, plain.surface_velocity),
            walkable: unless(collider.walkable, plain.walkable),
            ..Self::of_shape(&collider.shape, collider.position, collider.rotation)
        }
    }

    fn of_shape(shape: &Shape, position: Vec3, rotation: Vec3) -> Self {
        let mut entry = Self {
            shape: shape.name().to_owned(),
            position: unless(position, Vec3::ZERO),
            rotation: unless(rotation, Vec3::ZERO),
            ..Self::default()
        };
        match shape {
            Shape::Box { size } => entry.size = Some(*size),
            Shape::Sphere { radius } => entry.radius = Some(*radius),
            Shape::Capsule { radius, height }
            | Shape::Cylinder { radius, height }
            | Shape::Cone { radius, height } => {
                (entry.radius, entry.height) = (Some(*radius), Some(*height));
            }
            Shape::Hull { points } => entry.points = Some(points.clone()),
            Shape::Rounded { inner, radius } => {
                entry = Self::of_shape(inner, position, rotation);
                entry.rounding = Some(*radius);
            }
            Shape::Mesh(mesh) if mesh.file.is_some() => entry.file = mesh.file.clone(),
            Shape::Mesh(mesh) => {
                entry.vertices = Some(mesh.vertices.clone());
                entry.triangles = Some(mesh.triangles.clone());
            }
            Shape::Heightfield(field) => {
                (entry.size, entry.heights) = (Some(field.size), Some(field.heights.clone()));
            }
            Shape::Plane => {}
            Shape::Voxels { size, cells } => {
                (entry.size, entry.cells) = (Some(*size), Some(cells.clone()));
            }
            Shape::Compound { parts } => {
                let of_part =
                    |part: &Part| Self::of_shape(&part.shape, part.position, part.rotation);
                entry.parts = Some(parts.iter().map(of_part).collect());
            }
        }
        entry
    }
}

fn unless<T: PartialEq>(value: T, default: T) -> Option<T> {
    (value != default).then_some(value)
}

fn shifts(repeats: &[Repeat]) -> Result<Vec<Vec3>, Invalid> {
    let mut shifts = vec![Vec3::ZERO];
    for &Repeat { count, step } in repeats {
        if count == 0 || shifts.len().saturating_mul(count as usize) > MAX_COLLIDERS {
            let cause = format!("must make from 1 to {MAX_COLLIDERS} colliders");
            return Err(Invalid::new("repeat", cause));
        }
        let row = |index: u32| shifts.iter().map(move |&shift| shift + step * index as f32);
        shifts = (0..count).flat_map(row).collect();
    }
    Ok(shifts)
}

pub(super) fn serialize<S: Serializer>(colliders: &[Collider], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(colliders.iter().map(Entry::of_collider))
}

/// The reader takes the colliders in a pass of their own, which can read level files.
pub(super) fn skip<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Collider>, D::Error> {
    IgnoredAny::deserialize(from).map(|_| Vec::new())
}
