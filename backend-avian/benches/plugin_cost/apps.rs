//! Headless apps with the same level, whose frames each take one physics step.

use avoidance_avian::v0_7::avian3d::prelude::*;
use avoidance_avian::v0_7::bevy::prelude::*;
use avoidance_avian::v0_7::bevy::time::TimeUpdateStrategy;
use avoidance_avian::v0_7::{
    AvoidancePlugin, AvoidanceSystems, CharacterController, ControllerInput, ControllerOrder,
    ControllerTasks, Yielding,
};

use crate::{Case, bare, level, timers};

/// From the default capsule's feet to its centre.
const TO_CENTER: Vec3 = Vec3::new(0.0, bare::HEIGHT / 2.0, 0.0);

pub fn with_plugin(case: &Case, tasks: ControllerTasks) -> App {
    let mut app = new(case, |app| {
        app.add_plugins(AvoidancePlugin::default())
            .insert_resource(tasks)
            .add_systems(FixedUpdate, steer);
    });
    for (walker, &feet) in case.starts.iter().enumerate() {
        let mut entity = app.world_mut().spawn((
            CharacterController::default(),
            ControllerOrder(walker as u64),
            Transform::from_translation(feet + TO_CENTER),
        ));
        if case.yields {
            entity.insert(Yielding::default());
        }
    }
    app
}

/// Its walkers are no entities, and avian knows nothing of them.
pub fn with_bare_steps(case: &Case) -> App {
    new(case, |app| {
        app.insert_resource(bare::Walkers::new(case))
            .add_systems(FixedUpdate, bare::steer)
            .add_systems(FixedPostUpdate, bare::step.in_set(AvoidanceSystems::Move));
    })
}

/// Its walkers are kinematic capsules with no controller, which [`follow`] moves.
pub fn with_plain_capsules(case: &Case) -> App {
    let mut app = new(case, |_| {});
    for (walker, &feet) in case.starts.iter().enumerate() {
        let place = Transform::from_translation(feet + TO_CENTER);
        let capsule = (RigidBody::Kinematic, Collider::capsule(0.4, 1.0));
        app.world_mut()
            .spawn((capsule, ControllerOrder(walker as u64), place));
    }
    app
}

/// Gives the plain capsules the velocities that take them to `feet`.
pub fn follow(app: &mut App, feet: &[Vec3]) {
    let dt = Time::<Fixed>::default().timestep().as_secs_f32();
    let mut query = app
        .world_mut()
        .query::<(&ControllerOrder, &Position, &mut LinearVelocity)>();
    for (order, position, mut velocity) in query.iter_mut(app.world_mut()) {
        velocity.0 = (feet[order.0 as usize] + TO_CENTER - position.0) / dt;
    }
}

fn new(case: &Case, set_up: impl FnOnce(&mut App)) -> App {
    let mut app = App::new();
    let tick = Time::<Fixed>::default().timestep();
    app.add_plugins((MinimalPlugins, TransformPlugin, PhysicsPlugins::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(tick));
    set_up(&mut app);
    timers::add(&mut app);
    app.finish();
    app.cleanup();
    case.level.spawn(app.world_mut());
    app
}

fn steer(time: Res<Time>, mut walkers: Query<(&ControllerOrder, &mut ControllerInput)>) {
    for (order, mut input) in &mut walkers {
        input.velocity = level::velocity(order.0 as usize, time.elapsed_secs());
    }
}

/// Of the controllers, in their order.
pub fn feet(app: &mut App) -> Vec<Vec3> {
    let mut query = app.world_mut().query::<(&ControllerOrder, &Position)>();
    let sorted = query.iter(app.world()).sort::<&ControllerOrder>();
    sorted.map(|(_, position)| position.0 - TO_CENTER).collect()
}
