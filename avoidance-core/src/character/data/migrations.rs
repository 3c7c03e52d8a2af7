//! The layouts and names of older stored states and settings. They are read, and never written.

use glam::Vec3;
use serde::Deserialize;
use serde::de::SeqAccess;

use super::config::CharacterConfig;
use super::crush::Crush;
use super::state::CharacterState;
use super::surface::{GroundFeature, Surface};
use crate::stages::Config;
use crate::support::stored::{Rest, layout};

pub(super) fn config_v1<'de, A: SeqAccess<'de>>(
    mover: Config,
    mut rest: Rest<A>,
) -> Result<CharacterConfig, A::Error> {
    Ok(CharacterConfig {
        mover,
        max_slope: rest.field()?,
        max_step: rest.field()?,
        snap: rest.field()?,
        max_drop: rest.field()?,
        flat_foot: rest.field()?,
        constant_ground_speed: rest.field()?,
        planar: rest.field()?,
        inherit_platform_velocity: rest.field()?,
        ..CharacterConfig::default()
    })
}

layout! {
    #[derive(Deserialize)]
    pub(super) struct StateV1 {
        position: Vec3,
        velocity: Vec3,
        inherited: Vec3,
        up: Vec3,
        height: f32,
        ground: Option<V1Ground>,
    }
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

impl StateV1 {
    pub fn by_position<'de, A: SeqAccess<'de>>(
        position: Vec3,
        mut rest: Rest<A>,
    ) -> Result<Self, A::Error> {
        Ok(Self {
            position,
            velocity: rest.field()?,
            inherited: rest.field()?,
            up: rest.field()?,
            height: rest.field()?,
            ground: rest.field()?,
        })
    }

    pub fn migrate(self) -> CharacterState {
        let mut state = CharacterState::new(self.position, self.height);
        (state.velocity, state.inherited, state.up) = (self.velocity, self.inherited, self.up);
        // Version 1 cannot tell a new character from one that flies with nothing inherited.
        state.is_new = self.ground.is_none() && self.inherited == Vec3::ZERO;
        if let Some(ground) = self.ground {
            ground.store_in(&mut state);
        }
        state
    }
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
                state.crush = Some(Crush::new(self.normal));
            }
            V1Hold::CrushedInAir => state.crush = Some(Crush::new(self.normal)),
        }
    }
}
