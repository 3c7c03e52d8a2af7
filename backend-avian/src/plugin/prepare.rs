//! From a controller's components to the core's settings, state and controls.

use avoidance_core::controller::Controller;
use avoidance_core::{Controls, Drive, Gravity, Input, Mode};

use super::bevy::ecs::query::QueryData;
use super::bevy::prelude::*;
use super::capsule::{Body, Layers};
use super::engine::Id;
use super::error::ControllerError;
use super::level::Looker;
use super::member::{Member, POSITION_ROUNDING, Setup, Start, Turn};
use super::paces::is_animation;
use super::placement::Placement;
use super::{
    CharacterController, ControllerInput, ControllerMass, ControllerMode, ControllerMotor,
    ControllerOrder, ControllerOutput, ControllerSensors, ControllerState, Slip, ToBevy, ToCore,
    Yielding, bevy_ecs,
};

/// What a controller's components ask for.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct Asked {
    pub entity: Entity,
    pub member: &'static mut Member,
    controller: &'static CharacterController,
    input: Option<&'static mut ControllerInput>,
    motor: Option<&'static mut ControllerMotor>,
    state: Option<&'static ControllerState>,
    mass: Option<&'static ControllerMass>,
    yielding: Option<&'static Yielding>,
    order: Option<&'static ControllerOrder>,
    placement: (
        &'static Placement,
        &'static Transform,
        &'static GlobalTransform,
    ),
    has_output: Has<ControllerOutput>,
    has_sensors: Has<ControllerSensors>,
    parent: Option<&'static ChildOf>,
    has_children: Has<Children>,
}

/// One step's input.
struct Step<'a> {
    input: &'a ControllerInput,
    body: &'a Body,
    up: Vec3,
    dt: f32,
    is_restored: bool,
}

impl AskedItem<'_, '_> {
    /// Gives the member its turn in a step of `dt` seconds.
    pub fn prepare(&mut self, body: &Body, is_picky: bool, dt: f32) -> Result<(), ControllerError> {
        let body = &Body {
            position: self.undragged(body, dt).unwrap_or(body.position),
            ..*body
        };
        let missing = ControllerError::Missing;
        let remembered = self
            .state
            .ok_or(missing("ControllerState"))?
            .remembered
            .as_ref();
        let input = self.input.as_mut().ok_or(missing("ControllerInput"))?;
        self.has_output
            .then_some(())
            .ok_or(missing("ControllerOutput"))?;
        self.controller.validate()?;
        let is_free = self.controller.mode == ControllerMode::Free;
        if !is_free && !body.collider.capsule.is_upright() {
            return Err(ControllerError::NotUpright);
        }
        let input = &input.replace_if_neq(input.spent()).unwrap_or(**input);

        let stance = self.member.stance(body);
        let setup = self.setup(body, stance.shrinkage);
        let (member, has_parent) = (&mut *self.member, self.parent.is_some());
        member.set_up(&setup);
        member.start(
            remembered,
            body,
            stance,
            Start {
                is_free,
                has_parent,
            },
        );
        let is_restored = std::mem::take(&mut member.is_restored);
        if is_restored {
            let state = *member.controller.state();
            member.controller.restore(state)?;
        }
        let (step, core) = (
            Step {
                input,
                body,
                up: stance.up,
                dt,
                is_restored,
            },
            &mut member.controller,
        );
        step.ask(self.controller, core);
        let has_root_motion = match self.motor.as_mut().filter(|_| !is_free) {
            Some(motor) => step.steer(motor, remembered.is_some_and(|it| it.had_root_motion), core),
            None => {
                step.drive(self.controller, core);
                false
            }
        };
        member.turn = Some(Turn {
            order: self.order.copied(),
            looker: Looker {
                entity: self.entity,
                layers: body.collider.layers,
                is_solid: body.collider.is_solid,
                is_picky,
                has_children: self.has_children,
            },
            collider: body.collider,
            start: body.position,
            to_feet: stance.to_feet,
            is_free,
            has_root_motion,
            is_restored,
        });
        Ok(())
    }

    /// Its position without the move of a parent that goes with its platform. The carry makes that, and minds walls.
    fn undragged(&self, body: &Body, dt: f32) -> Option<Vec3> {
        let ((placement, local, global), now) = (self.placement, body.position);
        // A rollback may have put the `Transform` back too, which is no edit.
        (!self.member.is_restored).then_some(())?;
        let edit = placement.edit(self.parent?.parent(), local, global)?;
        let start = self.state?.position()? + edit;
        let rounding = POSITION_ROUNDING * now.abs().max_element();
        let is_by_transform = now.abs_diff_eq(global.translation(), rounding);
        (is_by_transform && is_animation((now - start) / dt, body.length_unit)).then_some(start)
    }

