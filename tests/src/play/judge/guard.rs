//! Where `max_drop` gives a character no reason to stop.

use avoidance_core::glam::DVec3;

use super::ground::{Ground, Support};
use crate::oracle::Pill;

/// The promise: it stops this share of the radius past a ledge.
const OVERHANG: f64 = 0.25;
/// Up to this share of that, it is short of the limit beyond doubt.
const SURELY_SHORT: f64 = 0.5;
/// The sine of 15°. A way that leads back from a ledge by more does not run along it.
const INWARD: f64 = 0.26;
/// A level way is sampled at this share of the radius.
const SPACING: f64 = 0.125;

/// Whether a walk along the unit `heading` may pass `pill`, after ground as high as `stood`. A foot
/// that rests there has a `support`.
pub(super) fn allows(
    ground: &Ground,
    pill: &Pill,
    support: Option<&Support>,
    heading: DVec3,
    stood: f64,
) -> bool {
    let Some(max_drop) = ground.scene.max_drop else {
        return true;
    };
    let bottom = stood - f64::from(max_drop * ground.scene.frame.scale) + ground.resting;
    let foot = ground.foot_center(pill);
    // A mover's probe has a width, and so may find a steep face just beside the axis.
    let is_over_floor = (ground.around(foot).into_iter())
        .all(|point| ground.floor(point, ground.height(foot), bottom).is_some());
    let is_safe =
        |edge: &Support| ground.height(edge.point) >= bottom && holds(ground, edge, heading);
    is_over_floor || support.is_some_and(is_safe)
}

/// The same for each place on a level `way`.
pub(super) fn allows_level(ground: &Ground, pill: &Pill, way: DVec3) -> bool {
    if ground.scene.max_drop.is_none() {
        return true;
    }
    let supports = ground.supports_at(pill);
    let heights = supports.iter().map(|it| ground.height(it.point));
    let stood = heights.fold(ground.feet(pill), f64::max);
    let count = (way.length() / (SPACING * ground.radius)).ceil();
    (0..=count as u32).all(|index| {
        let pill = pill.translated(way * f64::from(index) / count);
        allows(ground, &pill, None, way.normalize(), stood)
    })
}

/// Whether the foot is on a tread's edge, and either well short of the limit or on its way back.
fn holds(ground: &Ground, edge: &Support, heading: DVec3) -> bool {
    let (overhang, limit) = (ground.overhang(edge), OVERHANG * ground.radius);
    let is_returning = ground.inward(edge).dot(heading) > INWARD;
    let most = match is_returning {
        true => limit + ground.resting,
        false => SURELY_SHORT * limit,
    };
    let top = ground.height(edge.point) + ground.radius;
    overhang <= most && !ground.is_face(edge) && ground.tread(edge, top).is_some()
}
