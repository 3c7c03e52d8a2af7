//! The debug lines of the last moves.

use std::collections::VecDeque;

use avoidance_parry::Observer;
use avoidance_parry::glam::Vec3;
use godot::classes::base_material_3d::{Flags, ShadingMode};
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::InternalMode;
use godot::classes::{ImmediateMesh, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;

use crate::convert::vector3;

/// About two seconds of sliding along a wall.
const MAX_LINES: usize = 240;

pub struct Lines {
    node: Gd<MeshInstance3D>,
    mesh: Gd<ImmediateMesh>,
    lines: VecDeque<([Vec3; 2], Color)>,
}

impl Lines {
    pub fn new(parent: &mut Node3D) -> Self {
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        let (mut node, mesh) = (MeshInstance3D::new_alloc(), ImmediateMesh::new_gd());
        node.set_mesh(&mesh);
        node.set_material_override(&material);
        node.set_as_top_level(true);
        parent
            .add_child_ex(&node)
            .internal(InternalMode::BACK)
            .done();
        Self {
            node,
            mesh,
            lines: VecDeque::new(),
        }
    }

    pub fn draw(&mut self) {
        self.lines
            .drain(..self.lines.len().saturating_sub(MAX_LINES));
        if self.lines.is_empty() {
            return;
        }
        self.mesh.clear_surfaces();
        self.mesh.surface_begin(PrimitiveType::LINES);
        for &(ends, color) in &self.lines {
            self.mesh.surface_set_color(color);
            ends.into_iter()
                .for_each(|it| self.mesh.surface_add_vertex(vector3(it)));
        }
        self.mesh.surface_end();
    }

    pub fn remove(mut self) {
        if self.node.is_instance_valid() {
            self.node.queue_free();
        }
    }
}

impl<Id> Observer<Id> for Lines {
    fn blocked(&mut self, start: Vec3, stop: Vec3) {
        self.lines.push_back(([start, stop], Color::YELLOW));
    }

    fn slipped(&mut self, start: Vec3, end: Vec3) {
        self.lines.push_back(([start, end], Color::RED));
    }
}
