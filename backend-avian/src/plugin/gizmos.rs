//! Draws the debug lines.

use super::bevy::gizmos::{self as bevy_gizmos, GizmoPlugin};
use super::bevy::prelude::*;
use super::{DebugLineKind, DebugLines, bevy_reflect};

const YELLOW: Color = Color::srgb(1.0, 0.9, 0.0);
const RED: Color = Color::srgb(1.0, 0.1, 0.1);

/// Draws each blocked move in yellow and each slip in red, for three seconds. It needs the Cargo feature
/// `gizmos`.
#[derive(Clone, Copy, Debug, Default)]
pub struct AvoidanceGizmosPlugin;

/// The lines' group in Bevy's `GizmoConfigStore`, which hides them or sets their width. It needs the
/// Cargo feature `gizmos`.
#[derive(GizmoConfigGroup, Reflect, Default)]
#[non_exhaustive]
pub struct AvoidanceGizmos;

impl Plugin for AvoidanceGizmosPlugin {
    fn build(&self, _: &mut App) {}

    // Only now is it known whether the app has gizmos at all.
    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<GizmoPlugin>() {
            warn!("AvoidanceGizmosPlugin draws nothing without Bevy's `GizmoPlugin`");
            return;
        }
        app.init_resource::<DebugLines>()
            .init_gizmo_group::<AvoidanceGizmos>()
            .add_systems(PostUpdate, draw.run_if(resource_exists::<DebugLines>));
    }
}

fn draw(lines: Res<DebugLines>, mut gizmos: Gizmos<AvoidanceGizmos>) {
    for line in lines.iter() {
        let color = match line.kind {
            DebugLineKind::Blocked => YELLOW,
            DebugLineKind::Slipped => RED,
        };
        gizmos.line(line.start, line.end, color);
    }
}
