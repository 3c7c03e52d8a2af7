//! The component that drives a controller by a stick and a jump button.

use avoidance_core::{CharacterState, Controls, Error, Input, Motor};

use super::super::ToCore;
use super::bevy::prelude::*;
use super::{ControllerMemory, bevy_ecs, bevy_reflect};

/// Add it beside a [`CharacterController`](super::CharacterController), and the core's [`Motor`] moves that:
/// with acceleration, friction, air control, coyote time, a jump buffer and air jumps.
///
/// It takes the place of the controller's `gravity`, and of the input's `velocity`, `displacement`, `jump`
/// and `slide`. It may be written in any schedule, and has no effect in the free mode.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{CharacterController, ControllerMotor, Motor, bevy::prelude::*};
/// fn spawn(mut commands: Commands) {
///     let motor = ControllerMotor::new(Motor::default().with_air_jumps(1));
///     commands.spawn((CharacterController::default(), motor));
/// }
///
/// fn run_and_jump(mut motor: Single<&mut ControllerMotor>) {
///     motor.stick = Vec3::X;
///     motor.hold_jump(true);
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Debug, PartialEq)]
pub struct ControllerMotor {
    /// In metres, and scaled by avian's `PhysicsLengthUnit`. Reflection does not see them.
    #[reflect(ignore)]
    pub settings: Motor,
    /// Where to go, in world space. A length of 1 or more is full speed.
    pub stick: Vec3,
    /// Whether to slide in place of walking.
    pub slide: bool,
    is_jump_down: bool,
    /// A press that no step has seen yet.
    is_jump_pressed: bool,
    knock_back: Option<(Vec3, f32)>,
    resets_air_jumps: bool,
}

impl ControllerMotor {
    /// A motor at rest.
    pub fn new(settings: Motor) -> Self {
        Self {
            settings,
            ..default()
        }
    }

    /// Says whether the jump button is down. A press that ends before the next step still jumps.
    pub fn hold_jump(&mut self, is_down: bool) {
        self.is_jump_pressed |= is_down && !self.is_jump_down;
        self.is_jump_down = is_down;
    }

    /// Throws it at `velocity` on the next step. For `seconds` it then has no friction, and neither steers
    /// nor jumps.
    #[doc(alias = "dash")]
    pub fn knock_back(&mut self, velocity: Vec3, seconds: f32) {
        self.knock_back = Some((velocity, seconds));
    }

    /// Gives back its air jumps on the next step, as after a wall run or a spring.
    pub fn reset_air_jumps(&mut self) {
        self.resets_air_jumps = true;
    }

    /// Returns this step's controls, and clears what applies only once.
    pub(super) fn take(&mut self) -> Self {
        let taken = *self;
        (self.is_jump_pressed, self.resets_air_jumps, self.knock_back) = (false, false, None);
        taken
    }

    pub(super) fn input(
        &self,
        memory: &mut ControllerMemory,
        state: &CharacterState,
        free_axes: Vec3,
        length_unit: f32,
        dt: f32,
    ) -> Result<Input, Error> {
        if let Some((velocity, seconds)) = self.knock_back {
            memory
                .motor
                .knock_back((velocity * free_axes).to_core(), seconds);
        }
        if self.resets_air_jumps {
            memory.motor.reset_air_jumps();
        }
        let controls = Controls::new((self.stick * free_axes).to_core())
            .with_jump(self.is_jump_down || self.is_jump_pressed)
            .with_slide(self.slide)
            .with_grip(memory.grip.unwrap_or(1.0));
        (self.settings.with_length_unit(length_unit)).input(&mut memory.motor, state, controls, dt)
    }
}
