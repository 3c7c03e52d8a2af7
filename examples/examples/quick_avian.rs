//! Walks a character into a wall and along it, in a Bevy app with no window.

use std::time::Duration;

use avian3d::prelude::*;
use avoidance_avian::v0_7::{
    AvoidancePlugin, CharacterController, ControllerMotor, ControllerOutput, avian3d, bevy,
};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

fn main() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin))
        .add_plugins((PhysicsPlugins::default(), AvoidancePlugin::default()))
        .add_systems(Startup, spawn)
        .add_systems(Update, steer)
        .add_systems(
            Update,
            finish.run_if(|time: Res<Time>| time.elapsed_secs() >= 2.0),
        )
        // With no window to pace the frames, each counts as an eighth of a second.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
            125,
        )))
        .run();
}

/// A floor whose top is at y = 0, a wall whose face is at x = 2, and a character in mid-air.
fn spawn(mut commands: Commands) {
    let (floor, wall) = (
        Collider::cuboid(40.0, 1.0, 40.0),
        Collider::cuboid(1.0, 4.0, 40.0),
    );
    commands.spawn((
        RigidBody::Static,
        floor,
        Transform::from_xyz(0.0, -0.5, 0.0),
    ));
    commands.spawn((RigidBody::Static, wall, Transform::from_xyz(2.5, 2.0, 0.0)));
    commands.spawn((
        CharacterController::default(),
        ControllerMotor::default(),
        Collider::capsule(0.4, 1.0),
        Transform::from_xyz(0.0, 2.0, 0.0),
        TransformInterpolation,
    ));
}

/// A game would read its keyboard or gamepad here.
fn steer(mut motor: Single<&mut ControllerMotor>) {
    motor.stick = Vec3::new(1.0, 0.0, 1.0).normalize();
}

/// The `Transform` is what is drawn, which lags the `Position` by up to a step.
fn finish(player: Single<(&Position, &ControllerOutput)>, mut exit: MessageWriter<AppExit>) {
    let (position, output) = *player;
    println!("slid along the wall to {:.2}", position.0);
    assert!(position.xy().distance(Vec2::new(1.6, 0.9)) < 0.01 && position.z > 4.0);
    assert!(output.ground().is_walkable());
    exit.write(AppExit::Success);
}
