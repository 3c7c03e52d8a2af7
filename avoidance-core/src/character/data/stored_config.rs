//! The stored form of a [`CharacterConfig`].

use serde::de::SeqAccess;
use serde::{Deserialize, Deserializer, Serialize};

use super::config::CharacterConfig;
use super::migrations::config_v1;
use crate::stages::Config;
use crate::support::stored::{MARK, Mark, Rest, Stored, impl_serde, layout};

#[derive(Serialize, Deserialize)]
pub(crate) enum Versions {
    #[serde(rename = "v2", with = "V2")]
    V2(CharacterConfig),
}

layout! {
    #[derive(Serialize, Deserialize)]
    #[serde(remote = "CharacterConfig", rename = "CharacterConfig", default = "CharacterConfig::default")]
    struct V2 {
        mover: Config,
        max_slope: f32,
        max_step: f32,
        snap: f32,
        max_drop: Option<f32>,
        max_perch: Option<f32>,
        max_lip: f32,
        steep_friction: f32,
        flat_foot: bool,
        constant_ground_speed: bool,
        planar: bool,
        inherit_platform_velocity: bool,
        stay_with_platform: bool,
    }
}

impl_serde!(CharacterConfig, text = V2);

impl Stored for CharacterConfig {
    const NAME: &str = "CharacterConfig";
    const FIELDS: &[&str] = V2::FIELDS;
    type First = Config;
    type Versions = Versions;

    fn to_latest(&self) -> Versions {
        Versions::V2(*self)
    }

    fn from_version(Versions::V2(latest): Versions) -> Self {
        latest
    }

    fn unmarked_by_position<'de, A: SeqAccess<'de>>(
        mover: Config,
        rest: Rest<A>,
    ) -> Result<Self, A::Error> {
        config_v1(mover, rest)
    }

    fn unmarked_by_name<'de, D: Deserializer<'de>>(fields: D) -> Result<Self, D::Error> {
        V2::deserialize(fields)
    }
}

impl Mark for Config {
    fn mark() -> Self {
        Self::default().with_padding(MARK)
    }

    fn is_mark(&self) -> bool {
        self.padding.is_mark()
    }
}
