//! Three ways to walk the same characters through a rapier world. In each they block one another.

use avoidance_rapier::glam::Vec3;
use avoidance_rapier::rapier3d::prelude::*;
use avoidance_rapier::{
    Character, CharacterState, Controls, Gravity, MemberId, Motor, RapierCharacter,
    RapierCharacters, Settings, View,
};

const GRAVITY: f32 = 20.0;
const DT: f32 = 1.0 / 60.0;

pub trait Walkers {
    fn new(world: &mut PhysicsWorld, character: Character, starts: &[Vec3]) -> Self;
    /// The part that is timed.
    fn step(&mut self, world: &mut PhysicsWorld, wishes: &[Vec3]);
    /// What a game must do besides, which is not.
    fn finish(&mut self, _world: &mut PhysicsWorld) {}
    fn feet(&self, index: usize) -> Vec3;
    fn teleport(&mut self, world: &mut PhysicsWorld, index: usize, feet: Vec3);
}

/// `Character::step` on a view, with a plain kinematic capsule for each.
pub struct Bare(Character, Vec<(CharacterState, RigidBodyHandle)>);

impl Walkers for Bare {
    fn new(world: &mut PhysicsWorld, character: Character, starts: &[Vec3]) -> Self {
        let (radius, half_height) = (character.radius(), character.height() / 2.0);
        let insert = |&feet: &Vec3| {
            let body = RigidBodyBuilder::kinematic_position_based().translation(feet);
            let capsule = ColliderBuilder::capsule_y(half_height - radius, radius);
            (
                character.spawn(feet),
                world
                    .insert(body, capsule.translation(Vec3::Y * half_height))
                    .0,
            )
        };
        Self(character, starts.iter().map(insert).collect())
    }

    fn step(&mut self, world: &mut PhysicsWorld, wishes: &[Vec3]) {
        for ((state, body), &wish) in self.1.iter_mut().zip(wishes) {
            let input = Gravity::new(GRAVITY).input(state, wish, None, DT);
            let view = View::new(world).excluding_owner(*body);
            self.0
                .step(&view, state, input)
                .expect("the input is valid");
        }
    }

    fn finish(&mut self, world: &mut PhysicsWorld) {
        for (state, body) in &self.1 {
            world.bodies[*body].set_next_kinematic_translation(state.position());
        }
    }

    fn feet(&self, index: usize) -> Vec3 {
        self.1[index].0.position()
    }

    fn teleport(&mut self, world: &mut PhysicsWorld, index: usize, feet: Vec3) {
        self.1[index].0.teleport(feet);
        world.bodies[self.1[index].1].set_translation(feet, true);
    }
}

pub struct Together(RapierCharacters, Vec<MemberId>);

impl Walkers for Together {
    fn new(world: &mut PhysicsWorld, character: Character, starts: &[Vec3]) -> Self {
        let motor = Motor::default().with_gravity(GRAVITY);
        let settings = Settings::new(character.radius(), character.height()).with_motor(motor);
        let mut people = RapierCharacters::new();
        let spawn = |&feet| {
            people
                .spawn(&mut *world, settings, feet)
                .expect("the start is valid")
        };
        let ids = starts.iter().map(spawn).collect();
        Self(people, ids)
    }

    fn step(&mut self, world: &mut PhysicsWorld, wishes: &[Vec3]) {
        for ((_, walker), &wish) in self.0.iter_mut().zip(wishes) {
            walker.controls = Controls::velocity(wish);
        }
        self.0.step(world).expect("the time step is valid");
    }

    fn feet(&self, index: usize) -> Vec3 {
        self.0[self.1[index]].position()
    }

    fn teleport(&mut self, world: &mut PhysicsWorld, index: usize, feet: Vec3) {
        self.0
            .teleport(world, self.1[index], feet)
            .expect("the start is valid");
    }
}

pub struct Singles(Vec<RapierCharacter>);

impl Walkers for Singles {
    fn new(world: &mut PhysicsWorld, character: Character, starts: &[Vec3]) -> Self {
        let insert = |&feet| {
            RapierCharacter::insert(&mut *world, character, feet).expect("the start is valid")
        };
        Self(starts.iter().map(insert).collect())
    }

    fn step(&mut self, world: &mut PhysicsWorld, wishes: &[Vec3]) {
        for (walker, &wish) in self.0.iter_mut().zip(wishes) {
            let input = Gravity::new(GRAVITY).input(walker.state(), wish, None, DT);
            walker.step(&mut *world, input).expect("the input is valid");
        }
    }

    fn feet(&self, index: usize) -> Vec3 {
        self.0[index].state().position()
    }

    fn teleport(&mut self, world: &mut PhysicsWorld, index: usize, feet: Vec3) {
        self.0[index]
            .teleport(world, feet)
            .expect("the start is valid");
    }
}
