//! A move of the stand-alone world lasts for one tick.

use avoidance_parry::glam::{Quat, Vec3};
use avoidance_parry::parry3d::shape::SharedShape;
use avoidance_parry::{
    Character, CharacterConfig, CharacterState, Collider, ColliderHandle, Gravity, PhysicsQuery,
    World,
};

const DT: f32 = 1.0 / 60.0;

/// A deck at the origin with a rider on it, and another deck 20 away.
struct Yard {
    world: World,
    decks: [ColliderHandle; 2],
    character: Character,
    rider: CharacterState,
}

impl Yard {
    fn new() -> Self {
        let mut world = World::new();
        let deck = |z| Collider::new(SharedShape::cuboid(4.0, 0.5, 4.0)).with_position(Vec3::Z * z);
        let decks = [0.0, 20.0].map(|z| world.insert(deck(z)).unwrap());
        let character = Character::new(0.4, 1.8, CharacterConfig::default()).unwrap();
        let rider = character.spawn(Vec3::Y * 0.5);
        Self {
            world,
            decks,
            character,
            rider,
        }
    }

    /// Moves each of these decks on by 0.1, in this order.
    fn advance(&mut self, decks: &[usize]) {
        for &deck in decks {
            let handle = self.decks[deck];
            let position = self.world.get(handle).unwrap().position() + Vec3::X * 0.1;
            self.world
                .move_to(handle, position, Quat::IDENTITY, DT)
                .unwrap();
        }
    }

    /// Steps the rider, and checks that it is still on the middle of its deck.
    #[track_caller]
    fn step(&mut self) {
        let input = Gravity::new(20.0).input(&self.rider, Vec3::ZERO, None, DT);
        self.character
            .step(&self.world, &mut self.rider, input)
            .unwrap();
        let middle = self.world.get(self.decks[0]).unwrap().position() + Vec3::Y * 0.5;
        let position = self.rider.position();
        assert!(
            position.distance(middle) < 1e-4,
            "{position} is not {middle}"
        );
    }
}

#[test]
fn a_rider_keeps_its_spot_whichever_decks_are_moved_and_in_any_order() {
    let ticks: [&[usize]; 5] = [&[], &[0], &[1], &[0, 1], &[1, 0]];
    for mut schedule in 0..ticks.len().pow(4) {
        let mut yard = Yard::new();
        for _ in 0..4 {
            yard.advance(ticks[schedule % ticks.len()]);
            yard.step();
            schedule /= ticks.len();
        }
    }
}

#[test]
fn a_second_step_in_one_tick_carries_nobody_twice() {
    let mut yard = Yard::new();
    for _ in 0..10 {
        yard.advance(&[0, 1]);
        yard.step();
        yard.step();
    }
    assert!((yard.rider.position().x - 1.0).abs() < 1e-4);
}

#[test]
fn a_step_that_is_made_again_from_a_snapshot_is_carried_again() {
    let mut yard = Yard::new();
    yard.step();
    let snapshot = yard.rider;
    yard.advance(&[0]);
    yard.step();
    let first = std::mem::replace(&mut yard.rider, snapshot);
    yard.step();
    assert_eq!(yard.rider, first);
}

#[test]
fn a_teleport_ends_no_tick() {
    let mut yard = Yard::new();
    yard.advance(&[0, 1]);
    (yard
        .world
        .move_to(yard.decks[1], Vec3::Z * 40.0, Quat::IDENTITY, 0.0))
    .unwrap();
    yard.step();
    assert!(yard.rider.position().x > 0.09);
}

#[test]
fn a_world_lists_only_colliders_that_have_a_velocity() {
    let Yard {
        mut world, decks, ..
    } = Yard::new();
    let moving = |world: &World| {
        let (everywhere, mut found) = (
            avoidance_core::Capsule::new(Vec3::ZERO, Vec3::ZERO, 1000.0),
            Vec::new(),
        );
        world.moving_colliders(&everywhere, &mut |it| found.push(it));
        found
    };
    assert_eq!(moving(&world), []);
    for deck in decks {
        world.set_velocity(deck, Vec3::X, Vec3::ZERO).unwrap();
    }
    world.remove(decks[0]).unwrap();
    assert_eq!(moving(&world), decks[1..]);
    world
        .set_velocity(decks[1], Vec3::ZERO, Vec3::ZERO)
        .unwrap();
    assert_eq!(moving(&world), []);
}
