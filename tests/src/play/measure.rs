//! Compares one value with the right one, and words the difference.

use std::fmt::Display;

use avoidance_core::glam::{DVec3, Vec3};

use crate::scene::{Scene, Want};

/// A capsule may rest this many metres off a surface.
pub(super) const RESTING_GAP: f64 = 0.002;
/// The contract: distances and depths are right to this many metres.
pub(super) const CONTRACT_ERROR: f64 = 0.0002;
/// The promise: a capsule that is still moves at most this many metres a tick.
pub(super) const STILL: f64 = 0.0001;
/// The promise measures speeds to this share.
pub(super) const SPEED_SHARE: f64 = 0.01;
/// How far a unit normal may be from the right one.
pub(super) const NORMAL_ERROR: f64 = 0.001;

/// A key that did not hold.
pub(super) struct Miss {
    pub key: &'static str,
    pub expected: String,
    pub actual: String,
}

pub(super) type Met = Result<(), Miss>;

/// How far a value may be off.
#[derive(Clone, Copy, Default)]
pub(super) struct Tolerance {
    /// From a plain number or vector.
    pub near: f64,
    /// What rounding to `f32` accounts for, which also limits must allow.
    pub rounding: f64,
}

pub(super) fn miss(key: &'static str, expected: String, actual: String) -> Met {
    Err(Miss {
        key,
        expected,
        actual,
    })
}

pub(super) fn number(key: &'static str, want: Option<Want>, actual: f64, off: Tolerance) -> Met {
    let expected = match want {
        None => return Ok(()),
        Some(Want::Near(value)) => {
            let within = off.near.max(off.rounding);
            if (actual - value).abs() <= within {
                return Ok(());
            }
            format!("{value} ± {}", rounded(within))
        }
        Some(Want::Between { min, max }) => {
            let (low, high) = (min.unwrap_or(f64::MIN), max.unwrap_or(f64::MAX));
            if (low - off.rounding..=high + off.rounding).contains(&actual) {
                return Ok(());
            }
            match (min, max) {
                (Some(_), Some(_)) => format!("{low} to {high}"),
                (Some(_), None) => format!("at least {low}"),
                (None, _) => format!("at most {high}"),
            }
        }
    };
    miss(key, expected, rounded(actual).to_string())
}

/// Each component is held to the tolerance.
pub(super) fn vector(
    key: &'static str,
    want: Option<Vec3>,
    actual: Option<DVec3>,
    off: Tolerance,
) -> Met {
    let (Some(want), within) = (want, off.near.max(off.rounding)) else {
        return Ok(());
    };
    if actual.is_some_and(|actual| actual.abs_diff_eq(want.as_dvec3(), within)) {
        return Ok(());
    }
    let actual = actual.map_or("none".into(), |actual| actual.map(rounded).to_string());
    miss(key, format!("{want} ± {}", rounded(within)), actual)
}

pub(super) fn equal<T: PartialEq + Display>(key: &'static str, want: Option<T>, actual: T) -> Met {
    let text = |value: T| value.to_string();
    match want {
        Some(want) if want != actual => miss(key, text(want), text(actual)),
        _ => Ok(()),
    }
}

pub(super) fn has_name(scene: &Scene, collider: usize, name: &str) -> bool {
    (scene.colliders.get(collider)).is_some_and(|collider| collider.name == name)
}

/// One of `colliders` has the `name`.
pub(super) fn among(
    key: &'static str,
    scene: &Scene,
    name: Option<&String>,
    colliders: impl IntoIterator<Item = usize> + Clone,
) -> Met {
    let is_among = |name: &&String| {
        let mut colliders = colliders.clone().into_iter();
        colliders.any(|collider| has_name(scene, collider, name))
    };
    let Some(name) = name.filter(|name| !is_among(name)) else {
        return Ok(());
    };
    let labels: Vec<_> = colliders.into_iter().map(|it| scene.label(it)).collect();
    let actual = match labels.is_empty() {
        true => "none".into(),
        false => labels.join(" and "),
    };
    miss(key, format!("{name:?}"), actual)
}

fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}
