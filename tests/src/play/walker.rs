//! One capsule of a scene, and how an input becomes a call of its mover.

use std::fmt::Debug;

use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, CapsuleShape, Config, Error, Mover, PhysicsQuery, Request};

use super::step::{Stance, Step};
use super::strider::Strider;
use super::troupe;
use crate::backend::SceneQuery;
use crate::scene::{Input, Mode, Scene};

/// A world, with the way from its ids to scene indices.
pub(crate) struct Seen<'a, Id> {
    pub world: &'a dyn PhysicsQuery<ColliderId = Id>,
    pub index: &'a dyn Fn(Id) -> usize,
}

/// All state of a capsule between ticks.
#[derive(Clone, Copy, Debug)]
#[expect(clippy::large_enum_variant, reason = "a replay copies it whole")]
pub(crate) enum Walker {
    Free(Slider),
    Character(Strider),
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
        if scene.mode != Mode::Character {
            let axis = (scene.axis).map_or(up, |axis| frame.direction(axis).normalize());
            let shape = CapsuleShape::new(radius, height).with_axis(axis);
            let mover = Mover::new(shape.with_offset(axis * (height / 2.0)), config(scene))?;
            return Ok(Self::Free(Slider {
                mover,
                position,
                up,
            }));
        }
        Strider::new(scene, config(scene), position, up).map(Self::Character)
    }

    pub fn capsule(&self) -> Capsule {
        match self {
            Self::Free(slider) => slider.mover.shape().at(slider.position),
            Self::Character(strider) => strider.state.capsule(),
        }
    }

    pub fn stance(&self) -> Stance {
        let (position, up) = match self {
            Self::Free(slider) => (slider.position, slider.up),
            Self::Character(strider) => (
                strider.state.character.position(),
                strider.state.character.up(),
            ),
        };
        let pill = (&self.capsule()).into();
        Stance { position, up, pill }
    }

    pub fn teleport(&mut self, position: Vec3) {
        match self {
            Self::Free(slider) => slider.position = position,
            Self::Character(strider) => strider.state.character.teleport(position),
        }
    }

    /// A step that knows only its start and its length.
    pub(super) fn begin(&self, scene: &Scene, input: &Input) -> Step {
        Step {
            from: self.stance(),
            dt: input.dt.unwrap_or(scene.dt()),
            ..Step::default()
        }
    }

    /// Makes one tick of `input`, alone in the world. The caller numbers the step.
    pub fn step(&mut self, scene: &Scene, seen: &Seen<usize>, input: &Input) -> Step {
        let mut step = [self.begin(scene, input)];
        match self {
            Self::Free(slider) => {
                step[0].refusal = slider.slide(scene, seen, input, &mut step[0]).err()
            }
            Self::Character(strider) => {
                let world: &SceneQuery = seen.world;
                troupe::step_all(scene, world, &mut [strider], &[*input], &mut step);
            }
        }
        let [step] = step;
        Step {
            to: self.stance(),
            ..step
        }
    }
}

impl Slider {
    pub(super) fn slide<Id: Copy + Eq + Debug>(
        &mut self,
        scene: &Scene,
        seen: &Seen<Id>,
        input: &Input,
        step: &mut Step,
    ) -> Result<(), Error> {
        step.asked = scene.frame.vector(input.way(scene));
        let mut request = Request::by(self.position, step.asked);
        if let Some(anchor) = scene.anchor {
            request = request.with_anchor(scene.frame.point(anchor));
        }
        let moved = self.mover.move_with(seen.world, request, step)?;
        self.position = moved.position();
        let rate = input.dt.map_or(scene.tick_rate, f32::recip);
        step.velocity = moved.clip_velocity(step.asked * rate);
        step.set_outcome(moved.status(), moved.contacts(), seen.index);
        Ok(())
    }
}

impl Input {
    /// The displacement that it asks for, in the scene's coordinates.
    pub(super) fn way(&self, scene: &Scene) -> Vec3 {
        let at_tick_rate = self.velocity / scene.tick_rate;
        (self.displacement).unwrap_or(self.dt.map_or(at_tick_rate, |dt| self.velocity * dt))
    }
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
