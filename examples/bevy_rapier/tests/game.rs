//! The suite's game, played through the plugin for bevy_rapier.

#[path = "../../../tests/tests/engines/avian/players.rs"]
mod players;

use avoidance_avian::rapier::{
    self as version, AvoidancePlugin, ControllerState, ControllerSurface, OneWayPlatform,
};
use avoidance_avian::{Controls, Settings, glam};
use avoidance_conformance::game::{self, Game, Kind, Prop, Seen};
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use self::players::Players;

struct PluginGame {
    app: App,
    props: Vec<Entity>,
    players: Players,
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
        let players = Players::spawn(world, people);
        Self {
            app,
            props,
            players,
        }
    }

    fn tick(&mut self, controls: &[Controls]) {
        self.players.tick(&mut self.app, controls);
    }

    fn character(&self, index: usize) -> Seen {
        self.players.seen(self.app.world(), &self.props, index)
    }

    fn prop(&self, index: usize) -> Vec3 {
        self.get::<Transform>(self.props[index]).translation
    }

    fn save(&self) -> Self::Snapshot {
        let moving = |&it: &Entity| Some((it, (*self.get(it), *self.app.world().get(it)?)));
        (
            self.players.save(self.app.world()),
            self.props.iter().filter_map(moving).collect(),
        )
    }

    fn restore(&mut self, (states, bodies): &Self::Snapshot) {
        let world = self.app.world_mut();
        self.players.restore(world, states);
        world.insert_batch(bodies.iter().copied());
    }
}

#[test]
fn the_plugin_plays_the_suites_game() {
    game::check::<PluginGame>();
}
