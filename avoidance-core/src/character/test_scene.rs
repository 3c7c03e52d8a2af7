//! Scenes for the character's unit tests. Up is +y, the floor is at 0, and obstacles lie toward +x.

use glam::{DVec3, Quat, Vec3};

use super::context::CharacterContext;
use super::data::CharacterConfig;
use crate::geometry::{Capsule, Cuboid};
use crate::stages::{ContactSet, MoveContext};
use crate::test_world::{HEIGHT, TestWorld};

pub(super) const RADIUS: f64 = crate::test_world::RADIUS as f64;

/// A fifth of the tolerance.
pub(super) const CLOSE: f64 = 2e-4;

pub(super) type Context<'a> = CharacterContext<'a, usize>;

/// A box on the floor from `x` on.
pub(super) fn block(x: f64, height: f64) -> Cuboid {
    Cuboid::new([x + 5.0, 0.0, 0.0], [5.0, height, 5.0])
}

/// A slope that starts from the floor at `x`, and rises for `length`. It falls behind that at a right angle.
pub(super) fn slope(x: f64, degrees: f32, length: f64) -> Cuboid {
    let turn = Quat::from_rotation_z(degrees.to_radians());
    let center = DVec3::X * x + turn.as_dquat() * DVec3::new(length - 5.0, -5.0, 0.0);
    Cuboid::new(center, DVec3::splat(5.0)).with_rotation(turn)
}

/// Where a foot on the floor touches the top edge of [`block`], or its side.
pub(super) fn against_block(x: f64, height: f64) -> DVec3 {
    let below = (RADIUS - height).max(0.0);
    DVec3::X * (x - (RADIUS * RADIUS - below * below).sqrt())
}

/// Where a foot on the floor touches [`slope`].
pub(super) fn against_slope(x: f64, degrees: f64) -> DVec3 {
    DVec3::X * (x - RADIUS * (degrees.to_radians() / 2.0).tan())
}

/// Runs `test` for a character that has its `feet` among `boxes`.
pub(super) fn among<T>(
    boxes: &[Cuboid],
    config: CharacterConfig,
    feet: DVec3,
    test: impl FnOnce(&Context, &ContactSet<usize>) -> T,
) -> T {
    let (world, radius) = (TestWorld::with(boxes), RADIUS as f32);
    let capsule = Capsule::new(feet.as_vec3(), Vec3::Y * (HEIGHT / 2.0 - radius), radius);
    let mover = MoveContext::new(
        &world,
        capsule.translated(Vec3::Y * HEIGHT / 2.0),
        &config.mover,
    );
    let context = CharacterContext::new(mover, DVec3::Y, &config, config.max_slope.cos().into());
    test(&context, &context.mover.contacts_at(feet))
}

#[track_caller]
pub(super) fn assert_close(found: DVec3, expected: impl Into<DVec3>) {
    let expected = expected.into();
    assert!(
        found.distance(expected) <= CLOSE,
        "{found} is not {expected}"
    );
}
