//! The component that drives a controller by a stick and a jump button.

use avoidance_core::controller::Floating;
use avoidance_core::{Motor, MotorState, Settings};

use super::bevy::prelude::*;
use super::reflected::{ReflectedFloating, ReflectedMotor};
use super::{ToCore, bevy_ecs, bevy_reflect};

/// Add it beside a [`CharacterController`](super::CharacterController), and the core's [`Motor`] moves that:
/// with acceleration, friction, air control, coyote time, a jump buffer and air jumps.
///
/// It takes the place of the controller's `gravity`, and of the input's `velocity`, `jump` and `slide`.
/// The input's `displacement` is root motion. It may be written in any schedule, and has no effect in the
/// free mode.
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
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default)
)]
#[reflect(Component, Default, Debug, PartialEq)]
pub struct ControllerMotor {
    /// In metres, and scaled by the engine's length unit.
    #[reflect(remote = ReflectedMotor)]
    pub settings: Motor,
    /// The same for [`ControllerMode::Fly`](super::ControllerMode::Fly).
    #[reflect(remote = ReflectedFloating)]
    pub flying: Floating,
    /// The same for [`ControllerMode::Swim`](super::ControllerMode::Swim).
    #[reflect(remote = ReflectedFloating)]
    pub swimming: Floating,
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

impl Default for ControllerMotor {
    fn default() -> Self {
        Self::new(Motor::default())
    }
}

impl ControllerMotor {
    /// A motor at rest.
    pub fn new(settings: Motor) -> Self {
        let Settings {
            flying, swimming, ..
        } = Settings::default();
        Self {
            settings,
            flying,
            swimming,
            stick: Vec3::ZERO,
            slide: false,
            is_jump_down: false,
            is_jump_pressed: false,
            knock_back: None,
            resets_air_jumps: false,
        }
    }

    /// Says whether the jump button is down. A press or a release that ends before the next step still counts.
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

    /// The button for the next step. If the last one saw that it `was_down`, a press waits behind its release.
    pub(super) fn take_jump(motor: &mut Mut<Self>, was_down: bool) -> bool {
        if !motor.is_jump_pressed {
            return motor.is_jump_down;
        }
        motor.is_jump_pressed = was_down;
        !was_down
    }

    /// Hands what applies only once over to `state`.
    pub(super) fn spend(motor: &mut Mut<Self>, state: &mut MotorState, free_axes: Vec3) {
        if let Some((velocity, seconds)) = motor.knock_back {
            state.knock_back((velocity * free_axes).to_core(), seconds);
        }
        if motor.resets_air_jumps {
            state.reset_air_jumps();
        }
        if motor.resets_air_jumps || motor.knock_back.is_some() {
            (motor.resets_air_jumps, motor.knock_back) = (false, None);
        }
    }
}
