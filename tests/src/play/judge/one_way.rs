//! A one-way platform holds a foot that comes from above, at any speed.

use avoidance_core::glam::DVec3;

use super::tick::Tick;
use crate::oracle::{Pill, Strike, Touch};
use crate::play::{Clause, Failure};

/// The default, in metres.
const PADDING: f64 = 0.01;

pub(super) fn fell_through(tick: &Tick) -> Option<Failure> {
    let ground = &tick.ground;
    if tick.rise() > -ground.resting || ground.scene.planar {
        return None;
    }
    // Inside the foot by more than a resting capsule can sink. A slide's path can graze by the padding,
    // and so can one that ends beside or over the platform, as past a crest.
    let padding = ground
        .scene
        .padding
        .map_or(PADDING * ground.oracle.unit(), |it| {
            (it * ground.scene.frame.scale).into()
        });
    let may_graze = |platform: &Strike| {
        let mut touches = ground.oracle.overlaps(&tick.to.pill, 0.0).into_iter();
        // Another floor of the same collider, higher up, is not the one that it has grazed.
        let is_platform = |it: &Touch| {
            it.collider == platform.collider
                && (it.point - platform.point).dot(platform.normal) <= padding
        };
        tick.step.slide.is_some() || !touches.any(|it| is_platform(&it) && ground.is_inside(&it))
    };
    let platform = top_crossed(tick, ground.resting + padding)
        .or_else(|| top_crossed(tick, ground.resting).filter(|it| !may_graze(it)))?;
    let name = ground.scene.label(platform.collider);
    let expected = format!("to land on {name}");
    Some(tick.fail(Clause::Through, expected, "a fall through it".into()))
}

/// The top that the point `sunk` above the foot's tip has crossed on the tick's path.
fn top_crossed(tick: &Tick, sunk: f64) -> Option<Strike> {
    let ground = &tick.ground;
    let tip = |pill: Pill| ground.foot_center(&pill) - ground.up * (ground.radius - sunk);
    let mut last = tip(tick.from.pill);
    tick.corners().chain([tick.to.pill]).find_map(|pill| {
        let start = std::mem::replace(&mut last, tip(pill));
        top_between(tick, start, last)
    })
}

/// The walkable top of a one-way platform on that line, if the whole foot began the tick above it.
fn top_between(tick: &Tick, start: DVec3, end: DVec3) -> Option<Strike> {
    let ground = &tick.ground;
    let top = ground.ray_among(start, end - start, |it| ground.scene.colliders[it].one_way)?;
    let clearance = (ground.foot_center(&tick.from.pill) - top.point).dot(top.normal);
    let was_above = clearance >= ground.radius - ground.error;
    (top.distance > 0.0 && ground.is_walkable(top.face()) && was_above).then_some(top)
}
