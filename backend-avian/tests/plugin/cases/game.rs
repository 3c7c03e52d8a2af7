//! A headless app whose frames each take one physics step, unless a test says otherwise.

use std::time::Duration;

use super::prelude::bevy::ecs::component::Mutable;
use super::prelude::bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use super::prelude::bevy::time::{TimePlugin, TimeUpdateStrategy};
use super::prelude::*;

/// Bevy's default fixed rate. Its step is exact in binary.
pub const RATE: usize = 64;
pub const DT: f32 = 1.0 / RATE as f32;
/// From the default capsule's centre to its feet.
pub const HALF_HEIGHT: f32 = 0.9;
/// How far from touching the core promises to rest.
pub const REST: f32 = 0.002;

pub struct Game(pub App);

impl Game {
    /// An empty world with the default plugins.
    pub fn empty() -> Self {
        Self::with(|app| app.add_plugins((PhysicsPlugins::default(), AvoidancePlugin::default())))
    }

    pub fn with(setup: impl FnOnce(&mut App) -> &mut App) -> Self {
        super::log::capture();
        // Bevy leaves a small machine one thread, on which the plugin would split no work.
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(4).build());
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin));
        setup(&mut app).finish();
        app.cleanup();
        let mut game = Self(app);
        game.set_steps_a_frame(1.0);
        // The first frame only starts the clock.
        game.run(1);
        game
    }

    /// A floor at y = 0, and a default controller that has settled on it at the origin.
    pub fn on_a_floor() -> (Self, Entity) {
        let mut game = Self::empty();
        game.floor();
        let player = game.player(Vec3::ZERO);
        game.run(2);
        (game, player)
    }

    pub fn set_steps_a_frame(&mut self, steps: f32) {
        let frame = Duration::from_secs_f32(steps * DT);
        self.0
            .insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    }

    /// Takes the messages of one kind that have been sent in the last frame or two.
    pub fn take<M: Message>(&mut self) -> Vec<M> {
        self.0
            .world_mut()
            .resource_mut::<Messages<M>>()
            .drain()
            .collect()
    }

    /// Runs `frames`, and gives the messages of one kind that were sent in them.
    pub fn collect<M: Message>(&mut self, frames: usize) -> Vec<M> {
        self.take::<M>();
        let mut all = Vec::new();
        for _ in 0..frames {
            self.run(1);
            all.extend(self.take());
        }
        all
    }

    /// The highest that the feet get in `frames`.
    pub fn peak(&mut self, entity: Entity, frames: usize) -> f32 {
        let heights = (0..frames).map(|_| {
            self.run(1);
            self.feet(entity).y
        });
        heights.fold(f32::MIN, f32::max)
    }

    pub fn run(&mut self, frames: usize) {
        for _ in 0..frames {
            self.0.update();
        }
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.0.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.0.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.0.world().get(entity).unwrap()
    }

    pub fn get_mut<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.0.world_mut().get_mut(entity).unwrap()
    }

    pub fn floor(&mut self) -> Entity {
        self.spawn((RigidBody::Static, block([-50., -1., -50.], [50., 0., 50.])))
    }

    /// A wall whose face is at `x`, and looks toward -X.
    pub fn wall(&mut self, x: f32) -> Entity {
        self.spawn((RigidBody::Static, block([x, 0., -50.], [x + 1., 9., 50.])))
    }

    pub fn player(&mut self, feet: Vec3) -> Entity {
        self.spawn((CharacterController::default(), standing_at(feet)))
    }

    pub fn input(&mut self, entity: Entity) -> Mut<'_, ControllerInput> {
        self.get_mut(entity)
    }

    pub fn output(&self, entity: Entity) -> &ControllerOutput {
        self.get(entity)
    }

    pub fn walk(&mut self, entity: Entity, velocity: Vec3, frames: usize) {
        self.input(entity).velocity = velocity;
        self.run(frames);
    }

    /// The world position that a renderer would see.
    pub fn position(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn feet(&self, entity: Entity) -> Vec3 {
        self.position(entity) - Vec3::Y * HALF_HEIGHT
    }
}

pub fn standing_at(feet: Vec3) -> Transform {
    Transform::from_translation(feet + Vec3::Y * HALF_HEIGHT)
}

/// A box from its lowest and highest corner.
pub fn block(min: [f32; 3], max: [f32; 3]) -> (Collider, Transform) {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    let size = max - min;
    (
        Collider::cuboid(size.x, size.y, size.z),
        Transform::from_translation(min.midpoint(max)),
    )
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: [f32; 3], tolerance: f32) {
    assert!(
        actual.abs_diff_eq(expected.into(), tolerance),
        "{actual} is not within {tolerance} of {expected:?}"
    );
}

#[track_caller]
pub fn assert_about(actual: f32, expected: f32, tolerance: f32) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not within {tolerance} of {expected}"
    );
}
