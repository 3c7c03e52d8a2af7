//! The game on the parry world.

use avoidance_core::glam::{Quat, Vec3};
use avoidance_core::{Characters, Controls, Crossing, MemberId, Settings, controller::State};
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::{Collider, ColliderHandle, World};

use super::{Game, Kind, Prop, Seen};

/// [`Game`] on `avoidance-parry`. Needs the `parry` feature.
#[derive(Debug)]
pub struct ParryGame {
    world: World,
    people: Characters<ColliderHandle>,
    ids: Vec<MemberId>,
    /// The props, with the colliders of all but the crates.
    props: Vec<(Prop, Option<ColliderHandle>)>,
    dt: f32,
}

fn collider(prop: &Prop) -> Option<Collider> {
    let [x, y, z] = prop.half_size.to_array();
    let collider = Collider::new(SharedShape::cuboid(x, y, z)).with_position(prop.center);
    match (prop.kind, prop.kind.response()) {
        (Kind::Crate { .. }, _) => None,
        (_, Some(response)) => Some(collider.with_surface(response)),
        (kind, None) => Some(collider.with_sensor(kind == Kind::Coin)),
    }
}

impl Game for ParryGame {
    const HAS_BODIES: bool = false;
    type Snapshot = (World, Vec<State>);

    fn new(props: &[Prop], people: &[(Settings, Vec3)], dt: f32) -> Self {
        let (mut world, mut characters) = (World::new(), Characters::new());
        let mut insert =
            |prop| collider(prop).map(|it| world.insert(it).expect("a prop is a valid box"));
        let mut spawn = |&(settings, feet)| {
            characters
                .spawn(settings, feet)
                .expect("the settings are valid")
        };
        Self {
            props: props.iter().map(|prop| (*prop, insert(prop))).collect(),
            ids: people.iter().map(&mut spawn).collect(),
            people: characters,
            world,
            dt,
        }
    }

    fn tick(&mut self, controls: &[Controls]) {
        for (index, &(prop, handle)) in self.props.iter().enumerate() {
            if let (Kind::Lift(velocity), Some(handle)) = (prop.kind, handle) {
                let next = self.prop(index) + velocity * self.dt;
                (self.world.move_to(handle, next, Quat::IDENTITY, self.dt))
                    .expect("the lift is there");
            }
        }
        for (&id, &controls) in self.ids.iter().zip(controls) {
            self.people[id].controls = controls;
        }
        self.people
            .step(&self.world, self.dt)
            .expect("the time step is valid");
        assert_eq!(self.people.errors().next(), None);
    }

    fn character(&self, index: usize) -> Seen {
        let character = &self.people[self.ids[index]];
        let crossed = |crossing| {
            let events = character
                .report()
                .trigger_events()
                .iter()
                .filter(|it| it.crossing == crossing);
            (events.filter_map(|event| self.props.iter().position(|it| it.1 == Some(event.sensor))))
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
        let (prop, handle) = self.props[index];
        (handle.and_then(|it| self.world.get(it))).map_or(prop.center, Collider::position)
    }

    fn save(&self) -> Self::Snapshot {
        (
            self.world.clone(),
            self.ids
                .iter()
                .map(|&id| *self.people[id].state())
                .collect(),
        )
    }

    fn restore(&mut self, (world, states): &Self::Snapshot) {
        self.world.clone_from(world);
        for (&id, &state) in self.ids.iter().zip(states) {
            self.people[id]
                .restore(state)
                .expect("a saved state is valid");
        }
    }
}
