//! The suite's game, played through the plugin.

use std::time::Duration;

use avoidance_conformance::game::{self, Game, Kind, Prop, Seen};
use avoidance_core::{Controls, Settings, glam};

use super::Avian;
use super::players::Players;
use super::version::avian3d::prelude::*;
use super::version::bevy::prelude::*;
use super::version::bevy::time::TimeUpdateStrategy;
use super::version::{
    AvoidancePlugin, ControllerState, ControllerSurface, OneWayPlatform, ToBevy, ToCore,
};

type Body = (Position, Rotation, LinearVelocity, AngularVelocity);

struct PluginGame {
    game: Avian,
    props: Vec<Entity>,
    players: Players,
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
        let players = Players::spawn(world, people);
        Self {
            game,
            props,
            players,
        }
    }

    fn tick(&mut self, controls: &[Controls]) {
        self.players.tick(&mut self.game.app, controls);
    }

    fn character(&self, index: usize) -> Seen {
        self.players.seen(self.game.app.world(), &self.props, index)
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
            self.players.save(self.game.app.world()),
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
        self.players.restore(self.game.app.world_mut(), states);
        for &(entity, body) in bodies {
            self.game.entity(entity).insert(body);
        }
    }
}

#[test]
fn the_plugin_plays_the_suites_game() {
    game::check::<PluginGame>();
}
