//! Reads a level from an OBJ file.

use std::path::Path;

use avoidance_core::glam::{DVec3, Vec3};

use super::obj_names::Names;
use super::{Level, Mesh, SceneError};
use crate::level::Skip;
use avoidance_conformance::scene::{MAX_MAGNITUDE, MAX_PIECES, MAX_VERTICES};

/// Cutting a concave face into triangles can take the square of this.
const MAX_FACE_CORNERS: usize = 10_000;

pub(super) fn read(text: &str, skip: Skip) -> Result<Level, SceneError> {
    let Geometry { text, names, .. } = Geometry::sift(text, skip)?;
    let no_materials = |_: &Path| Ok(Default::default());
    let options = tobj::LoadOptions::default();
    let (models, _) = tobj::load_obj_buf(&mut text.as_bytes(), &options, no_materials)
        .map_err(SceneError::new)?;
    // tobj is given no names, and so makes one model.
    let model = (models.into_iter().next()).map_or_else(Default::default, |it| it.mesh);
    let mut level = Level {
        skipped: names.skipped,
        ..Level::default()
    };
    let vertices = model.positions.chunks_exact(3).map(Vec3::from_slice);
    level.mesh.vertices = vertices.collect();
    let mut faces = faces(&model);
    for (name, count) in names.runs {
        (faces.by_ref().take(count)).for_each(|face| add_face(&mut level.mesh, face));
        level.end_object(&name);
    }
    level.unless_empty("has no faces: is it an OBJ file?")
}

fn faces(model: &tobj::Mesh) -> impl Iterator<Item = &[u32]> {
    // tobj lists no arities when every face is a triangle.
    let (mut arities, mut rest) = (model.face_arities.iter(), model.indices.as_slice());
    std::iter::from_fn(move || rest.split_off(..*arities.next().unwrap_or(&3) as usize))
}

fn add_face(mesh: &mut Mesh, face: &[u32]) {
    let corner = |&index: &u32| mesh.vertices[index as usize].as_dvec3();
    let corners: Vec<_> = face.iter().map(corner).collect();
    let triangles = triangulate(&corners).into_iter();
    (mesh.triangles).extend(triangles.map(|it| it.map(|corner| face[corner])));
}

/// A fan from the first corner, unless that would reach outside the face, as over a doorway.
fn triangulate(corners: &[DVec3]) -> Vec<[usize; 3]> {
    let fan = || (2..corners.len()).map(|last| [0, last - 1, last]);
    let area = |[a, b, c]: [usize; 3]| (corners[b] - corners[a]).cross(corners[c] - corners[a]);
    let normal: DVec3 = fan().map(area).sum();
    let is_concave = fan().any(|triangle| area(triangle).dot(normal) < 0.0);
    let mut ears: Vec<usize> = Vec::new();
    if let Some(normal) = normal.try_normalize().filter(|_| is_concave) {
        let (u, v) = normal.any_orthonormal_pair();
        let flat = corners.iter().map(|corner| [corner.dot(u), corner.dot(v)]);
        earcut::Earcut::new().earcut(flat, &[], &mut ears);
    }
    match ears.is_empty() {
        true => fan().collect(),
        false => ears.as_chunks().0.to_vec(),
    }
}

/// The vertices and faces of a file, checked and in their plainest form. tobj names no line in its
/// errors, lets NaN pass, and refuses much that does not matter here, such as a broken normal.
struct Geometry<'s> {
    text: String,
    names: Names<'s>,
    vertices: i64,
    triangles: usize,
    /// The highest vertex that a face uses, and that face's line.
    highest: (i64, usize),
}

impl<'s> Geometry<'s> {
    fn sift(text: &str, skip: Skip<'s>) -> Result<Self, SceneError> {
        let mut geometry = Self {
            text: String::new(),
            names: Names::new(skip),
            vertices: 0,
            triangles: 0,
            highest: (0, 0),
        };
        let mut statement = String::new();
        let lines = text.lines().flat_map(|line| line.split('\r'));
        for (number, line) in (1..).zip(lines.chain([""])) {
            let code = line.split('#').next().unwrap_or_default();
            let code = code.trim_start_matches('\u{feff}').trim_end();
            statement.extend([code.trim_end_matches('\\'), " "]);
            // A name or a path may end in a backslash too.
            let is_geometry = matches!(statement.split_whitespace().next(), Some("v" | "f"));
            if !(is_geometry && code.ends_with('\\')) {
                let added = geometry.add(&statement, number);
                added.map_err(|cause| SceneError::new(cause).on_line(Some(number)))?;
                statement.clear();
            }
        }
        let ((index, line), count) = (geometry.highest, geometry.vertices);
        if index > count {
            let cause = format!("the face uses vertex {index}, but the file has {count}");
            return Err(SceneError::new(cause).on_line(Some(line)));
        }
        Ok(geometry)
    }

    fn add(&mut self, statement: &str, line: usize) -> Result<(), String> {
        let mut words = statement.split_whitespace();
        let name = || statement.trim_start()[1..].trim();
        match words.next() {
            Some("v") => self.add_vertex(words)?,
            Some("f") if self.names.add_face() => self.add_face(words, line)?,
            Some("o") => self.names.begin_object(name()),
            Some("g") => self.names.begin_group(name()),
            _ => {}
        }
        Ok(())
    }

    /// A weight or a colour may follow the coordinates, and means nothing to a face.
    fn add_vertex<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) -> Result<(), String> {
        self.text.push('v');
        for count in 0..3 {
            let too_few = || format!("a vertex needs three numbers, but has {count}");
            let word = words.next().ok_or_else(too_few)?;
            if !(word.parse::<f32>()).is_ok_and(|number| number.abs() <= MAX_MAGNITUDE) {
                return Err(format!(
                    "a vertex needs numbers such as -1.5, within ±{MAX_MAGNITUDE:e}, not {word:?}"
                ));
            }
            self.text.extend([" ", word]);
        }
        self.text.push('\n');
        self.vertices += 1;
        match self.vertices <= MAX_VERTICES as i64 {
            true => Ok(()),
            false => Err(format!(
                "the file is over the limit of {MAX_VERTICES} vertices"
            )),
        }
    }

    fn add_face<'a>(
        &mut self,
        words: impl Iterator<Item = &'a str>,
        line: usize,
    ) -> Result<(), String> {
        self.text.push('f');
        let mut corners = 0;
        for word in words {
            let vertex = word.split('/').next().unwrap_or_default();
            let index = vertex.parse::<i64>().ok().filter(|&index| index != 0);
            let index = index.ok_or_else(|| {
                format!("a face needs vertex numbers, counted from 1, not {word:?}")
            })?;
            if index < -self.vertices {
                let count = self.vertices;
                return Err(format!(
                    "the face uses vertex {index}, but {count} are before it"
                ));
            }
            if index > self.highest.0 {
                self.highest = (index, line);
            }
            self.text.extend([" ", vertex]);
            corners += 1;
        }
        self.text.push('\n');
        if !(3..=MAX_FACE_CORNERS).contains(&corners) {
            return Err(format!(
                "a face needs from 3 to {MAX_FACE_CORNERS} corners, but has {corners}"
            ));
        }
        self.triangles += corners - 2;
        match self.triangles <= MAX_PIECES {
            true => Ok(()),
            false => Err(format!(
                "the file is over the limit of {MAX_PIECES} triangles"
            )),
        }
    }
}
