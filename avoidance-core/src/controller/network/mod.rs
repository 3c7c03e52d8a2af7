//! The compact form of a [`State`].

mod bits;
mod layout;

use core::ops::Deref;

use self::bits::{Bits, MAX_BYTES};
use super::data::{Settings, State};
use crate::error::Error;

/// The first bits of a packed state. Another layout gets another number.
const VERSION: u32 = 1;
const VERSION_BITS: u32 = 3;

/// The bytes of [`State::pack`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PackedState {
    bytes: [u8; MAX_BYTES],
    len: u8,
}

impl PackedState {
    /// A character that stands takes at most this many bytes. An ordinary walk takes about 28.
    pub const MAX_ON_GROUND: usize = 48;
}

impl Deref for PackedState {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len.into()]
    }
}

impl State {
    /// The compact form, for a network. The position is exact as `f32`, velocities are right to about
    /// 1 mm/s at a run, and sizes to 0.2 mm.
    ///
    /// With [`Settings::rounds_state`], it loses nothing of the state that a step leaves.
    pub fn pack(&self) -> PackedState {
        let bits = self.write().0;
        PackedState {
            bytes: bits.bytes,
            len: bits.len.div_ceil(8) as u8,
        }
    }

    /// Reads what [`pack`](Self::pack) made, for [`Controller::restore`](super::Controller::restore).
    ///
    /// # Errors
    ///
    /// Bytes of another length or version.
    pub fn unpack(bytes: &[u8]) -> Result<Self, Error> {
        let mut bits = Bits {
            bytes: [0; MAX_BYTES],
            len: 0,
            is_reading: true,
        };
        let known = bits.bytes.get_mut(..bytes.len());
        known.ok_or(Error::BadPackedState)?.copy_from_slice(bytes);
        let is_known = bits.integer(0, VERSION_BITS) == VERSION;
        let state = layout::code(
            &mut bits,
            &Self::new(&Settings::default(), glam::Vec3::ZERO),
        );
        let is_whole = bits.len.div_ceil(8) as usize == bytes.len();
        (is_known && is_whole)
            .then_some(state)
            .ok_or(Error::BadPackedState)
    }

    /// What a reader of its packed form gets.
    pub(crate) fn rounded(&self) -> Self {
        self.write().1
    }

    fn write(&self) -> (Bits, Self) {
        let mut bits = Bits {
            bytes: [0; MAX_BYTES],
            len: 0,
            is_reading: false,
        };
        bits.integer(VERSION, VERSION_BITS);
        let mut settled = *self;
        settled.motor.settle(&mut settled.character);
        let rounded = layout::code(&mut bits, &settled);
        (bits, rounded)
    }
}
