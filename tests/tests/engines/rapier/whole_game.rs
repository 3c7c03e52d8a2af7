//! The conformance crate's game, through `RapierCharacters`.

use avoidance_conformance::game::{self, GRAVITY, Game, Kind, Prop, Seen};
use avoidance_rapier::glam::Vec3;
use avoidance_rapier::rapier3d::prelude::*;
use avoidance_rapier::{Controls, Crossing, MemberId, RapierCharacters, Settings};

use super::copy;

/// `BY_STATES` rolls back by each character's state, and not by a clone of them all.
struct RapierGame<const BY_STATES: bool> {
    world: PhysicsWorld,
    people: RapierCharacters,
    ids: Vec<MemberId>,
    props: Vec<ColliderHandle>,
}

fn body(kind: Kind) -> RigidBodyBuilder {
    match kind {
        Kind::Lift(velocity) => RigidBodyBuilder::kinematic_velocity_based().linvel(velocity),
        Kind::Crate { velocity, .. } => RigidBodyBuilder::dynamic().linvel(velocity),
        _ => RigidBodyBuilder::fixed(),
    }
}

fn collider(prop: &Prop) -> ColliderBuilder {
    let [x, y, z] = prop.half_size.to_array();
    match prop.kind {
        Kind::Crate { mass, .. } => ColliderBuilder::cuboid(x, y, z).mass(mass),
        kind => ColliderBuilder::cuboid(x, y, z).sensor(kind == Kind::Coin),
    }
}

impl<const BY_STATES: bool> Game for RapierGame<BY_STATES> {
    const HAS_BODIES: bool = true;
    type Snapshot = (PhysicsWorld, RapierCharacters);

    fn new(props: &[Prop], cast: &[(Settings, Vec3)], dt: f32) -> Self {
        let (mut world, mut people) = (PhysicsWorld::new(), RapierCharacters::new());
        (world.gravity, world.integration_parameters.dt) = (Vec3::NEG_Y * GRAVITY, dt);
        let insert = |prop: &Prop| {
            let (_, handle) =
                world.insert(body(prop.kind).translation(prop.center), collider(prop));
            if let Some(response) = prop.kind.response() {
                people.set_surface(handle, response);
            }
            handle
        };
        let props = props.iter().map(insert).collect();
        let spawn = |&(settings, feet)| people.spawn(&mut world, settings, feet).unwrap();
        let ids = cast.iter().map(spawn).collect();
        Self {
            world,
            people,
            ids,
            props,
        }
    }

    fn tick(&mut self, controls: &[Controls]) {
        for (&id, &controls) in self.ids.iter().zip(controls) {
            self.people[id].controls = controls;
        }
        self.world.step();
        self.people.step(&mut self.world).unwrap();
        assert_eq!(self.people.errors().next(), None);
    }

    fn character(&self, index: usize) -> Seen {
        let character = &self.people[self.ids[index]];
        let crossed = |crossing| {
            let events =
                (character.report().trigger_events().iter()).filter(|it| it.crossing == crossing);
            (events.filter_map(|event| self.props.iter().position(|&it| it == event.sensor)))
                .collect()
        };
        Seen {
            position: character.position(),
            height: character.state().character.height(),
            is_grounded: character.is_grounded(),
            velocity: character.report().velocity,
            entered: crossed(Crossing::Entered),
            left: crossed(Crossing::Left),
        }
    }

    fn prop(&self, index: usize) -> Vec3 {
        self.world.colliders[self.props[index]].translation()
    }

    fn save(&self) -> Self::Snapshot {
        (copy(&self.world), self.people.clone())
    }

    fn restore(&mut self, (world, people): &Self::Snapshot) {
        self.world = copy(world);
        if !BY_STATES {
            return self.people.clone_from(people);
        }
        for (id, saved) in people.iter() {
            self.people
                .restore(&mut self.world, id, *saved.state())
                .unwrap();
        }
    }
}

#[test]
fn it_plays_with_rollback_by_a_clone() {
    game::check::<RapierGame<false>>();
}

#[test]
fn it_plays_with_rollback_by_states() {
    game::check::<RapierGame<true>>();
}
