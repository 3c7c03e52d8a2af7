//! A camera that follows the player, and the light.

use avoidance_avian::v0_7::{AvoidanceGizmos, ControllerOutput};
use bevy::{
    core_pipeline::tonemapping::Tonemapping, light::CascadeShadowConfigBuilder, prelude::*,
};

use crate::player::Player;

/// From the point that it looks at to the camera, before it is turned.
const BOOM: Vec3 = vec3(0.0, 8.5, 12.0);
/// From the player to the point that it looks at, so that the way ahead fills the view.
const LEAD: Vec3 = vec3(0.0, 0.0, -1.5);
/// Radians a second.
const TURN_SPEED: f32 = 2.0;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb(0.10, 0.12, 0.16)))
        .add_systems(Startup, (spawn, style_lines))
        .add_systems(Update, follow);
}

#[derive(Component, Default)]
pub struct Orbit {
    pub heading: Quat,
}

fn spawn(mut commands: Commands) {
    commands.spawn((
        Camera3d::default(),
        // The default needs look-up tables that this small build of Bevy leaves out.
        Tonemapping::None,
        AmbientLight {
            brightness: 350.0,
            ..default()
        },
        Orbit::default(),
    ));
    let shadows = CascadeShadowConfigBuilder {
        num_cascades: 1,
        maximum_distance: 40.0,
        ..default()
    };
    commands.spawn((
        DirectionalLight {
            illuminance: 2_600.0,
            shadow_maps_enabled: true,
            ..default()
        },
        shadows.build(),
        Transform::from_xyz(-5.0, 10.0, 4.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

fn style_lines(mut store: ResMut<GizmoConfigStore>) {
    let (config, _) = store.config_mut::<AvoidanceGizmos>();
    config.line.width = 4.0;
    // The lines run through the capsules' centres, which would hide them.
    config.depth_bias = -1.0;
}

fn follow(
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    fixed: Res<Time<Fixed>>,
    player: Single<&ControllerOutput, With<Player>>,
    camera: Single<(&mut Transform, &mut Orbit)>,
) {
    let (mut transform, mut orbit) = camera.into_inner();
    let turn = f32::from(keys.pressed(KeyCode::KeyQ)) - f32::from(keys.pressed(KeyCode::KeyE));
    let turn = Quat::from_rotation_y(turn * TURN_SPEED * time.delta_secs());
    orbit.heading = (orbit.heading * turn).normalize();
    let aim = player.smoothed_position(fixed.overstep_fraction()) + orbit.heading * LEAD;
    *transform = Transform::from_translation(aim + orbit.heading * BOOM).looking_at(aim, Vec3::Y);
}
