//! A headless app with a floor at y = 0.

use std::time::Duration;

use super::prelude::bevy::ecs::component::Mutable;
use super::prelude::bevy::time::TimeUpdateStrategy;
use super::prelude::*;

/// rapier's step, where that is fixed.
pub const DT: f32 = 1. / 64.;
/// How far from touching the core promises to rest.
pub const REST: f32 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timestep {
    Variable,
    Fixed,
    Interpolated,
    FixedSchedule,
}

pub struct Game(pub App);

impl Game {
    pub fn new(timestep: Timestep, rate: u32, substeps: usize) -> Self {
        super::log::capture();
        let (mut app, rapier) = (App::new(), RapierPhysicsPlugin::<NoUserData>::default());
        let (dt, time_scale) = (DT, 1.);
        app.insert_resource(match timestep {
            Timestep::Variable => TimestepMode::Variable {
                max_dt: 1. / 60.,
                time_scale,
                substeps,
            },
            Timestep::Interpolated => TimestepMode::Interpolated {
                dt,
                time_scale,
                substeps,
            },
            Timestep::Fixed | Timestep::FixedSchedule => TimestepMode::Fixed { dt, substeps },
        });
        let rapier = match timestep {
            Timestep::FixedSchedule => rapier.in_fixed_schedule(),
            _ => rapier,
        };
        app.add_plugins((
            MinimalPlugins,
            TransformPlugin,
            AvoidancePlugin::default(),
            rapier,
        ))
        .insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / rate,
        ))
        .finish();
        let mut game = Self(app);
        game.spawn(block([-90., -1., -50.], [90., 0., 50.]));
        // The first frame only starts the clock.
        game.run(1);
        game
    }

    /// One step in each frame, and a player that has settled at the origin.
    pub fn with_a_player() -> (Self, Entity) {
        let mut game = Self::new(Timestep::Fixed, 64, 1);
        let player = game.player(Vec3::ZERO);
        game.run(2);
        (game, player)
    }

    pub fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.0.update();
        }
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.0.world_mut().spawn(bundle).id()
    }

    pub fn player(&mut self, feet: Vec3) -> Entity {
        let place = Transform::from_translation(feet + Vec3::Y * 0.9);
        self.spawn((
            CharacterController::default(),
            TransformInterpolation::default(),
            place,
        ))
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

    pub fn walk(&mut self, entity: Entity, velocity: Vec3, frames: u32) {
        self.get_mut::<ControllerInput>(entity).velocity = velocity;
        self.run(frames);
    }

    /// The world position that a renderer would see.
    pub fn position(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn feet(&self, entity: Entity) -> Vec3 {
        self.position(entity) - Vec3::Y * 0.9
    }
}

/// A box from its lowest and highest corner.
pub fn block(min: [f32; 3], max: [f32; 3]) -> (Collider, Transform) {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    let half = (max - min) / 2.;
    (
        Collider::cuboid(half.x, half.y, half.z),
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
