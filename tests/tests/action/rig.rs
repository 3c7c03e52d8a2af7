//! A character in a scene's world, stepped by hand.

use avoidance_conformance::Scene;
use avoidance_conformance::backend::{Engine, SceneQuery, World};
use avoidance_conformance::scene::{Collider, Shape, Timeline};
use avoidance_core::glam::Vec3;
use avoidance_core::{Character, CharacterConfig, CharacterState, Gravity, Input, Stepped};

pub const GRAVITY: f32 = 20.0;

pub struct Rig<'a> {
    timeline: Timeline<'a>,
    world: World,
    pub character: Character,
    pub state: CharacterState,
    pub dt: f32,
}

impl<'a> Rig<'a> {
    pub fn new(scene: &'a Scene, engine: Engine) -> Self {
        let config = CharacterConfig::default()
            .with_inherit_platform_velocity(scene.inherit_platform_velocity);
        let character = Character::new(scene.radius, scene.height, config).unwrap();
        let (start, up) = (
            scene.frame.point(scene.start),
            scene.frame.direction(Vec3::Y),
        );
        Self {
            timeline: Timeline::new(scene),
            world: engine.build(scene).unwrap(),
            character,
            state: character.spawn(start).with_up(up),
            dt: scene.dt(),
        }
    }

    /// Moves the colliders on by a tick, and then lends the world.
    pub fn tick<R>(
        &mut self,
        run: impl FnOnce(&SceneQuery, &Character, &mut CharacterState) -> R,
    ) -> R {
        for change in self.timeline.advance() {
            self.world.apply(&self.timeline, change).unwrap();
        }
        self.ask(run)
    }

    pub fn ask<R>(
        &mut self,
        run: impl FnOnce(&SceneQuery, &Character, &mut CharacterState) -> R,
    ) -> R {
        (self.world).query(|world| run(world, &self.character, &mut self.state))
    }

    pub fn step(&mut self, input: Input) -> Stepped<usize> {
        self.tick(|world, character, state| character.step(world, state, input).unwrap())
    }

    pub fn walking(&self, wish: Vec3, jump: Option<f32>) -> Input {
        Gravity::new(GRAVITY).input(&self.state, wish, jump, self.dt)
    }

    pub fn walk(&mut self, wish: Vec3) -> Stepped<usize> {
        self.step(self.walking(wish, None))
    }

    /// Lets it come to stand.
    pub fn settled(mut self) -> Self {
        assert!((0..1000).any(|_| self.walk(Vec3::ZERO).ground().is_walkable()));
        self
    }

    pub fn ticks(&self, seconds: f32) -> usize {
        (seconds / self.dt).round() as usize
    }

    pub fn position(&self) -> Vec3 {
        self.state.position()
    }
}

pub fn floor() -> Collider {
    Collider::new(Shape::Plane)
}

/// A plane through the origin that rises toward +X.
pub fn slope(degrees: f32) -> Collider {
    floor().turned([0.0, 0.0, degrees])
}

/// A wall 1 thick whose near face is at `x`.
pub fn wall(x: f32) -> Collider {
    Collider::cuboid([1.0, 20.0, 40.0]).at([x + 0.5, 0.0, 0.0])
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, within: f32) {
    assert!(
        (actual - expected).abs() <= within,
        "{actual} is not {expected} ± {within}"
    );
}

#[track_caller]
pub fn assert_at(actual: Vec3, expected: impl Into<Vec3>, within: f32) {
    let expected = expected.into();
    assert!(
        actual.distance(expected) <= within,
        "{actual} is not {expected} ± {within}"
    );
}
