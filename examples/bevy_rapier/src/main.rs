//! Characters that walk, ride and push on bevy_rapier, with no window, at three frame rates.

mod controller;

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_rapier3d::prelude::*;
use controller::Walker;

/// Of the walkers and the platforms, along X.
const SPEED: f32 = 2.0;
/// Of simulated time.
const SECONDS: u32 = 3;

/// A platform that is animated by its `Transform`.
#[derive(Component)]
struct Animated;

fn main() {
    for substeps in [1, 2] {
        for rate in [30, 60, 144] {
            play(rate, substeps);
        }
    }
}

fn play(rate: u32, substeps: usize) {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin))
        .add_plugins((
            RapierPhysicsPlugin::<NoUserData>::default(),
            controller::plugin,
        ))
        .add_systems(Update, animate)
        .insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / rate,
        ))
        .finish();
    if let TimestepMode::Variable {
        substeps: count, ..
    } = &mut *app.world_mut().resource_mut()
    {
        *count = substeps;
    }
    let [walker, pusher, load, ferry, ferry_rider, raft, raft_rider] = spawn(app.world_mut());

    // The first frame only starts the clock. The default mode simulates at most 1/60 s in each of the rest.
    for _ in 0..=SECONDS * rate.max(60) {
        app.update();
    }
    let x = |entity| {
        app.world()
            .get::<Transform>(entity)
            .map_or(f32::NAN, |it| it.translation.x)
    };
    let (walked, pushed) = (x(walker), x(load) - 2.0);
    let slips = [x(ferry_rider) - x(ferry), x(raft_rider) - x(raft)];
    println!(
        "{rate} fps, {substeps} substeps: walked {walked:.3}, pushed {pushed:.3}, riders slipped {slips:.4?}"
    );

    let distance = SPEED * SECONDS as f32;
    assert!((walked - distance).abs() < 0.005);
    // It is 0.6 from the crate, and the crate needs a moment to get up to speed.
    assert!((distance - 1.0..distance - 0.59).contains(&pushed));
    assert!((x(load) - x(pusher) - 1.4).abs() < 0.05);
    assert!(x(ferry).min(x(raft)) > distance - 0.1);
    // A rider misses the one step before it has found its platform.
    assert!(slips.iter().all(|slip| slip.abs() < SPEED / 60.0 + 0.002));
}

fn spawn(world: &mut World) -> [Entity; 7] {
    world.spawn((
        Collider::cuboid(20.0, 0.5, 20.0),
        Transform::from_xyz(0.0, -0.5, 0.0),
    ));
    let person = |speed: f32, y: f32, z: f32| {
        let walker = Walker {
            velocity: Vec3::X * speed,
            ..default()
        };
        (
            walker,
            Collider::capsule_y(0.5, 0.4),
            Transform::from_xyz(0.0, y + 0.9, z),
        )
    };
    let deck = |z| {
        (
            Collider::cuboid(2.0, 0.25, 2.0),
            Transform::from_xyz(0.0, 0.75, z),
        )
    };
    let load = (
        RigidBody::Dynamic,
        Collider::cuboid(1.0, 0.5, 1.0),
        ColliderMassProperties::Mass(20.0),
        Velocity::zero(),
        Transform::from_xyz(2.0, 0.5, 5.0),
    );
    let raft = (
        RigidBody::Dynamic,
        GravityScale(0.0),
        Velocity::linear(Vec3::X * SPEED),
    );
    [
        world.spawn(person(SPEED, 0.0, 0.0)).id(),
        world.spawn(person(SPEED, 0.0, 5.0)).id(),
        world.spawn(load).id(),
        world
            .spawn((RigidBody::KinematicPositionBased, Animated, deck(10.0)))
            .id(),
        world.spawn(person(0.0, 1.0, 10.0)).id(),
        world.spawn((raft, deck(15.0))).id(),
        world.spawn(person(0.0, 1.0, 15.0)).id(),
    ]
}

fn animate(time: Res<Time>, mut platform: Single<&mut Transform, With<Animated>>) {
    platform.translation.x += SPEED * time.delta_secs().min(1.0 / 60.0);
}
