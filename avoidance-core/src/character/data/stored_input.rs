//! The stored form of an [`Input`]. Formats such as postcard go by position, so it has no room for new
//! fields, and they go in variants at its end.

use glam::Vec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::input::{Asked, Input};

impl Serialize for Input {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredInput::from(*self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredInput::deserialize(deserializer).map(Self::from)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Input")]
struct StoredInput {
    motion: StoredMotion,
    dt: f32,
    up: Option<Vec3>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Asked")]
enum StoredMotion {
    Velocity(Vec3),
    Displacement(Vec3),
    UnderGravity {
        wish: Vec3,
        rise_speed: f32,
        gravity: f32,
        jump: Option<f32>,
    },
    WithOptions {
        motion: Asked,
        snaps: bool,
    },
    FromMotor {
        motion: Asked,
        snaps: bool,
    },
}

impl From<Input> for StoredInput {
    fn from(input: Input) -> Self {
        let Input { dt, up, snaps, .. } = input;
        let motion = match input.motion {
            motion if input.is_from_motor => StoredMotion::FromMotor { motion, snaps },
            Asked::Velocity(velocity) if snaps => StoredMotion::Velocity(velocity),
            Asked::Displacement(way) if snaps => StoredMotion::Displacement(way),
            Asked::UnderGravity {
                wish,
                rise_speed,
                gravity,
                jump,
            } if snaps => StoredMotion::UnderGravity {
                wish,
                rise_speed,
                gravity,
                jump,
            },
            motion => StoredMotion::WithOptions { motion, snaps },
        };
        Self { motion, dt, up }
    }
}

impl From<StoredInput> for Input {
    fn from(StoredInput { motion, dt, up }: StoredInput) -> Self {
        let is_from_motor = matches!(motion, StoredMotion::FromMotor { .. });
        let (motion, snaps) = match motion {
            StoredMotion::Velocity(velocity) => (Asked::Velocity(velocity), true),
            StoredMotion::Displacement(way) => (Asked::Displacement(way), true),
            StoredMotion::UnderGravity {
                wish,
                rise_speed,
                gravity,
                jump,
            } => (
                Asked::UnderGravity {
                    wish,
                    rise_speed,
                    gravity,
                    jump,
                },
                true,
            ),
            StoredMotion::WithOptions { motion, snaps }
            | StoredMotion::FromMotor { motion, snaps } => (motion, snaps),
        };
        Self {
            motion,
            dt,
            up,
            snaps,
            is_from_motor,
        }
    }
}
