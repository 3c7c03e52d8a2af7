//! The stored forms of [`Settings`] and a [`State`].

use glam::Vec3;
use serde::de::{Error, SeqAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Settings, State};
use crate::character::{CharacterConfig, CharacterState};
use crate::motor::{Floating, Motor, MotorState};
use crate::push::MassState;
use crate::support::stored::{Rest, Stored, impl_serde, layout};

#[derive(Serialize, Deserialize)]
pub(crate) enum SettingsVersions {
    #[serde(rename = "v1", with = "SettingsV1")]
    V1(Settings),
}

layout! {
    #[derive(Serialize, Deserialize)]
    #[serde(remote = "Settings", rename = "Settings", default = "Settings::default")]
    struct SettingsV1 {
        radius: f32,
        height: f32,
        scale: f32,
        config: CharacterConfig,
        motor: Motor,
        flying: Floating,
        swimming: Floating,
        #[serde(with = "axes")]
        locked_axes: [Option<Vec3>; 3],
        mask: u32,
        detects_triggers: bool,
        team: u32,
        collides_with: u32,
        yields_to: u32,
        is_immovable: bool,
        can_be_stood_on: bool,
        mass: f32,
        push_force: f32,
        has_weight: bool,
        length_unit: f32,
        rounds_state: bool,
    }
}

/// TOML has no way to leave an item of a list out, so an axis that is not locked is stored as zero.
mod axes {
    use super::{Deserialize, Deserializer, Serialize, Serializer, Vec3};

    pub fn serialize<S: Serializer>(axes: &[Option<Vec3>; 3], to: S) -> Result<S::Ok, S::Error> {
        axes.map(Option::unwrap_or_default).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<[Option<Vec3>; 3], D::Error> {
        Ok(<[Vec3; 3]>::deserialize(from)?.map(|it| (it != Vec3::ZERO).then_some(it)))
    }
}

impl_serde!(Settings, text = SettingsV1);

impl Stored for Settings {
    const NAME: &str = "Settings";
    const FIELDS: &[&str] = SettingsV1::FIELDS;
    type First = f32;
    type Versions = SettingsVersions;

    fn to_latest(&self) -> SettingsVersions {
        SettingsVersions::V1(*self)
    }

    fn from_version(SettingsVersions::V1(latest): SettingsVersions) -> Self {
        latest
    }

    fn unmarked_by_position<'de, A: SeqAccess<'de>>(_: f32, _: Rest<A>) -> Result<Self, A::Error> {
        Err(A::Error::custom("these are no stored settings"))
    }

    fn unmarked_by_name<'de, D: Deserializer<'de>>(fields: D) -> Result<Self, D::Error> {
        SettingsV1::deserialize(fields)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "State")]
enum StateVersions {
    #[serde(rename = "v1", with = "StateV1")]
    V1(State),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "State")]
struct StateV1 {
    character: CharacterState,
    motor: MotorState,
    bodies: MassState,
    radius: f32,
    scale: f32,
    grip: f32,
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StateVersions::V1(*self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StateVersions::deserialize(deserializer).map(|StateVersions::V1(latest)| latest)
    }
}
