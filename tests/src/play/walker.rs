//! One capsule of a scene, and how an input becomes a call of its mover.

use std::fmt::Debug;

use avoidance_core::glam::{DQuat, Vec3};
use avoidance_core::{
    Anchor, Capsule, CapsuleShape, Character, CharacterConfig, CharacterState, Config, Error, Fit,
    Gravity, Ground, Mover, PhysicsQuery, Request, Stepped,
};

use super::motor::Pilot;
use super::rules::SceneRules;
use super::step::{Driven, Gait, Stance, Step, Surface};
use crate::scene::{Footing, Input, Mode, ResizeFrom, Scene};

/// A world, with the way from its ids to scene indices.
pub(crate) struct Seen<'a, Id> {
    pub world: &'a dyn PhysicsQuery<ColliderId = Id>,
    pub index: &'a dyn Fn(Id) -> usize,
}

/// All state of a capsule between ticks.
#[derive(Clone, Copy, Debug)]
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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Strider {
    pub character: Character,
    pub state: CharacterState,
    /// How far `up_from` has turned the inputs.
    turn: DQuat,
    pilot: Pilot,
    has_one_way: bool,
    has_rules: bool,
}

/// A character's tick that is ready to be stepped.
pub(super) struct Plan {
    pub asked: avoidance_core::Input,
    before: CharacterState,
    refused_by: Option<usize>,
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
        let character = Character::new(radius, height, character_config(scene))?;
        let first_up = radial_up(scene, position).unwrap_or(up);
        Ok(Self::Character(Strider {
            character,
            state: character.spawn(position).with_up(first_up),
            turn: arc(up, first_up),
            pilot: Pilot::default(),
            has_one_way: scene.colliders.iter().any(|collider| collider.one_way),
            has_rules: scene.has_rules(),
        }))
    }

    pub fn capsule(&self) -> Capsule {
        match self {
            Self::Free(slider) => slider.mover.shape().at(slider.position),
            Self::Character(strider) => strider.character.capsule(&strider.state),
        }
    }

    pub fn stance(&self) -> Stance {
        let (position, up) = match self {
            Self::Free(slider) => (slider.position, slider.up),
            Self::Character(strider) => (strider.state.position(), strider.state.up()),
        };
        let pill = (&self.capsule()).into();
        Stance { position, up, pill }
    }

    pub fn teleport(&mut self, position: Vec3) {
        match self {
            Self::Free(slider) => slider.position = position,
            Self::Character(strider) => strider.state.teleport(position),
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

    /// Makes one tick of `input`. The caller numbers the step.
    pub fn step<Id: Copy + Eq + Debug>(
        &mut self,
        scene: &Scene,
        seen: &Seen<Id>,
        input: &Input,
    ) -> Step {
        let mut step = self.begin(scene, input);
        let outcome = match self {
            Self::Free(slider) => slider.slide(scene, seen, input, &mut step),
            Self::Character(strider) => strider.stride(scene, seen, input, &mut step),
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
        let rate = input.dt.map_or(scene.tick_rate, f32::recip);
        step.velocity = moved.clip_velocity(step.asked * rate);
        step.set_outcome(moved.status(), moved.contacts(), seen.index);
        Ok(())
    }
}

impl Strider {
    fn stride<Id: Copy + Eq + Debug>(
        &mut self,
        scene: &Scene,
        seen: &Seen<Id>,
        input: &Input,
        step: &mut Step,
    ) -> Result<(), Error> {
        let plan = self.plan(scene, seen, input, step)?;
        let stepped = if self.has_rules {
            let (index, state) = (seen.index, &mut self.state);
            let rules = SceneRules { scene, index };
            (self.character).step_with_rules(seen.world, state, plan.asked, &rules, step)?
        } else {
            self.with_view(scene, seen, &plan, |strider, world| {
                (strider.character).step_with(&world, &mut strider.state, plan.asked, step)
            })?
        };
        self.report(&plan, &stepped, seen.index, step);
        Ok(())
    }

    /// Works out what to ask, and takes the input's height.
    pub(super) fn plan<Id: Copy + Eq + Debug>(
        &mut self,
        scene: &Scene,
        seen: &Seen<Id>,
        input: &Input,
        step: &mut Step,
    ) -> Result<Plan, Error> {
        let mut plan = Plan {
            before: self.state,
            asked: self.ask(scene, input, step)?,
            refused_by: None,
        };
        if let Some(height) = input.height {
            let anchor = match input.resize_from {
                None | Some(ResizeFrom::Feet) => Anchor::Feet,
                Some(ResizeFrom::Center) => Anchor::Center,
                Some(ResizeFrom::Head) => Anchor::Head,
            };
            let height = height * scene.frame.scale;
            let fit = self.with_view(scene, seen, &plan, |strider, world| {
                (strider.character).resize_from(&world, &mut strider.state, height, anchor)
            })?;
            if let Fit::Blocked(collider) = fit {
                plan.refused_by = Some((seen.index)(collider));
            }
            step.resized_from = Some(step.from.pill);
            step.from.position = self.state.position();
            step.from.pill = (&self.character.capsule(&self.state)).into();
        }
        Ok(plan)
    }

    /// Lends the world as this tick sees it, with its one-way platforms.
    fn with_view<Id: Copy + Eq + Debug, R>(
        &mut self,
        scene: &Scene,
        seen: &Seen<Id>,
        plan: &Plan,
        run: impl FnOnce(&mut Self, &dyn PhysicsQuery<ColliderId = Id>) -> R,
    ) -> R {
        if !self.has_one_way {
            return run(self, seen.world);
        }
        let is_one_way = |id| (scene.colliders.get((seen.index)(id))).is_some_and(|it| it.one_way);
        let view = (self.character).with_one_way(&seen.world, &self.state, plan.asked, is_one_way);
        run(self, &view)
    }

    pub(super) fn report<Id: Copy + Eq + Debug>(
        &self,
        plan: &Plan,
        stepped: &Stepped<Id>,
        index: &dyn Fn(Id) -> usize,
        step: &mut Step,
    ) {
        step.velocity = self.state.velocity();
        step.set_outcome(stepped.status(), stepped.contacts(), index);
        step.gait = Some(Gait {
            refused_by: plan.refused_by,
            ..gait(stepped, &plan.before, index)
        });
    }

    fn ask(
        &mut self,
        scene: &Scene,
        input: &Input,
        step: &mut Step,
    ) -> Result<avoidance_core::Input, Error> {
        let (frame, dt) = (&scene.frame, step.dt);
        let radial = radial_up(scene, self.state.position());
        if let Some(up) = radial {
            self.turn = (arc(self.state.up(), up) * self.turn).normalize();
        }
        let placed = |vector| (self.turn * frame.vector(vector).as_dvec3()).as_vec3();
        step.asked = placed(displacement(scene, input));
        let new_up = radial.or(input.up.map(|up| frame.direction(up).normalize()));
        if let Some(launch) = input.launch {
            self.state.set_velocity(placed(launch));
        }
        (step.start_velocity, step.is_launched) = (self.state.velocity(), input.launch.is_some());
        step.skips_snap = input.snap == Some(false);
        let driven = input.stick.map(|stick| Driven {
            stick: placed(stick) / frame.scale,
            is_button_down: input.jump_button,
            grip: input.grip,
        });
        let mut asked = match (input.displacement, driven) {
            (Some(_), _) => avoidance_core::Input::displacement(step.asked, dt),
            (_, Some(driven)) => self.pilot.ask(scene, &self.state, driven, step)?,
            _ if input.slide => self.ask_to_slide(scene, input, new_up, step),
            _ => {
                let gravity = scene.gravity * frame.scale;
                step.jump = input.jump.map(|speed| speed * frame.scale);
                step.gravity = Some(gravity);
                step.rise_speed = self.state.velocity().dot(self.state.up());
                Gravity::new(gravity).input(&self.state, placed(input.velocity), step.jump, dt)
            }
        };
        if step.skips_snap {
            asked = asked.without_snap();
        }
        Ok(new_up.map_or(asked, |up| asked.with_up(up)))
    }

    /// A jump adds to the velocity that it has along the ground.
    fn ask_to_slide(
        &self,
        scene: &Scene,
        input: &Input,
        new_up: Option<Vec3>,
        step: &mut Step,
    ) -> avoidance_core::Input {
        let (up, scale) = (new_up.unwrap_or(self.state.up()), scene.frame.scale);
        let jump = input.jump.filter(|_| self.state.is_grounded());
        let along_ground = self.character.velocity_along_ground(&self.state);
        let velocity = along_ground + up * jump.unwrap_or(0.0) * scale;
        (step.asked, step.rise_speed) = (velocity * step.dt, velocity.dot(up));
        step.gravity = Some(scene.gravity * scale);
        step.is_launched |= jump.is_some();
        // With no up or down, a slide is a walk at its own velocity.
        step.slide = (!scene.planar).then_some(velocity);
        let start = jump.map_or(self.state.velocity(), |_| velocity);
        avoidance_core::Input::slide(start, -up * scene.gravity * scale, step.dt)
    }
}

fn gait<Id: Copy + Eq + Debug>(
    stepped: &Stepped<Id>,
    before: &CharacterState,
    index: &dyn Fn(Id) -> usize,
) -> Gait {
    let (footing, ground) = match stepped.ground() {
        Ground::Walkable(contact) => (Footing::Walkable, Some(contact)),
        Ground::TooSteep(contact) => (Footing::TooSteep, Some(contact)),
        _ => (Footing::Airborne, None),
    };
    let turn = stepped.turn().as_dquat().to_scaled_axis().as_vec3();
    Gait {
        was_grounded: before.is_grounded(),
        footing,
        ground: ground.map(|contact| Surface::of(&contact, index)),
        landed: stepped.landed(),
        left_ground: stepped.left_ground(),
        hit_ceiling: stepped.hit_ceiling(),
        step_height: stepped.step_height(),
        impact_speed: stepped.impact_speed(),
        turn: turn.dot(before.up()).to_degrees(),
        refused_by: None,
    }
}

fn displacement(scene: &Scene, input: &Input) -> Vec3 {
    let at_tick_rate = input.velocity / scene.tick_rate;
    (input.displacement).unwrap_or(input.dt.map_or(at_tick_rate, |dt| input.velocity * dt))
}

fn radial_up(scene: &Scene, position: Vec3) -> Option<Vec3> {
    (position - scene.frame.point(scene.up_from?)).try_normalize()
}

/// The shortest turn between two directions, exact also when it is tiny.
fn arc(from: Vec3, to: Vec3) -> DQuat {
    let (from, to) = (from.as_dvec3().normalize(), to.as_dvec3().normalize());
    DQuat::from_rotation_arc(from, to)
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

fn character_config(scene: &Scene) -> CharacterConfig {
    let scale = scene.frame.scale;
    let mut settings = CharacterConfig::default().with_length_unit(scene.world_unit());
    settings.mover = config(scene);
    settings.max_slope = scene.max_slope.to_radians();
    settings.max_step = scene.max_step * scale;
    settings.snap = scene.snap * scale;
    settings.max_drop = scene.max_drop.map(|drop| drop * scale);
    settings.max_perch = scene.max_perch.map(|perch| perch * scale);
    settings.max_lip = scene.max_lip * scale;
    settings.steep_friction = scene.steep_friction;
    settings.flat_foot = scene.flat_foot;
    settings.constant_ground_speed = scene.constant_ground_speed;
    settings.planar = scene.planar;
    settings.inherit_platform_velocity = scene.inherit_platform_velocity;
    settings.stay_with_platform = scene.stay_with_platform;
    settings
}
