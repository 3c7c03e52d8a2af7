//! Numbers in few bits. Each method writes the value that it is given, or reads one in its place, and returns
//! what a reader gets. So one function describes a layout for both directions.

use glam::{Vec2, Vec3};

/// Enough for a state with every optional part.
pub(super) const MAX_BYTES: usize = 144;

/// A number has this many bits after its leading one, and so is right to one part in 8,192.
const MANTISSA: u32 = 13;
/// With this many bits of exponent, values reach from 2⁻¹² to 2¹⁹.
const EXPONENT: u32 = 5;
/// The exponent field of an `f32` at 2⁻¹².
const LOWEST_EXPONENT: u32 = 115;
/// The bits of a vector's component, which is right to one part in 4,096 of the largest.
const COMPONENT: u32 = 13;
/// The bits of each of a direction's two coordinates, which is right to 0.05°.
const COORDINATE: u32 = 12;

pub(super) const NUMBER_BITS: u32 = EXPONENT + MANTISSA;
pub(super) const VECTOR_BITS: u32 = EXPONENT + 3 * COMPONENT;
pub(super) const DIRECTION_BITS: u32 = 2 * COORDINATE;

pub(super) struct Bits {
    pub bytes: [u8; MAX_BYTES],
    /// How many bits have been passed.
    pub len: u32,
    pub is_reading: bool,
}

impl Bits {
    pub fn integer(&mut self, value: u32, bits: u32) -> u32 {
        let mut passed = 0;
        for bit in 0..bits {
            let (byte, place) = (&mut self.bytes[self.len as usize / 8], self.len % 8);
            if !self.is_reading {
                *byte |= ((value >> bit & 1) as u8) << place;
            }
            passed |= u32::from(*byte >> place & 1) << bit;
            self.len += 1;
        }
        passed
    }

    pub fn flag(&mut self, value: bool) -> bool {
        self.integer(value.into(), 1) == 1
    }

    /// A flag, and the value if there is one.
    pub fn option<T: Default>(
        &mut self,
        value: Option<T>,
        code: impl FnOnce(&mut Self, T) -> T,
    ) -> Option<T> {
        (self.flag(value.is_some())).then(|| code(self, value.unwrap_or_default()))
    }

    pub fn exact(&mut self, value: Vec3) -> Vec3 {
        Vec3::from(
            value
                .to_array()
                .map(|it| f32::from_bits(self.integer(it.to_bits(), u32::BITS))),
        )
    }

    /// A number of 0 or more. It is rounded down, so a size never grows and a timer always runs out.
    pub fn number(&mut self, value: f32) -> f32 {
        const DROPPED: u32 = f32::MANTISSA_DIGITS - 1 - MANTISSA;
        const LOWEST: u32 = LOWEST_EXPONENT << MANTISSA;
        let code = (value.max(0.0).abs().to_bits() >> DROPPED).saturating_sub(LOWEST);
        match self.integer(code.min((1 << NUMBER_BITS) - 1), NUMBER_BITS) {
            0 => 0.0,
            code => f32::from_bits((code + LOWEST) << DROPPED),
        }
    }

    /// Three components that share an exponent.
    pub fn vector(&mut self, value: Vec3) -> Vec3 {
        const SHIFT: u32 = f32::MANTISSA_DIGITS - 1;
        let exponent =
            (value.abs().max_element().to_bits() >> SHIFT).saturating_sub(LOWEST_EXPONENT);
        let exponent = self.integer(exponent.min((1 << EXPONENT) - 1), EXPONENT);
        let unit = f32::from_bits((exponent + LOWEST_EXPONENT + 2 - COMPONENT) << SHIFT);
        Vec3::from(
            value
                .to_array()
                .map(|it| self.signed(it / unit, COMPONENT) * unit),
        )
    }

    /// A unit vector, as a point on an unfolded octahedron. The six axes are exact.
    pub fn direction(&mut self, value: Vec3) -> Vec3 {
        const STEPS: f32 = ((1 << (COORDINATE - 1)) - 1) as f32;
        let fold = |it: Vec2| (1.0 - Vec2::new(it.y, it.x).abs()).copysign(it + 0.0);
        let flat = Vec2::new(value.x, value.z) / value.abs().element_sum();
        let flat = if value.y < 0.0 { fold(flat) } else { flat };
        let steps = Vec2::from(
            flat.to_array()
                .map(|it| self.signed(it * STEPS, COORDINATE)),
        );
        let height = (STEPS - steps.abs().element_sum()) / STEPS;
        let flat = if height < 0.0 {
            fold(steps / STEPS)
        } else {
            steps / STEPS
        };
        (Vec3::new(flat.x, height, flat.y).as_dvec3().normalize()).as_vec3() + 0.0
    }

    /// The nearest whole number that fits in `bits` with its sign.
    fn signed(&mut self, value: f32, bits: u32) -> f32 {
        let most = (1 << (bits - 1)) - 1;
        let whole = ((value + 0.5_f32.copysign(value)) as i32).clamp(-most, most);
        (self.integer((whole + most) as u32, bits) as i32 - most) as f32
    }
}