    fn setup(&self, body: &Body, shrinkage: f32) -> Setup {
        let of_yielding = || self.yielding.map(|it| ControllerMass::new(it.mass));
        Setup {
            controller: *self.controller,
            motor: (self.motor.as_ref()).map(|it| (it.settings, it.flying, it.swimming)),
            mass: self.mass.copied().or_else(of_yielding).unwrap_or_default(),
            yields_to: self.yielding.map_or(0, |it| it.layers),
            layers: match body.collider.is_solid {
                true => body.collider.layers,
                false => Layers {
                    memberships: 0,
                    filters: 0,
                },
            },
            free_axes: body.free_axes,
            has_sensors: self.has_sensors,
            length_unit: body.length_unit,
            shrinkage,
        }
    }
}

impl Step<'_> {
    /// The controls that are the same with a motor and without.
    fn ask(&self, controller: &CharacterController, core: &mut Controller<Id>) {
        let (input, state) = (self.input, core.state_mut());
        let mode = match (controller.mode, controller.slip) {
            (ControllerMode::Character, _) => Mode::Walk,
            (ControllerMode::Fly, _) => Mode::Fly,
            (ControllerMode::Swim, _) => Mode::Swim {
                surface: input.water_surface,
            },
            (ControllerMode::Free, Slip::Default) => Mode::Free,
            (ControllerMode::Free, Slip::Classic) => Mode::Classic,
        };
        let resizes = controller.mode != ControllerMode::Free;
        let height = input
            .height
            .filter(|_| resizes)
            .unwrap_or(state.character.height());
        let radius = input.radius.filter(|_| resizes).unwrap_or(state.radius);
        if let Some(velocity) = input.launch {
            state
                .character
                .set_velocity((velocity * self.body.free_axes).to_core());
        }
        core.controls = (Controls::default()
            .with_mode(mode)
            .with_up(self.up.to_core()))
        .with_nudge(input.nudge.to_core())
        .with_anchor(input.anchor)
        .with_drop_through(input.drop_through)
        .with_snap(!input.no_snap);
        (core.controls.height, core.controls.radius) = (Some(height), Some(radius));
    }

    /// The controls of a `motor`. It says whether root motion takes the stick's place.
    fn steer(
        &self,
        motor: &mut Mut<ControllerMotor>,
        had_root_motion: bool,
        core: &mut Controller<Id>,
    ) -> bool {
        // After a rollback, the press follows a release in a future that is gone.
        let was_down = core.state().motor.was_jump_down() && !self.is_restored;
        let jump = ControllerMotor::take_jump(motor, was_down);
        let (controls, way) = (&mut core.controls, self.input.displacement);
        (controls.stick, controls.jump, controls.slide) =
            (motor.stick.to_core(), jump, motor.slide);
        let is_root_motion = way != Vec3::ZERO && motor.stick == Vec3::ZERO && !motor.slide;
        if is_root_motion || had_root_motion {
            controls.drive = Drive::RootMotion(way.to_core());
        } else if way != Vec3::ZERO {
            // On top of the stick, it must leave the motor's velocity alone.
            let walks = controls.mode == Mode::Walk;
            let level = if walks {
                way.reject_from_normalized(self.up)
            } else {
                way
            };
            controls.nudge += level.to_core();
        }
        ControllerMotor::spend(motor, &mut core.state_mut().motor, self.body.free_axes);
        is_root_motion || had_root_motion && way != Vec3::ZERO
    }

    /// The controls without a motor.
    fn drive(&self, controller: &CharacterController, core: &mut Controller<Id>) {
        let (input, dt) = (self.input, self.dt);
        let wished = (input.wished_velocity(dt) * self.body.free_axes).to_core();
        let (state, gravity) = (
            &core.state().character,
            controller.gravity * self.body.length_unit,
        );
        core.controls.drive = match (controller.mode, input.slide) {
            (ControllerMode::Fly | ControllerMode::Swim, _) => Drive::Velocity(wished),
            (ControllerMode::Character, Some(steering)) => {
                let jump = input.jump.filter(|_| state.is_grounded());
                let velocity = jump.map_or(state.velocity(), |speed| {
                    core.velocity_along_ground() + state.up() * speed
                });
                let acceleration = steering * self.body.free_axes - state.up().to_bevy() * gravity;
                Drive::Input(Input::slide(velocity, acceleration.to_core(), dt))
            }
            (ControllerMode::Character, None) if gravity > 0.0 => {
                Drive::Input(Gravity::new(gravity).input(state, wished, input.jump, dt))
            }
            _ => Drive::Input(Input::velocity(wished, dt)),
        };
        core.controls.jump = input.jump.is_some();
    }
}
