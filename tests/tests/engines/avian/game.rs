//! The suite's game, played through the plugin.

use std::time::Duration;

use avoidance_conformance::game::{self, Game, Kind, Prop, Seen};
use avoidance_core::{Controls, Settings, glam};

use super::Avian;
use super::version::avian3d::prelude::*;
use super::version::bevy::prelude::*;
use super::version::bevy::time::TimeUpdateStrategy;
use super::version::{
    AvoidancePlugin, CharacterController, ControllerCrossedSensor, ControllerInput,
    ControllerMotor, ControllerOutput, ControllerSensors, ControllerState, ControllerSurface,
    Crossing, OneWayPlatform, ToBevy, ToCore, Yielding,
};

type Body = (Position, Rotation, LinearVelocity, AngularVelocity);

struct PluginGame {
    game: Avian,
    props: Vec<Entity>,
    people: Vec<Entity>,
    crossings: Vec<ControllerCrossedSensor>,
}

fn spawn_prop(world: &mut World, prop: &Prop) -> Entity {
    let (size, plain) = (2.0 * prop.half_size, ControllerSurface::default());
    let place = Transform::from_translation(prop.center.to_bevy());
    let mut entity = world.spawn((
        RigidBody::Static,
        Collider::cuboid(size.x, size.y, size.z),
        place,
    ));
    match prop.kind {
        Kind::Solid => &mut entity,
        Kind::Lift(velocity) => {
            entity.insert((RigidBody::Kinematic, LinearVelocity(velocity.to_bevy())))
        }
        Kind::Belt(velocity) => entity.insert(plain.with_velocity(velocity.to_bevy())),
        Kind::Ice(grip) => entity.insert(plain.with_grip(grip)),
        Kind::Shelf => entity.insert(OneWayPlatform),
        Kind::Coin => entity.insert(Sensor),
        Kind::Crate { mass, velocity } => entity.insert((
            RigidBody::Dynamic,
            ColliderDensity(mass / size.element_product()),
            LinearVelocity(velocity.to_bevy()),
        )),
    }
    .id()
}

impl PluginGame {
    fn get<C: Component>(&self, entity: Entity) -> &C {
        self.game.app.world().get(entity).unwrap()
    }
}

impl Game for PluginGame {
    const HAS_BODIES: bool = true;
    type Snapshot = (Vec<ControllerState>, Vec<(Entity, Body)>);

    fn new(props: &[Prop], people: &[(Settings, glam::Vec3)], dt: f32) -> Self {
        let (mut game, tick) = (
            Avian::with(AvoidancePlugin::default()),
            Duration::from_secs_f32(dt),
        );
        (game.app.insert_resource(Time::<Fixed>::from_duration(tick)))
            .insert_resource(TimeUpdateStrategy::ManualDuration(tick));
        let world = game.app.world_mut();
        world.resource_mut::<NarrowPhaseConfig>().match_contacts = false;
        let props = props.iter().map(|it| spawn_prop(world, it)).collect();
        let spawn = |(settings, feet): &(Settings, glam::Vec3)| {
            let place =
                Transform::from_translation(feet.to_bevy() + Vec3::Y * settings.height / 2.0);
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
            game,
            props,
            people,
            crossings: Vec::new(),
        }
    }

    fn tick(&mut self, controls: &[Controls]) {
        for (&person, controls) in self.people.iter().zip(controls) {
            let mut entity = self.game.entity(person);
            let mut motor = entity.get_mut::<ControllerMotor>().unwrap();
            motor.stick = controls.stick.to_bevy();
            motor.hold_jump(controls.jump);
            let mut input = entity.get_mut::<ControllerInput>().unwrap();
            (input.height, input.drop_through) =
                (controls.height.or(Some(1.8)), controls.drop_through);
        }
        self.game.app.update();
        self.crossings = self
            .game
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
            position: state.position().to_core(),
            height: state.height(),
            is_grounded: output.is_grounded(),
            velocity: output.true_velocity().to_core(),
            entered: crossed(Crossing::Entered),
            left: crossed(Crossing::Left),
        }
    }

    fn prop(&self, index: usize) -> glam::Vec3 {
        self.get::<Position>(self.props[index]).0.to_core()
    }

    fn save(&self) -> Self::Snapshot {
        let moving = self
            .props
            .iter()
            .filter(|&&it| !self.get::<RigidBody>(it).is_static());
        (
            self.people.iter().map(|&it| *self.get(it)).collect(),
            moving
                .map(|&it| {
                    (
                        it,
                        (*self.get(it), *self.get(it), *self.get(it), *self.get(it)),
                    )
                })
                .collect(),
        )
    }

    fn restore(&mut self, (states, bodies): &Self::Snapshot) {
        for (&person, &state) in self.people.iter().zip(states) {
            self.game.entity(person).insert(state);
        }
        for &(entity, body) in bodies {
            self.game.entity(entity).insert(body);
        }
    }
}

#[test]
fn the_plugin_plays_the_suites_game() {
    game::check::<PluginGame>();
}
