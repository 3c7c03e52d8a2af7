//! Arithmetic that gives the same bits on every platform.

use core::f64::consts::TAU;

/// The square root, which IEEE 754 fixes to the last bit.
#[inline]
pub(crate) fn sqrt(value: f64) -> f64 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrt(value);
}

#[inline]
pub(crate) fn floor(value: f64) -> f64 {
    #[cfg(feature = "std")]
    return value.floor();
    #[cfg(not(feature = "std"))]
    return libm::floor(value);
}

/// The sine and cosine by their series, since the standard library's differ between platforms.
pub(crate) fn sin_cos(angle: f64) -> (f64, f64) {
    /// Enough terms for 1e-13 at a whole turn.
    const TERMS: u32 = 20;
    let angle = angle % TAU;
    let (mut sin, mut cos) = (1.0, 1.0);
    for term in (1..=TERMS).rev() {
        let even = f64::from(2 * term);
        sin = 1.0 - sin * angle * angle / (even * (even + 1.0));
        cos = 1.0 - cos * angle * angle / (even * (even - 1.0));
    }
    (sin * angle, cos)
}

/// The angle from 0 to a right angle that has this sine and cosine, by a series for the same reason.
pub(crate) fn acute_angle(sin: f64, cos: f64) -> f64 {
    /// Enough terms for 1e-16 at an eighth of a right angle.
    const TERMS: u32 = 12;
    let halve = |tan: f64| tan / (1.0 + sqrt(1.0 + tan * tan));
    let tan = halve(halve(sin / (1.0 + cos)));
    let add_term = |sum: f64, term| 1.0 / f64::from(2 * term + 1) - sum * tan * tan;
    8.0 * tan * (0..TERMS).rev().fold(0.0, add_term)
}

/// The largest power of two that is not above `value`'s magnitude.
#[inline]
pub(crate) fn floor_to_power_of_two(value: f32) -> f32 {
    const EXPONENT_BITS: u32 = 0x7f80_0000;
    f32::from_bits(value.to_bits() & EXPONENT_BITS)
}

#[cfg(test)]
mod tests {
    use super::{acute_angle, sin_cos};

    #[test]
    fn the_series_agree_with_the_standard_library() {
        for step in -2000..2000 {
            let angle = f64::from(step) * 0.01;
            let (sin, cos) = sin_cos(angle);
            assert!((sin - angle.sin()).abs() < 1e-12, "sin {angle}");
            assert!((cos - angle.cos()).abs() < 1e-12, "cos {angle}");
        }
    }

    #[test]
    fn an_acute_angle_is_found_from_its_sine_and_cosine() {
        for step in 0..=1000 {
            let angle = f64::from(step) * core::f64::consts::FRAC_PI_2 / 1000.0;
            let found = acute_angle(angle.sin(), angle.cos());
            assert!(
                (found - angle).abs() <= 1e-14 * angle,
                "{found} for {angle}"
            );
        }
    }
}
