use std::f32::consts::TAU;
use std::hint::black_box;

use avoidance_parry::glam::Vec3;
use avoidance_parry::{Character, CharacterConfig, CharacterState, Input, PhysicsQuery, World};
use fastrand::Rng;

const TICK: f32 = 1.0 / 60.0;
const SPEED: f32 = 5.0;

/// Every step also asks to go down at this speed, which brings a falling walker back to the ground.
const PUSH_DOWN: f32 = 2.0;

/// They turn round after this many ticks, and so stay in the world.
const TICKS_EACH_WAY: usize = 60;

/// Characters in no spatial order, who each run to and fro along a heading of their own.
pub struct Walkers<'w> {
    pub world: &'w World,
    pub character: Character,
    pub states: Vec<CharacterState>,
    /// There and back.
    inputs: [Vec<Input>; 2],
    ticks: usize,
}

impl<'w> Walkers<'w> {
    /// `count` walkers, standing on the ground within `reach` of the origin.
    pub fn new(world: &'w World, count: usize, reach: f32) -> Self {
        let character = Character::new(0.4, 1.8, CharacterConfig::default()).unwrap();
        let mut rng = Rng::with_seed(2);
        let headings: Vec<_> = (0..count).map(|_| (rng.f32() * TAU).sin_cos()).collect();
        let drop_in = || {
            let [x, z] = [rng.f32(), rng.f32()].map(|share| (2.0 * share - 1.0) * reach);
            let above = Vec3::new(x, 5.0, z);
            let capsule = character.capsule(&character.spawn(above));
            let hit = world.capsule_cast(&capsule, Vec3::NEG_Y, 10.0, &|_| true)?;
            let is_ground = hit.normal.y > 0.9 && hit.point.y < 0.5;
            is_ground.then(|| character.spawn(above - Vec3::Y * hit.distance))
        };
        let inputs = |speed: f32| {
            let velocity = |&(x, z): &(f32, f32)| Vec3::new(x * speed, -PUSH_DOWN, z * speed);
            let input = |heading| Input::velocity(velocity(heading), TICK);
            headings.iter().map(input).collect()
        };
        Self {
            world,
            character,
            states: (std::iter::repeat_with(drop_in).flatten().take(count)).collect(),
            inputs: [SPEED, -SPEED].map(inputs),
            ticks: 0,
        }
    }

    /// The states, and their inputs for the next tick.
    pub fn next_tick(&mut self) -> (&mut [CharacterState], &[Input]) {
        self.ticks += 1;
        (
            &mut self.states,
            &self.inputs[self.ticks / TICKS_EACH_WAY % 2],
        )
    }

    pub fn step_each(&mut self) {
        let (world, character) = (self.world, self.character);
        let (states, inputs) = self.next_tick();
        for (state, &input) in states.iter_mut().zip(inputs) {
            black_box(character.step(world, state, input).unwrap());
        }
    }

    pub fn step_batch(&mut self) {
        let (world, character) = (self.world, self.character);
        let (states, inputs) = self.next_tick();
        black_box(character.step_batch(world, states, inputs).unwrap());
    }
}
