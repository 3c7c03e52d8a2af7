//! The stored form of a [`CharacterState`], which names its version.
//!
//! Version 1 had no version field, and formats such as postcard go by position. So a later form starts with a
//! mark where version 1 has its position, and then names its version as an enum's variant.

use core::fmt;

use glam::Vec3;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::migrations::{V1_FIELDS, V1Fields, v1_after_position};
use super::state::CharacterState;
use super::surface::Surface;

/// No position that a step accepts comes near this.
const MARK: Vec3 = Vec3::splat(1e38);

/// A new version is a new variant at the end. The older ones then move to the migrations.
#[derive(Serialize, Deserialize)]
enum Versioned {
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
    ground: Option<Surface>,
    walked_off: Option<Surface>,
    crush: Option<Vec3>,
    is_in_the_open: bool,
}

impl Serialize for CharacterState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut form = serializer.serialize_struct("CharacterState", 2)?;
        form.serialize_field("mark", &MARK)?;
        form.serialize_field("state", &Versioned::V2(*self))?;
        form.end()
    }
}

impl<'de> Deserialize<'de> for CharacterState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // A format that goes by position reads at most this many fields.
        deserializer.deserialize_struct("CharacterState", V1_FIELDS, AnyVersion)
    }
}

struct AnyVersion;

impl<'de> Visitor<'de> for AnyVersion {
    type Value = CharacterState;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a character's state")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<CharacterState, A::Error> {
        let first: Vec3 =
            (fields.next_element()?).ok_or_else(|| de::Error::invalid_length(0, &self))?;
        if first != MARK {
            return v1_after_position(first, fields);
        }
        let Versioned::V2(state) =
            (fields.next_element()?).ok_or_else(|| de::Error::invalid_length(1, &self))?;
        Ok(state)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<CharacterState, A::Error> {
        let named = V1Fields::deserialize(MapAccessDeserializer::new(fields))?;
        named.later_or_migrated(|Versioned::V2(state)| state)
    }
}
