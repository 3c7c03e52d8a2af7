//! Reads a level's file without what `--skip` names, and says what it holds.

use std::cell::Cell;
use std::path::Path;

use avoidance_conformance::scene::{Mesh, SceneError};
use avoidance_core::glam::Vec3;
use wildmatch::WildMatch;

use super::level::Coordinates;
use crate::commands::output::warn;
use crate::level::{Level, Object};

/// The parts of a level's file to leave out.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "The level's objects")]
pub(super) struct Contents {
    /// Leave out the glTF nodes, with their children, or the OBJ objects and groups of this name.
    /// `*` stands for any text and `?` for one character. It can be given more than once.
    #[arg(long, value_name = "NAME", requires = "level")]
    skip: Vec<String>,
}

/// What a level's file held.
pub(super) struct Inventory {
    /// Its line in the report.
    pub summary: String,
    pub objects: Vec<Object>,
}

impl Contents {
    pub fn skips(&self) -> bool {
        !self.skip.is_empty()
    }

    /// The level in metres with +Y up. Warns of what looks wrong with it.
    pub fn load(
        &self,
        path: &Path,
        coordinates: Coordinates,
    ) -> Result<(Mesh, Inventory), SceneError> {
        let mut level = self.read(path)?;
        let summary = summary(&level, size(&level.mesh) * coordinates.metres());
        if level.unread_shapes > 0 {
            warn(format_args!(
                "the collision shapes of {} are left out: only the boxes, spheres, capsules, \
                 cylinders and meshes of OMI_physics_body are read",
                counted(level.unread_shapes, "node")
            ));
        }
        if coordinates.are_given() {
            level.mesh = level.mesh.mapped(|vertex| coordinates.to_scene(vertex));
        }
        coordinates.warnings(&level.mesh).into_iter().for_each(warn);
        let objects = level.objects;
        Ok((level.mesh, Inventory { summary, objects }))
    }

    fn read(&self, path: &Path) -> Result<Level, SceneError> {
        let unused = |text: &String| (WildMatch::new(text), Cell::new(false));
        let patterns: Vec<_> = self.skip.iter().map(unused).collect();
        let level = Level::load(path, |name| {
            let matching = patterns.iter().filter(|(it, _)| it.matches(name));
            matching.inspect(|(_, is_used)| is_used.set(true)).count() > 0
        })?;
        for (text, (_, is_used)) in self.skip.iter().zip(patterns) {
            if !is_used.get() {
                warn(format_args!(
                    "--skip {text:?} matches no name. It must match a whole one, and `*` stands for any text."
                ));
            }
        }
        Ok(level)
    }
}

fn summary(level: &Level, Vec3 { x, y, z }: Vec3) -> String {
    let triangles = counted(level.mesh.triangles.len(), "triangle");
    let objects = counted(level.objects.len(), "object");
    let mut text = format!("Read {triangles} in {objects}, {x:.1} × {y:.1} × {z:.1} m");
    if level.shapes > 0 {
        text += &format!(", with {}", counted(level.shapes, "collision shape"));
    }
    if level.skipped > 0 {
        text += &format!("; {} skipped", level.skipped);
    }
    text
}

fn size(mesh: &Mesh) -> Vec3 {
    let vertices = || mesh.vertices.iter().copied();
    vertices().fold(Vec3::MIN, Vec3::max) - vertices().fold(Vec3::MAX, Vec3::min)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
