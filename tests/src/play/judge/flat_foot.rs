//! A flat foot stands level on a tread until its whole width has passed the edge.

use super::ground::{Ground, Support};
use super::tick::Tick;
use crate::oracle::Pill;
use crate::play::{Clause, Failure};

/// An edge within this share of the radius from the axis is under the foot beyond doubt.
const SURELY_UNDER: f64 = 0.9;

/// The edge of a level tread, not above the feet, that a flat foot is over. The round foot finds it by
/// sinking, at most until the edge is as low as `lowest`.
pub(super) fn edge_under(ground: &Ground, pill: &Pill, lowest: f64) -> Option<Support> {
    let feet = ground.feet(pill);
    ground.scene.flat_foot.then_some(())?;
    let (_, edge) = ground.lower(pill, feet - lowest + ground.radius)?;
    let height = ground.height(edge.point);
    let perch =
        (ground.scene.max_perch).map_or(f64::MAX, |it| (it * ground.scene.frame.scale).into());
    let is_under = (lowest..=feet + ground.error).contains(&height)
        && ground.overhang(&edge) <= perch.min(SURELY_UNDER * ground.radius);
    (is_under && is_level_edge(ground, &edge)).then_some(edge)
}

/// The edge on which it is held level.
pub(super) fn held_by(ground: &Ground, pill: &Pill) -> Option<Support> {
    edge_under(ground, pill, ground.feet(pill) - ground.resting)
}

/// A walk that began level with a tread does not end sunk over that tread's edge.
pub(super) fn sank(tick: &Tick) -> Option<Failure> {
    let (ground, sunk) = (&tick.ground, -tick.rise());
    if !ground.scene.flat_foot || !tick.is_walk() || sunk <= 2.0 * ground.resting {
        return None;
    }
    let level = tick.to.pill.translated(ground.up * sunk);
    // A ceiling on the level way may press it down, and a long way may lead down and up again.
    let is_owed = held_by(ground, &tick.from.pill).is_some()
        && tick.moved.length() <= ground.radius / 2.0
        && ground.oracle.advance(&tick.from.pill, tick.wish).is_none()
        && ground.oracle.advance(&tick.from.pill, tick.moved).is_none()
        && held_by(ground, &level).is_some();
    is_owed.then(|| {
        let expected = "a flat foot that stays level over an edge".into();
        tick.fail(
            Clause::Step,
            expected,
            format!("one that sinks by {sunk:.4}"),
        )
    })
}

fn is_level_edge(ground: &Ground, edge: &Support) -> bool {
    let height = ground.height(edge.point);
    let (top, bottom) = (height + ground.resting, height - ground.resting);
    let behind = ground.floor(
        edge.point + ground.inward(edge) * ground.beside(),
        top,
        bottom,
    );
    behind.is_some_and(|it| ground.is_level(it.normal)) && ground.tread(edge, top).is_some()
}
