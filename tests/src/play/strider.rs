//! One character of a scene: how an input becomes its controls, and what the judge is told of its report.

use avoidance_core::controller::{Controller, State};
use avoidance_core::glam::{DQuat, Vec3};
use avoidance_core::{
    Anchor, Character, CharacterConfig, Config, Contact, Controls, Crowd, Drive, Error, Gravity,
    Ground, Settings,
};

use super::step::{Driven, Gait, Step, Surface};
use super::troupe::scene_index;
use crate::backend::SceneQuery;
use crate::scene::{Footing, Input, ResizeFrom, Scene};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Strider {
    pub(super) settings: Settings,
    pub(super) state: State,
    pub(super) has_surfaces: bool,
    character: Character,
    /// How far `up_from` has turned the inputs.
    turn: DQuat,
    was_button_down: bool,
}

impl Strider {
    pub fn new(scene: &Scene, mover: Config, position: Vec3, up: Vec3) -> Result<Self, Error> {
        let (radius, height) = (
            scene.radius * scene.frame.scale,
            scene.height * scene.frame.scale,
        );
        let character = Character::new(radius, height, character_config(scene).with_mover(mover))?;
        let settings = (Settings::new(radius, height).with_config(*character.config()))
            .with_motor(scene.world_motor())
            .with_yields_to(scene.yielding.into())
            .with_mass(scene.mass);
        let (mut state, first_up) = (
            State::new(&settings, position),
            radial_up(scene, position).unwrap_or(up),
        );
        state.character = state.character.with_up(first_up);
        Ok(Self {
            settings,
            state,
            has_surfaces: scene.has_surfaces(),
            character,
            turn: arc(up, first_up),
            was_button_down: false,
        })
    }

    pub(super) fn ask(&mut self, scene: &Scene, input: &Input, step: &mut Step) -> Controls {
        let (frame, dt, state) = (&scene.frame, step.dt, &mut self.state.character);
        let radial = radial_up(scene, state.position());
        if let Some(up) = radial {
            self.turn = (arc(state.up(), up) * self.turn).normalize();
        }
        let placed = |vector| (self.turn * frame.vector(vector).as_dvec3()).as_vec3();
        step.asked = placed(input.way(scene));
        let new_up = radial.or(input.up.map(|up| frame.direction(up).normalize()));
        if let Some(launch) = input.launch {
            state.set_velocity(placed(launch));
        }
        (step.start_velocity, step.is_launched) = (state.velocity(), input.launch.is_some());
        step.skips_snap = input.snap == Some(false);
        let raw = |input| Controls::default().with_drive(Drive::Input(input));
        let mut controls = match (input.displacement, input.stick) {
            (Some(_), _) => raw(avoidance_core::Input::displacement(step.asked, dt)),
            (_, Some(stick)) => {
                let (stick, is_button_down, grip) =
                    (placed(stick) / frame.scale, input.jump_button, input.grip);
                step.driven = Some(Driven {
                    stick,
                    is_button_down,
                });
                Controls::new(stick)
                    .with_jump(is_button_down)
                    .with_grip(grip.unwrap_or(1.0))
            }
            _ if input.slide => raw(self.ask_to_slide(scene, input, new_up, step)),
            _ => {
                let gravity = scene.gravity * frame.scale;
                step.jump = input.jump.map(|speed| speed * frame.scale);
                step.gravity = Some(gravity);
                step.rise_speed = state.velocity().dot(state.up());
                raw(Gravity::new(gravity).input(state, placed(input.velocity), step.jump, dt))
            }
        };
        (controls.up, controls.snap) = (new_up, !step.skips_snap);
        controls
    }

    /// A jump adds to the velocity that it has along the ground.
    fn ask_to_slide(
        &self,
        scene: &Scene,
        input: &Input,
        new_up: Option<Vec3>,
        step: &mut Step,
    ) -> avoidance_core::Input {
        let state = &self.state.character;
        let (up, scale) = (new_up.unwrap_or(state.up()), scene.frame.scale);
        let jump = input.jump.filter(|_| state.is_grounded());
        let velocity =
            self.character.velocity_along_ground(state) + up * jump.unwrap_or(0.0) * scale;
        (step.asked, step.rise_speed) = (velocity * step.dt, velocity.dot(up));
        step.gravity = Some(scene.gravity * scale);
        step.is_launched |= jump.is_some();
        // With no up or down, a slide is a walk at its own velocity.
        step.slide = (!scene.planar).then_some(velocity);
        let start = jump.map_or(state.velocity(), |_| velocity);
        avoidance_core::Input::slide(start, -up * scene.gravity * scale, step.dt)
    }

