//! One capsule of a scene, and how an input becomes a call of its mover.

use std::fmt::Debug;

use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, CapsuleShape, Config, Error, Mover, PhysicsQuery, Request};

use super::step::{Stance, Step};
use crate::scene::{Input, Mode, Scene};

/// A world, with the way from its ids to scene indices.
pub(crate) struct Seen<'a, Id> {
    pub world: &'a dyn PhysicsQuery<ColliderId = Id>,
    pub index: &'a dyn Fn(Id) -> usize,
}

/// All state of a capsule between ticks.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Walker {
    Free(Slider),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slider {
    mover: Mover,
    position: Vec3,
    up: Vec3,
}

impl Walker {
    /// The capsule of `scene` at `start`, in the scene's coordinates.
    pub fn new(scene: &Scene, start: Vec3) -> Result<Self, Error> {
        let frame = &scene.frame;
        let (position, up) = (frame.point(start), frame.direction(scene.up).normalize());
        let (radius, height) = (scene.radius * frame.scale, scene.height * frame.scale);
        let axis = (scene.axis).map_or(up, |axis| frame.direction(axis).normalize());
        let shape = CapsuleShape::new(radius, height).with_axis(axis);
        let mover = Mover::new(shape.with_offset(axis * (height / 2.0)), config(scene))?;
        Ok(Self::Free(Slider {
            mover,
            position,
            up,
        }))
    }

    pub fn capsule(&self) -> Capsule {
        match self {
            Self::Free(slider) => slider.mover.shape().at(slider.position),
        }
    }

    pub fn stance(&self) -> Stance {
        let (position, up) = match self {
            Self::Free(slider) => (slider.position, slider.up),
        };
        let pill = (&self.capsule()).into();
        Stance { position, up, pill }
    }

    pub fn teleport(&mut self, position: Vec3) {
        match self {
            Self::Free(slider) => slider.position = position,
        }
    }

    /// Makes one tick of `input`. The caller numbers the step.
    pub fn step<Id: Copy + Eq + Debug>(
        &mut self,
        scene: &Scene,
        seen: &Seen<Id>,
        input: &Input,
    ) -> Step {
        let mut step = Step {
            from: self.stance(),
            ..Step::default()
        };
        let outcome = match self {
            Self::Free(slider) => slider.slide(scene, seen, input, &mut step),
        };
        step.refusal = outcome.err();
        step.to = self.stance();
        step
    }
}

impl Slider {
    fn slide<Id: Copy + Eq + Debug>(
        &mut self,
        scene: &Scene,
        seen: &Seen<Id>,
        input: &Input,
        step: &mut Step,
    ) -> Result<(), Error> {
        step.asked = scene.frame.vector(displacement(scene, input));
        let mut request = Request::by(self.position, step.asked);
        if let Some(anchor) = scene.anchor {
            request = request.with_anchor(scene.frame.point(anchor));
        }
        let moved = self.mover.move_with(seen.world, request, step)?;
        self.position = moved.position();
        step.velocity = moved.clip_velocity(step.asked * scene.tick_rate);
        step.set_outcome(moved.status(), moved.contacts(), seen.index);
        Ok(())
    }
}

fn displacement(scene: &Scene, input: &Input) -> Vec3 {
    (input.displacement).unwrap_or(input.velocity / scene.tick_rate)
}

fn config(scene: &Scene) -> Config {
    let mut config = match scene.mode {
        Mode::Classic => Config::classic(),
        _ => Config::default(),
    }
    .with_length_unit(scene.world_unit());
    if let Some(padding) = scene.padding {
        config.padding = padding * scene.frame.scale;
        config.tolerance = config.tolerance.min(config.padding / 2.0);
    }
    if let Some(min_slip) = scene.min_slip {
        config.min_slip = min_slip * scene.frame.scale;
    }
    config
}
