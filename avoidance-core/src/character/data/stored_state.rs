//! The stored form of a [`CharacterState`].

use glam::Vec3;
use serde::de::SeqAccess;
use serde::{Deserialize, Deserializer, Serialize};

use super::crush::Crush;
use super::interlude::Interlude;
use super::migrations::StateV1;
use super::state::CharacterState;
use super::surface::Surface;
use crate::support::stored::{Rest, Stored, impl_serde};

#[derive(Serialize, Deserialize)]
pub(crate) enum Versions {
    #[serde(rename = "v2", with = "V2")]
    V2(CharacterState),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "CharacterState")]
struct V2 {
    position: Vec3,
    remainder: Vec3,
    velocity: Vec3,
    inherited: Vec3,
    up: Vec3,
    height: f32,
    interlude: Option<Interlude>,
    ground: Option<Surface>,
    walked_off: Option<Surface>,
    take_off: Option<Surface>,
    crush: Option<Crush>,
    stamp: Option<u32>,
    is_new: bool,
    is_in_the_open: bool,
}

impl_serde!(CharacterState);

impl Stored for CharacterState {
    const NAME: &str = "CharacterState";
    const FIELDS: &[&str] = StateV1::FIELDS;
    type First = Vec3;
    type Versions = Versions;

    fn to_latest(&self) -> Versions {
        Versions::V2(*self)
    }

    fn from_version(Versions::V2(latest): Versions) -> Self {
        latest
    }

    fn unmarked_by_position<'de, A: SeqAccess<'de>>(
        position: Vec3,
        rest: Rest<A>,
    ) -> Result<Self, A::Error> {
        StateV1::by_position(position, rest).map(StateV1::migrate)
    }

    fn unmarked_by_name<'de, D: Deserializer<'de>>(fields: D) -> Result<Self, D::Error> {
        StateV1::deserialize(fields).map(StateV1::migrate)
    }
}
