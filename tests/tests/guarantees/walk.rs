//! Scenes to walk through, and a capsule that walks them with nothing between it and the engine.

use std::fmt::Debug;
use std::ops::Range;

use avoidance_conformance::scene::{Input, Mode};
use avoidance_conformance::{Ability, Backend, Scene, backend, suite};
use avoidance_core::glam::Vec3;
use avoidance_core::{
    CapsuleShape, Character, CharacterConfig, CharacterState, Config, Gravity, Mover, PhysicsQuery,
    Status,
};
use serde::{Deserialize, Serialize};

pub const MODES: [Mode; 3] = [Mode::Free, Mode::Classic, Mode::Character];

/// Each scenario as written, and in the last variant of its sweep, which combines its placements.
pub fn first_and_last_variants() -> impl Iterator<Item = (String, Scene)> {
    suite::scenarios().iter().flat_map(|(name, scene)| {
        let mut variants = scene.variants().into_iter();
        let ends = variants.next().into_iter().chain(variants.last());
        ends.map(move |(label, scene)| (format!("{name}, {label}"), scene))
    })
}

/// Seeds for random worlds, other than the suite's. `AVOIDANCE_WORLDS` sets how many.
pub fn seeds() -> Range<u64> {
    let count = std::env::var("AVOIDANCE_WORLDS").map_or(Ok(16), |count| count.parse());
    100..100 + count.expect("AVOIDANCE_WORLDS must be a whole number")
}

/// Random worlds in each mode: a walk through each, then starts inside one thing after another.
pub fn random_worlds() -> impl Iterator<Item = (String, Scene)> {
    let scenes = |mode, seed| {
        let (name, walk) = (
            format!("{mode:?} world {seed}"),
            suite::random_world(mode, seed, &[]),
        );
        let mut buried = walk.clone();
        (buried.inputs, buried.needs) = (burials(&walk), vec![Ability::DeepOverlaps]);
        [(format!("{name} buried"), buried), (name, walk)]
    };
    seeds().flat_map(move |seed| MODES.into_iter().flat_map(move |mode| scenes(mode, seed)))
}

/// One tick from each of the buried starts.
pub fn burials(scene: &Scene) -> Vec<Input> {
    let bury = |(start, mut input): (Vec3, Input)| {
        (input.ticks, input.teleport) = (1, Some(start));
        input
    };
    buried_starts(scene).zip(ticks(scene)).map(bury).collect()
}

/// Random worlds in metres at the origin, without the shapes in `lacks`.
pub fn plain_worlds(mode: Mode, lacks: &[Ability]) -> impl Iterator<Item = Scene> {
    (0..8).map(move |seed| {
        let mut scene = suite::random_world(mode, seed, lacks);
        scene.frame = Default::default();
        scene
    })
}

/// The input of each tick.
pub fn ticks(scene: &Scene) -> impl Iterator<Item = Input> {
    (scene.inputs.iter()).flat_map(|&input| (0..input.ticks).map(move |_| input))
}

/// Points in and round each collider, from which a capsule must get out or be stuck.
pub fn buried_starts(scene: &Scene) -> impl Iterator<Item = Vec3> {
    let depths = [0.0, 0.5, 1.0].map(|share| Vec3::NEG_Y * scene.height * share);
    (scene.colliders.iter()).flat_map(move |collider| depths.map(|depth| collider.position + depth))
}

pub fn in_world<B: Backend>(
    scene: &Scene,
    mut run: impl FnMut(&dyn PhysicsQuery<ColliderId = B::Id>),
) {
    let mut backend = backend::build::<B>(scene).unwrap();
    backend.lend(&mut |world, _| run(world));
}

/// A capsule's settings and state: all that a game would save.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[expect(
    clippy::large_enum_variant,
    reason = "a game holds its state by value too"
)]
pub enum Walker {
    Free {
        shape: CapsuleShape,
        config: Config,
        position: Vec3,
    },
    Character {
        character: Character,
        state: CharacterState,
    },
}

impl Walker {
    pub fn new(scene: &Scene, position: Vec3) -> Self {
        let (radius, height) = (scene.radius, scene.height);
        let config = match scene.mode {
            Mode::Character => {
                let character = Character::new(radius, height, CharacterConfig::default()).unwrap();
                let state = character.spawn(position);
                return Self::Character { character, state };
            }
            Mode::Classic => Config::classic(),
            _ => Config::default(),
        };
        Self::Free {
            shape: CapsuleShape::standing(radius, height),
            config,
            position,
        }
    }

    pub fn step<Id: Copy + Eq + Debug>(
        &mut self,
        scene: &Scene,
        world: &dyn PhysicsQuery<ColliderId = Id>,
        input: Input,
    ) -> Status<Id> {
        match self {
            Self::Free {
                shape,
                config,
                position,
            } => {
                let mover = Mover::new(*shape, *config).unwrap();
                let moved = (mover.move_by(world, *position, input.velocity * scene.dt())).unwrap();
                *position = moved.position();
                moved.status()
            }
            Self::Character { character, state } => {
                let gravity = Gravity::new(scene.gravity);
                let input = gravity.input(state, input.velocity, input.jump, scene.dt());
                character.step(&world, state, input).unwrap().status()
            }
        }
    }
}
