//! The layouts and names of older stored states. They are read, and never written.

use glam::Vec3;
use serde::Deserialize;
use serde::de::{Error, SeqAccess};

use super::state::CharacterState;
use super::surface::{GroundFeature, Surface};

pub(super) const V1_FIELDS: &[&str] = &[
    "position",
    "velocity",
    "inherited",
    "up",
    "height",
    "ground",
];

/// Version 1 by name, in which any field may be missing, or else a `Later` version.
#[derive(Deserialize)]
pub(super) struct V1Fields<Later> {
    state: Option<Later>,
    position: Option<Vec3>,
    velocity: Option<Vec3>,
    inherited: Option<Vec3>,
    up: Option<Vec3>,
    height: Option<f32>,
    ground: Option<V1Ground>,
}

/// Version 1 kept a fall and a crush as kinds of ground.
#[derive(Deserialize)]
#[serde(rename = "Surface")]
struct V1Ground {
    hold: V1Hold,
    point: Vec3,
    touch_normal: Vec3,
    /// For a crush, its direction.
    normal: Vec3,
    /// How far a bevel's tread was above `point`. A step finds that again.
    #[serde(rename = "tread_height")]
    _tread_height: f32,
}

#[derive(Deserialize)]
#[serde(rename = "Hold")]
enum V1Hold {
    Face,
    Edge,
    Cradle,
    WalkedOff,
    Crushed,
    CrushedInAir,
}

impl<Later> V1Fields<Later> {
    pub fn later_or_migrated<E: Error>(
        self,
        open: impl FnOnce(Later) -> CharacterState,
    ) -> Result<CharacterState, E> {
        if let Some(later) = self.state {
            return Ok(open(later));
        }
        let required = |field: Option<Vec3>, name| field.ok_or_else(|| E::missing_field(name));
        let height = self.height.ok_or_else(|| E::missing_field("height"))?;
        let mut state = CharacterState::new(required(self.position, "position")?, height);
        state.velocity = required(self.velocity, "velocity")?;
        state.inherited = required(self.inherited, "inherited")?;
        state.up = required(self.up, "up")?;
        if let Some(ground) = self.ground {
            ground.store_in(&mut state);
        }
        Ok(state)
    }
}

/// Reads the rest of a version 1 state from a format that goes by position.
pub(super) fn v1_after_position<'de, A: SeqAccess<'de>>(
    position: Vec3,
    mut fields: A,
) -> Result<CharacterState, A::Error> {
    let named = V1Fields {
        state: None,
        position: Some(position),
        velocity: fields.next_element()?,
        inherited: fields.next_element()?,
        up: fields.next_element()?,
        height: fields.next_element()?,
        ground: (fields.next_element()?).ok_or_else(|| A::Error::missing_field("ground"))?,
    };
    named.later_or_migrated(|state| state)
}

impl V1Ground {
    fn store_in(self, state: &mut CharacterState) {
        let surface = |feature, normal| {
            Some(Surface {
                feature,
                point: self.point,
                contact_normal: self.touch_normal,
                normal,
                above_footing: 0.0,
            })
        };
        match self.hold {
            V1Hold::Face => state.ground = surface(GroundFeature::Face, self.normal),
            V1Hold::Edge => state.ground = surface(GroundFeature::Edge, self.normal),
            V1Hold::Cradle => state.ground = surface(GroundFeature::Crease, self.normal),
            V1Hold::WalkedOff => state.walked_off = surface(GroundFeature::Edge, self.normal),
            V1Hold::Crushed => {
                state.ground = surface(GroundFeature::Face, self.touch_normal);
                state.crush = Some(self.normal);
            }
            V1Hold::CrushedInAir => state.crush = Some(self.normal),
        }
    }
}
