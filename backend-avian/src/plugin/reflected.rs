//! The core's settings, opened to Bevy's reflection.

// Bevy's macro wraps each type transparently, and casts between the two.
#![allow(unsafe_code, missing_docs)]

use avoidance_core::controller::Floating;
use avoidance_core::{Anchor, Motor};

use super::bevy::reflect::{reflect_remote, std_traits::ReflectDefault};
use super::bevy_reflect;

#[reflect_remote(Motor)]
#[derive(Clone, Default)]
#[reflect(Clone, Default)]
pub struct ReflectedMotor {
    pub speed: f32,
    pub uphill_speed_scale: f32,
    pub downhill_speed_scale: f32,
    pub crouch_speed_scale: f32,
    pub crouch_height: f32,
    pub acceleration: f32,
    pub friction: f32,
    pub air_acceleration: f32,
    pub air_friction: f32,
    pub air_strafe: f32,
    pub slide_acceleration: f32,
    pub gravity: f32,
    pub fall_gravity_scale: f32,
    pub max_fall_speed: f32,
    pub jump_height: f32,
    pub min_jump_height: f32,
    pub slope_jump_share: f32,
    pub air_jumps: u8,
    pub coyote_time: f32,
    pub jump_buffer: f32,
}

#[reflect_remote(Floating)]
#[derive(Clone)]
#[reflect(Clone)]
pub struct ReflectedFloating {
    pub speed: f32,
    pub acceleration: f32,
    pub drift: f32,
}

#[reflect_remote(Anchor)]
#[derive(Clone, Default)]
#[reflect(Clone, Default)]
pub enum ReflectedAnchor {
    Feet,
    Center,
    Head,
}
