//! The suite's game, played through the plugin for bevy_rapier.

use avoidance_avian::rapier::{
    AvoidancePlugin, CharacterController, ControllerCrossedSensor, ControllerInput,
    ControllerMotor, ControllerOutput, ControllerSensors, ControllerState, ControllerSurface,
    Crossing, OneWayPlatform, Yielding,
};
use avoidance_avian::{Controls, Settings};
use avoidance_conformance::game::{self, Game, Kind, Prop, Seen};
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

struct PluginGame {
    app: App,
    props: Vec<Entity>,
    people: Vec<Entity>,
    crossings: Vec<ControllerCrossedSensor>,
}

fn spawn_prop(world: &mut World, prop: &Prop) -> Entity {
    let ([x, y, z], plain) = (prop.half_size.to_array(), ControllerSurface::default());
    let mut entity = world.spawn((
        Collider::cuboid(x, y, z),
        Transform::from_translation(prop.center),
    ));
    match prop.kind {
        Kind::Solid => &mut entity,
        Kind::Lift(velocity) => entity.insert((
            RigidBody::KinematicVelocityBased,
            Velocity::linear(velocity),
        )),
        Kind::Belt(velocity) => entity.insert(plain.with_velocity(velocity)),
        Kind::Ice(grip) => entity.insert(plain.with_grip(grip)),
        Kind::Shelf => entity.insert(OneWayPlatform),
        Kind::Coin => entity.insert(Sensor),
        Kind::Crate { mass, velocity } => entity.insert((
            RigidBody::Dynamic,
            ColliderMassProperties::Mass(mass),
            Velocity::linear(velocity),
        )),
    }
    .id()
}

impl PluginGame {
    fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }
}

impl Game for PluginGame {
    const HAS_BODIES: bool = true;
    type Snapshot = (Vec<ControllerState>, Vec<(Entity, (Transform, Velocity))>);

    fn new(props: &[Prop], people: &[(Settings, Vec3)], dt: f32) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin))
            .add_plugins((
                RapierPhysicsPlugin::<NoUserData>::default(),
                AvoidancePlugin::default(),
            ))
            .insert_resource(TimestepMode::Fixed { dt, substeps: 1 });
        let world = app.world_mut();
        let props = props.iter().map(|it| spawn_prop(world, it)).collect();
        let spawn = |&(settings, feet): &(Settings, Vec3)| {
            let place = Transform::from_translation(feet + Vec3::Y * settings.height / 2.0);
            let parts = (
                ControllerMotor::new(settings.motor),
                ControllerSensors::default(),
                Yielding::new(settings.mass),
            );
            world
                .spawn((CharacterController::default(), parts, place))
                .id()
        };
        let people = people.iter().map(spawn).collect();
        Self {
            app,
            props,
            people,
            crossings: Vec::new(),
        }
    }

    fn tick(&mut self, controls: &[Controls]) {
        for (&person, controls) in self.people.iter().zip(controls) {
            let mut entity = self.app.world_mut().entity_mut(person);
            let mut motor = entity.get_mut::<ControllerMotor>().unwrap();
            motor.stick = controls.stick;
            motor.hold_jump(controls.jump);
            let mut input = entity.get_mut::<ControllerInput>().unwrap();
            (input.height, input.drop_through) =
                (controls.height.or(Some(1.8)), controls.drop_through);
        }
        self.app.update();
        self.crossings = self
            .app
            .world_mut()
            .resource_mut::<Messages<_>>()
            .drain()
            .collect();
    }

    fn character(&self, index: usize) -> Seen {
        let person = self.people[index];
        let state = self.get::<ControllerState>(person).character().unwrap();
        let crossed = |crossing| {
            let events = self
                .crossings
                .iter()
                .filter(|it| (it.entity, it.crossing) == (person, crossing));
            events
                .filter_map(|event| self.props.iter().position(|&it| it == event.sensor))
                .collect()
        };
        let output = self.get::<ControllerOutput>(person);
        Seen {
            position: state.position(),
            height: state.height(),
            is_grounded: output.is_grounded(),
            velocity: output.true_velocity(),
            entered: crossed(Crossing::Entered),
            left: crossed(Crossing::Left),
        }
    }

    fn prop(&self, index: usize) -> Vec3 {
        self.get::<Transform>(self.props[index]).translation
    }

    fn save(&self) -> Self::Snapshot {
        let moving = |&it: &Entity| Some((it, (*self.get(it), *self.app.world().get(it)?)));
        (
            self.people.iter().map(|&it| *self.get(it)).collect(),
            self.props.iter().filter_map(moving).collect(),
        )
    }

    fn restore(&mut self, (states, bodies): &Self::Snapshot) {
        let world = self.app.world_mut();
        world.insert_batch(self.people.iter().copied().zip(states.iter().copied()));
        world.insert_batch(bodies.iter().copied());
    }
}

#[test]
fn the_plugin_plays_the_suites_game() {
    game::check::<PluginGame>();
}
