//! The stored forms of a [`Motor`], a [`MotorState`] and [`Controls`].

use glam::Vec3;
use serde::de::SeqAccess;
use serde::{Deserialize, Deserializer, Serialize};

use super::migrations::{StateV1, controls_v1, motor_v1};
use super::{Controls, Drive, Mode, Motor, MotorState};
use crate::character::Anchor;
use crate::support::stored::{Rest, Stored, impl_serde, layout};

#[derive(Serialize, Deserialize)]
pub(crate) enum MotorVersions {
    #[serde(rename = "v2", with = "MotorV2")]
    V2(Motor),
}

layout! {
    #[derive(Serialize, Deserialize)]
    #[serde(remote = "Motor", rename = "Motor", default = "Motor::default")]
    struct MotorV2 {
        speed: f32,
        uphill_speed_scale: f32,
        downhill_speed_scale: f32,
        crouch_speed_scale: f32,
        crouch_height: f32,
        acceleration: f32,
        friction: f32,
        air_acceleration: f32,
        air_friction: f32,
        air_strafe: f32,
        slide_acceleration: f32,
        gravity: f32,
        fall_gravity_scale: f32,
        max_fall_speed: f32,
        jump_height: f32,
        min_jump_height: f32,
        slope_jump_share: f32,
        air_jumps: u8,
        coyote_time: f32,
        jump_buffer: f32,
    }
}

impl_serde!(Motor, text = MotorV2);

impl Stored for Motor {
    const NAME: &str = "Motor";
    const FIELDS: &[&str] = MotorV2::FIELDS;
    type First = f32;
    type Versions = MotorVersions;

    fn to_latest(&self) -> MotorVersions {
        MotorVersions::V2(*self)
    }

    fn from_version(MotorVersions::V2(latest): MotorVersions) -> Self {
        latest
    }

    fn unmarked_by_position<'de, A: SeqAccess<'de>>(
        speed: f32,
        rest: Rest<A>,
    ) -> Result<Self, A::Error> {
        motor_v1(speed, rest)
    }

    fn unmarked_by_name<'de, D: Deserializer<'de>>(fields: D) -> Result<Self, D::Error> {
        MotorV2::deserialize(fields)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum StateVersions {
    #[serde(rename = "v2", with = "StateV2")]
    V2(MotorState),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "MotorState")]
struct StateV2 {
    mean_velocity: Vec3,
    end_velocity: Vec3,
    was_jump_down: bool,
    since_press: Option<f32>,
    since_ground: Option<f32>,
    air_jumps_used: u8,
    slope_speed: f32,
    cut_until: Option<f32>,
    knock: Option<Vec3>,
    stun: f32,
    jumped: bool,
}

impl_serde!(MotorState);

impl Stored for MotorState {
    const NAME: &str = "MotorState";
    const FIELDS: &[&str] = StateV1::FIELDS;
    type First = Vec3;
    type Versions = StateVersions;

    fn to_latest(&self) -> StateVersions {
        StateVersions::V2(*self)
    }

    fn from_version(StateVersions::V2(latest): StateVersions) -> Self {
        latest
    }

    fn unmarked_by_position<'de, A: SeqAccess<'de>>(
        mean_velocity: Vec3,
        rest: Rest<A>,
    ) -> Result<Self, A::Error> {
        StateV1::by_position(mean_velocity, rest).map(StateV1::migrate)
    }

    fn unmarked_by_name<'de, D: Deserializer<'de>>(fields: D) -> Result<Self, D::Error> {
        StateV1::deserialize(fields).map(StateV1::migrate)
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ControlsVersions {
    #[serde(rename = "v2", with = "ControlsV2")]
    V2(Controls),
}

layout! {
    #[derive(Serialize, Deserialize)]
    #[serde(remote = "Controls", rename = "Controls", default = "Controls::default")]
    struct ControlsV2 {
        stick: Vec3,
        jump: bool,
        slide: bool,
        grip: f32,
        drive: Drive,
        mode: Mode,
        nudge: Vec3,
        height: Option<f32>,
        radius: Option<f32>,
        anchor: Anchor,
        up: Option<Vec3>,
        drop_through: bool,
        snap: bool,
    }
}

impl_serde!(Controls, text = ControlsV2);

impl Stored for Controls {
    const NAME: &str = "Controls";
    const FIELDS: &[&str] = ControlsV2::FIELDS;
    type First = Vec3;
    type Versions = ControlsVersions;

    fn to_latest(&self) -> ControlsVersions {
        ControlsVersions::V2(*self)
    }

    fn from_version(ControlsVersions::V2(latest): ControlsVersions) -> Self {
        latest
    }

    fn unmarked_by_position<'de, A: SeqAccess<'de>>(
        stick: Vec3,
        rest: Rest<A>,
    ) -> Result<Self, A::Error> {
        controls_v1(stick, rest)
    }

    fn unmarked_by_name<'de, D: Deserializer<'de>>(fields: D) -> Result<Self, D::Error> {
        ControlsV2::deserialize(fields)
    }
}
