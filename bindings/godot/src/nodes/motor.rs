//! The motor's settings, as a resource.

use avoidance_parry::Motor;
use godot::prelude::*;

/// Speed, acceleration, gravity and jumps for an `AvoidanceMover`, which then needs only a stick and a button.
///
/// Characters can share one, and it may change on any tick.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct AvoidanceMotor {
    /// The level speed at full stick.
    #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m/s"))]
    #[init(val = Motor::default().speed)]
    speed: f32,
    /// Scales `speed` on the ground while the character is crouched.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[init(val = Motor::default().crouch_speed_scale)]
    crouch_speed_scale: f32,
    /// How fast it reaches the stick's velocity on the ground.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m/s²"))]
    #[init(val = Motor::default().acceleration)]
    acceleration: f32,
    /// How fast it stops on the ground with the stick at rest.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m/s²"))]
    #[init(val = Motor::default().friction)]
    friction: f32,
    /// How fast the stick steers it in the air.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m/s²"))]
    #[init(val = Motor::default().air_acceleration)]
    air_acceleration: f32,
    /// How fast it slows in the air with the stick at rest.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m/s²"))]
    #[init(val = Motor::default().air_friction)]
    air_friction: f32,
    /// The pull against the body's `up_direction`.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m/s²"))]
    #[init(val = Motor::default().gravity)]
    gravity: f32,
    /// Scales `gravity` on the way down. 2 makes a jump feel heavy.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = Motor::default().fall_gravity_scale)]
    fall_gravity_scale: f32,
    /// Gravity does not speed a fall up past this.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m/s"))]
    #[init(val = Motor::default().max_fall_speed)]
    max_fall_speed: f32,
    /// How high a jump peaks while the button is held.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Motor::default().jump_height)]
    jump_height: f32,
    /// The height that a jump nears as the press gets shorter.
    #[export(range = (0.01, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Motor::default().min_jump_height)]
    min_jump_height: f32,
    /// It can still jump for this long after walking off the ground.
    #[export(range = (0.0, 0.5, 0.01, or_greater, suffix = "s"))]
    #[init(val = Motor::default().coyote_time)]
    coyote_time: f32,
    /// A press that comes too early waits this long for the ground.
    #[export(range = (0.0, 0.5, 0.01, or_greater, suffix = "s"))]
    #[init(val = Motor::default().jump_buffer)]
    jump_buffer: f32,
    /// How often it can jump again before it lands.
    #[export]
    air_jumps: u8,
}

#[godot_api]
impl AvoidanceMotor {}

impl AvoidanceMotor {
    pub(super) fn motor(&self, is_crouched: bool) -> Motor {
        let mut motor = Motor::default();
        motor.speed = self.speed;
        motor.crouch_speed_scale = self.crouch_speed_scale;
        motor.acceleration = self.acceleration;
        motor.friction = self.friction;
        motor.air_acceleration = self.air_acceleration;
        motor.air_friction = self.air_friction;
        motor.gravity = self.gravity;
        motor.fall_gravity_scale = self.fall_gravity_scale;
        motor.max_fall_speed = self.max_fall_speed;
        motor.jump_height = self.jump_height;
        motor.min_jump_height = self.min_jump_height;
        motor.coyote_time = self.coyote_time;
        motor.jump_buffer = self.jump_buffer;
        motor.air_jumps = self.air_jumps;
        motor.crouch_height = if is_crouched { f32::MAX } else { 0.0 };
        motor
    }
}