    /// Takes the input's height, and gives what refuses that. A scene's resize is made before its move, and
    /// is not tried again, as a call of [`Character::resize_from`] is.
    pub(super) fn resize(
        &mut self,
        scene: &Scene,
        world: &SceneQuery,
        others: &[&mut Self],
        input: &Input,
        step: &mut Step,
    ) -> Result<Option<usize>, Error> {
        let Some(height) = input.height else {
            return Ok(None);
        };
        let anchor = match input.resize_from {
            None | Some(ResizeFrom::Feet) => Anchor::Feet,
            Some(ResizeFrom::Center) => Anchor::Center,
            Some(ResizeFrom::Head) => Anchor::Head,
        };
        let mut crowd = Crowd::default();
        let own = crowd.insert(self.state.capsule())?;
        for other in others.iter().filter(|_| !scene.yielding) {
            crowd.insert(other.state.capsule())?;
        }
        let (state, rules) = (&mut self.state.character, |it: &Contact<_>| {
            scene.response(scene_index(scene, it.collider))
        });
        let solids = self
            .character
            .solid_parts(crowd.over(world, Some(own)), state, &rules);
        let fit =
            (self.character).resize_from(&solids, state, height * scene.frame.scale, anchor)?;
        step.resized_from = Some(step.from.pill);
        (step.from.position, step.from.pill) = (state.position(), (&self.state.capsule()).into());
        Ok(fit.blocker().map(|it| scene_index(scene, it)))
    }

    pub(super) fn report(
        &mut self,
        scene: &Scene,
        member: &Controller<usize>,
        refused_by: Option<usize>,
        step: &mut Step,
    ) {
        let (report, index) = (member.report(), &|id| scene_index(scene, id));
        step.refusal = report.error;
        if report.error.is_some() {
            return;
        }
        if let Some(driven) = step.driven {
            self.report_motor(member, driven, step);
        }
        let (before, stepped) = (
            std::mem::replace(&mut self.state, *member.state()).character,
            &report.stepped,
        );
        let (footing, ground) = match stepped.ground() {
            Ground::Walkable(contact) => (Footing::Walkable, Some(contact)),
            Ground::TooSteep(contact) => (Footing::TooSteep, Some(contact)),
            _ => (Footing::Airborne, None),
        };
        report.replay(step);
        step.velocity = self.state.character.velocity();
        step.set_outcome(stepped.status(), stepped.contacts(), index);
        step.gait = Some(Gait {
            was_grounded: before.is_grounded(),
            footing,
            ground: ground.map(|contact| Surface::of(&contact, index)),
            landed: stepped.landed(),
            left_ground: stepped.left_ground(),
            hit_ceiling: stepped.hit_ceiling(),
            step_height: stepped.step_height(),
            impact_speed: stepped.impact_speed(),
            turn: report.yaw.to_degrees(),
            refused_by,
        });
    }

    /// What the motor has made of the controls, from the state before the tick.
    fn report_motor(&mut self, member: &Controller<usize>, driven: Driven, step: &mut Step) {
        let (motor, before, input) = (
            &self.settings.motor,
            &self.state.character,
            member.last_input(),
        );
        let is_pressed = driven.is_button_down && !self.was_button_down;
        self.was_button_down = driven.is_button_down;
        // A press on the ground is a jump that is owed, whatever the motor makes of it.
        let jumps = member.report().jumped || is_pressed && before.is_grounded();
        step.jump = input
            .jump()
            .or(jumps.then_some((2.0 * motor.gravity * motor.jump_height).sqrt()));
        step.rise_speed = (step.jump.filter(|_| !before.is_grounded()))
            .unwrap_or(before.velocity().dot(before.up()));
        let level = input
            .wished_velocity()
            .as_dvec3()
            .reject_from(before.up().as_dvec3());
        (step.asked, step.gravity) = (level.as_vec3() * step.dt, Some(motor.gravity));
    }
}

fn radial_up(scene: &Scene, position: Vec3) -> Option<Vec3> {
    (position - scene.frame.point(scene.up_from?)).try_normalize()
}

/// The shortest turn between two directions, exact also when it is tiny.
fn arc(from: Vec3, to: Vec3) -> DQuat {
    DQuat::from_rotation_arc(from.as_dvec3().normalize(), to.as_dvec3().normalize())
}

fn character_config(scene: &Scene) -> CharacterConfig {
    let scale = scene.frame.scale;
    let mut settings = CharacterConfig::default().with_length_unit(scene.world_unit());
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
