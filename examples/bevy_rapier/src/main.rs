//! Walks a character into a wall and along it on bevy_rapier, in a Bevy app with no window.

use std::time::Duration;

use avoidance_avian::rapier::{
    AvoidancePlugin, CharacterController, ControllerInput, ControllerOutput,
};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_rapier3d::prelude::*;

fn main() {
    App::new()
        .add_plugins((MinimalPlugins, TransformPlugin))
        .add_plugins((
            RapierPhysicsPlugin::<NoUserData>::default(),
            AvoidancePlugin::default(),
        ))
        .add_systems(Startup, spawn)
        .add_systems(Update, steer)
        .add_systems(
            Last,
            finish.run_if(|time: Res<Time>| time.elapsed_secs() >= 2.0),
        )
        // With no window to pace the frames, each counts as a hundredth of a second.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            10,
        )))
        .run();
}

/// A floor whose top is at y = 0, a wall whose face is at x = 2, and a character in mid-air.
fn spawn(mut commands: Commands) {
    commands.spawn((
        Collider::cuboid(20.0, 0.5, 20.0),
        Transform::from_xyz(0.0, -0.5, 0.0),
    ));
    commands.spawn((
        Collider::cuboid(0.5, 2.0, 20.0),
        Transform::from_xyz(2.5, 2.0, 0.0),
    ));
    commands.spawn((
        CharacterController::default(),
        Collider::capsule_y(0.5, 0.4),
        Transform::from_xyz(0.0, 2.0, 0.0),
    ));
}

fn steer(mut input: Single<&mut ControllerInput>) {
    input.velocity = Vec3::new(3.0, 0.0, 3.0);
}

fn finish(player: Single<(&Transform, &ControllerOutput)>, mut exit: MessageWriter<AppExit>) {
    let (transform, output) = *player;
    println!("slid along the wall to {:.2}", transform.translation);
    assert!(transform.translation.distance(Vec3::new(1.6, 0.9, 6.0)) < 0.01);
    assert!(output.is_grounded());
    exit.write(AppExit::Success);
}
