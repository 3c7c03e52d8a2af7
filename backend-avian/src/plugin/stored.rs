//! The stored forms of a [`ControllerState`].
//!
//! The first form has the fields `character` and `position`, and went with a [`StoredMemory`]. Formats such
//! as postcard go by position, so a later form starts alike, with a mark for its position.

use std::fmt;

use avoidance_core::controller::State;
use avoidance_core::{CharacterState, MassState, MotorState, Settings};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::ControllerState;
use super::bevy::math::Vec3;
use super::recap::Role;
use super::state::Remembered;

/// No position comes near this.
const MARK: Vec3 = Vec3::splat(-1e38);

#[derive(Serialize, Deserialize)]
#[serde(rename = "ControllerState")]
struct Form {
    #[serde(default)]
    character: Option<CharacterState>,
    position: Vec3,
    #[serde(default)]
    versioned: Option<Versions>,
}

#[derive(Serialize, Deserialize)]
enum Versions {
    #[serde(rename = "v2")]
    V2(Remembered),
}

impl Serialize for ControllerState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let form = Form {
            character: None,
            position: MARK,
            versioned: self.remembered.map(Versions::V2),
        };
        form.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ControllerState {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = &["character", "position", "versioned"];
        let form = deserializer.deserialize_struct("ControllerState", fields, AnyForm)?;
        let remembered = match form.versioned {
            Some(Versions::V2(latest)) => Some(latest),
            None => form.character.map(|it| migrate(it, form.position)),
        };
        Ok(Self { remembered })
    }
}

/// The first form has no radius.
fn migrate(character: CharacterState, position: Vec3) -> Remembered {
    let mut core = State::new(&Settings::default(), character.position());
    (core.character, core.radius) = (character, 0.0);
    Remembered::new(core, Some(position))
}

struct AnyForm;

impl<'de> Visitor<'de> for AnyForm {
    type Value = Form;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("struct ControllerState")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Form, A::Error> {
        let too_few = || A::Error::custom("too few fields");
        let character = fields.next_element()?.ok_or_else(too_few)?;
        let position = fields.next_element()?.ok_or_else(too_few)?;
        let versioned = match position == MARK {
            true => fields.next_element()?.ok_or_else(too_few)?,
            false => None,
        };
        Ok(Form {
            character,
            position,
            versioned,
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Form, A::Error> {
        Form::deserialize(MapAccessDeserializer::new(fields))
    }
}

/// Reads a `ControllerMemory` that was saved beside a [`ControllerState`], for
/// [`with_memory`](ControllerState::with_memory). It needs the Cargo feature `serde`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "ControllerMemory")]
#[doc(alias = "ControllerMemory")]
pub struct StoredMemory {
    mass: MassState,
    motor: MotorState,
    grip: Option<f32>,
    drop_left: f32,
    radius: Option<f32>,
    /// The normals that it touched, and zeros for the rest.
    touches: [Vec3; 6],
    is_stuck: bool,
    is_shoved: bool,
}

impl ControllerState {
    /// The same state with the `memory` that was saved beside it. It needs the Cargo feature `serde`.
    #[must_use]
    pub fn with_memory(mut self, memory: StoredMemory) -> Self {
        let Some(Remembered { core, recap, .. }) = &mut self.remembered else {
            return self;
        };
        (core.bodies, core.motor) = (memory.mass, memory.motor);
        (core.grip, core.radius) = (memory.grip.unwrap_or(1.0), memory.radius.unwrap_or(0.0));
        // What has been told already must send no event again.
        let center = Vec3::from(core.capsule().center().to_array());
        for normal in memory.touches.into_iter().filter(|&it| it != Vec3::ZERO) {
            recap.mark(Role::Contact, None, center - normal * core.radius, normal);
        }
        let shove = Role::Shove {
            impulse: 0.0,
            speed: 0.0,
        };
        for (holds, role) in [(memory.is_stuck, Role::StuckIn), (memory.is_shoved, shove)] {
            if holds {
                recap.mark(role, None, Vec3::ZERO, Vec3::ZERO);
            }
        }
        self
    }
}
