//! A scene's capsule for tools that choose each input themselves, and judge nothing.

use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, Error};

use super::Row;
use super::walker::{Seen, Walker};
use crate::backend::SceneQuery;
use crate::scene::{Input, Scene};

/// The capsule of a scene with still colliders. A clone tries another way from the same state.
#[derive(Clone, Debug)]
pub struct Puppet(Walker);

impl Puppet {
    /// At `start`, in the scene's coordinates.
    ///
    /// # Errors
    /// If the mover refuses the scene's settings.
    pub fn new(scene: &Scene, start: Vec3) -> Result<Self, Error> {
        Walker::new(scene, start).map(Self)
    }

    /// Where it is, in the world.
    pub fn capsule(&self) -> Capsule {
        self.0.capsule()
    }

    /// Makes one tick of `input` in the world that was built from `scene`.
    ///
    /// # Errors
    /// If the mover refuses the tick, as out of its range.
    pub fn step(&mut self, scene: &Scene, world: &SceneQuery, input: &Input) -> Result<Row, Error> {
        let index = &|index| index;
        let step = self.0.step(scene, &Seen { world, index }, input);
        let row = step.row();
        step.refusal.map_or(Ok(row), Err)
    }
}
