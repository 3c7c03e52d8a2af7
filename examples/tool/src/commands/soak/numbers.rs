//! Reads the numbers of the soak's options.

use std::ops::RangeInclusive;

use avoidance_core::glam::Vec3;

/// A tick at this speed stays well within the mover's range.
const MAX_SPEED: f32 = 100_000.0;
/// From micrometres to ten kilometres.
const SCALES: RangeInclusive<f32> = 1e-6..=1e4;
/// Higher than any game's jump.
const JUMP_HEIGHTS: RangeInclusive<f32> = 0.0..=100.0;

pub(super) fn scale(text: &str) -> Result<f32, String> {
    within(text, SCALES)
}

pub(super) fn jump_height(text: &str) -> Result<f32, String> {
    within(text, JUMP_HEIGHTS)
}

fn within(text: &str, range: RangeInclusive<f32>) -> Result<f32, String> {
    let number = text.parse().ok().filter(|it| range.contains(it));
    number.ok_or(format!(
        "give a number from {} to {}",
        range.start(),
        range.end()
    ))
}

pub(super) fn speed(text: &str) -> Result<f32, String> {
    let is_usable = |speed: &f32| *speed > 0.0 && *speed <= MAX_SPEED;
    let speed = text.parse().ok().filter(is_usable);
    speed.ok_or(format!("give a number above 0 and at most {MAX_SPEED}"))
}

pub(super) fn vector(text: &str) -> Result<Vec3, &'static str> {
    let finite = |word: &str| word.trim().parse().ok().filter(|it: &f32| it.is_finite());
    match text.split(',').map(finite).collect::<Vec<_>>()[..] {
        [Some(x), Some(y), Some(z)] => Ok(Vec3::new(x, y, z)),
        _ => Err("give three numbers with commas between them, such as 0,30,0"),
    }
}
