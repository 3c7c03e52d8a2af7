//! The core's settings and controls, from the body's properties and the mover's.

use avoidance_parry::glam::Vec3;
use avoidance_parry::{Controls, Drive, Input, Mode, Motor, Settings};
use godot::classes::CharacterBody3D;
use godot::classes::character_body_3d::PlatformOnLeave;
use godot::classes::physics_server_3d::BodyAxis;
use godot::prelude::*;

use super::form::Form;

/// Godot stands on slopes this many radians past its limit, so that 45° includes a ramp of 45°.
const SLOPE_SLACK: f32 = 0.01;
/// Godot takes any slope limit, and the core one under a right angle. This is 89°.
const MAX_SLOPE: f32 = 1.553;
/// A small or crouched body steps at most this share of its height.
const MAX_STEP_SHARE: f32 = 0.75;

/// What the mover adds to the body's own properties.
pub struct Options {
    pub step_height: f32,
    pub max_drop: Option<f32>,
    /// The height that it wishes while it crouches.
    pub crouch: Option<f32>,
    pub mass: f32,
    pub push_force: f32,
    pub is_immovable: bool,
    pub turns_with_platform: bool,
    pub updates_body: bool,
    /// With its stick and its jump button.
    pub motor: Option<(Motor, Vec3, bool)>,
}

impl Options {
    /// `standing` is its full height.
    pub(super) fn settings(
        &self,
        body: &Gd<CharacterBody3D>,
        form: &Form,
        standing: f32,
    ) -> Settings {
        let mut settings = Settings::new(form.radius, standing)
            .with_mass(self.mass)
            .with_push_force(self.push_force)
            .with_immovable(self.is_immovable)
            .with_motor(self.motor.map_or_else(Motor::default, |it| it.0));
        let axes = [
            (BodyAxis::LINEAR_X, Vec3::X),
            (BodyAxis::LINEAR_Y, Vec3::Y),
            (BodyAxis::LINEAR_Z, Vec3::Z),
        ];
        settings.locked_axes = axes.map(|(lock, axis)| body.get_axis_lock(lock).then_some(axis));
        settings.detects_triggers = false;
        let (config, snap) = (&mut settings.config, body.get_floor_snap_length());
        let lowest = self
            .height(form, standing)
            .map_or(form.height, |it| it.min(form.height));
        config.max_slope = (body.get_floor_max_angle() + SLOPE_SLACK).min(MAX_SLOPE);
        config.max_step = self
            .step_height
            .clamp(f32::MIN, MAX_STEP_SHARE * lowest.max(0.0));
        // Godot's default snap is less than a stair, down which it would hop.
        config.snap = if snap > 0.0 {
            snap.max(config.max_step)
        } else {
            0.0
        };
        config.max_drop = self.max_drop;
        config.constant_ground_speed = body.is_floor_constant_speed_enabled();
        config.inherit_platform_velocity =
            body.get_platform_on_leave() != PlatformOnLeave::DO_NOTHING;
        settings
    }

    pub(super) fn controls(&self, form: &Form, standing: f32, velocity: Vec3, dt: f32) -> Controls {
        let controls = match self.motor {
            Some((_, stick, jump)) => Controls::new(stick).with_jump(jump),
            None => Controls::default().with_drive(Drive::Input(Input::velocity(velocity, dt))),
        };
        let mode = if form.is_floating {
            Mode::Free
        } else {
            Mode::Walk
        };
        controls
            .with_mode(mode)
            .with_up(form.up)
            .with_height(self.height(form, standing))
    }

    fn height(&self, form: &Form, standing: f32) -> Option<f32> {
        self.crouch
            .map(|it| it.max(2.0 * form.radius).min(standing))
    }
}
