//! A character's saved and packed bytes.

use avoidance_parry::controller::State;
use avoidance_parry::{CharacterState, MotorState, PhysicsQuery, SensorTracker};
use wasm_bindgen::prelude::*;

use crate::character::{Member, RawCharacter};
use crate::error::succeeds;
use crate::report::write_state;
use crate::world::RawWorld;

#[wasm_bindgen]
impl RawCharacter {
    /// The `State` in postcard, and after it the height that `resize` gave, if any.
    pub fn save(&self) -> Option<Vec<u8>> {
        let member = self.0.borrow();
        let mut bytes = postcard::to_allocvec(member.controller.state()).ok()?;
        if let Some(height) = member.kept_height {
            bytes.extend_from_slice(&height.to_le_bytes());
        }
        Some(bytes)
    }

    pub fn pack(&self) -> Vec<u8> {
        self.0.borrow().controller.state().pack().to_vec()
    }

    /// Writes the state, and the sensors that it is in.
    pub fn restore(&self, world: &RawWorld, bytes: &[u8], is_packed: bool) -> bool {
        let member = &mut *self.0.borrow_mut();
        succeeds(|| {
            let (state, kept_height) = match is_packed {
                true => (State::unpack(bytes)?, member.kept_height),
                false => (decode(bytes).or_else(|| decode_pair(member, bytes)))
                    .ok_or("bytes are no saved character")?,
            };
            member.controller.restore(state)?;
            member.kept_height = kept_height;
            let (settings, mut tracker) = (member.controller.settings(), SensorTracker::new());
            if settings.detects_triggers {
                let view = world.world.view().with_mask(settings.mask).only_sensors();
                tracker.finish(
                    &view as &dyn PhysicsQuery<ColliderId = _>,
                    &state.capsule(),
                    0.0,
                )?;
            }
            world.write_sensors(&mut write_state(&member.controller), tracker.inside());
            Ok(())
        })
    }
}

fn decode(bytes: &[u8]) -> Option<(State, Option<f32>)> {
    let (state, rest) = postcard::take_from_bytes::<State>(bytes).ok()?;
    if rest.is_empty() {
        return Some((state, None));
    }
    let height = f32::from_le_bytes(rest.try_into().ok()?);
    (height.is_finite() && height > 0.0).then_some((state, Some(height)))
}

/// `(CharacterState, MotorState)`, from version 0.1 or from a server that calls `Character::step`.
fn decode_pair(member: &Member, bytes: &[u8]) -> Option<(State, Option<f32>)> {
    let (pair, rest) = postcard::take_from_bytes::<(CharacterState, MotorState)>(bytes).ok()?;
    let settings = member.controller.settings();
    let mut state = State::new(settings, pair.0.position());
    (state.character, state.motor) = pair;
    let height = Some(pair.0.height() / settings.scale).filter(|&it| it != settings.height);
    rest.is_empty().then_some((state, height))
}
