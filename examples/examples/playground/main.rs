//! A course to walk, with the debug lines and a read-out.
//!
//! `cargo run --release --example playground --features playground`

mod camera;
mod course;
mod crowd;
mod doorway;
mod park;
mod player;
mod props;
mod readout;

use avian3d::prelude::*;
use avoidance_avian::v0_7::{AvoidanceGizmosPlugin, AvoidancePlugin};
use bevy::prelude::*;

fn main() -> AppExit {
    let window = WindowPlugin {
        primary_window: Some(Window {
            title: "avoidance playground".into(),
            ..default()
        }),
        ..default()
    };
    App::new()
        .add_plugins((
            DefaultPlugins.set(window),
            PhysicsPlugins::default().set(PhysicsInterpolationPlugin::interpolate_all()),
            AvoidancePlugin::default(),
            AvoidanceGizmosPlugin,
        ))
        .add_plugins((
            course::plugin,
            crowd::plugin,
            doorway::plugin,
            park::plugin,
            player::plugin,
            camera::plugin,
            readout::plugin,
        ))
        .run()
}
